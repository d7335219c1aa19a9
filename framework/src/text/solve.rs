//! Searching a puzzle's instance, and replaying what is found by the plain rules.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::{Puzzle, PuzzleMove};
use crate::engine::Observer;
use crate::error::{Error, Violation};
use crate::model::Score;
use crate::search::{Census, Method, Outcome, Search};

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
    pub fn search_puzzle<P: Puzzle>(
        &self,
        puzzle: &P,
        observer: Option<Observer<PuzzleMove<P>>>,
    ) -> Result<Outcome<PuzzleMove<P>>, Error> {
        self.options.run_in_stages(
            (puzzle.problem(), puzzle.stages()),
            &|stage, workshop| puzzle.prepare(stage, workshop),
            &|problem| self.engine.on(problem),
            observer,
        )
    }
}

impl Search {
    /// [Counts](Search::count) a puzzle's answers, up to `most`, and replays each that it meets.
    /// Only a count that merges states, and has no `most`, meets fewer than it counts.
    pub fn count_answers<P: Puzzle>(&self, puzzle: &P, most: Option<u64>) -> Result<Census, Error> {
        let rejected = OnceLock::new();
        let census = self.census(&puzzle.problem(), most, &|moves| {
            let Err(violation) = puzzle.check(&puzzle.answer(&moves())) else {
                return ControlFlow::Continue(());
            };
            ControlFlow::Break(_ = rejected.set(violation))
        });
        rejected.into_inner().map_or(census, |violation| Err(Error::Replay(violation)))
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
