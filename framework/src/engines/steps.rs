//! Steps that several engines take outside their hottest loops. The worker's own methods are compiled
//! into each caller, and these only once for a puzzle.

use crate::engine::{Finding, Line, Model, MoveOf, Node, Worker};
use crate::model::{Move, Weights};

/// Playing a move takes about as long as scanning so many cells, and those that the move owns.
const CELLS_A_MOVE: usize = 32;
/// A playout ends once the pruners have refused this many samples in a row.
const MAX_REFUSALS: usize = 16;

/// See [`Worker::admits`].
#[inline(never)]
pub(super) fn admits<M: Model>(
    worker: &mut Worker<M>,
    node: &Node<M::State>,
    last: Option<&MoveOf<M>>,
    mv: &MoveOf<M>,
) -> bool {
    worker.admits(node, last, mv)
}

/// A move by the plugin's playout policy that the pruners admit.
pub(super) fn sample<M: Model>(
    worker: &mut Worker<M>,
    node: &Node<M::State>,
    last: Option<&MoveOf<M>>,
) -> Option<MoveOf<M>> {
    for _ in 0..MAX_REFUSALS {
        let mv = worker.sample(node)?;
        if admits(worker, node, last, &mv) {
            return Some(mv);
        }
    }
    None
}

/// See [`Worker::assess`].
#[inline(never)]
pub(super) fn assess<M: Model>(
    worker: &mut Worker<M>,
    node: &Node<M::State>,
    last: Option<&MoveOf<M>>,
) -> Finding {
    worker.assess(node, last)
}

/// Plays a move for good.
#[inline(never)]
pub(super) fn play<M: Model>(worker: &mut Worker<M>, node: &mut Node<M::State>, mv: &MoveOf<M>) {
    worker.play(node, mv);
}

/// Plays a move, adds it to `line`, and judges the result.
#[inline]
pub(super) fn extend<M: Model>(
    worker: &mut Worker<M>,
    node: &mut Node<M::State>,
    line: &mut Vec<MoveOf<M>>,
    mv: MoveOf<M>,
) -> Finding {
    play(worker, node, &mv);
    line.push(mv);
    assess(worker, node, line.last())
}

/// The guide of the state after `mv`.
#[inline(never)]
pub(super) fn guide_after<M: Model>(
    worker: &mut Worker<M>,
    node: &mut Node<M::State>,
    mv: &MoveOf<M>,
    weights: &Weights,
) -> f64 {
    let undo = worker.play(node, mv);
    let guide = worker.guide(node, weights);
    worker.undo(node, mv, undo);
    guide
}

/// Appends the moves of the list of `node`, up to `most` of them. Returns whether that was all.
#[inline(never)]
pub(super) fn list<M: Model>(
    worker: &mut Worker<M>,
    node: &Node<M::State>,
    moves: &mut Vec<MoveOf<M>>,
    most: usize,
) -> bool {
    let mut cursor = worker.cursor(node);
    for _ in 0..most {
        match worker.next(node, &mut cursor) {
            Some(mv) => moves.push(mv),
            None => return true,
        }
    }
    false
}

/// The node at the end of `line`, unless the search stops on the way.
pub(super) fn replay<M: Model>(
    worker: &mut Worker<M>,
    line: &Line<MoveOf<M>>,
) -> Option<Node<M::State>> {
    let mut node = worker.root();
    for mv in line.moves() {
        play(worker, &mut node, mv);
        if !worker.meter().scanned(CELLS_A_MOVE + mv.heap_bytes()) {
            return None;
        }
    }
    Some(node)
}
