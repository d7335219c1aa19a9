//! Randomised depth-first search, restarted on Luby's schedule.
//!
//! Each run tries moves in a new random order, for an allowance of 1, 1, 2, 1, 1, 2, 4, ... units,
//! and only looks for answers that beat the best so far. A run that ends within its allowance has
//! covered the tree, which proves the score though not the order. Threads run side by side. Its
//! memory is the current line.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::depth_first::{Pass, Pause, Shuffled, Traversal};
use crate::model::Model;
use crate::search::{Crew, Proof};

const UNIT: u64 = 256;

pub(super) fn search<M: Model>(crew: &mut Crew<M>) {
    let run = crew.run;
    let pass = Pass::whole(run.model, None);
    let runs = AtomicU64::new(1);
    crew.repeat(|worker| {
        let allowance =
            luby(runs.fetch_add(1, Relaxed)).saturating_mul(run.tuning.unit.unwrap_or(UNIT));
        let mut traversal =
            Traversal::new(worker, &pass, Shuffled::new(allowance, run.budget.memory.claim()));
        let pause = traversal.advance(worker, None);
        traversal.dispose(worker);
        // After a partial list, another order may still meet other moves.
        if pause == Pause::Finished && run.is_sound() {
            run.conclude(Proof::Exhausted);
        }
    });
}

/// The `index`-th term, from 1, of 1, 1, 2, 1, 1, 2, 4, 1, ...
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schedule_is_lubys() {
        let terms: Vec<u64> = (1..=15).map(super::luby).collect();
        assert_eq!(terms, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }
}
