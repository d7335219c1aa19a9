use std::fmt::Display;
use std::ops::ControlFlow;

use super::{Collection, Engines, Findings, Inquiry, Reader};
use crate::board::Picture;
use crate::error::{Error, Violation};
use crate::model::{Goal, Meter, Model, Objective, Problem, Pruners, Score, State};
use crate::rng::Rng;
use crate::search::Staged;
use crate::settings::{Setting, Settings};
use crate::tables::{Stage, Workshop};

/// The move type of a puzzle.
pub type PuzzleMove<P> = <<P as Puzzle>::State as State>::Move;

/// The problem type of a puzzle.
pub type ProblemOf<P> =
    Problem<<P as Puzzle>::State, <P as Puzzle>::Objective, <P as Puzzle>::Pruners>;

/// An instance of a puzzle: what ties the search traits to text. Engines never see it.
///
/// `Display` prints the instance in the form that [`parse`](Puzzle::parse) reads.
pub trait Puzzle: Display + Sized + Send + Sync + 'static {
    /// The name on the command line.
    const NAME: &'static str;
    /// One line for `list`.
    const ABOUT: &'static str = "";
    /// The keys that [`parse`](Puzzle::parse) reads.
    const SETTINGS: &'static [Setting] = &[];
    /// The further keys that [`generate`](Puzzle::generate) reads.
    const GENERATOR_SETTINGS: &'static [Setting] = &[];

    /// Whether a file may hold many instances. [`parse`](Puzzle::parse) is then called for each.
    const COLLECTION: Collection = Collection::No;

    /// The name of the engine that [`examine`](Puzzle::examine) and [`list_answers`](Puzzle::list_answers)
    /// stand for, if those are written.
    const EXAMINER: Option<&'static str> = None;

    /// The position.
    type State: State;
    /// What counts as an answer.
    type Objective: Objective<Self::State>;
    /// A tuple of pruners, or `()`.
    type Pruners: Pruners<Self::State>;
    /// An answer as people write it, right or wrong: a move list, or a final board.
    /// `Display` prints it, each line ending in a newline.
    type Answer: Display + PartialEq;

    /// Reads one instance. Text that is left over is the next one, or else refused.
    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error>;

    /// The instance as engines take it.
    fn problem(&self) -> Problem<Self::State, Self::Objective, Self::Pruners>;

    /// The same within limits, where making it may take long. At a limit it may be left unfinished,
    /// with move lists that end in [`Partial`](crate::Next::Partial).
    fn problem_within(&self, _meter: &mut Meter) -> ProblemOf<Self> {
        self.problem()
    }

    /// The problem's goal. Write this where [`problem`](Puzzle::problem) is slow.
    fn goal(&self) -> Goal {
        self.problem().objective.goal()
    }

    /// The engines that are compiled for it. Fewer take less time to build.
    ///
    /// They are compiled in the crate that writes this method, or else in each that searches the puzzle.
    fn engines() -> Engines<Self> {
        Engines::built_in()
    }

    /// The sets of [distance tables](crate::tables) that would speed up a search, the smallest first.
    fn stages(&self) -> Vec<Stage> {
        Vec::new()
    }

    /// The problem with the tables of the stage at this index: the same moves and answers, and a
    /// better bound. Unlike [`problem`](Puzzle::problem) it may take long, and may fail.
    fn prepare(&self, _stage: usize, _workshop: &mut Workshop) -> Result<ProblemOf<Self>, Error> {
        Ok(self.problem())
    }

    /// The problem on a faster state than [`State`](Puzzle::State) with the same moves, if this instance
    /// fits one. Every search then takes that, and each engine is compiled for both.
    fn compact(
        &self,
    ) -> Option<Staged<'_, impl Model<State: State<Move = PuzzleMove<Self>>> + 'static + use<Self>>>
    {
        None::<Staged<ProblemOf<Self>>>
    }

    /// The answer that a line of play amounts to. Where that is a board, see
    /// [`final_state`](Puzzle::final_state).
    fn answer(&self, moves: &[PuzzleMove<Self>]) -> Self::Answer;

    /// The line of play that a valid answer amounts to. With it, a search that starts from an answer
    /// can improve on its moves; without it, it has only the score to beat.
    fn moves(&self, _answer: &Self::Answer) -> Option<Vec<PuzzleMove<Self>>> {
        None
    }

    /// The state after a line of play.
    fn final_state(&self, moves: &[PuzzleMove<Self>]) -> Self::State {
        let Problem { rules, mut root, .. } = self.problem();
        for mv in moves {
            root.apply(&rules, mv);
        }
        root
    }

    /// Reads an answer other than `-1`. Leave the rules to [`check`](Puzzle::check).
    fn parse_answer(&self, reader: &mut Reader) -> Result<Self::Answer, Error>;

    /// The answers in a file that is not laid out as `solve` prints them, such as a set of levels with
    /// saved solutions. `None` in the list stands for an instance without one.
    fn saved_answers(_text: &str) -> Option<Vec<Option<String>>> {
        None
    }

    /// Replays an answer by the plain rules and returns its score.
    ///
    /// Every answer passes through here before it is printed, so share no move logic with the state.
    fn check(&self, answer: &Self::Answer) -> Result<Score, Violation>;

    /// Shows the instance, and then each stage of a valid answer.
    fn draw(&self, _answer: Option<&Self::Answer>, _show: &mut dyn FnMut(Picture)) {}

    /// Shows the deductions that solve the instance, one a picture, from any half-solved `start` on.
    /// If that has a wrong entry, it returns that instead.
    fn draw_steps(
        &self,
        _start: Option<&mut Reader>,
        _show: &mut dyn FnMut(Picture),
    ) -> Result<Option<Violation>, Error> {
        Ok(None)
    }

    /// An address at which people can play it.
    fn address(&self) -> Option<String> {
        None
    }

    /// Answers an inquiry in a better way than by listing answers. It needs an
    /// [`EXAMINER`](Puzzle::EXAMINER).
    fn examine(&self, _inquiry: Inquiry, _meter: &mut Meter) -> Findings<Self::Answer> {
        Findings::default()
    }

    /// Adds to those findings what an [`Inquiry::Review`] asks for besides.
    fn review(&self, _findings: &mut Findings<Self::Answer>, _meter: &mut Meter) {}

    /// Hands `visit` a line of play for each answer, in a better way than a depth-first search would.
    /// Returns whether that was all. It needs an [`EXAMINER`](Puzzle::EXAMINER).
    fn list_answers(
        &self,
        _meter: &mut Meter,
        _visit: &mut dyn FnMut(&[PuzzleMove<Self>]) -> ControlFlow<()>,
    ) -> bool {
        false
    }

    /// Makes a random instance.
    fn generate(_rng: &mut Rng, _settings: &Settings) -> Result<Self, Error> {
        Err(Error::Usage(format!("{} has no generator", Self::NAME)))
    }

    /// The same within limits, for a generator that may take long. At a limit it fails with
    /// [`Error::Stopped`].
    fn generate_within(
        rng: &mut Rng,
        settings: &Settings,
        _meter: &mut Meter,
    ) -> Result<Self, Error> {
        Self::generate(rng, settings)
    }

    /// The same for an instance with a given `answer`.
    fn generate_from(
        _answer: &mut Reader,
        _rng: &mut Rng,
        _settings: &Settings,
        _meter: &mut Meter,
    ) -> Result<Self, Error> {
        Err(Error::Usage(format!("{} makes no instance from an answer", Self::NAME)))
    }

    /// A short text for a move, for the edges of a search graph.
    fn label(&self, mv: &PuzzleMove<Self>) -> String {
        format!("{mv:?}")
    }

    /// Reads a whole text as one instance. For many, see [`Instances`](super::Instances).
    fn read(text: impl std::io::Read, settings: &Settings) -> Result<Self, Error> {
        let mut reader = Reader::new(text);
        let instance = Self::parse(&mut reader, settings)?;
        reader.end_instance(Collection::No)?;
        reader.check_count()?;
        Ok(instance)
    }

    /// Reads a whole text as an answer; `-1`, the claim that there is no answer, gives `None`.
    fn read_answer(&self, text: impl std::io::Read) -> Result<Option<Self::Answer>, Error> {
        let mut reader = Reader::new(text);
        reader.is_wary = true;
        if reader.is_only("-1") {
            return Ok(None);
        }
        let answer = self.parse_answer(&mut reader)?;
        reader.finish()?;
        Ok(Some(answer))
    }
}

/// A puzzle's plain problem with its stages.
pub(crate) fn staged<'p, P: Puzzle>(puzzle: &'p P, meter: &mut Meter) -> Staged<'p, ProblemOf<P>> {
    let prepare = |stage, workshop: &mut Workshop| puzzle.prepare(stage, workshop);
    Staged::new(puzzle.problem_within(meter), puzzle.stages(), prepare)
}
