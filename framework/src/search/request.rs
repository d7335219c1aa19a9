use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::memory::await_disposals;
use super::run::{Observer, Run};
use super::{Budget, Cancel, Census, Crew, Improvement, Limits, NO_MERIT, Outcome, Proof};
use super::{Status, Stop, best_case, lock};
use crate::engines::{self, Sink};
use crate::model::{Chain, Model, MoveOf};
use crate::{Engine, Error, Objective, Problem, Pruners, Puzzle, PuzzleMove, Score, State};
use crate::{Tuning, Violation};

/// How to search: an engine, limits, threads and a seed. One value serves any number of problems.
///
/// By default it has one thread, seed 0, every pruner on and no limit but memory. `restart`, `beam`
/// and `nmcs` may never finish on their own, so give them a time or node limit.
#[derive(Debug, Clone)]
pub struct Search {
    engine: Engine,
    tuning: Tuning,
    threads: usize,
    seed: u64,
    disabled: Vec<String>,
    pub(super) limits: Limits,
    pub(super) cancel: Cancel,
}

impl Search {
    /// A search with `engine` and the defaults.
    pub fn new(engine: Engine) -> Self {
        Search {
            engine,
            tuning: Tuning::default(),
            threads: 1,
            seed: 0,
            disabled: Vec::new(),
            limits: Limits::default(),
            cancel: Cancel::new(),
        }
    }

    /// Sets all limits at once.
    pub fn limits(self, limits: Limits) -> Self {
        Search { limits, ..self }
    }

    /// Stops after this time.
    pub fn time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Stops after about this many nodes.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.limits.nodes = Some(nodes);
        self
    }

    /// Holds at most this many bytes.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.limits.memory = bytes;
        self
    }

    /// Uses up to this many threads, and at most 16 a core. With one, and no time limit, a seed fixes
    /// the whole run.
    pub fn threads(self, threads: usize) -> Self {
        Search { threads: threads.max(1), ..self }
    }

    /// Seeds the random numbers.
    pub fn seed(self, seed: u64) -> Self {
        Search { seed, ..self }
    }

    /// Sets the engine's own knobs.
    pub fn tuning(self, tuning: Tuning) -> Self {
        Search { tuning, ..self }
    }

    /// Switches off the pruner of this name.
    pub fn without(mut self, pruner: &str) -> Self {
        self.disabled.push(pruner.into());
        self
    }

    /// Stops when `cancel` is thrown.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Search { cancel: cancel.clone(), ..self }
    }

    /// Searches a puzzle's instance, and replays the answer by the plain rules.
    pub fn solve<P: Puzzle>(&self, puzzle: &P) -> Result<Outcome<PuzzleMove<P>>, Error> {
        let outcome = self.run(&puzzle.problem())?;
        if let (Some(moves), Some(score)) = (&outcome.moves, outcome.score) {
            replay(puzzle, moves, score)?;
        }
        Ok(outcome)
    }

    /// Searches a problem. It fails only if a pruner to switch off does not exist.
    pub fn run<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: &Problem<S, O, P>,
    ) -> Result<Outcome<S::Move>, Error> {
        self.watch(problem, |_, _| {})
    }

    /// Like [`run`](Search::run), and calls `observer` with each better answer.
    ///
    /// The search waits for the observer, which can keep the moves by cloning the `Arc`.
    pub fn watch<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: &Problem<S, O, P>,
        observer: impl Fn(&Improvement, &Arc<[S::Move]>) + Sync,
    ) -> Result<Outcome<S::Move>, Error> {
        self.execute(problem, self.fresh_budget(), &observer)
    }

    /// Counts the answers of a goal that is met or not: the lines of play that end in one.
    ///
    /// Whatever the engine, this is a depth-first search without the pruners that drop answers.
    pub fn count<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: &Problem<S, O, P>,
    ) -> Result<Census, Error> {
        self.census(problem, &|_| ControlFlow::Continue(()))
    }

    /// Like [`count`](Search::count), on one thread, and hands `visit` each answer in order.
    pub fn for_each_answer<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: &Problem<S, O, P>,
        visit: impl FnMut(&[S::Move]) -> ControlFlow<()> + Send,
    ) -> Result<Census, Error> {
        let visit = Mutex::new(visit);
        self.clone().threads(1).census(problem, &|moves| lock(&visit)(&moves()))
    }

    pub(super) fn fresh_budget(&self) -> Arc<Budget> {
        await_disposals();
        Budget::new(self.limits, self.cancel.clone())
    }

    fn start<'a, M: Model>(
        &self,
        model: &'a M,
        budget: Arc<Budget>,
        observer: Observer<'a, MoveOf<M>>,
    ) -> Result<Run<'a, M>, Error> {
        let names = <M::Pruners as Pruners<M::State>>::NAMES;
        let mut enabled = u8::MAX;
        for name in &self.disabled {
            let index = names.iter().position(|known| known == name);
            enabled &= !(1 << index.ok_or_else(|| Error::unknown("pruner", name, names))?);
        }
        Ok(Run {
            model,
            budget,
            tuning: self.tuning.or(model.problem().advice.tuning),
            enabled,
            best: Mutex::default(),
            improvements: Mutex::default(),
            revision: 0.into(),
            best_merit: NO_MERIT.into(),
            ceiling: best_case(model, &model.problem().root, 0).into(),
            partial: false.into(),
            proof: OnceLock::new(),
            observer,
        })
    }

    pub(super) fn execute<M: Model>(
        &self,
        model: &M,
        budget: Arc<Budget>,
        observer: Observer<MoveOf<M>>,
    ) -> Result<Outcome<MoveOf<M>>, Error> {
        let (problem, goal) = (model.problem(), model.goal());
        let engine = problem.resolve(self.engine);
        let run = self.start(model, budget, observer)?;
        let mut crew = Crew::new(&run, self.threads, self.seed);
        let open = open_root(&mut crew, |score| {
            run.offer(score, goal.is_ordered().then(Vec::new), || Arc::new([]));
        });
        if open {
            engines::run(engine, &mut crew);
        } else {
            run.conclude(Proof::ExhaustedInOrder);
        }

        let status = run.status();
        let best = lock(&run.best).take();
        let score = best.as_ref().map(|best| best.score);
        Ok(Outcome {
            engine,
            status,
            stop: run.budget.stop().filter(|_| !status.is_proved()).unwrap_or(Stop::Finished),
            moves: best.map(|best| best.moves.to_vec()),
            score,
            bound: match status {
                Status::Optimal | Status::Infeasible => score,
                _ if !goal.is_scored() || run.ceiling() == i64::MAX => None,
                _ => Some(goal.merit(run.ceiling().max(run.best_merit()))),
            },
            refutation: problem.advice.refutation.clone(),
            stats: crew.stats(),
        })
    }

    fn census<M: Model>(&self, model: &M, visit: Sink<MoveOf<M>>) -> Result<Census, Error> {
        if model.goal().is_scored() {
            let cause = "answers can be listed and counted only under a goal that is met or not";
            return Err(Error::Usage(format!("{cause}; this one asks for the best score")));
        }
        let mut run = self.start(model, self.fresh_budget(), &|_, _| {})?;
        for (index, &drops) in <M::Pruners as Chain<M::State>>::DROP_ANSWERS.iter().enumerate() {
            run.enabled &= !(u8::from(drops) << index);
        }
        let count = AtomicU64::new(0);
        let sink: Sink<MoveOf<M>> = &|moves| {
            count.fetch_add(1, Relaxed);
            visit(moves)
        };
        let mut crew = Crew::new(&run, self.threads, self.seed);
        if open_root(&mut crew, |_| _ = sink(&Vec::new)) {
            engines::enumerate(&mut crew, sink);
        }
        Ok(Census {
            count: count.load(Relaxed),
            complete: run.is_sound(),
            stop: run.budget.stop().unwrap_or(Stop::Finished),
            stats: crew.stats(),
        })
    }
}

/// Judges the root, once for all of an engine's passes, and says whether it needs a search.
fn open_root<M: Model>(crew: &mut Crew<M>, on_answer: impl FnOnce(Score)) -> bool {
    let leader = crew.leader();
    let problem = leader.model.problem();
    leader.context.meter.count_node();
    if problem.advice.refutation.is_some() {
        return false;
    }
    let root = leader.assess(&problem.root, 0);
    if let Some(score) = root.answer {
        on_answer(score);
    }
    leader.raise_floor();
    root.open
}

/// Turns a line of play into an answer, provided that the plain checker gives it `score` too.
pub fn replay<P: Puzzle>(
    puzzle: &P,
    moves: &[PuzzleMove<P>],
    score: Score,
) -> Result<P::Answer, Error> {
    let answer = puzzle.answer(moves);
    match puzzle.check(&answer).map_err(Error::Replay)? {
        checked if checked == score => Ok(answer),
        checked => Err(Error::Replay(Violation::new(format!(
            "the search scored it {score}, and the checker {checked}"
        )))),
    }
}
