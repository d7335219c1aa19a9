//! The orders that pick some moves to try first, and then go through the rest of the list.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::order::Order;
use crate::engine::{Model, MoveOf, Node, Worker};
use crate::engines::ranking::best_first;
use crate::model::{Coverage, Move, State, Weights};

/// The list is read, and shuffled, in batches: a lazy one may be endless.
const BATCH: usize = 64;
/// Near the root a state keeps this many of the guide's picks, and deeper down ever fewer.
const MOST_PICKS: usize = 256;
const FEWEST_PICKS: usize = 4;
/// How hard the root looks for moves. It halves with each move, since the search comes back to the
/// early choices the least.
const ROOT_EFFORT: usize = 16;

/// A limit on how often a line may leave the guide's first choice.
#[derive(Clone, Copy)]
pub(in crate::engines) struct Discrepancies<'a> {
    pub credit: u32,
    /// Within so many nodes of reaching a state, discrepancies there are free.
    pub free_nodes: u64,
    /// Set once a line has needed more.
    pub is_short: &'a AtomicBool,
}

#[derive(Clone, Copy)]
enum Picking {
    /// A sampled move, and then the list shuffled.
    Random,
    /// The proposed moves by the guide, where each may trade places with the next by chance.
    Guided { weights: Weights, noise: f64, effort: usize },
}

pub(in crate::engines) struct Buffered<'a, Move> {
    picking: Picking,
    /// The moves that it may yet hand out, and whether they are being counted yet.
    allowance: u64,
    is_counting: bool,
    limit: Option<Discrepancies<'a>>,
    /// The proposed moves that were admitted, and their guides.
    weighed: (Vec<Move>, Vec<f64>),
    spare: Vec<Vec<Move>>,
}

pub(in crate::engines) struct Buffer<S: State> {
    /// The picks, and after them the current batch, backwards.
    moves: Vec<S::Move>,
    /// How many are picks; `None` until they are made.
    picks: Option<usize>,
    handed_out: u32,
    credit: u32,
    /// The thread's nodes when the picks were made.
    start: u64,
    /// `None` once there is no more to read.
    list: Option<S::Cursor>,
    bytes: usize,
}

impl<'a, Mv: Move> Buffered<'a, Mv> {
    /// A random order that is spent after `allowance` moves.
    pub fn shuffled(allowance: u64) -> Self {
        let (picking, weighed, spare) = (Picking::Random, Default::default(), Vec::new());
        Buffered { picking, allowance, is_counting: true, limit: None, weighed, spare }
    }

    /// The order of a varied guide, spent `allowance` moves after the end of its first line.
    pub fn varied(allowance: u64, weights: Weights, noise: f64, effort: usize) -> Self {
        let picking = Picking::Guided { weights, noise, effort };
        Buffered { picking, is_counting: false, ..Self::shuffled(allowance) }
    }

    /// The guide's order.
    pub fn guided() -> Self {
        Self::varied(u64::MAX, Weights::default(), 0.0, 1)
    }

    /// The guide's order, for lines with few discrepancies.
    pub fn limited(weights: Weights, limit: Discrepancies<'a>) -> Self {
        Buffered { limit: Some(limit), ..Self::varied(u64::MAX, weights, 0.0, 1) }
    }

    /// Fills the buffer with the picks. Returns whether they are all the moves that matter.
    fn pick<M: Model<State: State<Move = Mv>>>(
        &mut self,
        worker: &mut Worker<M>,
        node: &mut Node<M::State>,
        last: Option<&Mv>,
        moves: &mut Vec<Mv>,
    ) -> bool {
        let Picking::Guided { weights, noise, effort } = self.picking else {
            moves.extend(worker.sample(node));
            return false;
        };
        let effort = effort.max(ROOT_EFFORT.unbounded_shr(node.depth()));
        let coverage = worker.suggest(node, effort, moves);
        for mv in moves.drain(..) {
            if worker.admits(node, last, &mv) {
                let undo = worker.play(node, &mv);
                let guide = worker.guide(node, &weights);
                worker.undo(node, &mv, undo);
                self.weighed.0.push(mv);
                self.weighed.1.push(guide);
            }
            if !worker.running() {
                break;
            }
        }
        let (weighed, guides) = &mut self.weighed;
        let most = (16 * MOST_PICKS / (node.depth() as usize + 16)).max(FEWEST_PICKS);
        let is_all = coverage == Coverage::Complete && weighed.len() <= most;
        moves.extend(best_first(guides, most).iter().map(|&place| weighed[place as usize].clone()));
        weighed.clear();
        guides.clear();
        moves.shrink_to(2 * most);
        for index in 1..moves.len() {
            if noise > 0.0 && worker.rng().unit() < noise {
                moves.swap(index - 1, index);
            }
        }
        is_all
    }

    fn read_batch<M: Model<State: State<Move = Mv>>>(
        &self,
        worker: &mut Worker<M>,
        node: &Node<M::State>,
        buffer: &mut Buffer<M::State>,
    ) {
        let (picks, is_random) = (buffer.moves.len(), matches!(self.picking, Picking::Random));
        while let Some(list) = &mut buffer.list
            && buffer.moves.len() < picks + if is_random { BATCH } else { 1 }
        {
            match worker.next(node, list) {
                Some(mv) if buffer.moves[..picks].contains(&mv) => {}
                Some(mv) => buffer.moves.push(mv),
                None => buffer.list = None,
            }
        }
        worker.rng().shuffle(&mut buffer.moves[picks..]);
    }
}

impl<M: Model> Order<M> for Buffered<'_, MoveOf<M>> {
    type Cursor = Buffer<M::State>;
    const IS_LISTED: bool = false;

    fn cursor(
        &mut self,
        _: &mut Worker<M>,
        _: &Node<M::State>,
        parent: Option<(&Self::Cursor, &MoveOf<M>)>,
    ) -> Self::Cursor {
        let left = |(parent, _): (&Self::Cursor, _)| {
            parent.credit.saturating_sub(parent.handed_out.saturating_sub(1))
        };
        let credit = parent.map_or(self.limit.map_or(0, |limit| limit.credit), left);
        let moves = self.spare.pop().unwrap_or_default();
        Buffer { moves, picks: None, handed_out: 0, credit, start: 0, list: None, bytes: 0 }
    }

    fn next(
        &mut self,
        worker: &mut Worker<M>,
        node: &mut Node<M::State>,
        last: Option<&MoveOf<M>>,
        buffer: &mut Self::Cursor,
    ) -> Option<MoveOf<M>> {
        self.allowance = self.allowance.saturating_sub(self.is_counting.into());
        let (mut has_changed, turn) = (buffer.picks.is_none(), buffer.handed_out as usize);
        let picks = *buffer.picks.get_or_insert_with(|| {
            let is_all = self.pick(worker, node, last, &mut buffer.moves);
            buffer.start = worker.meter().nodes();
            buffer.list = (!is_all).then(|| worker.cursor(node));
            buffer.moves.len()
        });
        let spent = worker.meter().nodes().abs_diff(buffer.start);
        if let Some(Discrepancies { free_nodes, is_short, .. }) = self.limit
            && buffer.handed_out > buffer.credit
            && spent > free_nodes
        {
            if turn < picks || buffer.list.is_some() {
                is_short.store(true, Relaxed);
            }
            return None;
        }
        if turn >= picks && buffer.moves.len() == picks {
            self.read_batch(worker, node, buffer);
            has_changed = true;
        }
        if has_changed {
            let owned: usize = buffer.moves.iter().map(Move::heap_bytes).sum();
            buffer.bytes = buffer.moves.capacity() * size_of::<MoveOf<M>>() + owned;
        }
        buffer.handed_out = buffer.handed_out.saturating_add(1);
        match buffer.moves[..picks].get(turn) {
            Some(pick) => Some(pick.clone()),
            None if buffer.moves.len() > picks => buffer.moves.pop(),
            None => None,
        }
    }

    fn close(&mut self, mut buffer: Self::Cursor) {
        self.is_counting = true;
        if self.spare.len() < BATCH {
            buffer.moves.clear();
            self.spare.push(buffer.moves);
        }
    }

    fn heap_bytes(buffer: &Self::Cursor) -> usize {
        buffer.bytes
    }

    fn is_spent(&self) -> bool {
        self.allowance == 0
    }
}
