//! Running a search, and turning its account into an outcome.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;

use super::{Compiled, Method, Options, Outcome, PartResult, Search, Stats};
use crate::engine::{Account, Costs, Exhausted, Improvement, Line, Observer, Recorder, Run, Split};
use crate::engine::{Status, Team, best_case};
use crate::engines::split_depth;
use crate::error::Error;
use crate::model::{Budget, Context, Limits, Meter, Model, MoveOf, Next, Pruners, Score, State};
use crate::model::{Stop, Way, Workspace};

impl<E: Method> Search<E> {
    /// Searches a [`Problem`](crate::Problem). It fails only if a pruner to switch off does not
    /// exist, or if the engine declines.
    pub fn run<M: Model>(&self, problem: &M) -> Result<Outcome<MoveOf<M>>, Error> {
        let execution = Execution::new(&self.options, problem, self.options.budget(), None)?;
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
        Execution::new(&self.options, problem, self.options.budget(), Some(&observer))?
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
        let execution = Execution::new(options, problem, budget, None)?;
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
    pub split: Option<Split>,
    pub costs: Costs,
    pub preparation: Duration,
    /// The pruners that are on, a bit each.
    pruners: u8,
    lead: &'static str,
    started: ThreadTime,
}

impl<'a, M: Model> Execution<'a, M> {
    pub fn new(
        options: &'a Options,
        model: &M,
        budget: Arc<Budget>,
        observer: Option<Observer<'a, MoveOf<M>>>,
    ) -> Result<Self, Error> {
        let mut account = Account::new(model.goal(), budget, observer);
        account.is_content_with_any = options.is_content_with_any;
        if options.way == Some(Way::Backward)
            && (model.backward().is_none() || options.part.is_some())
        {
            return Err(Error::Usage(
                "this puzzle has no backward problem under these settings".into(),
            ));
        }
        Ok(Execution {
            options,
            account,
            recorder: None,
            split: None,
            costs: Costs::default(),
            preparation: Duration::ZERO,
            pruners: options.pruners(M::Pruners::NAMES)?,
            lead: "",
            started: ThreadTime::now(),
        })
    }

    /// Searches one problem to the end.
    pub fn complete(mut self, model: &M, engine: Compiled<M>) -> Result<Outcome<MoveOf<M>>, Error> {
        self.advance(model, engine, None)?;
        Ok(self.finish(model))
    }

    /// Searches to the end, or for so many `nodes`. Returns whether it was those that stopped it.
    pub fn advance(
        &mut self,
        model: &M,
        Compiled { name, splits, objection, search, .. }: Compiled<M>,
        nodes: Option<u64>,
    ) -> Result<bool, Error> {
        let cannot_split = self.options.part.is_some() && !splits;
        let whole_only = || "it cannot search a part; dfs, iddfs and tt can".into();
        if let Some(reason) = objection.or_else(|| cannot_split.then(whole_only)) {
            return Err(Error::Declined { engine: name, reason });
        }
        self.plan_split(model, false);
        let (account, run) = (&self.account, self.run(model, false));
        account.incumbent.forget_place();
        let is_alone = self.recorder.is_some() || account.budget.outer().is_some();
        let threads = if is_alone { 1 } else { self.options.threads };
        let mut team = Team::new(&run, name, threads, self.options.seed);
        team.allowance = self.options.allowance.as_deref().filter(|_| !is_alone);
        let on_answer = |score| account.offer(score, Some(Line::new()), name, Some(&Vec::new()));
        let search = &mut |team: &mut Team<M>| match self.options.way {
            Some(Way::Backward) => team.backward(&mut |team| search(team)),
            _ => search(team),
        };
        let mut stop = None;
        match nodes {
            _ if !self.open_root(&mut team, on_answer) => account.conclude(Exhausted::InOrder),
            Some(nodes) => stop = team.turn(name, nodes, search).end,
            None => search(&mut team),
        }
        if stop == Some(Stop::Memory) {
            account.budget.halt(Stop::Memory);
        }
        let (is_paused, costs) =
            (stop == Some(Stop::Nodes) && account.budget.stop().is_none(), team.finish());
        self.costs.add(&costs);
        self.lead = name;
        Ok(is_paused)
    }

    /// If it is to search one part, settles where the tree is dealt out.
    pub fn plan_split(&mut self, model: &M, is_count: bool) {
        let Some(part) = self.options.part.filter(|_| self.split.is_none()) else { return };
        let run = self.run(model, is_count);
        let mut team = Team::new(&run, "", 1, 0);
        let is_open = model.problem().refutation.is_none() && model.length().most() > 0;
        let depth = if is_open { split_depth(team.leader(), part.count, run.is_test) } else { 1 };
        team.finish();
        self.split = Some(Split { part, depth });
    }

    /// What the threads share. A count goes without the pruners that drop answers.
    pub fn run<'r>(&'r self, model: &'r M, is_count: bool) -> Run<'r, M> {
        let dropped = if is_count { M::Pruners::DROP_ANSWERS } else { 0 };
        let is_keyless = || model.problem().root.exact_key(model.rules()).is_none();
        Run {
            model,
            account: &self.account,
            pruners: self.pruners & !dropped,
            keeps_returns: (is_count || model.goal().is_ordered()) && is_keyless(),
            recorder: self.recorder,
            is_test: self.options.is_test,
            split: self.split,
            is_forward_only: self.options.way == Some(Way::Forward)
                || self.recorder.is_some() && self.options.way.is_none(),
            stamps: Default::default(),
        }
    }

    /// Judges the root, once for all of an engine's passes, and says whether it needs a search.
    pub fn open_root(&self, team: &mut Team<M>, on_answer: impl FnOnce(Score)) -> bool {
        let (model, leader) = (team.model(), team.leader());
        leader.meter().count_node();
        if model.problem().refutation.is_some() {
            return false;
        }
        let root = leader.root();
        if let Some(bound) = best_case(model, root.state(), 0, &mut Workspace::new()) {
            self.account.lower_ceiling(bound);
        }
        // An answer to start from must not hide one that ties with it and comes first.
        leader.follow_order_from(&[]);
        let finding = leader.assess(&root, None);
        finding.answer.map(on_answer);
        team.begin_pass(None);
        finding.open
    }

    pub fn finish(self, model: &M) -> Outcome<MoveOf<M>> {
        let Account { budget, incumbent, .. } = &self.account;
        let (status, best) = (self.account.status(), incumbent.answer());
        let line = best.as_ref().and_then(|best| best.line.as_ref());
        let moves = line.map(|line| Vec::from_iter(line.moves().into_iter().cloned()));
        let part = self.split.map(|Split { depth, .. }| {
            let is_placed = model.goal().is_ordered() && status == Status::Optimal;
            let order = moves.as_ref().filter(|_| is_placed).map(|moves| order(model, moves));
            PartResult { depth, is_finished: self.account.is_settled(), order }
        });
        let names = M::Pruners::NAMES.iter().copied().zip(self.costs.cuts).enumerate();
        Outcome {
            engine: best.as_ref().map_or(self.lead, |best| best.engine),
            status: match part {
                Some(_) if best.is_some() => Status::Feasible,
                Some(_) => Status::Unknown,
                None => status,
            },
            stop: budget.stop().filter(|_| !status.is_proved()).unwrap_or(Stop::Finished),
            score: best.as_ref().map(|best| best.found.score),
            moves,
            bound: self.account.bound().filter(|_| part.is_none()),
            refutation: model.problem().refutation.clone(),
            part,
            stats: Stats {
                improvements: incumbent.finish(budget),
                nodes: budget.nodes(),
                elapsed: budget.elapsed() + budget.excused(),
                processor_time: self.costs.time + self.started.elapsed(),
                preparation: self.preparation,
                peak_memory: budget.memory.peak(),
                pruned: names
                    .filter(|(index, _)| self.pruners >> index & 1 == 1)
                    .map(|it| it.1)
                    .collect(),
            },
        }
    }
}

/// The place of each move of a line in its list.
fn order<M: Model>(model: &M, moves: &[MoveOf<M>]) -> Vec<u32> {
    let (rules, mut state, mut context) =
        (model.rules(), model.problem().root.clone(), Context::detached(0));
    let place = |mv: &MoveOf<M>| {
        let (mut cursor, mut place) = (state.cursor(rules), 0);
        while matches!(state.next(rules, &mut cursor, &mut context), Next::Move(other) if other != *mv)
        {
            place += 1;
        }
        state.apply(rules, mv);
        place
    };
    moves.iter().map(place).collect()
}
