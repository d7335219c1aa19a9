use crate::engine::{Line, Model, MoveOf, Worker};

/// The share of restarts that start from the root.
const FROM_ROOT: f64 = 0.12;

/// Where to search again: anywhere in the first nine tenths of the best line.
pub(super) fn draw<M: Model>(worker: &mut Worker<M>) -> Line<MoveOf<M>> {
    let best = worker.best_line();
    let rng = worker.rng();
    best.prefix(if rng.unit() < FROM_ROOT { 0 } else { rng.below(best.len() * 9 / 10 + 1) })
}

/// A start near the end of the best line in the first of so many `steps`, and ever further from it in
/// the later ones, since in a long game only the ending is cheap to search again. With it comes a
/// factor on the width, which a short ending can afford.
pub(super) fn receding<M: Model>(
    worker: &mut Worker<M>,
    step: usize,
    steps: usize,
) -> (Line<MoveOf<M>>, usize) {
    let best = worker.best_line();
    let whole = best.len() as f64 + 1.0;
    let ending = whole.powf((step as f64 + worker.rng().unit()) / steps as f64);
    (best.prefix(best.len().saturating_sub(ending as usize)), (whole / ending).sqrt() as usize)
}
