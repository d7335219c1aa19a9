//! The one way to the driver, and from its account to an outcome.

use std::sync::{Arc, Mutex, OnceLock};

use super::{Listed, Outcome, PartResult, Posed, Stats};
use crate::driver::{Driver, Options, Selection, Summary};
use crate::engine::{Account, Common, EngineEntry, Improvement, Line, Lines, Observer, Offer};
use crate::engine::{Recorder, Run, Sink, Status};
use crate::error::Error;
use crate::model::{
    Budget, Context, Goal, Meter, Model, MoveOf, Next, Pruners, Score, State, Stop,
};
use crate::sync::lock;
use crate::tables::{Stage, Workshop};

/// Makes the problem with the tables of a stage.
pub(crate) type Prepare<'p, M> = dyn Fn(usize, &mut Workshop) -> Result<M, Error> + 'p;

/// A problem, and the ways to strengthen its bound by [distance tables](crate::tables).
pub struct Staged<'p, M> {
    pub(crate) problem: M,
    pub(crate) stages: Vec<Stage>,
    pub(crate) prepare: Box<Prepare<'p, M>>,
}

impl<'p, M> Staged<'p, M> {
    /// A problem with no tables.
    pub fn plain(problem: M) -> Self {
        Staged::new(problem, Vec::new(), |_, _| Err(Error::Stopped))
    }

    /// A problem with these [stages](crate::Puzzle::stages), and what [prepares](crate::Puzzle::prepare)
    /// each.
    pub fn new(
        problem: M,
        stages: Vec<Stage>,
        prepare: impl Fn(usize, &mut Workshop) -> Result<M, Error> + 'p,
    ) -> Self {
        Staged { problem, stages, prepare: Box::new(prepare) }
    }
}

/// An answer to beat: its score, and its moves if they are known.
pub(crate) struct Start<Move> {
    pub score: Score,
    pub moves: Option<Vec<Move>>,
}

/// All that is asked of a search but its problem and its list of engines.
pub(crate) struct Request<'r, Move> {
    pub options: &'r Options,
    pub selection: &'r Selection,
    /// Its clock runs already, since making the problem is part of the search.
    pub budget: Arc<Budget>,
    pub start: Option<Start<Move>>,
    pub observer: Option<Observer<'r, Move>>,
    pub recorder: Option<&'r dyn Recorder<Move>>,
    /// With this, it is a count.
    pub sink: Option<&'r dyn Sink<Move>>,
    pub outer: Option<&'r mut Meter>,
}

impl<'r, Move> Request<'r, Move> {
    /// A plain request, whose clock starts now.
    pub fn new(options: &'r Options, selection: &'r Selection) -> Self {
        Request::on_budget(options, selection, options.budget())
    }

    pub fn on_budget(options: &'r Options, selection: &'r Selection, budget: Arc<Budget>) -> Self {
        Request {
            options,
            selection,
            budget,
            start: None,
            observer: None,
            recorder: None,
            sink: None,
            outer: None,
        }
    }
}

/// Searches `problem` with engines from this list, and in the stages of `staged` if there are any.
pub(crate) fn execute<M: Model>(
    problem: &M,
    staged: Option<&Staged<M>>,
    engines: &[&dyn EngineEntry<M>],
    request: Request<MoveOf<M>>,
) -> Result<Outcome<MoveOf<M>>, Error> {
    let Request { options, selection, budget, start, observer, recorder, sink, outer } = request;
    let is_count = sink.is_some();
    let mut pruners = options.pruners(M::Pruners::NAMES)?;
    if is_count {
        check_countable(problem.goal())?;
        pruners = pruners.without(M::Pruners::DROP_ANSWERS);
    }
    let lines = Lines::default();
    let announce = |improvement: &Improvement| {
        if let Some(observer) = observer {
            observer(improvement, &lines.best_moves().unwrap_or_default().into());
        }
    };
    let mut account = Account::new(problem.goal(), budget, &announce);
    account.is_content_with_any = options.is_content_with_any;
    let schedule = options.schedule;
    let common =
        Common { account, schedule, threads: Default::default(), pruners, cuts: Mutex::default() };
    let follows_order = is_count || problem.goal().is_ordered();
    let keeps_returns =
        follows_order && problem.problem().root.exact_key(problem.rules()).is_none();
    let run =
        Run { common: &common, lines: &lines, keeps_returns, recorder, sink, top: OnceLock::new() };

    let mut posed = Posed { listed: Listed::new(problem, engines), prepare: None, run: &run };
    if let Some(Start { score, moves }) = start {
        let line = moves.map(|moves| Line::new().then_all(&moves));
        let length = line.as_ref().map(Line::len);
        posed.listed.has_start = length > Some(0);
        run.offer(Offer { score, length, engine: "start", place: None }, line);
    }
    // A count cannot start anew with other tables.
    let mut stages = Vec::new();
    if let Some(staged) = staged
        && !is_count
        && problem.problem().refutation.is_none()
    {
        stages.clone_from(&staged.stages);
        posed.prepare = Some(&*staged.prepare);
    }
    let is_alone = recorder.is_some() || outer.is_some();
    let driver = Driver { options, selection, common: &common, outer, is_alone };
    let summary = driver.run(&mut posed, stages)?;

    let moves = lines.best_moves();
    let mut outcome = conclude(&common, &summary, M::Pruners::NAMES);
    outcome.refutation.clone_from(&problem.problem().refutation);
    if options.part.is_some() {
        let mut part =
            PartResult { is_finished: common.account.is_settled(), ..PartResult::default() };
        if let Some(top) = run.top.get() {
            part.depth = top.depth;
            part.top = top.digest;
        }
        if let Some(moves) = &moves
            && problem.goal().is_ordered()
            && outcome.status == Status::Optimal
        {
            part.order = Some(places_in_lists(problem, moves));
        }
        outcome.keep_to(part);
    }
    Ok(outcome.with_moves(moves))
}

fn check_countable(goal: Goal) -> Result<(), Error> {
    if goal.is_scored() {
        let cause = "answers can be listed and counted only under a goal that is met or not";
        return Err(Error::Usage(format!("{cause}; this one asks for the best score")));
    }
    Ok(())
}

fn conclude(common: &Common, summary: &Summary, pruners: &[&'static str]) -> Outcome<()> {
    let account = &common.account;
    let budget = &account.budget;
    let status = account.status();
    let best = account.answer();
    let mut pruned = Vec::new();
    for (index, (&name, cuts)) in pruners.iter().zip(*lock(&common.cuts)).enumerate() {
        if common.pruners.contains(index) {
            pruned.push((name, cuts));
        }
    }
    // Where any answer will do, finding one is all the proof that is needed.
    let is_found = status == Status::Optimal && account.goal == Goal::Any;
    Outcome {
        engine: best.as_ref().map_or(summary.lead, |best| best.engine),
        prover: if status.is_proved() && !is_found { Some(account.prover()) } else { None },
        status,
        stop: match budget.stop() {
            Some(stop) if !status.is_proved() => stop,
            _ => Stop::Finished,
        },
        moves: None,
        score: best.map(|best| best.score),
        bound: account.bound(),
        refutation: None,
        part: None,
        stats: Stats {
            improvements: account.improvements(),
            preparation: summary.preparation,
            preparation_processor_time: summary.preparation_processor_time,
            pruned,
            ..Stats::of(budget)
        },
    }
}

impl Stats {
    /// What has been used of a budget.
    pub(crate) fn of(budget: &Budget) -> Self {
        Stats {
            nodes: budget.nodes(),
            elapsed: budget.elapsed() + budget.excused(),
            processor_time: budget.processor_time(),
            peak_memory: budget.memory.peak(),
            ..Stats::default()
        }
    }
}

impl Outcome<()> {
    /// Takes back what it claims of the whole, since only this `part` was searched.
    fn keep_to(&mut self, part: PartResult) {
        self.status = if self.score.is_some() { Status::Feasible } else { Status::Unknown };
        self.bound = None;
        self.prover = None;
        self.part = Some(part);
    }
}

/// The place of each move of a line in its list.
#[cold]
fn places_in_lists<M: Model>(model: &M, moves: &[MoveOf<M>]) -> Vec<u32> {
    let rules = model.rules();
    let mut state = model.problem().root.clone();
    let mut context = Context::detached(0);
    let mut places = Vec::new();
    for mv in moves {
        let mut cursor = state.cursor(rules);
        let mut place = 0;
        while let Next::Move(other) = state.next(rules, &mut cursor, &mut context)
            && other != *mv
        {
            place += 1;
        }
        state.apply(rules, mv);
        places.push(place);
    }
    places
}
