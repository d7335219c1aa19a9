//! An instance of any puzzle, behind one interface that speaks text. Engines stay generic beneath it.

use std::any::Any;
use std::io::Read;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use gridseek::grid::Picture;
use gridseek::{
    Census, Engine, Error, Findings, Goal, Inquiry, Outcome, Puzzle, Score, Search, Violation,
};

/// The answer that says that there is none.
pub const NO_ANSWER: &str = "-1\n";

/// An answer that a user gave, other than `-1`.
pub trait Submission {
    fn check(&self) -> Result<Score, Violation>;
    /// The answer as gridseek would print it.
    fn text(&self) -> String;
    fn draw(&self, show: &mut dyn FnMut(Picture));
}

pub trait Instance: Any + Send + Sync {
    fn text(&self) -> String;
    fn goal(&self) -> Goal;
    /// The engine that leads `auto`.
    fn lead(&self) -> Engine;
    fn draw(&self, show: &mut dyn FnMut(Picture));
    fn draw_steps(&self, show: &mut dyn FnMut(Picture));
    fn examine(
        &self,
        search: &Search,
        inquiry: Inquiry,
    ) -> Result<(Outcome<()>, Findings<String>), Error>;

    /// `None` for `-1`.
    fn read_answer(&self, text: &mut dyn Read) -> Result<Option<Box<dyn Submission + '_>>, Error>;

    fn count(&self, search: &Search, most: Option<u64>) -> Result<Census, Error>;

    /// Hands `visit` the text of each answer, replayed.
    fn for_each_answer(
        &self,
        search: &Search,
        visit: &mut (dyn FnMut(Result<String, Error>) -> ControlFlow<()> + Send),
    ) -> Result<Census, Error>;
}

pub fn erase<P: Puzzle>(puzzle: P) -> Arc<dyn Instance> {
    Arc::new(Loaded { puzzle, goal: OnceLock::new() })
}

impl dyn Instance {
    /// The puzzle behind an instance that is known to be a `P`.
    pub fn puzzle<P: Puzzle>(&self) -> &P {
        let loaded = (self as &dyn Any).downcast_ref::<Loaded<P>>();
        &loaded.expect("a solver is given only instances of its own puzzle").puzzle
    }
}

struct Loaded<P> {
    puzzle: P,
    goal: OnceLock<Goal>,
}

impl<P: Puzzle> Instance for Loaded<P> {
    fn text(&self) -> String {
        self.puzzle.to_string()
    }

    fn goal(&self) -> Goal {
        *self.goal.get_or_init(|| self.puzzle.goal())
    }

    fn lead(&self) -> Engine {
        self.puzzle.lead()
    }

    fn draw(&self, show: &mut dyn FnMut(Picture)) {
        self.puzzle.draw(None, show);
    }

    fn draw_steps(&self, show: &mut dyn FnMut(Picture)) {
        self.puzzle.draw_steps(show);
    }

    fn examine(
        &self,
        search: &Search,
        inquiry: Inquiry,
    ) -> Result<(Outcome<()>, Findings<String>), Error> {
        search.examine(&self.puzzle, inquiry)
    }

    fn read_answer(&self, text: &mut dyn Read) -> Result<Option<Box<dyn Submission + '_>>, Error> {
        Ok(self.puzzle.read_answer(text)?.map(|answer| Box::new((&self.puzzle, answer)) as _))
    }

    fn count(&self, search: &Search, most: Option<u64>) -> Result<Census, Error> {
        search.count_answers(&self.puzzle, most)
    }

    fn for_each_answer(
        &self,
        search: &Search,
        visit: &mut (dyn FnMut(Result<String, Error>) -> ControlFlow<()> + Send),
    ) -> Result<Census, Error> {
        let puzzle = &self.puzzle;
        search.for_each_answer(&puzzle.problem(), |moves| {
            let answer = puzzle.answer(moves);
            visit(puzzle.check(&answer).map(|_| answer.to_string()).map_err(Error::Replay))
        })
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
