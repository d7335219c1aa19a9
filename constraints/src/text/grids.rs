//! A grid as text: a line `rows columns`, and then the rows, with `-` for an empty cell.

use std::fmt::{self, Display};

use gridseek::Error;
use gridseek::grid::{Grid, Reader, TextLine, Word};

use super::{Address, Paragraph};

/// The most rows and columns.
pub const MAX_SIDE: usize = 1000;

/// A grid whose cells are yet to be read.
#[non_exhaustive]
pub struct GridText {
    /// What the size line has after the rows and the columns.
    pub extras: Vec<Word>,
    /// The cells.
    pub words: Grid<Word>,
}

/// Reads one grid, whose size line has so many `extras`.
pub fn read_grid(reader: &mut Reader, extras: usize) -> Result<GridText, Error> {
    GridText::read(reader, extras, &|reader, line| reader.words(line))
}

type Split<'s> = &'s dyn Fn(&Reader, &TextLine) -> Result<Vec<Word>, Error>;

impl GridText {
    /// Like [`read_grid`], where `split` gives the cells of a row.
    pub fn read(reader: &mut Reader, extras: usize, split: Split) -> Result<Self, Error> {
        let (paragraph, first) = Paragraph::open(reader)?;
        let is_size =
            |words: &[Word]| words.len() == 2 + extras && words.iter().all(Word::is_number);
        let size = reader.words(&first).and_then(|words| {
            let expected = "expected a size line: the numbers of rows and columns";
            let more = if extras > 0 { format!(", and {extras} more") } else { String::new() };
            is_size(&words)
                .then_some(())
                .ok_or_else(|| first.error(1, format_args!("{expected}{more}")))?;
            Ok((
                words[0].number("the rows", 1..=MAX_SIDE)?,
                words[1].number("the columns", 1..=MAX_SIDE)?,
                words,
            ))
        });
        let (rows, columns) = size.as_ref().map_or((0, 0), |size| (size.0, size.1));
        let mut lines = Vec::new();
        paragraph.take_while(reader, &mut lines, |reader, next, lines| {
            let could_be_row = lines.len() < rows && (columns == 2 + extras || !next.is_apart);
            let starts_another =
                reader.words(&next.line).is_ok_and(|words| is_size(&words)) && !could_be_row;
            !starts_another
                && !Address::is_one(&next.line.text)
                && (next.title.is_none() || (1..rows).contains(&lines.len()))
        })?;
        paragraph.close(reader);

        let mut cells = Vec::new();
        let mut size = size?.2;
        for (number, line) in (1..).zip(&lines) {
            let words = split(reader, line)?;
            if number > rows {
                return Err(
                    line.error(1, format_args!("too many values: the size line says {rows} rows"))
                );
            } else if words.len() != columns {
                return Err(line.error(
                    1,
                    format_args!(
                        "row {number} has {} cells, and the size line says {columns}",
                        words.len()
                    ),
                ));
            }
            cells.extend(words);
        }
        if lines.len() < rows {
            let cause = format_args!(
                "too few values: there are {} rows, and the size line says {rows}",
                lines.len()
            );
            return Err(lines.last().unwrap_or(&first).error(1, cause));
        }
        Ok(GridText { extras: size.split_off(2), words: Grid::new(rows, columns, cells) })
    }

    /// The grid of what `read` makes of each cell.
    pub fn cells<T>(&self, read: impl FnMut(&Word) -> Result<T, Error>) -> Result<Grid<T>, Error> {
        let cells = self.words.cells().iter().map(read).collect::<Result<_, _>>()?;
        Ok(Grid::new(self.words.rows(), self.words.columns(), cells))
    }

    /// The same, with `None` for an empty cell: `-`, `.` or `_`.
    pub fn clues<T>(
        &self,
        mut read: impl FnMut(&Word) -> Result<T, Error>,
    ) -> Result<Grid<Option<T>>, Error> {
        self.cells(|word| (!matches!(&*word.text, "-" | "." | "_")).then(|| read(word)).transpose())
    }
}

/// Writes a size line, and the rows with `-` for each `None`.
pub fn write_grid<T: Display>(f: &mut fmt::Formatter, grid: &Grid<Option<T>>) -> fmt::Result {
    let cells = grid.map(|cell| cell.as_ref().map_or("-".into(), T::to_string));
    write!(f, "{} {}\n{cells}", grid.rows(), grid.columns())
}
