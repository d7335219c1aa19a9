mod detours;
mod neighbourhood;
mod ways;

use neighbourhood::{Growth, Neighbourhood};

use super::explore::Exploration;
use super::{Beam, has_cheap_nodes, share_in_a_game};
use crate::engine::Worker;
use crate::engine::{
    Advance, Facts, Member, Merit, Model, Progress, SearchEngine, Started, Threads,
};
use crate::error::Error;
use crate::model::{Goal, State, Stop};
use crate::settings::Settings;

/// The states that the first round expands, for each one on the line.
const FIRST_WIDTH: u64 = 2;

/// Searches the states around the best answer for a better one, in rounds that widen.
///
/// For least cost it gathers the states that lie nearest to the answer's line, and takes the cheapest
/// way through them (Nakhost and Müller, 2010). If moves tell their [`places`](crate::Move::places),
/// it also tries other routes for one piece at a time. That needs keys, and one thread.
///
/// For most points it runs beams from states on the line, the latest first. Without an answer whose
/// moves are known, it first finds one. It proves nothing.
#[derive(Debug, Clone, Default)]
pub struct Improve;

impl SearchEngine for Improve {
    const NAME: &str = "improve";
    const ABOUT: &str = "Searches around the best answer for a better one";
    const ANYTIME: bool = true;
    const THREADS: Threads = Threads::Shared;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Improve)
    }

    fn suits(goal: Goal) -> bool {
        matches!(goal, Goal::LeastCost | Goal::MostPoints)
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        if worker.model().goal() == Goal::MostPoints {
            return Beam::around_best_line().start(worker);
        }
        let phase = Phase::Seeking(Exploration::new(worker, true));
        Box::new(Rounds { phase, width: FIRST_WIDTH, best_before: None })
    }

    /// Whoever gives an answer to start from wants it improved.
    fn joins(facts: &Facts, lead: &str) -> Vec<Member> {
        let share = match facts.goal {
            Goal::MostPoints => 2.0 * share_in_a_game(facts, lead),
            Goal::LeastCost if facts.has_key && has_cheap_nodes(facts, lead) => 1.0 / 256.0,
            Goal::LeastCost if facts.has_key => 1.0 / 2.0,
            _ => return Vec::new(),
        };
        vec![Member::new(0.0, if facts.has_start { 4.0 * share } else { share })]
    }
}

enum Phase<M: Model> {
    /// There is no answer yet.
    Seeking(Exploration<M>),
    /// There is no line to work on, or no keys to do so with.
    Exploring(Exploration<M>),
    /// The places from which the pieces set out that are yet to try other routes, the next one last.
    Rerouting(Vec<usize>),
    Growing(Neighbourhood<M>),
}

struct Rounds<M: Model> {
    phase: Phase<M>,
    /// The states that a round expands, for each one on the line.
    width: u64,
    /// The best answer when this round began.
    best_before: Option<Merit>,
}

impl<M: Model> Advance<M> for Rounds<M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        let has_gained = |worker: &Worker<M>| worker.best() > self.best_before;
        match &mut self.phase {
            Phase::Seeking(_) if worker.best().is_some() => {
                let model = worker.model();
                let has_key = model.problem().root.key(model.rules()).is_some();
                if has_key && !worker.best_line().is_empty() {
                    worker.keep_worse_lines();
                    self.begin_round(worker);
                } else {
                    self.phase = Phase::Exploring(Exploration::new(worker, false));
                }
            }
            Phase::Seeking(exploration) | Phase::Exploring(exploration) => {
                exploration.advance(worker);
            }
            Phase::Rerouting(pieces) => match pieces.pop() {
                Some(start) => {
                    let mut around = Neighbourhood::of_best_line(worker, 0);
                    around.reroute(worker, start, self.width / (2 * FIRST_WIDTH));
                    around.offer_cheapest(worker);
                }
                None if has_gained(worker) => self.begin_round(worker),
                None => {
                    self.phase = Phase::Growing(Neighbourhood::of_best_line(worker, self.width))
                }
            },
            Phase::Growing(around) => {
                let Some(growth) = around.grow(worker) else { return Progress::Paused };
                around.offer_cheapest(worker);
                if !has_gained(worker) {
                    if growth == Growth::Limited && self.width == FIRST_WIDTH {
                        worker.stop(Stop::Memory);
                    }
                    if growth != Growth::Open {
                        return Progress::Finished;
                    }
                    self.width = self.width.saturating_mul(2);
                }
                self.begin_round(worker);
            }
        }
        Progress::Paused
    }
}

impl<M: Model> Rounds<M> {
    fn begin_round(&mut self, worker: &Worker<M>) {
        self.best_before = worker.best();
        let mut pieces = detours::pieces(&detours::steps_of(&worker.best_line().to_vec()));
        pieces.reverse();
        self.phase = Phase::Rerouting(pieces);
    }
}
