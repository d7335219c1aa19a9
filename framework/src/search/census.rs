//! Counting and listing answers.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Census, Outcome, Request, Search, counters, execute};
use crate::driver::{AUTO, Options, Selection};
use crate::engine::{Sink, Status};
use crate::error::Error;
use crate::model::{Engine, Model, MoveOf};
use crate::sync::lock;

/// Is handed each answer that a count meets; the argument builds its moves on demand.
pub(crate) type Visit<'v, Move> = &'v (dyn Fn(&dyn Fn() -> Vec<Move>) -> ControlFlow<()> + Sync);

impl Search {
    /// Counts the answers of a goal that is met or not: the lines of play that end in one.
    ///
    /// This is a depth-first search without the pruners that drop answers. Under `Auto` and `Tt`,
    /// where play cannot repeat, it searches below each [counting key](crate::State::counting_key)
    /// only once, on one thread. Any other engine but `Dfs` declines.
    pub fn count<M: Model>(&self, problem: &M) -> Result<Census, Error> {
        let selection = Selection::of(self.engine.name()).for_counting()?;
        count(problem, &self.options, &selection, &|_| ControlFlow::Continue(()))
    }

    /// Like [`count`](Search::count), on one thread and without merging, and hands `visit` each answer
    /// in order.
    pub fn for_each_answer<M: Model>(
        &self,
        problem: &M,
        visit: impl FnMut(&[MoveOf<M>]) -> ControlFlow<()> + Send,
    ) -> Result<Census, Error> {
        let selection = Selection::of(self.engine.name()).for_listing()?;
        let visit = Mutex::new(visit);
        let options = self.options.on_one_thread();
        count(problem, &options, &selection, &|moves| lock(&visit)(&moves()))
    }
}

fn count<M: Model>(
    problem: &M,
    options: &Options,
    selection: &Selection,
    visit: Visit<MoveOf<M>>,
) -> Result<Census, Error> {
    let tally = Tally::new(None, visit);
    let mut request = Request::new(options, selection);
    request.sink = Some(&tally);
    Ok(tally.census(execute(problem, None, &counters(), request)?))
}

impl Selection {
    /// The same, if that engine can count.
    pub(crate) fn for_counting(&self) -> Result<Self, Error> {
        if ![AUTO, Engine::Dfs.name(), Engine::Tt.name()].contains(&self.engine) {
            let reason = "it cannot count answers; auto, dfs and tt can".into();
            return Err(Error::Declined { engine: self.engine, reason });
        }
        Ok(self.clone())
    }

    /// The engine that lists all answers, if this one stands for it.
    pub(crate) fn for_listing(&self) -> Result<Self, Error> {
        if ![AUTO, Engine::Dfs.name()].contains(&self.engine) {
            let reason = "it cannot list all answers; auto and dfs can".into();
            return Err(Error::Declined { engine: self.engine, reason });
        }
        Ok(Selection { engine: Engine::Dfs.name(), ..self.clone() })
    }
}

impl Options {
    pub(crate) fn on_one_thread(&self) -> Self {
        Options { threads: 1, allowance: None, ..self.clone() }
    }
}

/// The count so far.
pub(crate) struct Tally<'t, Move> {
    /// The answers after which to stop.
    most: Option<u64>,
    visit: Visit<'t, Move>,
    met: AtomicU64,
    merged: Mutex<u128>,
}

impl<'t, Move> Tally<'t, Move> {
    /// With a `most`, it hands `visit` every answer that it counts.
    pub fn new(most: Option<u64>, visit: Visit<'t, Move>) -> Self {
        Tally { most, visit, met: 0.into(), merged: 0.into() }
    }

    /// The count at which to stop: without a `most`, the first that overflows.
    fn enough(&self) -> u128 {
        self.most.map_or(1 << 64, u128::from)
    }

    /// The result, given the `outcome` of the search that has filled it.
    pub fn census(&self, outcome: Outcome<Move>) -> Census {
        let count = u128::from(self.met.load(Relaxed)) + *lock(&self.merged);
        let is_short = count < self.enough();
        let mut part = outcome.part;
        if let Some(part) = &mut part {
            part.is_finished &= is_short;
        }
        Census {
            count: count.min(self.enough()).try_into().unwrap_or(u64::MAX),
            // The answers have gone here, so a search that has covered the tree knows of none.
            complete: outcome.status == Status::Infeasible && is_short,
            has_overflowed: self.most.is_none() && !is_short,
            stop: outcome.stop,
            part,
            stats: outcome.stats,
        }
    }
}

impl<Move> Sink<Move> for Tally<'_, Move> {
    fn take(&self, moves: &dyn Fn() -> Vec<Move>) -> ControlFlow<()> {
        let met = u128::from(self.met.fetch_add(1, Relaxed)) + 1;
        (self.visit)(moves)?;
        if met >= self.enough() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn needs_all(&self) -> bool {
        self.most.is_some()
    }

    fn add_merged(&self, answers: u128) -> ControlFlow<()> {
        let mut merged = lock(&self.merged);
        *merged += answers;
        if *merged >= self.enough() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn start_over(&self) {
        self.met.store(0, Relaxed);
        *lock(&self.merged) = 0;
    }
}
