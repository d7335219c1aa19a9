use crate::engine::{Line, Model, MoveOf, Worker};

/// The share of restarts that start from the root.
const FROM_ROOT: f64 = 0.12;

/// Where to search again: anywhere in the first nine tenths of the best line.
pub(super) fn draw<M: Model>(worker: &mut Worker<M>) -> Line<MoveOf<M>> {
    let best = worker.best_line();
    let rng = worker.rng();
    best.prefix(if rng.unit() < FROM_ROOT { 0 } else { rng.below(best.len() * 9 / 10 + 1) })
}
