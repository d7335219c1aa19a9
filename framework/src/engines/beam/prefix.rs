//! Where on the best line a restart begins.

use crate::rng::Rng;

/// The share of restarts that start from the root.
const FROM_ROOT: f64 = 0.12;

pub(super) struct Start {
    /// The moves of the best line that it keeps.
    pub moves: usize,
    /// A factor on the width, which a short ending can afford.
    pub widening: usize,
}

/// Anywhere in the first nine tenths of a line of this `length`.
pub(super) fn anywhere(length: usize, rng: &mut Rng) -> Start {
    let moves = if rng.unit() < FROM_ROOT { 0 } else { rng.below(length * 9 / 10 + 1) };
    Start { moves, widening: 1 }
}

/// Near the end while a small `share` of the round is over, and then ever further from it, since in a
/// long game only the ending is cheap to search again.
pub(super) fn receding(length: usize, share: f64) -> Start {
    let whole = length as f64 + 1.0;
    let ending = whole.powf(share);
    let widening = (whole / ending).sqrt() as usize;
    Start { moves: length.saturating_sub(ending as usize), widening }
}
