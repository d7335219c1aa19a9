//! Reading pencil puzzles, and writing their answers.

mod address;
mod grids;
mod lines;
mod notation;

use gridseek::{Error, Setting, Settings};

pub use address::{Address, Clue};
pub use grids::{GridText, MAX_SIDE, read_grid, write_grid};
pub use lines::{Next, Paragraph, next_data};
pub use notation::{Notation, Sheet};

/// The generator's setting for the grade.
pub const GRADE: Setting = Setting::new("grade", "easy, medium, hard or any (the default)");

/// The generator's settings `rows` and `columns`.
pub fn size(settings: &Settings) -> Result<(usize, usize), Error> {
    let rows = settings.number("rows", 2..=MAX_SIDE)?;
    let columns = settings.number("columns", 2..=MAX_SIDE)?;
    let rows = rows.or(columns).unwrap_or(10);
    Ok((rows, columns.unwrap_or(rows)))
}
