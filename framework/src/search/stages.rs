//! A search that may start from an answer, and moves on to larger distance tables as it grows.

use std::sync::Arc;
use std::time::Instant;

use super::{Compiled, Execution, Method, Options, Outcome};
use crate::engine::{Line, Model, Observer};
use crate::error::Error;
use crate::model::{self, Budget, Meter, Score, State};
use crate::tables::{Schedule, Stage, Workshop};

/// An answer to beat: its score, and its moves if they are known.
pub(crate) type Start<Move> = (Score, Option<Vec<Move>>);

/// A search that waits for its problem; see [`Puzzle::launch`](crate::Puzzle::launch).
pub struct Launch<'s, E, Move> {
    engine: &'s E,
    terms: Terms<'s, Move>,
}

/// All of that but the engine, so that the rest is compiled only once.
struct Terms<'s, Move> {
    options: &'s Options,
    /// Its clock runs already, since making the problem is part of the search.
    budget: Arc<Budget>,
    start: Option<Start<Move>>,
    observer: Option<Observer<'s, Move>>,
}

type Prepare<'p, M> = &'p dyn Fn(usize, &mut Workshop) -> Result<M, Error>;

impl<'s, E: Method, Move: model::Move> Launch<'s, E, Move> {
    pub(crate) fn new(
        (engine, options): (&'s E, &'s Options),
        start: Option<Start<Move>>,
        observer: Option<Observer<'s, Move>>,
    ) -> Self {
        Launch { engine, terms: Terms { options, budget: options.budget(), start, observer } }
    }

    /// Searches a problem that has no distance tables.
    pub fn on<M: Model<State: State<Move = Move>>>(
        self,
        problem: M,
    ) -> Result<Outcome<Move>, Error> {
        self.in_stages(problem, Vec::new(), &|_, _| Err(Error::Stopped))
    }

    /// The limits, for making a problem that is slow or large.
    pub fn meter(&self) -> Meter {
        Meter::new(self.terms.budget.clone())
    }

    /// Like [`on`](Launch::on), where `lead` stands in for `auto` unless it is to search one part.
    pub fn led_by<M: Model<State: State<Move = Move>>>(
        self,
        lead: &impl Method,
        problem: M,
    ) -> Result<Outcome<Move>, Error> {
        let is_led = self.engine.on(&problem).is_auto && self.terms.options.part.is_none();
        let engine = |problem: &M| if is_led { lead.on(problem) } else { self.engine.on(problem) };
        self.terms.run((problem, Vec::new()), &|_, _| Err(Error::Stopped), &engine)
    }

    /// Searches `problem`. Whenever that has cost as much as the next of `stages` would, it goes on
    /// with the problem that `prepare` makes, and keeps its best answer and its bound.
    pub fn in_stages<M: Model<State: State<Move = Move>>>(
        self,
        problem: M,
        stages: Vec<Stage>,
        prepare: Prepare<M>,
    ) -> Result<Outcome<Move>, Error> {
        self.terms.run((problem, stages), prepare, &|problem| self.engine.on(problem))
    }
}

impl<Move: model::Move> Terms<'_, Move> {
    fn run<'e, M: Model<State: State<Move = Move>>>(
        self,
        (mut problem, mut stages): (M, Vec<Stage>),
        prepare: Prepare<M>,
        engine: &dyn Fn(&M) -> Compiled<'e, M>,
    ) -> Result<Outcome<Move>, Error> {
        let Terms { options, budget, start, observer } = self;
        let tables = options.tables.clone().unwrap_or_default();
        let mut execution = Execution::new(options, &problem, budget.clone(), observer)?;
        execution.account.has_start = start.is_some();
        if let Some((score, moves)) = start {
            execution.account.offer(score, moves.map(Line::from_iter), "start", None);
        }
        stages.retain(|_| problem.problem().refutation.is_none());
        // A part moves on when the whole search would have.
        let parts = options.part.map_or(1, |part| part.count.into());
        let mut schedule = Schedule::new(&tables, stages, parts);
        // It holds the memory of the tables in use.
        let mut _workshop = None;
        loop {
            let has_answer = execution.account.incumbent.answer().is_some();
            if let Some(stage) = schedule.take_due(has_answer) {
                let start = Instant::now();
                let mut workshop = Workshop::new(&tables, &budget, options.threads);
                let prepared = workshop.run(|workshop| prepare(stage, workshop));
                execution.preparation += start.elapsed();
                match prepared {
                    Ok(prepared) => {
                        (problem, _workshop) = (prepared, Some(workshop));
                        schedule.note_built(stage);
                    }
                    Err(Error::Stopped) => schedule.give_up(stage),
                    Err(error) => return Err(error),
                }
            }
            let (before, nodes) = (budget.nodes(), schedule.nodes_until_due(has_answer));
            let is_paused = execution.advance(&problem, engine(&problem), nodes)?;
            schedule.spend(budget.nodes() - before);
            if !is_paused {
                return Ok(execution.finish(&problem));
            }
        }
    }
}
