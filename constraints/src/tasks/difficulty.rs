//! How much work a person has with a puzzle that has one answer.
//!
//! Each open cell counts 1. Where no single rule gives anything, the easiest trials are made. One counts
//! `STEP` times its steps times its rules, since a person must keep those in mind together. Each trial that
//! must be looked at to find one that fails counts `STEP` too.

use gridseek::{Grade, Meter};

use super::deduced::{Deduced, open_cells};
use super::examine::shared_cells;
use crate::model::{Model, Rules};
use crate::rule::Focus;
use crate::search::{Learner, failing_trials, try_out};
use crate::store::Reason;

const STEP: u64 = 10;
/// What it counts to find that no trial fails, and for each guess of the search after that.
const SEARCH: u64 = 300 * STEP;
const GUESS: u64 = STEP;

/// `None` at a limit.
pub(crate) fn difficulty(rules: Rules, grade: Grade, meter: &mut Meter) -> Option<u64> {
    if grade == Grade::Easy {
        return Some(Deduced::new(rules, grade, meter).ok()?.open_at_first() as u64);
    }
    let mut built = Model::build(Some(meter), Some(Focus::All), rules)?;
    let mut work = open_cells(&built.store.network.cells) as u64;
    built.propagate(Some(meter)).ok()?;
    let store = &mut built.store;
    loop {
        let (failing, candidates) = failing_trials(store, meter).ok()?;
        let Some(easiest) = failing.first() else { break };
        for trial in failing.iter().take_while(|trial| trial.is_as_easy_as(easiest)) {
            // An earlier one may have settled it.
            let Some(trial) = try_out(store, trial.lit) else { continue };
            work += STEP * trial.steps * trial.rules;
            work += STEP * candidates as u64 / failing.len() as u64;
            store.values.assign(!trial.lit, Reason::Choice).ok()?;
            store.propagate(Some(meter)).ok()?;
        }
    }
    if grade == Grade::Hard {
        let before = meter.nodes();
        shared_cells(&mut Learner::new(built.store, None, meter), 2, meter).1?;
        work += SEARCH + GUESS * (meter.nodes() - before);
    }
    Some(work)
}
