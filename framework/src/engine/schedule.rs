use std::time::Duration;

use crate::rng::Rng;

/// When a search takes its later steps. The conformance kit passes a short schedule, so that tiny
/// problems reach them all.
///
/// On one thread only the counts matter, so more work there only adds to a run.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Schedule {
    /// A search shorter than this starts no thread.
    pub warm_up: Duration,
    /// Below so many nodes of work, waking other threads costs more than it gains.
    pub worth_sharing: u64,
    /// The most nodes before threads trade work. Time mostly comes first.
    pub slice: u64,
    /// The nodes of a first turn in `auto`.
    pub first_turn: u64,
    /// Most proofs are over within so many nodes. Until then `auto` holds its members back.
    pub short_proof: u64,
    /// If no two lines meet within so many nodes, a table is not worth its cost.
    pub table_trial: u64,
    /// Subtrees differ widely in size. With so many for each part of a search, that evens out.
    pub subtrees: u64,
    /// The size of an engine's first round, in states or moves. Later ones are longer.
    pub first_round: u64,
    /// So many passes or playouts in a row with nothing gained call for another way.
    pub patience: u64,
}

impl Default for Schedule {
    fn default() -> Self {
        Schedule {
            warm_up: Duration::from_millis(2),
            worth_sharing: 2000,
            slice: 1 << 22,
            first_turn: 256,
            short_proof: 1 << 19,
            table_trial: 1 << 13,
            subtrees: 512,
            first_round: 1 << 12,
            patience: 40,
        }
    }
}

impl Schedule {
    /// A schedule of small random counts.
    pub(crate) fn short(rng: &mut Rng) -> Self {
        let mut draw = || {
            let most = 2 << rng.below(5);
            1 + rng.below(most) as u64
        };
        Schedule {
            warm_up: Duration::ZERO,
            worth_sharing: 0,
            slice: draw(),
            first_turn: draw().div_ceil(4),
            short_proof: draw(),
            table_trial: draw(),
            subtrees: draw().div_ceil(8),
            first_round: draw(),
            patience: draw(),
        }
    }
}
