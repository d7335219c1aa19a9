//! An instance of any puzzle, behind one interface that speaks text. Engines stay generic beneath it.

use std::cell::OnceCell;
use std::io::Read;
use std::ops::ControlFlow;

use gridseek::grid::Picture;
use gridseek::{Census, Engine, Error, Goal, Improvement, Objective, Outcome, Problem, Puzzle};
use gridseek::{Score, Search, Status, Violation, replay};

/// The answer that says that there is none.
pub const NO_ANSWER: &str = "-1\n";

/// Replays and prints an answer, when and where the holder chooses.
pub type LazyAnswer<'a> = Box<dyn FnOnce() -> Result<String, Error> + Send + 'a>;

/// A search's outcome, and what `solve` prints for it: a replayed answer, or a proved `-1`.
pub struct Solution {
    pub outcome: Outcome<()>,
    pub answer: Option<String>,
}

/// An answer that a user gave, other than `-1`.
pub trait Submission {
    fn check(&self) -> Result<Score, Violation>;
    /// The answer as gridseek would print it.
    fn text(&self) -> String;
    fn draw(&self, show: &mut dyn FnMut(Picture));
}

pub trait Instance {
    fn text(&self) -> String;
    fn goal(&self) -> Goal;
    fn resolve(&self, engine: Engine) -> Engine;
    fn draw(&self, show: &mut dyn FnMut(Picture));

    /// `None` for `-1`.
    fn read_answer(&self, text: &mut dyn Read) -> Result<Option<Box<dyn Submission + '_>>, Error>;

    fn solve<'a>(
        &'a self,
        search: &Search,
        observer: &(dyn Fn(&Improvement, LazyAnswer<'a>) + Sync),
    ) -> Result<Solution, Error>;

    fn count(&self, search: &Search) -> Result<Census, Error>;

    /// Hands `visit` the text of each answer, replayed.
    fn for_each_answer(
        &self,
        search: &Search,
        visit: &mut (dyn FnMut(Result<String, Error>) -> ControlFlow<()> + Send),
    ) -> Result<Census, Error>;

    /// The searched graph as DOT.
    fn tree(&self, search: &Search, size: usize) -> Result<(Outcome<()>, String), Error>;
}

pub fn erase<P: Puzzle>(puzzle: P) -> Box<dyn Instance> {
    Box::new(Loaded { puzzle, problem: OnceCell::new() })
}

type ProblemOf<P> = Problem<<P as Puzzle>::State, <P as Puzzle>::Objective, <P as Puzzle>::Pruners>;

struct Loaded<P: Puzzle> {
    puzzle: P,
    problem: OnceCell<ProblemOf<P>>,
}

impl<P: Puzzle> Loaded<P> {
    fn problem(&self) -> &ProblemOf<P> {
        self.problem.get_or_init(|| self.puzzle.problem())
    }
}

impl<P: Puzzle> Instance for Loaded<P> {
    fn text(&self) -> String {
        self.puzzle.to_string()
    }

    fn goal(&self) -> Goal {
        self.problem().objective.goal()
    }

    fn resolve(&self, engine: Engine) -> Engine {
        self.problem().resolve(engine)
    }

    fn draw(&self, show: &mut dyn FnMut(Picture)) {
        self.puzzle.draw(None, show);
    }

    fn read_answer(&self, text: &mut dyn Read) -> Result<Option<Box<dyn Submission + '_>>, Error> {
        Ok(self.puzzle.read_answer(text)?.map(|answer| Box::new((&self.puzzle, answer)) as _))
    }

    fn solve<'a>(
        &'a self,
        search: &Search,
        observer: &(dyn Fn(&Improvement, LazyAnswer<'a>) + Sync),
    ) -> Result<Solution, Error> {
        let puzzle = &self.puzzle;
        let outcome = search.watch(self.problem(), |improvement, moves| {
            let (moves, score) = (moves.clone(), improvement.score);
            observer(improvement, Box::new(move || Ok(replay(puzzle, &moves, score)?.to_string())));
        })?;
        let answer = match (&outcome.moves, outcome.score) {
            (Some(moves), Some(score)) => Some(replay(puzzle, moves, score)?.to_string()),
            _ => (outcome.status == Status::Infeasible).then(|| NO_ANSWER.into()),
        };
        Ok(Solution { outcome: outcome.map_moves(drop), answer })
    }

    fn count(&self, search: &Search) -> Result<Census, Error> {
        search.count(self.problem())
    }

    fn for_each_answer(
        &self,
        search: &Search,
        visit: &mut (dyn FnMut(Result<String, Error>) -> ControlFlow<()> + Send),
    ) -> Result<Census, Error> {
        let puzzle = &self.puzzle;
        search.for_each_answer(self.problem(), |moves| {
            let answer = puzzle.answer(moves);
            visit(puzzle.check(&answer).map(|_| answer.to_string()).map_err(Error::Replay))
        })
    }

    fn tree(&self, search: &Search, size: usize) -> Result<(Outcome<()>, String), Error> {
        let (outcome, graph) = search.record(self.puzzle.problem(), size)?;
        Ok((outcome.map_moves(drop), graph.to_dot(|mv| self.puzzle.label(mv))))
    }
}

impl<P: Puzzle> Submission for (&P, P::Answer) {
    fn check(&self) -> Result<Score, Violation> {
        self.0.check(&self.1)
    }

    fn text(&self) -> String {
        self.1.to_string()
    }

    fn draw(&self, show: &mut dyn FnMut(Picture)) {
        self.0.draw(Some(&self.1), show);
    }
}
