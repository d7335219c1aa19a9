//! Searching a [`Problem`](crate::Problem) by itself, without a puzzle's text around it.

use std::sync::Arc;

use super::{Notebook, Outcome, Request, Search, SearchGraph, execute};
use crate::driver::Selection;
use crate::engine::{EngineEntry, Improvement, SearchEngine};
use crate::engines;
use crate::error::Error;
use crate::model::{Budget, Engine, Meter, Model, MoveOf};

/// What can search problems of the type `M`: a [`SearchEngine`], or an [`Engine`] that names one.
pub trait Method<M: Model> {
    /// The engine's name, or `auto`.
    fn name(&self) -> &'static str;

    /// The list in which to find it.
    fn entries(&self) -> Vec<&dyn EngineEntry<M>>;
}

impl<M: Model, E: SearchEngine> Method<M> for E {
    fn name(&self) -> &'static str {
        E::NAME
    }

    fn entries(&self) -> Vec<&dyn EngineEntry<M>> {
        vec![self]
    }
}

impl<M: Model> Method<M> for Engine {
    fn name(&self) -> &'static str {
        Engine::name(*self)
    }

    fn entries(&self) -> Vec<&dyn EngineEntry<M>> {
        let mut entries = Vec::new();
        engines::add_built_in(&mut entries);
        entries
    }
}

type Recorded<M> = (Outcome<MoveOf<M>>, SearchGraph<MoveOf<M>>);

impl<E> Search<E> {
    /// Searches a [`Problem`](crate::Problem). It fails only if a pruner to switch off does not
    /// exist, or if the engine declines.
    pub fn run<M: Model>(&self, problem: &M) -> Result<Outcome<MoveOf<M>>, Error>
    where
        E: Method<M>,
    {
        let selection = Selection::of(self.engine.name());
        execute(problem, None, &self.engine.entries(), Request::new(&self.options, &selection))
    }

    /// Like [`run`](Search::run), and calls `observer` with each better answer.
    ///
    /// The search waits for the observer, which can keep the moves by cloning the `Arc`.
    pub fn watch<M: Model>(
        &self,
        problem: &M,
        observer: impl Fn(&Improvement, &Arc<[MoveOf<M>]>) + Sync,
    ) -> Result<Outcome<MoveOf<M>>, Error>
    where
        E: Method<M>,
    {
        let selection = Selection::of(self.engine.name());
        let mut request = Request::new(&self.options, &selection);
        request.observer = Some(&observer);
        execute(problem, None, &self.engine.entries(), request)
    }

    /// Like [`run`](Search::run), on one thread, and also returns the graph that was searched.
    /// The search stops once that has `size` nodes.
    pub fn record<M: Model>(&self, problem: &M, size: usize) -> Result<Recorded<M>, Error>
    where
        E: Method<M>,
    {
        let selection = Selection::of(self.engine.name());
        let mut request = Request::new(&self.options, &selection);
        let notebook = Notebook::new(size, &request.budget);
        request.recorder = Some(&notebook);
        let outcome = execute(problem, None, &self.engine.entries(), request)?;
        let graph = notebook.finish(&outcome);
        Ok((outcome, graph))
    }
}

impl Meter {
    /// Runs an inner search on this thread. It obeys its own time and node limits and those of the
    /// outer search, shares the outer memory limit, and adds to the outer node count.
    ///
    /// Give it an engine itself, as in `Search::new(engines::Dfs)`, and only that one is compiled.
    pub fn search<M: Model>(
        &mut self,
        search: &Search<impl Method<M>>,
        problem: &M,
    ) -> Result<Outcome<MoveOf<M>>, Error> {
        let selection = Selection::of(search.engine.name());
        let budget = self.inner_budget(&search.options.limits);
        let mut request = Request::on_budget(&search.options, &selection, budget);
        request.outer = Some(&mut *self);
        let outcome = execute(problem, None, &search.engine.entries(), request);
        self.look();
        outcome
    }

    /// A budget with these limits, or with what is left of this meter's if that is less.
    fn inner_budget(&mut self, own: &crate::Limits) -> Arc<Budget> {
        let nodes_left = if self.look() { self.budget.nodes_left() } else { 0 };
        let time_left = self.budget.time_left();
        let mut limits = *own;
        limits.nodes = Some(own.nodes.map_or(nodes_left, |nodes| nodes.min(nodes_left)));
        limits.time = Some(own.time.map_or(time_left, |time| time.min(time_left)));
        Budget::new(limits, self.budget.cancel.clone(), self.memory.clone())
    }
}
