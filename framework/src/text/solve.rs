//! Searching a puzzle's instance, with tables that grow with the search, and replaying the answer.

use std::sync::Arc;
use std::time::Instant;

use super::{ProblemOf, Puzzle, PuzzleMove};
use crate::engine::{Improvement, Observer};
use crate::error::{Error, Violation};
use crate::model::{Model, Score};
use crate::search::{Execution, Method, Outcome, Search};
use crate::tables::{Schedule, Workshop};

impl<E: Method> Search<E> {
    /// Searches a puzzle's instance, and replays the answer by the plain rules.
    ///
    /// Whenever the search has cost as much as the puzzle's next [stage](Puzzle::stages) would, it
    /// prepares that, and goes on with its best answer and its bound.
    pub fn solve<P: Puzzle>(&self, puzzle: &P) -> Result<Outcome<PuzzleMove<P>>, Error> {
        let outcome = self.search_puzzle(puzzle, None)?;
        if let (Some(moves), Some(score)) = (&outcome.moves, outcome.score) {
            replay(puzzle, moves, score)?;
        }
        Ok(outcome)
    }

    /// Like [`solve`](Search::solve), but it calls any `observer` as [`watch`](Search::watch) does,
    /// and leaves the [`replay`] to the caller.
    #[expect(clippy::type_complexity, reason = "an alias would hide the callback from the reader")]
    pub fn search_puzzle<P: Puzzle>(
        &self,
        puzzle: &P,
        observer: Option<&(dyn Fn(&Improvement, &Arc<[PuzzleMove<P>]>) + Sync)>,
    ) -> Result<Outcome<PuzzleMove<P>>, Error> {
        let (mut problem, tables) = (puzzle.problem(), self.tables.clone().unwrap_or_default());
        let (budget, observer): (_, Option<Observer<_>>) = (self.fresh_budget(), observer);
        let mut execution = Execution::new(problem.goal(), budget.clone(), observer);
        let stages = if problem.advice.refutation.is_none() { puzzle.stages() } else { Vec::new() };
        let mut schedule = Schedule::new(&tables, stages);
        // It holds the memory of the tables in use.
        let mut _workshop = None;
        loop {
            if let Some(stage) = schedule.take_due() {
                let (start, mut workshop) =
                    (Instant::now(), Workshop::new(&tables, &budget, self.threads));
                let prepared = workshop.run(|workshop| puzzle.prepare(stage, workshop));
                execution.stats.preparation += start.elapsed();
                match prepared {
                    Ok(prepared) => (problem, _workshop) = (prepared, Some(workshop)),
                    Err(Error::Stopped) => schedule.give_up(stage),
                    Err(error) => return Err(error),
                }
            }
            let (before, nodes) = (budget.nodes(), schedule.nodes_until_due());
            let is_paused = self.advance::<ProblemOf<P>>(&mut execution, &problem, None, nodes)?;
            schedule.spend(budget.nodes() - before);
            if !is_paused {
                return Ok(execution.finish());
            }
        }
    }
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
