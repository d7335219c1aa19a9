//! Reading pencil puzzles and their answers, and writing them.
//!
//! From the bottom up: `lookahead` finds the lines of data, by `titles`, `lists` and `one_word`. `extent`
//! and `outline` say which of them are one grid, and `cells` and `rows` split them. [`read_grid`], [`read_square`] and
//! [`Address`] read an instance, and `answers` an answer.

mod address;
mod answers;
mod cells;
mod extent;
mod grids;
mod lists;
mod lookahead;
mod notation;
mod one_word;
mod outline;
mod rows;
mod square;
mod titles;

use gridseek::grid::Reader;
use gridseek::{Error, Setting, Settings};

pub use address::{Address, Clue};
pub use answers::read_answer;
pub(crate) use answers::{read_entries, read_solved_grid};
pub use grids::{GridText, read_grid, read_grids, write_grid};
pub use notation::{Notation, Sheet};
pub use square::{SIDES, Square, read_square};

/// The most rows and columns.
pub const MAX_SIDE: usize = 1000;

/// The setting for a grid whose mark for no clue could be a clue too.
pub const BLANK: Setting =
    Setting::new("blank", "the mark that stands for no clue, where it could be one").of_method();

/// The generator's setting for the grade.
pub const GRADE: Setting = Setting::new("grade", "easy, medium, hard or any (the default)");

/// The generator's setting for the difficulty.
pub const DIFFICULTY: Setting =
    Setting::new("difficulty", "LOW..HIGH, as --unique --json reports it");

/// The generator's setting for the places of the clues.
pub const SYMMETRY: Setting =
    Setting::new("symmetry", "half-turn or none, for the places of the clues");

/// Whether that asks for a half-turn.
pub fn is_symmetric(settings: &Settings, by_default: bool) -> Result<bool, Error> {
    let choices = [("half-turn", true), ("none", false)];
    if settings.text(SYMMETRY.name).is_some() {
        settings.choice(SYMMETRY.name, &choices)
    } else {
        Ok(by_default)
    }
}

/// The generator's settings for the size, which [`size`] reads.
pub const ROWS: Setting = Setting::new("rows", "the height (default 10)");
/// See [`ROWS`].
pub const COLUMNS: Setting = Setting::new("columns", "the width (default: the height)");

/// The user's settings for the instances that `reader` reads.
pub fn settings<'r>(reader: &'r mut Reader) -> &'r Settings {
    reader.memory.get()
}

/// The generator's settings `rows` and `columns`.
pub fn size(settings: &Settings) -> Result<(usize, usize), Error> {
    let rows = settings.number("rows", 2..=MAX_SIDE)?;
    let columns = settings.number("columns", 2..=MAX_SIDE)?;
    let rows = rows.or(columns).unwrap_or(10);
    Ok((rows, columns.unwrap_or(rows)))
}
