//! Searching a puzzle's instance, and replaying what is found by the plain rules.

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};

use super::setter::outcome;
use super::{Choice, Puzzle, PuzzleMove};
use crate::driver::{AUTO, Options, Selection};
use crate::engine::{Observer, Sink};
use crate::error::{Error, Violation};
use crate::model::{Meter, Score, Stop};
use crate::search::{Census, Notebook, Outcome, Request, Search, SearchGraph, Start, Stats, Tally};
use crate::sync::lock;

type Recorded<P> = (Outcome<PuzzleMove<P>>, SearchGraph<PuzzleMove<P>>);

/// Each of these takes an [`Engine`](crate::Engine), a [`Choice`] or an engine itself, and goes the same
/// way to its search.
impl<E: Clone> Search<E> {
    /// Searches a puzzle's instance, and replays the answer by the plain rules.
    ///
    /// Whenever the search has cost as much as the puzzle's next [stage](Puzzle::stages) would, it
    /// prepares that, and goes on with its best answer and its bound.
    pub fn solve<P: Puzzle>(&self, puzzle: &P) -> Result<Outcome<PuzzleMove<P>>, Error>
    where
        E: Into<Choice<P>>,
    {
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
    ) -> Result<Outcome<PuzzleMove<P>>, Error>
    where
        E: Into<Choice<P>>,
    {
        let choice = self.engine.clone().into();
        let start = start.map(|answer| starting_point(puzzle, answer)).transpose()?;
        let request = Request { start, observer, ..Request::new(&self.options, &choice.selection) };
        choice.launch(puzzle, request)
    }

    /// Searches as [`solve`](Search::solve) does on one thread, and also returns the graph that was
    /// searched. The search stops once that has `size` nodes.
    pub fn record_puzzle<P: Puzzle>(&self, puzzle: &P, size: usize) -> Result<Recorded<P>, Error>
    where
        E: Into<Choice<P>>,
    {
        let choice = self.engine.clone().into();
        let mut request = Request::new(&self.options, &choice.selection);
        let notebook = Notebook::new(size, &request.budget);
        request.recorder = Some(&notebook);
        let outcome = choice.launch(puzzle, request)?;
        let graph = notebook.finish(&outcome);
        Ok((outcome, graph))
    }

    /// [Counts](Search::count) a puzzle's answers, up to `most`, and replays each that it meets.
    /// Only a count that merges states, and has no `most`, meets fewer than it counts.
    pub fn count_answers<P: Puzzle>(&self, puzzle: &P, most: Option<u64>) -> Result<Census, Error>
    where
        E: Into<Choice<P>>,
    {
        let choice = self.engine.clone().into();
        let rejected = OnceLock::new();
        let visit = |moves: &dyn Fn() -> Vec<PuzzleMove<P>>| {
            let Err(violation) = puzzle.check(&puzzle.answer(&moves())) else {
                return ControlFlow::Continue(());
            };
            rejected.get_or_init(|| violation);
            ControlFlow::Break(())
        };
        let tally = Tally::new(most, &visit);
        let census = fill(&tally, puzzle, &choice, &self.options, Selection::for_counting)?;
        match rejected.into_inner() {
            Some(violation) => Err(Error::Replay(violation)),
            None => Ok(census),
        }
    }

    /// Hands `visit` the moves of each of a puzzle's answers, on one thread.
    pub fn list_answers<P: Puzzle>(
        &self,
        puzzle: &P,
        visit: &mut (dyn FnMut(&[PuzzleMove<P>]) -> ControlFlow<()> + Send),
    ) -> Result<Census, Error>
    where
        E: Into<Choice<P>>,
    {
        let choice = self.engine.clone().into();
        let options = self.options.on_one_thread();
        let visit = Mutex::new(visit);
        let visit = |moves: &dyn Fn() -> Vec<PuzzleMove<P>>| lock(&visit)(&moves());
        let tally = Tally::new(None, &visit);
        fill(&tally, puzzle, &choice, &options, Selection::for_listing)
    }
}

/// Hands the answers to `tally`: by the puzzle's own examiner if that is to, and else by the engine that
/// `select` makes of the choice. Only a depth-first search splits into parts.
fn fill<P: Puzzle>(
    tally: &Tally<PuzzleMove<P>>,
    puzzle: &P,
    choice: &Choice<P>,
    options: &Options,
    select: fn(&Selection) -> Result<Selection, Error>,
) -> Result<Census, Error> {
    let Selection { engine, settings } = &choice.selection;
    let is_plain = options.part.is_none() && settings.iter().next().is_none();
    let Some(examiner) = P::EXAMINER.filter(|own| is_plain && [AUTO, own].contains(engine)) else {
        let selection = select(&choice.selection)?;
        let request = Request { sink: Some(tally), ..Request::new(options, &selection) };
        return Ok(tally.census(choice.launch(puzzle, request)?));
    };
    let budget = options.budget();
    let mut meter = Meter::new(&budget);
    meter.count_node();
    let is_all = puzzle.list_answers(&mut meter, &mut |moves| tally.take(&|| moves.to_vec()));
    meter.pass_on();
    let stop = budget.stop().unwrap_or(Stop::Finished);
    Ok(tally.census(outcome(examiner, None, is_all, stop, Stats::of(&budget)).with_moves(None)))
}

/// The score of an answer, and its moves if the puzzle can tell them and they do as well.
fn starting_point<P: Puzzle>(
    puzzle: &P,
    answer: &P::Answer,
) -> Result<Start<PuzzleMove<P>>, Error> {
    let invalid =
        |violation| Error::Usage(format!("the answer to start from is not valid: {violation}"));
    let score = puzzle.check(answer).map_err(invalid)?;
    let goal = puzzle.goal();
    if let Some(moves) = puzzle.moves(answer)
        && let Ok(replayed) = puzzle.check(&puzzle.answer(&moves))
        && goal.merit(replayed) >= goal.merit(score)
    {
        return Ok(Start { score: replayed, moves: Some(moves) });
    }
    Ok(Start { score, moves: None })
}

/// Turns a line of play into an answer, provided that the plain checker accepts it. Where scores
/// matter, the checker must give it `score` too.
pub fn replay<P: Puzzle>(
    puzzle: &P,
    moves: &[PuzzleMove<P>],
    score: Score,
) -> Result<P::Answer, Error> {
    let answer = puzzle.answer(moves);
    let checked = puzzle.check(&answer).map_err(Error::Replay)?;
    if checked != score && puzzle.goal().is_scored() {
        let cause = format!("the search scored it {score}, and the checker {checked}");
        return Err(Error::Replay(Violation::new(cause)));
    }
    Ok(answer)
}
