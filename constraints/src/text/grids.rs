//! A grid as text: perhaps a line with its size, and then the rows.

use std::fmt::{self, Display};

use gridseek::Error;
use gridseek::grid::{Grid, Reader, Word};

use super::BLANK;
use super::cells::{BLANKS, Splitting};
use super::lookahead::Lookahead;
use super::rows::{Rows, further};

/// What people write for no clue, where no clue reads so.
const USUAL_BLANKS: [&str; 6] = ["0", "-1", "x", "X", "*", "?"];

/// A grid whose cells are yet to be read.
#[non_exhaustive]
pub struct GridText {
    /// What the size line has after the rows and the columns.
    pub extras: Vec<Word>,
    /// The cells, as the rows are most likely split.
    pub words: Grid<Word>,
    rows: Rows,
    /// The other ways to split them, should `words` not make sense.
    splittings: Vec<Splitting>,
    blank: Option<String>,
}

/// Reads one grid. Its size line may be left out, unless that has `extras`: so many more numbers.
///
/// The rows may be spaced, packed, bracketed, drawn with bars, or come from a spreadsheet.
pub fn read_grid(reader: &mut Reader, extras: usize) -> Result<GridText, Error> {
    let [grid] = read_grids(reader, extras)?;
    Ok(grid)
}

/// Reads an instance of several grids of one size, such as clues and then regions.
pub fn read_grids<const COUNT: usize>(
    reader: &mut Reader,
    extras: usize,
) -> Result<[GridText; COUNT], Error> {
    let grids = read_so_many(reader, extras, COUNT)?;
    grids.try_into().map_err(|_| reader.too_few("another grid"))
}

fn read_so_many(reader: &mut Reader, extras: usize, count: usize) -> Result<Vec<GridText>, Error> {
    let blank = super::settings(reader).text(BLANK.name).map(String::from);
    let mut text = Lookahead::new(reader, false);
    let mut outlines = vec![text.outline(extras, count == 1)?];
    while outlines.len() < count {
        outlines
            .push(text.outline_like(&outlines[outlines.len() - 1], outlines.len() + 1 == count)?);
    }
    text.finish(outlines[count - 1].end)?;

    let mut grids = Vec::<GridText>::new();
    for mut outline in outlines {
        if let Some(fault) = outline.fault {
            return Err(fault);
        }
        if let Some(row) = outline.rows.with_spaces_for_blanks() {
            return Err(
                row.error(1, "the blanks here are spaces, which are not read; write . for each")
            );
        }
        outline.rows.width =
            outline.rows.width.or(grids.first().map(|first| first.words.columns()));
        let mut splittings = outline.rows.splittings();
        let words = outline.rows.split_first(&mut splittings)?;
        grids.push(GridText {
            extras: outline.extras,
            words,
            rows: outline.rows,
            splittings,
            blank: blank.clone(),
        });
    }
    Ok(grids)
}

impl GridText {
    /// What `read` makes of the cells. If it fails, it gets them as each other way splits the rows.
    pub fn read<T>(
        &self,
        mut read: impl FnMut(&Grid<Word>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut furthest = match read(&self.words) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let mut splittings = self.splittings.clone();
        while let Ok(words) = self.rows.split_first(&mut splittings) {
            match read(&words) {
                Ok(value) => return Ok(value),
                Err(error) => furthest = further(Some(furthest), error),
            }
        }
        Err(furthest)
    }

    /// The grid of what `read` makes of each cell.
    pub fn cells<T>(
        &self,
        mut read: impl FnMut(&Word) -> Result<T, Error>,
    ) -> Result<Grid<T>, Error> {
        self.read(|words| {
            let cells = words.cells().iter().map(&mut read).collect::<Result<_, _>>()?;
            Ok(Grid::new(words.rows(), words.columns(), cells))
        })
    }

    /// The same, with `None` for a blank: `-`, `.`, `_`, an empty field, or the setting `blank`. In a grid
    /// without those it is a mark that `read` refuses, if that is a usual one or fills a quarter of the cells.
    pub fn clues<T>(
        &self,
        mut read: impl FnMut(&Word) -> Result<T, Error>,
    ) -> Result<Grid<Option<T>>, Error> {
        self.read(|words| {
            let all = words.cells();
            let mut blanks = Vec::from_iter(BLANKS.into_iter().chain(self.blank.as_deref()));
            let mut has_blanks = all.iter().any(|word| blanks.contains(&&*word.text));
            let is_common = |mark: &str| {
                all.iter().filter(|word| word.text == mark).count() >= (all.len() / 4).max(3)
            };
            let mut clues = Vec::new();
            for word in all {
                let mark = word.text.as_str();
                if blanks.contains(&mark) {
                    clues.push(None);
                    continue;
                }
                match read(word) {
                    Err(_) if !has_blanks && (USUAL_BLANKS.contains(&mark) || is_common(mark)) => {
                        has_blanks = true;
                        blanks.push(mark);
                        clues.push(None);
                    }
                    clue => clues.push(Some(clue?)),
                }
            }
            Ok(Grid::new(words.rows(), words.columns(), clues))
        })
    }
}

/// Writes a size line, and the rows with `-` for each `None`.
pub fn write_grid<T: Display>(f: &mut fmt::Formatter, grid: &Grid<Option<T>>) -> fmt::Result {
    let cells = grid.map(|cell| cell.as_ref().map_or("-".into(), T::to_string));
    write!(f, "{} {}\n{cells}", grid.rows(), grid.columns())
}
