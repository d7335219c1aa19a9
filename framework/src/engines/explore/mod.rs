mod cells;
mod round;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use round::Round;

use super::Bfs;
use crate::engine::{Advance, Facts, Member, Model, Progress, SearchEngine, Started, Table};
use crate::engine::{Threads, Worker};
use crate::error::Error;
use crate::model::Goal;
use crate::settings::Settings;
use crate::sync::lock;

/// Feature-space search (Shoham and Schaeffer, 2020), for a first answer.
///
/// It sorts the states by a few [features](crate::State::survey), and serves each combination of
/// those in turn, so that every kind of progress gets its share. Within one, it follows the line with
/// the fewest moves that were not advised. Without such hints the features are the guide and the
/// depth, and a move is advised if it improves the guide; it then proves that there is no answer if it
/// meets every state. Threads run rounds side by side, and a round ends when it fills the memory limit.
#[derive(Debug, Clone, Default)]
pub struct Explore;

impl SearchEngine for Explore {
    const NAME: &str = "explore";
    const ABOUT: &str = "Feature-space search, for a first answer";
    const ANYTIME: bool = true;
    const THREADS: Threads = Threads::Shared;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Explore)
    }

    fn suits(goal: Goal) -> bool {
        goal != Goal::MostPoints
    }

    fn declines<M: Model>(&self, problem: &M) -> Option<String> {
        if Self::suits(problem.goal()) || Facts::of(problem).has_survey {
            return None;
        }
        Some(
            "it seeks a first answer, which a game of points has at once; take beam or anneal"
                .into(),
        )
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        Box::new(Exploration::new(worker, false))
    }

    fn joins(facts: &Facts, lead: &str) -> Vec<Member> {
        if facts.goal == Goal::MostPoints || !facts.has_key {
            return Vec::new();
        }
        let share = if facts.has_survey {
            3.0
        } else if lead == Bfs::NAME && !facts.has_direction() {
            // With nothing to guide it, it seldom comes before a breadth-first search.
            1.0 / 4.0
        } else {
            1.0
        };
        vec![Member::new(share, 0.0)]
    }
}

/// Rounds side by side.
pub(super) struct Exploration<M: Model> {
    begun: AtomicUsize,
    /// Those that are begun and that no thread holds.
    paused: Mutex<Vec<Round<M>>>,
    /// Whether it returns as soon as there is an answer.
    is_for_first_answer: bool,
}

impl<M: Model> Exploration<M> {
    pub fn new(worker: &mut Worker<M>, is_for_first_answer: bool) -> Self {
        // Each round merges states, by a table of its own.
        Table::new(worker);
        Exploration { begun: 0.into(), paused: Mutex::default(), is_for_first_answer }
    }

    /// Runs round after round on one thread, until the turn is over.
    fn serve(&self, worker: &mut Worker<M>) {
        let mut current = lock(&self.paused).pop();
        while worker.has_turn() && !(self.is_for_first_answer && worker.best().is_some()) {
            match &mut current {
                Some(round) => {
                    let goes_on = round.step(worker);
                    if !goes_on {
                        current = None;
                    }
                }
                // Its root counts as a node, so that a node limit comes even if no move does.
                None if worker.meter().work(1) => {
                    current = Some(Round::new(worker, self.begun.fetch_add(1, Relaxed)));
                }
                None => {}
            }
        }
        if let Some(round) = current {
            lock(&self.paused).push(round);
        }
    }
}

impl<M: Model> Advance<M> for Exploration<M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        worker.share(&|worker, _| self.serve(worker));
        Progress::Paused
    }
}
