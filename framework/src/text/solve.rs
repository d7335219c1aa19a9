//! Searching a puzzle's instance, and replaying what is found by the plain rules.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::{Puzzle, PuzzleMove};
use crate::engine::Observer;
use crate::error::{Error, Violation};
use crate::model::Score;
use crate::search::{Census, Launch, Method, Outcome, Search, Start};

impl<E: Method> Search<E> {
    /// Searches a puzzle's instance, and replays the answer by the plain rules.
    ///
    /// Whenever the search has cost as much as the puzzle's next [stage](Puzzle::stages) would, it
    /// prepares that, and goes on with its best answer and its bound.
    pub fn solve<P: Puzzle>(&self, puzzle: &P) -> Result<Outcome<PuzzleMove<P>>, Error> {
        let outcome = self.search_puzzle(puzzle, None, None)?;
        if let (Some(moves), Some(score)) = (&outcome.moves, outcome.score) {
            replay(puzzle, moves, score)?;
        }
        Ok(outcome)
    }

    /// Like [`solve`](Search::solve), but it calls any `observer` as [`watch`](Search::watch) does,
    /// and leaves the [`replay`] to the caller. It looks only for answers that beat a valid `start`.
    pub fn search_puzzle<P: Puzzle>(
        &self,
        puzzle: &P,
        start: Option<&P::Answer>,
        observer: Option<Observer<PuzzleMove<P>>>,
    ) -> Result<Outcome<PuzzleMove<P>>, Error> {
        let start = start.map(|answer| starting_point(puzzle, answer)).transpose()?;
        puzzle.launch(Launch::new((&self.engine, &self.options), start, observer))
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

/// The score of an answer, and its moves if the puzzle can tell them and they do as well.
fn starting_point<P: Puzzle>(
    puzzle: &P,
    answer: &P::Answer,
) -> Result<Start<PuzzleMove<P>>, Error> {
    let invalid =
        |violation| Error::Usage(format!("the answer to start from is not valid: {violation}"));
    let (goal, score) = (puzzle.goal(), puzzle.check(answer).map_err(invalid)?);
    let scored = |moves: Vec<_>| Some((puzzle.check(&puzzle.answer(&moves)).ok()?, Some(moves)));
    let line = puzzle.moves(answer).and_then(scored);
    Ok(line.filter(|line| goal.merit(line.0) >= goal.merit(score)).unwrap_or((score, None)))
}

/// Turns a line of play into an answer, provided that the plain checker accepts it. Where scores
/// matter, the checker must give it `score` too.
pub fn replay<P: Puzzle>(
    puzzle: &P,
    moves: &[PuzzleMove<P>],
    score: Score,
) -> Result<P::Answer, Error> {
    let answer = puzzle.answer(moves);
    match puzzle.check(&answer).map_err(Error::Replay)? {
        checked if checked == score || !puzzle.goal().is_scored() => Ok(answer),
        checked => Err(Error::Replay(Violation::new(format!(
            "the search scored it {score}, and the checker {checked}"
        )))),
    }
}
