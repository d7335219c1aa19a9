//! Running a search, and turning its account into an outcome.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;

use super::{Method, Outcome, Search, Stats, Status};
use crate::engine::{Account, Improvement, Line, Observer, Proof, Recorder, Run, Team, best_case};
use crate::error::Error;
use crate::model::{Budget, Engine, Goal, Limits, Meter, Model, Move, MoveOf, Objective, Problem};
use crate::model::{Pruners, Score, State, Stop, Workspace, await_disposals};
use crate::sync::lock;

impl<E: Method> Search<E> {
    /// Searches a problem. It fails only if a pruner to switch off does not exist, or if the engine
    /// declines.
    pub fn run<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: &Problem<S, O, P>,
    ) -> Result<Outcome<S::Move>, Error> {
        self.execute(problem, self.fresh_budget(), None, None)
    }

    /// Like [`run`](Search::run), and calls `observer` with each better answer.
    ///
    /// The search waits for the observer, which can keep the moves by cloning the `Arc`.
    pub fn watch<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: &Problem<S, O, P>,
        observer: impl Fn(&Improvement, &Arc<[S::Move]>) + Sync,
    ) -> Result<Outcome<S::Move>, Error> {
        self.execute(problem, self.fresh_budget(), Some(&observer), None)
    }

    pub(crate) fn fresh_budget(&self) -> Arc<Budget> {
        await_disposals();
        Budget::new(self.limits, self.cancel.clone())
    }

    pub(super) fn execute<M: Model>(
        &self,
        model: &M,
        budget: Arc<Budget>,
        observer: Option<Observer<MoveOf<M>>>,
        recorder: Option<&dyn Recorder<M::State>>,
    ) -> Result<Outcome<MoveOf<M>>, Error> {
        let mut execution = Execution::new(model.goal(), budget, observer);
        self.advance(&mut execution, model, recorder, None)?;
        Ok(execution.finish())
    }

    /// Searches `model` for `execution`, to the end or for so many `nodes`. Returns whether it was
    /// those that stopped it.
    pub(crate) fn advance<M: Model>(
        &self,
        execution: &mut Execution<MoveOf<M>>,
        model: &M,
        recorder: Option<&dyn Recorder<M::State>>,
        nodes: Option<u64>,
    ) -> Result<bool, Error> {
        let (problem, lead) = (model.problem(), self.engine.lead(model));
        if let Some(reason) = self.engine.objection(model) {
            return Err(Error::Declined { engine: lead, reason });
        }
        let account = &execution.account;
        let mut run = Run::new(model, account, self.enabled(M::Pruners::NAMES)?);
        (run.recorder, run.is_eager) = (recorder, self.is_eager);
        account.forget_place();
        let threads =
            if recorder.is_some() || account.budget.outer().is_some() { 1 } else { self.threads };
        let mut team = Team::new(&run, lead, threads, self.seed);
        let on_answer = |score| account.offer(score, Line::new(), lead, Some(&Vec::new()));
        let is_open = open_root(&mut team, account, on_answer);
        let tuning = self.tuning.or(problem.advice.tuning);
        let search = &mut |team: &mut Team<M>| self.engine.dispatch(team, tuning);
        let mut stop = Stop::Finished;
        match nodes {
            _ if !is_open => account.conclude(Proof::ExhaustedInOrder),
            Some(nodes) => stop = team.turn(lead, nodes, search).0,
            None => search(&mut team),
        }
        if stop == Stop::Memory {
            account.budget.halt(stop);
        }
        let is_paused = stop == Stop::Nodes && account.budget.stop().is_none();
        let costs = team.disband();
        execution.add(costs);
        (execution.lead, execution.refutation) = (lead, problem.advice.refutation.clone());
        Ok(is_paused)
    }
}

/// Judges the root, once for all of an engine's passes, and says whether it needs a search.
pub(super) fn open_root<M: Model>(
    team: &mut Team<M>,
    account: &Account<MoveOf<M>>,
    on_answer: impl FnOnce(Score),
) -> bool {
    let (model, leader) = (team.model(), team.leader());
    leader.meter().count_node();
    if model.problem().advice.refutation.is_some() {
        return false;
    }
    let root = leader.root();
    if let Some(bound) = best_case(model, root.state(), 0, &mut Workspace::new()) {
        account.lower_ceiling(bound);
    }
    let finding = leader.assess(&root, None);
    finding.answer.map(on_answer);
    leader.catch_up();
    finding.open
}

/// A search from its start to its outcome. It may go through several problems that differ only in
/// the strength of their bounds.
pub(crate) struct Execution<'a, M> {
    pub account: Account<'a, M>,
    goal: Goal,
    lead: &'static str,
    refutation: Option<String>,
    pub stats: Stats,
    started: ThreadTime,
}

impl<'a, M: Move> Execution<'a, M> {
    pub fn new(goal: Goal, budget: Arc<Budget>, observer: Option<Observer<'a, M>>) -> Self {
        let (account, stats) = (Account::new(goal, budget, observer), Stats::default());
        Execution { account, goal, lead: "", refutation: None, stats, started: ThreadTime::now() }
    }

    /// Adds a team's cuts, and the processor time of its other threads.
    pub(super) fn add(&mut self, (mut pruned, time): (Vec<(&'static str, u64)>, Duration)) {
        pruned.iter_mut().zip(&self.stats.pruned).for_each(|(now, before)| now.1 += before.1);
        self.stats.pruned = pruned;
        self.stats.processor_time += time;
    }

    /// What the search has cost.
    pub(super) fn take_stats(&mut self) -> Stats {
        let budget = &self.account.budget;
        Stats {
            nodes: budget.nodes(),
            elapsed: budget.elapsed() + budget.excused(),
            processor_time: self.stats.processor_time + self.started.elapsed(),
            peak_memory: budget.memory.peak(),
            improvements: std::mem::take(&mut lock(&self.account.book).improvements),
            ..std::mem::take(&mut self.stats)
        }
    }

    /// The only place that turns an engine's work into a claim.
    pub fn finish(mut self) -> Outcome<M> {
        let (account, goal) = (&self.account, self.goal);
        account.publish(Duration::MAX);
        let is_optimal = account.is_optimal();
        let best = lock(&account.book).incumbent.take();
        let status = match (&best, account.proof()) {
            (Some(_), _) if is_optimal => Status::Optimal,
            (Some(_), _) => Status::Feasible,
            (None, Some(_)) => Status::Infeasible,
            (None, None) => Status::Unknown,
        };
        let score = best.as_ref().map(|best| best.found.score);
        let engine_name = best.as_ref().map_or(self.lead, |best| best.engine);
        Outcome {
            engine: engine_name.parse().unwrap_or(Engine::Custom),
            engine_name,
            status,
            stop: account.budget.stop().filter(|_| !status.is_proved()).unwrap_or(Stop::Finished),
            moves: best.map(|best| best.line.moves().into_iter().cloned().collect()),
            score,
            bound: match account.ceiling() {
                _ if !goal.is_scored() => None,
                _ if account.proof().is_some() => score,
                i64::MAX => None,
                ceiling => Some(goal.merit(ceiling.max(account.best()))),
            },
            refutation: self.refutation.take(),
            stats: self.take_stats(),
        }
    }
}

impl Meter {
    /// Runs an inner search on this thread. It obeys its own time and node limits and those of the
    /// outer search, shares the outer memory limit, and adds to the outer node count.
    pub fn search<S: State, O: Objective<S>, P: Pruners<S>>(
        &mut self,
        search: &Search,
        problem: &Problem<S, O, P>,
    ) -> Result<Outcome<S::Move>, Error> {
        self.look();
        let left = self.budget.nodes_left();
        let nodes = Some(search.limits.nodes.map_or(left, |nodes| nodes.min(left)));
        let budget = self.budget.within(Limits { nodes, ..search.limits }, search.cancel.clone());
        let outcome = search.execute(problem, budget, None, None)?;
        self.absorb(outcome.stats.nodes);
        Ok(outcome)
    }
}
