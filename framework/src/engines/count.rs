//! Listing and counting the answers of a goal that is met or not.

use std::hash::Hash;

use hashbrown::HashTable;

use super::depth_first::{Listed, Pass, Sink, sweep};
use crate::engine::{Model, MoveOf, Node, Team, Undo, dispose};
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

/// Searches below each [counting key](State::counting_key) only once, and hands `sink` the answers
/// that it meets. Returns how many others merging stood for; past 64 bits it stops. If `sink`
/// `needs_all`, only dead ends are merged. Play must not repeat.
///
/// It gives up, with `None`, if no two lines have met within so many nodes of `patience`.
pub(crate) fn count_merging<M: Model>(
    team: &mut Team<M>,
    sink: Sink<MoveOf<M>>,
    (needs_all, mut patience): (bool, u64),
) -> Option<u128> {
    let (model, worker) = (team.model(), team.leader());
    let mut memo = Memo { counts: HashTable::new(), key_bytes: 0, claim: worker.claim() };
    let (mut frames, mut frames_claim) = (Vec::<Frame<M::State>>::new(), worker.claim());
    let (mut node, mut met, mut merged, mut move_bytes) = (worker.root(), 0, 0, 0);
    let mut cursor = worker.cursor(&node);
    while merged <= u64::MAX.into() && worker.running() {
        if worker.meter().nodes() > patience {
            return None;
        }
        let Some(mv) = worker.next(&node, &mut cursor) else {
            let Some(frame) = frames.pop() else { break };
            let below = met + merged - frame.count;
            if let Some(key) = key(model, &node).filter(|_| below == 0 || !needs_all) {
                memo.insert(key, below);
            }
            worker.undo(&mut node, &frame.mv, frame.undo);
            (cursor, move_bytes) = (frame.cursor, move_bytes - frame.mv.heap_bytes());
            continue;
        };
        if !worker.admits(&node, None, &mv) {
            continue;
        }
        let undo = worker.play(&mut node, &mv);
        let finding = worker.assess(&node, Some(&mv));
        let line = || frames.iter().map(|frame| &frame.mv).chain([&mv]).cloned().collect();
        met += u128::from(finding.answer.is_some());
        if finding.answer.is_some() && sink(&line).is_break() {
            worker.stop(Stop::Finished);
        }
        let known =
            if finding.open { key(model, &node).and_then(|key| memo.get(&key)) } else { Some(0) };
        if let Some(answers) = known {
            merged += answers;
            patience = if finding.open { u64::MAX } else { patience };
            worker.undo(&mut node, &mv, undo);
            continue;
        }
        move_bytes += mv.heap_bytes();
        let cursor = std::mem::replace(&mut cursor, worker.cursor(&node));
        frames.push(Frame { mv, undo, cursor, count: met + merged });
        if !frames_claim.cover(size_of_val(&frames[..]) + move_bytes) {
            worker.stop(Stop::Memory);
        }
    }
    dispose(memo.counts, memo.claim.bytes());
    Some(merged)
}

/// The position, and its depth if that limits the moves left.
fn key<M: Model>(model: &M, node: &Node<M::State>) -> Option<(<M::State as State>::Key, u32)> {
    let depth = if model.length() == Length::Unlimited { 0 } else { node.depth() };
    Some((node.state().counting_key(model.rules())?, depth))
}

struct Memo<K> {
    counts: HashTable<(K, u128)>,
    key_bytes: usize,
    claim: Claim,
}

impl<K: Eq + Hash> Memo<K> {
    fn get(&self, key: &K) -> Option<u128> {
        self.counts.find(hash::of(key), |entry| entry.0 == *key).map(|entry| entry.1)
    }

    /// Keeps a count, if it leaves an eighth of the memory limit to the search itself.
    fn insert(&mut self, key: K, count: u128) {
        // A growing map holds its old slots and twice as many new ones.
        let slots = 7 * (self.counts.len() + 1) * (size_of::<(K, u128)>() + 1) / 2;
        let key_bytes = self.key_bytes + hash::heap_bytes(&key);
        let rehash = |entry: &(K, u128)| hash::of(&entry.0);
        if slots + key_bytes <= self.claim.limit() / 8 * 7
            && self.claim.cover(slots + key_bytes)
            && self.counts.try_reserve(1, rehash).is_ok()
        {
            self.key_bytes = key_bytes;
            self.counts.insert_unique(hash::of(&key), (key, count), rehash);
        }
    }
}
