//! A search that moves on to larger distance tables as it grows.

use std::time::Instant;

use super::{Compiled, Execution, Options, Outcome};
use crate::engine::{Model, MoveOf, Observer};
use crate::error::Error;
use crate::tables::{Schedule, Stage, Workshop};

impl Options {
    /// Searches `problem`. Whenever that has cost as much as the next of `stages` would, it goes on
    /// with the problem that `prepare` makes, and keeps its best answer and its bound.
    pub fn run_in_stages<'e, M: Model>(
        &self,
        (mut problem, mut stages): (M, Vec<Stage>),
        prepare: &dyn Fn(usize, &mut Workshop) -> Result<M, Error>,
        engine: &dyn Fn(&M) -> Compiled<'e, M>,
        observer: Option<Observer<MoveOf<M>>>,
    ) -> Result<Outcome<MoveOf<M>>, Error> {
        let (tables, budget) = (self.tables.clone().unwrap_or_default(), self.budget());
        let mut execution = Execution::new(self, &problem, budget.clone(), observer);
        stages.retain(|_| problem.problem().refutation.is_none());
        let mut schedule = Schedule::new(&tables, stages);
        // It holds the memory of the tables in use.
        let mut _workshop = None;
        loop {
            if let Some(stage) = schedule.take_due() {
                let start = Instant::now();
                let mut workshop = Workshop::new(&tables, &budget, self.threads);
                let prepared = workshop.run(|workshop| prepare(stage, workshop));
                execution.stats.preparation += start.elapsed();
                match prepared {
                    Ok(prepared) => (problem, _workshop) = (prepared, Some(workshop)),
                    Err(Error::Stopped) => schedule.give_up(stage),
                    Err(error) => return Err(error),
                }
            }
            let (before, nodes) = (budget.nodes(), schedule.nodes_until_due());
            let is_paused = execution.advance(&problem, engine(&problem), nodes)?;
            schedule.spend(budget.nodes() - before);
            if !is_paused {
                return Ok(execution.finish());
            }
        }
    }
}
