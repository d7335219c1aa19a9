//! Which lines belong to one grid.
//!
//! This goes by layout, before any cell is read. So a mistake spoils one whole grid, and leaves the next
//! one alone.

use gridseek::Error;

use super::MAX_SIDE;
use super::cells::{self, BLANKS, Splitting, is_bar};
use super::lookahead::Lookahead;
use super::titles::Stroke;

/// Says whether the line of this index begins the next instance.
pub(super) type Begins<'b> = &'b dyn Fn(&mut Lookahead, usize) -> Result<bool, Error>;

/// What strokes are taken for.
#[derive(Clone, Copy, PartialEq)]
enum Strokes {
    Rows,
    Rules,
}

/// A row of a grid, and what parts it from the one before.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub index: usize,
    blank_lines: usize,
    has_rule: bool,
    has_title: bool,
}

impl Row {
    pub fn is_parted(&self) -> bool {
        self.blank_lines > 0 || self.has_rule || self.has_title
    }
}

#[derive(Default)]
pub(super) struct Extent {
    pub rows: Vec<Row>,
    /// Whether another row follows at once.
    pub runs_on: bool,
}

impl Extent {
    /// The line after its last.
    pub fn end(&self) -> Option<usize> {
        self.rows.last().map(|row| row.index + 1)
    }

    /// The height of its bands, if lines or gaps part it into equal ones.
    pub fn band(&self) -> Option<usize> {
        let height = (1..self.rows.len()).find(|&row| self.rows[row].is_parted())?;
        let is_regular =
            (1..self.rows.len()).all(|row| self.rows[row].is_parted() == (row % height == 0));
        if is_regular && self.rows.len().is_multiple_of(height) { Some(height) } else { None }
    }
}

impl Lookahead<'_, '_> {
    /// The rows from `start` on of a grid of this size. There are fewer if the next instance comes first.
    pub fn grid_of_size(
        &mut self,
        start: usize,
        (height, width): (usize, usize),
        begins: Begins,
    ) -> Result<Extent, Error> {
        let plain = self.gather(start, height, Strokes::Rows, begins)?;
        let strokes =
            Vec::from_iter(plain.rows.iter().filter(|row| self.lines[row.index].stroke.is_some()));
        let Some(&&first_stroke) = strokes.first() else { return Ok(plain) };
        let could_be_rows = plain.rows.len() == height
            && strokes.iter().all(|row| cells::has_width(self.text(row.index), width));
        let ruled = self.gather(start, height, Strokes::Rules, begins)?;
        let below = self.next_row(ruled.end().unwrap_or(start), Strokes::Rules, begins)?;
        let ends_paragraph = below.is_none_or(|row| row.blank_lines > 0 || row.has_title);
        let looks_ruled = !self.has_blanks_like(first_stroke.index, &ruled)
            || ruled.band().is_some() && !ruled.runs_on
            || plain.runs_on && ends_paragraph;
        if ruled.rows.len() == height && (looks_ruled || !could_be_rows) {
            return Ok(ruled);
        }
        if plain.runs_on && first_stroke.index == start {
            let below = self.gather(start + 1, height, Strokes::Rows, begins)?;
            if !below.runs_on {
                return Ok(below);
            }
        }
        Ok(plain)
    }

    /// The rows from `start` on, up to a title or a gap.
    pub fn grid_of_any_size(&mut self, start: usize, begins: Begins) -> Result<Extent, Error> {
        let plain = self.paragraph(start, Strokes::Rows, begins)?;
        let Some(stroke) = plain.rows.iter().find(|row| self.lines[row.index].stroke.is_some())
        else {
            return Ok(plain);
        };
        let solid = || {
            plain
                .rows
                .iter()
                .filter(|row| self.lines[row.index].stroke.is_none())
                .map(|row| self.text(row.index))
        };
        let is_spaced =
            solid().any(|row| Splitting::Words.split(row).iter().any(|cell| cell.text.len() == 1));
        let is_drawn = is_spaced && self.text(stroke.index).contains("--");
        let has_other_blanks = solid().any(|row| cells::shows(row, &BLANKS));
        let has_such_blanks = self.has_blanks_like(stroke.index, &plain);
        if is_drawn || has_other_blanks && !has_such_blanks {
            return self.paragraph(start, Strokes::Rules, begins);
        }
        Ok(plain)
    }

    /// Whether the other rows of a `grid` write a blank as this `stroke` would.
    fn has_blanks_like(&self, stroke: usize, grid: &Extent) -> bool {
        let lines = grid.rows.iter().map(|row| &self.lines[row.index]);
        let mut rows = lines.filter(|line| line.stroke.is_none()).map(|line| &line.line.text);
        match self.lines[stroke].stroke {
            Some(Stroke::EmptyFields) => rows.any(|row| cells::has_empty_field(row)),
            _ => rows.any(|row| cells::shows(row, &["-"])),
        }
    }

    fn next_row(
        &mut self,
        from: usize,
        strokes: Strokes,
        begins: Begins,
    ) -> Result<Option<Row>, Error> {
        let index = match strokes {
            Strokes::Rows => self.get(from)?.map(|_| from),
            Strokes::Rules => self.solid(from)?,
        };
        let Some(index) = index else { return Ok(None) };
        if self.is_puzzle(index) || begins(self, index)? {
            return Ok(None);
        }
        let mut row = Row { index, blank_lines: 0, has_rule: index > from, has_title: false };
        for line in &self.lines[from..=index] {
            row.blank_lines += line.above.blank_lines;
            row.has_rule |= line.above.has_rule;
            row.has_title |= line.above.title.is_some();
        }
        Ok(Some(row))
    }

    /// Takes up to `height` rows. It goes on after a gap only if the rows there are not too many.
    fn gather(
        &mut self,
        start: usize,
        height: usize,
        strokes: Strokes,
        begins: Begins,
    ) -> Result<Extent, Error> {
        let mut grid = Extent::default();
        while let Some(row) = self.next_row(grid.end().unwrap_or(start), strokes, begins)? {
            let lacking = height - grid.rows.len();
            if lacking == 0 {
                grid.runs_on = !row.is_parted() && self.lines[row.index].stroke.is_none();
                break;
            }
            if row.is_parted()
                && !grid.rows.is_empty()
                && self.run(row, lacking + 1, strokes, begins)?.len() > lacking
            {
                break;
            }
            grid.rows.push(row);
        }
        Ok(grid)
    }

    /// Up to `most` rows that follow one another at once.
    fn run(
        &mut self,
        first: Row,
        most: usize,
        strokes: Strokes,
        begins: Begins,
    ) -> Result<Vec<Row>, Error> {
        let mut rows = vec![first];
        while rows.len() < most
            && let Some(row) = self.next_row(rows[rows.len() - 1].index + 1, strokes, begins)?
            && !row.is_parted()
        {
            rows.push(row);
        }
        Ok(rows)
    }

    fn paragraph(
        &mut self,
        start: usize,
        strokes: Strokes,
        begins: Begins,
    ) -> Result<Extent, Error> {
        let mut grid = Extent::default();
        while let Some(row) = self.next_row(grid.end().unwrap_or(start), strokes, begins)? {
            if !grid.rows.is_empty() && self.is_beyond(&grid, row, strokes, begins)? {
                break;
            }
            if grid.rows.len() > 4 * MAX_SIDE {
                let cause = format_args!("a grid's side may be {MAX_SIDE} at most");
                return Err(self.lines[row.index].line.error(1, cause));
            }
            grid.rows.push(row);
        }
        Ok(grid)
    }

    /// Whether what stands above `row` ends the `grid`. A blank line does, unless there is one after each row.
    fn is_beyond(
        &mut self,
        grid: &Extent,
        row: Row,
        strokes: Strokes,
        begins: Begins,
    ) -> Result<bool, Error> {
        if row.has_title || row.has_rule && !self.text(row.index).contains(is_bar) {
            return Ok(true);
        }
        if row.blank_lines == 0 {
            return Ok(false);
        }
        let usual = match grid.rows.get(1) {
            Some(second) => Some(*second),
            None => self.next_row(row.index + 1, strokes, begins)?,
        };
        Ok(usual.is_none_or(|usual| row.blank_lines > usual.blank_lines))
    }
}
