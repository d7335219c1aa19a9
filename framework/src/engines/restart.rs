use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::depth_first::{Buffered, Pass, Pause, Traversal};
use super::variation::Variation;
use crate::engine::{Model, SearchEngine, Team};
use crate::error::Error;
use crate::model::Goal;
use crate::settings::{Setting, Settings};

/// Randomised depth-first search, restarted on Luby's schedule.
///
/// Each run tries moves in a new random order, for an allowance of 1, 1, 2, 1, 1, 2, 4, ... units,
/// and only looks for answers that beat the best so far. For most points the order is the guide's,
/// with new weights and some noise, and the allowance begins after the first whole game. A run that
/// ends within its allowance has covered the tree, which proves the score though not the order.
/// Threads run side by side. Its memory is the current line.
#[derive(Debug, Clone)]
pub struct Restart {
    unit: u64,
}

impl SearchEngine for Restart {
    const NAME: &str = "restart";
    const ABOUT: &str = "Randomised depth first on a Luby schedule";
    const SETTINGS: &[Setting] =
        &[Setting::new("unit", "moves tried in the shortest run (default 256)")];
    const ANYTIME: bool = true;

    fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Restart { unit: settings.number("unit", 1..=u32::MAX.into())?.unwrap_or(256) })
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        let pass = Pass::new(team.model());
        let (runs, variation) = (AtomicU64::new(1), Variation::default());
        team.repeat(&|worker| {
            let run = runs.fetch_add(1, Relaxed);
            let (length, is_guided) = (luby(run), worker.model().goal() == Goal::MostPoints);
            let allowance = length.saturating_mul(worker.scaled(self.unit));
            variation.attempt(worker, is_guided && run > 1, |worker, weights| {
                let order = if is_guided {
                    let noise = if run > 1 { worker.rng().unit().powi(3) / 2.0 } else { 0.0 };
                    Buffered::varied(allowance, weights, noise, length as usize)
                } else {
                    Buffered::shuffled(allowance)
                };
                let mut traversal = Traversal::new(worker, &pass, order);
                let pause = traversal.advance(worker, None);
                traversal.dispose();
                // After a partial list this proves nothing, and another order may meet other moves.
                if pause == Pause::Finished {
                    worker.exhausted();
                }
            });
        });
    }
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
