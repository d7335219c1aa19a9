//! Beam search, in its parts: one beam (`descent`), the widening rounds (here), keeping a layer
//! varied (`queue`, `selection`, `novelty`), searching again from a prefix (`prefix`), and varying the
//! guide (`variation`, beside this module).

mod descent;
mod expander;
mod novelty;
mod prefix;
mod queue;
mod selection;

use std::sync::Mutex;

use descent::{Descent, End};
use expander::{MAX_WIDTH, Parameters};

use super::variation::{Trial, Variation};
use super::{Anneal, has_cheap_nodes};
use crate::engine::{Advance, Facts, Lead, Line, Member, Model, Progress, SearchEngine, Started};
use crate::engine::{Table, Threads, Worker};
use crate::error::Error;
use crate::model::{Goal, Objective, Stop};
use crate::settings::{Setting, Settings};
use crate::sync::lock;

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
    const THREADS: Threads = Threads::Shared;

    fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Beam {
            width: settings.number("width", 1..=MAX_WIDTH)?,
            restarts: settings.number("restarts", 0..=1_000_000)?,
            kin: settings.number("kin", 1..=u32::MAX)?.unwrap_or(KIN),
            starts_at_root: true,
        })
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        // Every beam merges states, by fingerprints if not by a table of its own.
        Table::new(worker);
        let model = worker.model();
        Box::new(Rounds {
            beam: self.clone(),
            restarts: self.restarts.unwrap_or(model.objective().restarts(model.rules())),
            variation: Variation::default(),
            effort: self.width.unwrap_or(1).min(MAX_EFFORT),
            width: 0,
            widest: self.width.unwrap_or(MAX_EFFORT),
            from_root: None,
            side_by_side: None,
        })
    }

    fn leads(facts: &Facts) -> Lead {
        if facts.goal == Goal::MostPoints { Lead::Fair } else { Lead::Never }
    }

    fn joins(facts: &Facts, lead: &str) -> Vec<Member> {
        if facts.goal == Goal::MostPoints && lead == Anneal::NAME {
            return vec![Member::new(1.0 / 8.0, 1.0 / 8.0)];
        }
        if facts.goal == Goal::MostPoints || !facts.has_direction() {
            return Vec::new();
        }
        // With a survey, `explore` is far ahead of it for a first answer.
        let member = if facts.has_survey {
            Member::new(1.0 / 8.0, 1.0 / 8.0)
        } else if has_cheap_nodes(facts, lead) {
            Member::new(1.0, 1.0 / 8.0)
        } else {
            Member::new(1.0, 1.0 / 2.0)
        };
        vec![member.with(&[("restarts", "0")])]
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
}

struct Rounds<M: Model> {
    beam: Beam,
    restarts: usize,
    variation: Variation,
    /// Those of the current round, and the most width that is known to fit the memory limit.
    effort: usize,
    width: usize,
    widest: usize,
    /// The round's two phases. With neither, the next round is due.
    from_root: Option<Descent<M>>,
    side_by_side: Option<Mutex<Restarts<M>>>,
}

/// The beams of a round that run side by side.
struct Restarts<M: Model> {
    count: usize,
    begun: usize,
    /// Those that are begun and that no thread holds.
    paused: Vec<(Descent<M>, Trial)>,
    has_overflowed: bool,
}

impl<M: Model> Advance<M> for Rounds<M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        if self.from_root.is_none() && self.side_by_side.is_none() {
            self.begin_round(worker);
        }
        if let Some(descent) = &mut self.from_root {
            let Some(end) = descent.advance(worker) else { return Progress::Paused };
            self.from_root = None;
            worker.promise(&Line::new());
            match end {
                End::OutOfMemory if self.width == 1 || self.restarts == 0 => {
                    worker.stop(Stop::Memory);
                    return Progress::Finished;
                }
                End::OutOfMemory => {
                    self.width /= 2;
                    self.widest = self.width;
                }
                End::Done if self.width == self.widest && self.restarts == 0 => {
                    return Progress::Finished;
                }
                End::Done => {}
            }
            self.begin_restarts(worker, Vec::new());
        }
        let Some(restarts) = &self.side_by_side else { return Progress::Paused };
        worker.share(&|worker, _| self.serve(worker, restarts));
        let restarts = lock(restarts);
        let is_over = restarts.begun == restarts.count && restarts.paused.is_empty();
        if is_over && restarts.has_overflowed {
            self.widest = self.width.div_ceil(2);
        }
        drop(restarts);
        if is_over {
            self.side_by_side = None;
            self.effort = (2 * self.effort).min(MAX_EFFORT);
        }
        Progress::Paused
    }
}

impl<M: Model> Rounds<M> {
    fn begin_round(&mut self, worker: &mut Worker<M>) {
        let last_width = self.width;
        self.width = self.beam.width.unwrap_or(self.effort).min(self.widest);
        // At the same width again, a beam from the root would only find the same answer.
        if self.width == last_width || !self.beam.starts_at_root {
            return self.begin_restarts(worker, Vec::new());
        }
        let trial = self.variation.plain_trial(worker.best());
        let is_one_of_many =
            last_width > 0 && (2..=self.restarts / MANY).contains(&worker.threads());
        let parameters = Parameters { may_prove: true, ..self.parameters(self.width, &trial) };
        let descent = Descent::new(worker, parameters, Line::new());
        if is_one_of_many {
            self.begin_restarts(worker, vec![(descent, trial)]);
        } else {
            self.from_root = Some(descent);
        }
    }

    fn parameters(&self, width: usize, trial: &Trial) -> Parameters {
        let weights = trial.weights;
        Parameters { width, effort: self.effort, kin: self.beam.kin, weights, may_prove: false }
    }

    fn begin_restarts(&mut self, worker: &Worker<M>, paused: Vec<(Descent<M>, Trial)>) {
        let count = self.restarts.next_multiple_of(worker.threads());
        let restarts = Restarts { count, begun: 0, paused, has_overflowed: false };
        self.side_by_side = Some(Mutex::new(restarts));
    }

    /// Runs beam after beam on one thread, until the turn is over or none is left.
    fn serve(&self, worker: &mut Worker<M>, restarts: &Mutex<Restarts<M>>) {
        while worker.has_turn()
            && let Some((mut descent, trial)) = self.next_beam(worker, restarts)
        {
            match descent.advance(worker) {
                Some(end) => {
                    lock(restarts).has_overflowed |= end == End::OutOfMemory;
                    self.variation.judge(&trial, worker.best());
                }
                None => lock(restarts).paused.push((descent, trial)),
            }
        }
    }

    fn next_beam(
        &self,
        worker: &mut Worker<M>,
        restarts: &Mutex<Restarts<M>>,
    ) -> Option<(Descent<M>, Trial)> {
        let mut restarts = lock(restarts);
        if !restarts.paused.is_empty() || restarts.begun == restarts.count {
            return restarts.paused.pop();
        }
        let share_begun = restarts.begun as f64 / restarts.count as f64;
        let share_of_one = 1.0 / restarts.count as f64;
        restarts.begun += 1;
        drop(restarts);

        let trial = self.variation.varied_trial(worker.best(), worker.rng());
        let best = worker.best_line();
        let start = if self.beam.starts_at_root {
            prefix::anywhere(best.len(), worker.rng())
        } else {
            prefix::receding(best.len(), share_begun + share_of_one * worker.rng().unit())
        };
        let width = self.width.saturating_mul(start.widening).min(MAX_WIDTH);
        let parameters = self.parameters(width, &trial);
        Some((Descent::new(worker, parameters, best.prefix(start.moves)), trial))
    }
}
