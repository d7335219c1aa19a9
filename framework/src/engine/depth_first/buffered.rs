//! The orders that pick some moves to try first, and then go through the rest of the list.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::order::MoveOrder;
use crate::engine::ranking::best_first;
use crate::engine::{Model, MoveOf, Node, Worker};
use crate::model::{Coverage, Move, State, Weights};

/// The list is read, and shuffled, in batches: a lazy one may be endless.
const BATCH: usize = 64;
/// Near the root a state keeps this many of the guide's picks, and deeper down ever fewer: half as
/// many at the depth `HALF_PICKS`.
const MOST_PICKS: usize = 256;
const HALF_PICKS: usize = 16;
const FEWEST_PICKS: usize = 4;
/// How hard the root looks for moves. It halves with each move, since the search comes back to the
/// early choices the least.
const ROOT_EFFORT: usize = 16;

/// A limit on how often a line may leave the guide's first choice.
#[derive(Debug, Clone)]
pub struct Discrepancies {
    /// How many a line may have. The guide's `n`-th choice counts as `n - 1`.
    pub credit: u32,
    /// Within so many nodes of reaching a state, discrepancies there are free.
    pub free_nodes: u64,
    /// Set once a line has needed more. The pass has then left lines out.
    pub is_short: Arc<AtomicBool>,
}

/// Which moves of a state a [`DepthFirst`](super::DepthFirst) pass tries first.
#[derive(Debug, Clone)]
pub struct Order {
    picking: Picking,
    /// The moves that it may yet hand out, and whether they are being counted yet.
    allowance: u64,
    is_counting: bool,
    limit: Option<Discrepancies>,
}

#[derive(Debug, Clone, Copy)]
enum Picking {
    /// A sampled move, and then the list shuffled.
    Random,
    /// The proposed moves by the guide, where each may trade places with the next by chance.
    Guided { weights: Weights, noise: f64, effort: usize },
}

impl Order {
    /// A random order. The pass gives up after `allowance` moves.
    pub fn shuffled(allowance: u64) -> Self {
        Order { picking: Picking::Random, allowance, is_counting: true, limit: None }
    }

    /// The order of a varied guide, in which neighbours trade places with the probability `noise`.
    /// Moves are proposed with this `effort`. The pass gives up `allowance` moves after its first line.
    pub fn varied(allowance: u64, weights: Weights, noise: f64, effort: usize) -> Self {
        let picking = Picking::Guided { weights, noise, effort };
        Order { picking, allowance, is_counting: false, limit: None }
    }

    /// The guide's order.
    pub fn guided() -> Self {
        Order::varied(u64::MAX, Weights::default(), 0.0, 1)
    }

    /// The guide's order, for lines with few discrepancies.
    pub fn limited(weights: Weights, limit: Discrepancies) -> Self {
        Order { limit: Some(limit), ..Order::varied(u64::MAX, weights, 0.0, 1) }
    }
}

pub(super) struct Buffered<Move> {
    order: Order,
    /// The proposed moves that were admitted, and their guides.
    weighed: Vec<Move>,
    guides: Vec<f64>,
    spare: Vec<Vec<Move>>,
}

pub(super) struct Buffer<S: State> {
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

impl<S: State> Buffer<S> {
    fn measure(&mut self) {
        self.bytes = self.moves.capacity() * size_of::<S::Move>();
        for mv in &self.moves {
            self.bytes += mv.heap_bytes();
        }
        if let Some(list) = &self.list {
            self.bytes += S::cursor_bytes(list);
        }
    }
}

impl<Mv: Move> Buffered<Mv> {
    pub fn new(order: Order) -> Self {
        Buffered { order, weighed: Vec::new(), guides: Vec::new(), spare: Vec::new() }
    }

    /// Fills the buffer with the picks. Returns whether they are all the moves that matter.
    fn pick<M: Model<State: State<Move = Mv>>>(
        &mut self,
        worker: &mut Worker<M>,
        node: &mut Node<M::State>,
        last: Option<&Mv>,
        moves: &mut Vec<Mv>,
    ) -> bool {
        let Picking::Guided { weights, noise, effort } = self.order.picking else {
            if let Some(mv) = worker.sample(node) {
                moves.push(mv);
            }
            return false;
        };
        let effort = effort.max(ROOT_EFFORT.unbounded_shr(node.depth()));
        let coverage = worker.suggest(node, effort, moves);
        for mv in moves.drain(..) {
            if worker.admits(node, last, &mv) {
                let undo = worker.play(node, &mv);
                self.guides.push(worker.guide(node, &weights));
                worker.undo(node, &mv, undo);
                self.weighed.push(mv);
            }
            if !worker.running() {
                break;
            }
        }
        let most = HALF_PICKS * MOST_PICKS / (node.depth() as usize + HALF_PICKS);
        let most = most.max(FEWEST_PICKS);
        let is_all = coverage == Coverage::Complete && self.weighed.len() <= most;
        for place in best_first(&self.guides, most) {
            moves.push(self.weighed[place as usize].clone());
        }
        self.weighed.clear();
        self.guides.clear();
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
        let picks = buffer.moves.len();
        let batch = if matches!(self.order.picking, Picking::Random) { BATCH } else { 1 };
        while let Some(list) = &mut buffer.list
            && buffer.moves.len() < picks + batch
        {
            match worker.next(node, list) {
                Some(mv) if buffer.moves[..picks].contains(&mv) => {}
                Some(mv) => buffer.moves.push(mv),
                None => buffer.list = None,
            }
        }
        for place in picks + 1..buffer.moves.len() {
            let other = picks + worker.rng().below(place - picks + 1);
            buffer.moves.swap(place, other);
        }
        buffer.measure();
    }
}

impl<M: Model> MoveOrder<M> for Buffered<MoveOf<M>> {
    type Cursor = Buffer<M::State>;
    const IS_LISTED: bool = false;

    fn fresh(&self) -> Self {
        Buffered::new(self.order.clone())
    }

    fn can_split(&self) -> bool {
        self.order.allowance == u64::MAX
    }

    fn cursor(
        &mut self,
        _: &mut Worker<M>,
        _: &Node<M::State>,
        parent: Option<(&Self::Cursor, &MoveOf<M>)>,
    ) -> Self::Cursor {
        let credit = match (parent, &self.order.limit) {
            (Some((parent, _)), _) => {
                parent.credit.saturating_sub(parent.handed_out.saturating_sub(1))
            }
            (None, Some(limit)) => limit.credit,
            (None, None) => 0,
        };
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
        if self.order.is_counting {
            self.order.allowance = self.order.allowance.saturating_sub(1);
        }
        if buffer.picks.is_none() {
            if !self.pick(worker, node, last, &mut buffer.moves) {
                buffer.list = Some(worker.cursor(node));
            }
            buffer.picks = Some(buffer.moves.len());
            buffer.start = worker.meter().nodes();
            buffer.measure();
        }
        let picks = buffer.picks?;
        let number = buffer.handed_out as usize;
        if let Some(limit) = &self.order.limit
            && buffer.handed_out > buffer.credit
            && worker.meter().nodes().abs_diff(buffer.start) > limit.free_nodes
        {
            if number < picks || buffer.list.is_some() {
                limit.is_short.store(true, Relaxed);
            }
            return None;
        }
        buffer.handed_out = buffer.handed_out.saturating_add(1);
        if number < picks {
            return Some(buffer.moves[number].clone());
        }
        if buffer.moves.len() == picks {
            self.read_batch(worker, node, buffer);
        }
        if buffer.moves.len() > picks { buffer.moves.pop() } else { None }
    }

    fn close(&mut self, mut buffer: Self::Cursor) {
        self.order.is_counting = true;
        if self.spare.len() < BATCH {
            buffer.moves.clear();
            self.spare.push(buffer.moves);
        }
    }

    fn heap_bytes(buffer: &Self::Cursor) -> usize {
        buffer.bytes
    }

    fn is_spent(&self) -> bool {
        self.order.allowance == 0
    }
}
