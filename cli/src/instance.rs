//! An instance of any puzzle, behind one interface that speaks text. Engines stay generic beneath it.

use std::any::Any;
use std::io::Read;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use gridseek::engine::Profile;
use gridseek::grid::{Picture, Reader};
use gridseek::{Census, Choice, Engines, Error, Goal, Improvement, Move, Outcome, Puzzle};
use gridseek::{PuzzleMove, Score, Search, Violation, replay};

use crate::job::Job;
use crate::setup::Setup;
use crate::solution::{LazyAnswer, Observer, Solution};

/// The answer that says that there is none.
pub const NO_ANSWER: &str = "-1\n";

/// Is handed the text of each answer, replayed.
pub type Visit<'v> = &'v mut (dyn FnMut(Result<String, Error>) -> ControlFlow<()> + Send);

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
    fn draw(&self, show: &mut dyn FnMut(Picture));
    /// Returns any wrong entry of the half-solved `start`.
    fn draw_steps(
        &self,
        start: Option<&mut Reader>,
        show: &mut dyn FnMut(Picture),
    ) -> Result<Option<Violation>, Error>;
    fn address(&self) -> Option<String>;

    /// `None` for `-1`.
    fn read_answer(&self, text: &mut dyn Read) -> Result<Option<Box<dyn Submission + '_>>, Error>;

    /// The engine that would lead.
    fn lead(&self, setup: &Setup) -> Result<Profile, Error>;

    /// Searches for an answer that beats the one with the text `start`, or else answers the job's inquiry.
    fn solve(&self, job: &Job, start: Option<&str>, observer: Observer) -> Result<Solution, Error>;

    /// The same search, until its graph has `size` nodes. Returns that as DOT.
    fn tree(&self, job: &Job, size: usize) -> Result<(Outcome<()>, String), Error>;

    fn count(&self, job: &Job, most: Option<u64>) -> Result<Census, Error>;

    fn for_each_answer(&self, job: &Job, visit: Visit) -> Result<Census, Error>;
}

impl dyn Instance {
    /// What identifies it in records and beside answers.
    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.text().as_bytes())
    }
}

pub fn erase<P: Puzzle>(puzzle: P, engines: &Arc<Engines<P>>) -> Arc<dyn Instance> {
    Arc::new(Loaded { puzzle, engines: engines.clone(), goal: OnceLock::new() })
}

struct Loaded<P: Puzzle> {
    puzzle: P,
    engines: Arc<Engines<P>>,
    goal: OnceLock<Goal>,
}

impl<P: Puzzle> Loaded<P> {
    fn choice(&self, setup: &Setup) -> Result<Choice<P>, Error> {
        Choice::new(&self.engines, setup.engine, &setup.of_engines)
    }

    fn search(&self, job: &Job) -> Result<Search<Choice<P>>, Error> {
        Ok(job.search().with_engine(self.choice(&job.setup)?))
    }

    fn lazy_answer(moves: Arc<[PuzzleMove<P>]>, score: Score) -> LazyAnswer {
        Box::new(move |instance| {
            let loaded = (instance as &dyn Any).downcast_ref::<Self>();
            let loaded = loaded.expect("an answer is replayed on its own instance");
            Ok(replay(&loaded.puzzle, &moves, score)?.to_string())
        })
    }
}

impl<P: Puzzle> Instance for Loaded<P> {
    fn text(&self) -> String {
        self.puzzle.to_string()
    }

    fn goal(&self) -> Goal {
        *self.goal.get_or_init(|| self.puzzle.goal())
    }

    fn draw(&self, show: &mut dyn FnMut(Picture)) {
        self.puzzle.draw(None, show);
    }

    fn draw_steps(
        &self,
        start: Option<&mut Reader>,
        show: &mut dyn FnMut(Picture),
    ) -> Result<Option<Violation>, Error> {
        self.puzzle.draw_steps(start, show)
    }

    fn address(&self) -> Option<String> {
        self.puzzle.address()
    }

    fn read_answer(&self, text: &mut dyn Read) -> Result<Option<Box<dyn Submission + '_>>, Error> {
        Ok(self.puzzle.read_answer(text)?.map(|answer| Box::new((&self.puzzle, answer)) as _))
    }

    fn lead(&self, setup: &Setup) -> Result<Profile, Error> {
        self.choice(setup)?.lead(&self.puzzle)
    }

    fn solve(&self, job: &Job, start: Option<&str>, observer: Observer) -> Result<Solution, Error> {
        let puzzle = &self.puzzle;
        let search = self.search(job)?;
        if let Some(inquiry) = job.inquiry {
            let (outcome, findings) = search.examine(puzzle, inquiry)?;
            return Ok(Solution::of_inquiry(inquiry, outcome, findings));
        }
        let start = match start {
            Some(text) => puzzle.read_answer(&mut text.as_bytes() as &mut dyn Read)?,
            None => None,
        };
        let watch = |improvement: &Improvement, moves: &Arc<[PuzzleMove<P>]>| {
            if let Some(observer) = observer {
                observer(improvement, Self::lazy_answer(moves.clone(), improvement.score));
            }
        };
        let watch = observer.map(|_| &watch as _);
        let mut outcome = search.search_puzzle(puzzle, start.as_ref(), watch)?;

        let start_score = start.as_ref().and_then(|start| puzzle.check(start).ok());
        let moves = outcome.moves.take();
        let answer = match (&moves, outcome.score) {
            (Some(moves), Some(score)) => Some(replay(puzzle, moves, score)?),
            (None, Some(_)) => start,
            (_, None) => None,
        };
        // Where scores do not matter, the search's may be any number. The checker's is shown.
        if let Some(answer) = &answer
            && !self.goal().is_scored()
        {
            outcome.score = puzzle.check(answer).ok();
        }
        let mut solution = Solution::new(outcome.with_moves(None), answer.map(|it| it.to_string()));
        solution.start = start_score;
        for mv in moves.unwrap_or_default() {
            if let Some(origin) = mv.origin() {
                solution.count_origin(origin);
            }
        }
        Ok(solution)
    }

    fn tree(&self, job: &Job, size: usize) -> Result<(Outcome<()>, String), Error> {
        let (outcome, graph) = self.search(job)?.record_puzzle(&self.puzzle, size)?;
        Ok((outcome.with_moves(None), graph.to_dot(|mv| self.puzzle.label(mv))))
    }

    fn count(&self, job: &Job, most: Option<u64>) -> Result<Census, Error> {
        self.search(job)?.count_answers(&self.puzzle, most)
    }

    fn for_each_answer(&self, job: &Job, visit: Visit) -> Result<Census, Error> {
        let puzzle = &self.puzzle;
        self.search(job)?.list_answers(puzzle, &mut |moves| {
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
