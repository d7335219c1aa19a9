//! Listing and counting the answers of a goal that is met or not.

use std::collections::HashMap;
use std::hash::Hash;

use super::depth_first::{Listed, Pass, Sink, sweep};
use crate::engine::{Model, MoveOf, Node, Team, Undo, Worker};
use crate::hash;
use crate::model::{Claim, Length, Move, State, Stop};

/// Hands every answer to `sink`.
pub(crate) fn enumerate<M: Model>(team: &mut Team<M>, sink: Sink<MoveOf<M>>) {
    sweep(team, &Pass { sink: Some(sink), ..Pass::new(team.model()) }, None, &|| Listed);
}

struct Frame<S: State> {
    mv: S::Move,
    undo: Undo<S>,
    /// The rest of the list of the state before the move, and the count at that time.
    cursor: S::Cursor,
    count: u128,
}

/// Counts the answers below each position once. Play must not repeat. It stops on reaching `most`,
/// and may then return more.
pub(crate) fn count_merging<M: Model>(team: &mut Team<M>, most: u128) -> u128 {
    team.merge_states();
    let worker = team.leader();
    let mut memo = Memo { counts: HashMap::default(), key_bytes: 0, claim: worker.claim() };
    let (mut frames, mut frames_claim) = (Vec::<Frame<M::State>>::new(), worker.claim());
    let (mut node, mut count, mut move_bytes) = (worker.root(), 0, 0);
    let mut cursor = worker.cursor(&node);
    while count < most && worker.running() {
        let Some(mv) = worker.next(&node, &mut cursor) else {
            let Some(frame) = frames.pop() else { break };
            if let Some(key) = key(worker, &node) {
                memo.insert(key, count - frame.count);
            }
            worker.undo(&mut node, &frame.mv, frame.undo);
            (cursor, move_bytes) = (frame.cursor, move_bytes - frame.mv.heap_bytes());
            continue;
        };
        if !worker.admits(&node, frames.last().map(|frame| &frame.mv), &mv) {
            continue;
        }
        let undo = worker.play(&mut node, &mv);
        let finding = worker.assess(&node, Some(&mv));
        let known = match finding.open {
            true => key(worker, &node).and_then(|key| memo.counts.get(&key).copied()),
            false => Some(finding.answer.is_some().into()),
        };
        if let Some(answers) = known {
            count += answers;
            worker.undo(&mut node, &mv, undo);
            continue;
        }
        move_bytes += mv.heap_bytes();
        let cursor = std::mem::replace(&mut cursor, worker.cursor(&node));
        frames.push(Frame { mv, undo, cursor, count });
        if !frames_claim.cover(size_of_val(&frames[..]) + move_bytes) {
            worker.stop(Stop::Memory);
        }
    }
    worker.dispose(memo.counts, memo.claim.bytes());
    count
}

/// The position, and its depth if that limits the moves left.
fn key<M: Model>(
    worker: &Worker<M>,
    node: &Node<M::State>,
) -> Option<(<M::State as State>::Key, u32)> {
    let model = worker.model();
    let depth = if model.length() == Length::Unlimited { 0 } else { node.depth() };
    Some((node.state().exact_key(model.rules())?, depth))
}

struct Memo<K> {
    counts: HashMap<K, u128, hash::Fast>,
    key_bytes: usize,
    claim: Claim,
}

impl<K: Eq + Hash> Memo<K> {
    /// Keeps a count, if it leaves an eighth of the memory limit to the search itself.
    fn insert(&mut self, key: K, count: u128) {
        // A growing map holds its old slots and twice as many new ones.
        let slots = 7 * (self.counts.len() + 1) * (size_of::<(K, u128)>() + 1) / 2;
        let key_bytes = self.key_bytes + hash::heap_bytes(&key);
        if slots + key_bytes <= self.claim.limit() / 8 * 7
            && self.claim.cover(slots + key_bytes)
            && self.counts.try_reserve(1).is_ok()
        {
            self.key_bytes = key_bytes;
            self.counts.insert(key, count);
        }
    }
}
