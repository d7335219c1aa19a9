use super::variation::{Trial, Variation};
use crate::engine::{Advance, DepthFirst, Facts, Member, Model, Order, Pause, Progress};
use crate::engine::{SearchEngine, Started, Threads, Worker};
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
    const THREADS: Threads = Threads::Copies;

    fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Restart { unit: settings.number("unit", 1..=u32::MAX.into())?.unwrap_or(256) })
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        let variation = Variation::default();
        let trial = variation.plain_trial(worker.best());
        let pass = begin_run(worker, self.unit, 1, &trial);
        Box::new(Runs { unit: self.unit, number: 1, pass, trial, variation })
    }

    fn joins(facts: &Facts, _: &str) -> Vec<Member> {
        let suits = facts.goal == Goal::Any && facts.is_finite;
        if suits { vec![Member::new(2.0, 0.0)] } else { Vec::new() }
    }
}

struct Runs<'a, M: Model> {
    unit: u64,
    /// The run in progress, counted from 1.
    number: u64,
    pass: DepthFirst<'a, M>,
    trial: Trial,
    variation: Variation,
}

impl<'a, M: Model + 'a> Advance<M> for Runs<'a, M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        match self.pass.advance(worker, None) {
            Pause::Yielded => return Progress::Paused,
            // After a partial list this proves nothing, and another order may meet other moves.
            Pause::Finished => _ = worker.exhausted(),
            Pause::GaveUp => {}
        }
        let best = worker.best();
        self.variation.judge(&self.trial, best);
        self.trial = self.variation.varied_trial(best, worker.rng());
        self.number += 1;
        self.pass = begin_run(worker, self.unit, self.number, &self.trial);
        Progress::Paused
    }
}

fn begin_run<'a, M: Model + 'a>(
    worker: &mut Worker<M>,
    unit: u64,
    number: u64,
    trial: &Trial,
) -> DepthFirst<'a, M> {
    let length = luby(number);
    let allowance = length.saturating_mul(unit);
    let order = if worker.model().goal() == Goal::MostPoints {
        // Most runs get little noise, and a few up to a half.
        let noise = if number > 1 { worker.rng().unit().powi(3) / 2.0 } else { 0.0 };
        Order::varied(allowance, trial.weights, noise, length as usize)
    } else {
        Order::shuffled(allowance)
    };
    DepthFirst::in_order(worker, order)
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
