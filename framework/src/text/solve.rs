//! Searching a puzzle's instance, with the answer replayed by the plain rules.

use super::{Puzzle, PuzzleMove};
use crate::error::{Error, Violation};
use crate::model::Score;
use crate::search::{Method, Outcome, Search};

impl<E: Method> Search<E> {
    /// Searches a puzzle's instance, and replays the answer by the plain rules.
    pub fn solve<P: Puzzle>(&self, puzzle: &P) -> Result<Outcome<PuzzleMove<P>>, Error> {
        let outcome = self.run(&puzzle.problem())?;
        if let (Some(moves), Some(score)) = (&outcome.moves, outcome.score) {
            replay(puzzle, moves, score)?;
        }
        Ok(outcome)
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
