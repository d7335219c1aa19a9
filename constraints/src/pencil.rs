use std::fmt::Display;

use gridseek::grid::{Grid, Picture, Reader};
use gridseek::{Error, Rng, Setting, Settings, Violation};

use crate::model::Model;
use crate::store::Int;
use crate::text::{self, Notation};

/// An instance of a pencil puzzle. Its answer is a grid of small numbers.
///
/// `Display` prints the instance in the form that [`parse`](Pencil::parse) reads.
pub trait Pencil: Display + Clone + Send + Sync + 'static {
    /// The name on the command line.
    const NAME: &'static str;
    /// One line for `list`.
    const ABOUT: &'static str = "";
    /// How an answer is written.
    const NOTATION: Notation = Notation::Marks;
    /// What `show --steps` calls the values 0 and 1 of [`Notation::Marks`].
    const MARKS: [&'static str; 2] = ["blank", "marked"];
    /// The keys that change how it is read; see [`text::settings`].
    const SETTINGS: &'static [Setting] = &[text::BLANK];
    /// The keys that `generate` takes.
    const GENERATOR_SETTINGS: &'static [Setting] =
        &[text::ROWS, text::COLUMNS, text::GRADE, text::DIFFICULTY, text::SYMMETRY];
    /// Whether the generator keeps the [optional clues](Pencil::optional_clues) symmetric, unless it is told.
    const IS_SYMMETRIC: bool = false;

    /// Reads one instance of a file that may hold many; see [`text::read_grid`].
    fn parse(reader: &mut Reader) -> Result<Self, Error>;

    /// The rows and columns of an answer.
    fn size(&self) -> (usize, usize);

    /// How this instance's answer is written, where that differs between instances.
    fn notation(&self) -> Notation {
        Self::NOTATION
    }

    /// Reads an answer in a form of this puzzle's own. `None` leaves it to [`text::read_answer`].
    fn parse_answer(&self, _reader: &mut Reader) -> Result<Option<Grid<u8>>, Error> {
        Ok(None)
    }

    /// Its address at puzz.link, if it has one; see [`text::Address`].
    fn address(&self) -> Option<String> {
        None
    }

    /// States the rules, and returns the cells of the answer.
    fn rules(&self, model: &mut Model) -> Grid<Int>;

    /// Tests an answer of the right size by the plain rules. Every answer passes through here before it
    /// is printed, so share nothing with [`rules`](Pencil::rules).
    fn check(&self, answer: &Grid<u8>) -> Result<(), Violation>;

    /// Draws the instance with the cells that are known. Any margins lie above and to the left.
    ///
    /// The default takes the clues from `Display`, if that prints a grid.
    fn picture(&self, cells: &Grid<Option<u8>>) -> Picture {
        crate::picture::of_any_puzzle(&self.to_string(), cells, self.notation())
    }

    /// For the generator: an instance whose clues say next to nothing, of the size that `settings` ask
    /// for. Any of its answers may become that of a puzzle. If it has none, this is called again.
    fn blank(_settings: &Settings, _rng: &mut Rng) -> Result<Self, Error> {
        Err(Error::Usage(format!("{} has no generator", Self::NAME)))
    }

    /// For `generate --from`: a blank instance that has this `answer`. The default is one of its size.
    fn blank_for(answer: &Grid<u8>, settings: &Settings, rng: &mut Rng) -> Result<Self, Error> {
        let settings = settings.clone().with("size", answer.rows());
        Self::blank(
            &settings
                .with(text::ROWS.name, answer.rows())
                .with(text::COLUMNS.name, answer.columns()),
            rng,
        )
    }

    /// For the generator: this blank instance, with all the clues that follow from one of its answers.
    fn with_clues(&self, _answer: &Grid<u8>, _rng: &mut Rng) -> Self {
        self.clone()
    }

    /// For the generator: the clues that a puzzle may leave out.
    fn optional_clues(&mut self) -> Option<&mut Grid<Option<u8>>> {
        None
    }
}
