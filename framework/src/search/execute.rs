//! Running a search, and turning its account into an outcome.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;

use super::{Compiled, Method, Options, Outcome, Search, Stats};
use crate::engine::{
    Account, Exhausted, Improvement, Line, Observer, Recorder, Run, Team, best_case,
};
use crate::error::Error;
use crate::model::{Budget, Limits, Meter, Model, MoveOf, Pruners, Score, State, Stop, Workspace};

impl<E: Method> Search<E> {
    /// Searches a [`Problem`](crate::Problem). It fails only if a pruner to switch off does not
    /// exist, or if the engine declines.
    pub fn run<M: Model>(&self, problem: &M) -> Result<Outcome<MoveOf<M>>, Error> {
        let execution = Execution::new(&self.options, problem, self.options.budget(), None);
        execution.complete(problem, self.engine.on(problem))
    }

    /// Like [`run`](Search::run), and calls `observer` with each better answer.
    ///
    /// The search waits for the observer, which can keep the moves by cloning the `Arc`.
    pub fn watch<M: Model>(
        &self,
        problem: &M,
        observer: impl Fn(&Improvement, &Arc<[MoveOf<M>]>) + Sync,
    ) -> Result<Outcome<MoveOf<M>>, Error> {
        Execution::new(&self.options, problem, self.options.budget(), Some(&observer))
            .complete(problem, self.engine.on(problem))
    }
}

impl Meter {
    /// Runs an inner search on this thread. It obeys its own time and node limits and those of the
    /// outer search, shares the outer memory limit, and adds to the outer node count.
    ///
    /// Give it an engine itself, as in `Search::new(engines::Dfs)`, and only that one is compiled.
    pub fn search<M: Model>(
        &mut self,
        Search { engine, options }: &Search<impl Method>,
        problem: &M,
    ) -> Result<Outcome<MoveOf<M>>, Error> {
        self.look();
        let left = self.budget.nodes_left();
        let nodes = Some(options.limits.nodes.map_or(left, |nodes| nodes.min(left)));
        let budget = self.budget.within(Limits { nodes, ..options.limits }, options.cancel.clone());
        let execution = Execution::new(options, problem, budget, None);
        let outcome = execution.complete(problem, engine.on(problem))?;
        self.absorb(outcome.stats.nodes);
        Ok(outcome)
    }
}

/// A search from its start to its outcome. It may go through several problems that differ only in
/// the strength of their bounds.
pub(super) struct Execution<'a, M: Model> {
    options: &'a Options,
    pub account: Account<'a, MoveOf<M>>,
    pub recorder: Option<&'a dyn Recorder<M::State>>,
    pub stats: Stats,
    lead: &'static str,
    refutation: Option<String>,
    started: ThreadTime,
}

impl<'a, M: Model> Execution<'a, M> {
    pub fn new(
        options: &'a Options,
        model: &M,
        budget: Arc<Budget>,
        observer: Option<Observer<'a, MoveOf<M>>>,
    ) -> Self {
        let (account, stats) = (Account::new(model.goal(), budget, observer), Stats::default());
        let (refutation, started) = (model.problem().refutation.clone(), ThreadTime::now());
        Execution { options, account, recorder: None, stats, lead: "", refutation, started }
    }

    /// Searches one problem to the end.
    pub fn complete(mut self, model: &M, engine: Compiled<M>) -> Result<Outcome<MoveOf<M>>, Error> {
        self.advance(model, engine, None)?;
        Ok(self.finish())
    }

    /// Searches to the end, or for so many `nodes`. Returns whether it was those that stopped it.
    pub fn advance(
        &mut self,
        model: &M,
        Compiled { name, objection, search }: Compiled<M>,
        nodes: Option<u64>,
    ) -> Result<bool, Error> {
        if let Some(reason) = objection {
            return Err(Error::Declined { engine: name, reason });
        }
        let (account, run) = (&self.account, self.run(model, false)?);
        account.incumbent.forget_place();
        let is_alone = self.recorder.is_some() || account.budget.outer().is_some();
        let threads = if is_alone { 1 } else { self.options.threads };
        let mut team = Team::new(&run, name, threads, self.options.seed);
        let on_answer = |score| account.offer(score, Line::new(), name, Some(&Vec::new()));
        let mut stop = Stop::Finished;
        match nodes {
            _ if !self.open_root(&mut team, on_answer) => account.conclude(Exhausted::InOrder),
            Some(nodes) => stop = team.turn(name, nodes, &mut |team| search(team)).0,
            None => search(&mut team),
        }
        if stop == Stop::Memory {
            account.budget.halt(stop);
        }
        let (is_paused, costs) =
            (stop == Stop::Nodes && account.budget.stop().is_none(), team.finish());
        self.add(costs);
        self.lead = name;
        Ok(is_paused)
    }

    /// What the threads share. A count goes without the pruners that drop answers.
    pub fn run<'r>(&'r self, model: &'r M, is_count: bool) -> Result<Run<'r, M>, Error> {
        let dropped = if is_count { M::Pruners::DROP_ANSWERS } else { 0 };
        let is_keyless = || model.problem().root.exact_key(model.rules()).is_none();
        Ok(Run {
            model,
            account: &self.account,
            pruners: self.options.pruners(M::Pruners::NAMES)? & !dropped,
            keeps_returns: (is_count || model.goal().is_ordered()) && is_keyless(),
            recorder: self.recorder,
            is_test: self.options.is_test,
            stamps: Default::default(),
        })
    }

    /// Judges the root, once for all of an engine's passes, and says whether it needs a search.
    pub fn open_root(&self, team: &mut Team<M>, on_answer: impl FnOnce(Score)) -> bool {
        let (model, leader) = (team.model(), team.leader());
        leader.meter().count_node();
        if self.refutation.is_some() {
            return false;
        }
        let root = leader.root();
        if let Some(bound) = best_case(model, root.state(), 0, &mut Workspace::new()) {
            self.account.lower_ceiling(bound);
        }
        let finding = leader.assess(&root, None);
        finding.answer.map(on_answer);
        leader.catch_up();
        finding.open
    }

    /// Adds a team's cuts, and the processor time of its other threads.
    pub fn add(&mut self, (mut pruned, time): (Vec<(&'static str, u64)>, Duration)) {
        pruned.iter_mut().zip(&self.stats.pruned).for_each(|(now, before)| now.1 += before.1);
        self.stats.pruned = pruned;
        self.stats.processor_time += time;
    }

    pub fn finish(self) -> Outcome<MoveOf<M>> {
        let Account { budget, incumbent, .. } = &self.account;
        let (status, best) = (self.account.status(), incumbent.answer());
        Outcome {
            engine: best.as_ref().map_or(self.lead, |best| best.engine),
            status,
            stop: budget.stop().filter(|_| !status.is_proved()).unwrap_or(Stop::Finished),
            score: best.as_ref().map(|best| best.found.score),
            moves: best.map(|best| best.line.moves().into_iter().cloned().collect()),
            bound: self.account.bound(),
            refutation: self.refutation,
            stats: Stats {
                improvements: incumbent.finish(budget),
                nodes: budget.nodes(),
                elapsed: budget.elapsed() + budget.excused(),
                processor_time: self.stats.processor_time + self.started.elapsed(),
                peak_memory: budget.memory.peak(),
                ..self.stats
            },
        }
    }
}
