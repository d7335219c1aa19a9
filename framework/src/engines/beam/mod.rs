//! Beam search, in its parts: one beam (`descent`), the widening rounds (here), keeping a layer
//! varied (`queue`, `novelty`), searching again from a prefix (`prefix`), and varying the guide
//! (`variation`, beside this module).

mod descent;
mod expander;
mod novelty;
mod prefix;
mod queue;

use std::iter;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use descent::{End, Threads};
use expander::{MAX_WIDTH, Parameters};

use super::variation::Variation;
use crate::engine::{Line, Model, MoveOf, SearchEngine, Team};
use crate::error::Error;
use crate::model::{Objective, Stop};
use crate::settings::{Setting, Settings};

/// With this many restarts a thread, the beam from the root runs beside them: sharing its layers
/// would only add waiting.
const MANY: usize = 8;
/// By default, the most states of one family in a layer.
const KIN: u32 = 2;
const MAX_EFFORT: usize = 1 << 24;

/// Beam search that widens and restarts while time remains.
///
/// One beam keeps the most promising states of each layer of progress. A round runs one beam from
/// the root, with every thread expanding each layer, and then restarts side by side: each draws
/// some of the guide's weights anew, and most start from a prefix of the best line. The width
/// doubles with each round, until the layers no longer fit the memory limit.
///
/// A beam from the root that dropped nothing proves the score, though not its place in the order.
#[derive(Debug, Clone)]
pub struct Beam {
    width: Option<usize>,
    restarts: Option<usize>,
    kin: u32,
    starts_at_root: bool,
}

impl SearchEngine for Beam {
    const NAME: &str = "beam";
    const ABOUT: &str = "Beam search that widens and restarts while time remains";
    const SETTINGS: &[Setting] = &[
        Setting::new("width", "a fixed beam width; by default it doubles each round"),
        Setting::new("restarts", "beams with new weights after each one from the root"),
        Setting::new("kin", "the most states of one family in a layer (default 2)"),
    ];
    const ANYTIME: bool = true;

    fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Beam {
            width: settings.number("width", 1..=MAX_WIDTH)?,
            restarts: settings.number("restarts", 0..=1_000_000)?,
            kin: settings.number("kin", 1..=u32::MAX)?.unwrap_or(KIN),
            starts_at_root: true,
        })
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        team.merge_states();
        let (restarts, variation) = (self.restarts(team.model()), Variation::default());
        let mut widest = self.width.unwrap_or(MAX_EFFORT);
        let (mut effort, mut last_width) = (self.width.unwrap_or(1).min(MAX_EFFORT), 0);
        while team.leader().begin_attempt() && team.checkpoint(Line::new) {
            let (width, weights) = (self.width.unwrap_or(effort).min(widest), variation.champion());
            let mut parameters = Parameters {
                width,
                effort,
                kin: self.kin,
                weights,
                start: Line::new(),
                may_prove: true,
            };
            // At the same width again, a beam from the root would only find the same answer.
            let mut is_due = width != last_width && self.starts_at_root;
            let is_one_of_many = last_width > 0 && (2..=restarts / MANY).contains(&team.muster());
            if is_due && !is_one_of_many {
                is_due = false;
                match parameters.descend(Threads::Team(team)) {
                    End::OutOfMemory if width == 1 || restarts == 0 => {
                        return team.leader().stop(Stop::Memory);
                    }
                    End::OutOfMemory => (widest, parameters.width) = (width / 2, width / 2),
                    End::Done if width == widest && restarts == 0 => return,
                    End::Done => {}
                }
            }
            if !self.restart(team, &parameters, is_due, &variation) {
                widest = parameters.width.div_ceil(2);
            }
            (effort, last_width) = ((2 * effort).min(MAX_EFFORT), parameters.width);
        }
    }
}

impl Beam {
    /// Beams from the root alone, each twice as wide as the last.
    pub fn without_restarts() -> Self {
        Beam { width: None, restarts: Some(0), kin: KIN, starts_at_root: true }
    }

    /// Restarts alone, from states on the best line: in each round the latest first.
    pub fn around_best_line() -> Self {
        Beam { width: None, restarts: Some(2 * MANY), kin: KIN, starts_at_root: false }
    }

    fn restarts(&self, model: &impl Model) -> usize {
        self.restarts.unwrap_or_else(|| model.objective().restarts(model.rules()))
    }

    /// Runs a round's restarts, with the beam `from_root` beside them if it `is_due`. Returns
    /// whether they all fitted the memory limit.
    fn restart<M: Model>(
        &self,
        team: &mut Team<M>,
        from_root: &Parameters<MoveOf<M>>,
        is_due: bool,
        variation: &Variation,
    ) -> bool {
        let count = self.restarts(team.model()).next_multiple_of(team.muster());
        let begun = AtomicUsize::new(0);
        let has_overflowed = AtomicBool::new(false);
        let note = |end| _ = has_overflowed.fetch_or(end == End::OutOfMemory, Relaxed);
        team.share(iter::once(is_due).chain(iter::repeat(false)), |worker, is_due| {
            if is_due {
                note(from_root.descend(Threads::Alone(worker)));
            }
            while let Some(step) = Some(begun.fetch_add(1, Relaxed)).filter(|&step| step < count)
                && worker.begin_attempt()
            {
                variation.attempt(worker, true, |worker, weights| {
                    let (start, factor) = match self.starts_at_root {
                        true => (prefix::draw(worker), 1),
                        false => prefix::receding(worker, step, count),
                    };
                    let width = from_root.width.saturating_mul(factor).min(MAX_WIDTH);
                    let parameters =
                        Parameters { width, weights, start, may_prove: false, ..*from_root };
                    note(parameters.descend(Threads::Alone(worker)));
                });
            }
        });
        !has_overflowed.into_inner()
    }
}
