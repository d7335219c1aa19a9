//! A grid's size line, and the lines that it covers.

use gridseek::Error;
use gridseek::grid::Word;

use super::cells::{self, BLANKS, Splitting};
use super::extent::Extent;
use super::lookahead::{DataLine, Lookahead};
use super::rows::Rows;
use super::{MAX_SIDE, one_word};

/// The lines of a grid.
#[derive(Default)]
pub(super) struct Outline {
    pub rows: Rows,
    pub extras: Vec<Word>,
    /// The index of the line after them.
    pub end: usize,
    pub fault: Option<Error>,
}

impl Lookahead<'_, '_> {
    /// The numbers of a line that has just a few, as in `5 6` or `5x6`.
    fn numbers(&self, index: usize) -> Vec<Word> {
        let line = &self.lines[index].line;
        let text = line.text.trim_end_matches([',', ';']);
        if text.len() > 64 || text.trim().starts_with('x') || text.trim().ends_with('x') {
            return Vec::new();
        }
        let text = text.replacen(['x', '×'], " ", 1);
        let words = Vec::from_iter(Splitting::Words.split(&text).iter().map(|cell| cell.on(line)));
        let is_count = |word: &Word| word.is_number() && !word.text.starts_with(['0', '-', '+']);
        let is_one_pair = !line.text.contains('x')
            || words.len() == 2 && line.text.split_whitespace().count() != 3;
        let are_counts = words.iter().take(2).all(is_count) && words.iter().all(Word::is_number);
        if are_counts && is_one_pair && !cells::has_empty_field(&text) { words } else { Vec::new() }
    }

    /// Whether a few numbers and then empty fields are a row of clues, and no padded size line.
    fn is_spreadsheet_row(&mut self, index: usize, numbers: &[Word]) -> Result<bool, Error> {
        let fields = Splitting::Fields.split(self.text(index)).len();
        let gives_width = numbers.get(1).is_some_and(|columns| columns.text.parse() == Ok(fields));
        if fields <= numbers.len() + 1 || gives_width {
            return Ok(false);
        }
        let next = self.solid(index + 1)?.map_or("", |next| self.text(next));
        Ok(cells::has_empty_field(next) || numbers.len() == 1 && !cells::shows(next, &BLANKS))
    }

    /// Whether the first row after this line has so many cells.
    fn is_above_row(&mut self, index: usize, width: &Word) -> Result<bool, Error> {
        let Ok(width) = width.text.parse() else { return Ok(false) };
        let fits = |text: &Self, row: usize| cells::has_width(text.text(row), width);
        let has_next = self.get(index + 1)?.is_some();
        Ok(has_next && fits(self, index + 1)
            || self.solid(index + 1)?.is_some_and(|row| fits(self, row)))
    }

    /// Whether a line within a grid of this `width` is the size line of the next.
    fn begins_grid(
        &mut self,
        index: usize,
        extras: usize,
        width: Option<usize>,
    ) -> Result<bool, Error> {
        let numbers = self.numbers(index);
        if numbers.len() != 2 + extras {
            return Ok(false);
        }
        let could_be_row = width.is_some_and(|width| width == numbers.len());
        let above = &self.lines[index].above;
        let is_apart = above.title.is_some()
            || above.blank_lines > self.lines[index - 1].above.blank_lines && index > 1;
        Ok(if could_be_row {
            is_apart && self.is_above_row(index, &numbers[1])?
        } else {
            is_apart || self.is_above_row(index, &numbers[1])?
        })
    }

    pub fn outline(&mut self, extras: usize, is_last: bool) -> Result<Outline, Error> {
        let mut first = self.first()?;
        let mut numbers = self.numbers(first);
        if self.is_spreadsheet_row(first, &numbers)? {
            numbers.clear();
        }
        if let [number] = &numbers[..] {
            let next = self.solid(first + 1)?;
            if extras == 0
                && self.is_above_row(first, number)?
                && next.is_none_or(|it| {
                    number.text != "2" || !self.begins_grid(it, 0, None).unwrap_or(false)
                })
            {
                numbers.push(number.clone());
            } else if let Some(next) = next.filter(|&next| self.numbers(next).len() == 2 + extras) {
                // It numbers the instance, or counts them.
                first = next;
                numbers = self.numbers(next);
            }
        }
        let line = self.lines[first].line.clone();
        if let Some(cause) = foreign_form(&line.text) {
            return Ok(Outline {
                end: first + 1,
                fault: Some(line.error(1, cause)),
                ..Outline::default()
            });
        }
        let size = match &numbers[..] {
            [rows, columns, rest @ ..] if rest.len() == extras => {
                Some(self.size(first, rows, columns))
            }
            _ if extras > 0 => {
                let cause = format_args!(
                    "expected a size line: the numbers of rows and columns, and {extras} more"
                );
                Some(Err(line.error(1, cause)))
            }
            _ => None,
        };
        let mut outline = match size {
            Some(Ok(size)) => self.sized(first + 1, size, extras, is_last)?,
            Some(Err(fault)) => Outline { fault: Some(fault), ..self.sizeless(first + 1, extras)? },
            None => self.sizeless(0, extras)?,
        };
        outline.extras = numbers.into_iter().skip(2).take(extras).collect();
        Ok(outline)
    }

    /// The rows and the columns. The first row shows whether the line has them the other way round.
    fn size(&mut self, index: usize, rows: &Word, columns: &Word) -> Result<(usize, usize), Error> {
        let height = rows.number("the rows", 1..=MAX_SIDE)?;
        let width = columns.number("the columns", 1..=MAX_SIDE)?;
        let is_swapped = !self.is_above_row(index, columns)? && self.is_above_row(index, rows)?;
        let swapped = self.grid_of_size(index + 1, (width, height), &|_, _| Ok(false))?;
        let fits_swapped = swapped.rows.len() == width
            && swapped.rows.iter().all(|row| cells::has_width(self.text(row.index), height));
        Ok(if is_swapped && fits_swapped { (width, height) } else { (height, width) })
    }

    /// A further grid of the same instance. It may repeat the size line.
    pub fn outline_like(&mut self, before: &Outline, is_last: bool) -> Result<Outline, Error> {
        let height = before.rows.lines.len().max(1);
        let widths = before.rows.lines.first().map(|row| Splitting::Words.split(&row.text).len());
        let width = before.rows.width.or(widths).unwrap_or(1);
        let mut start = before.end;
        if let Some(next) = self.solid(start)? {
            let numbers = self.numbers(next);
            let size = Vec::from_iter(numbers.iter().map(|word| word.text.parse().unwrap_or(0)));
            if size == [height, width] && width != 2 {
                start = next + 1;
            }
        }
        let mut outline = self.sized(start, (height, width), 0, is_last)?;
        outline.rows.width = before.rows.width;
        Ok(outline)
    }

    fn sized(
        &mut self,
        start: usize,
        (height, width): (usize, usize),
        extras: usize,
        is_last: bool,
    ) -> Result<Outline, Error> {
        let begins = |text: &mut Lookahead, index| {
            Ok(index > start && text.begins_grid(index, extras, Some(width))?)
        };
        let grid = self.grid_of_size(start, (height, width), &begins)?;
        let lines = Vec::from_iter(grid.rows.iter().map(|row| self.lines[row.index].line.clone()));
        let end = grid.end().unwrap_or(start);
        let found = lines.len();
        let mut outline =
            Outline { rows: Rows { lines, width: Some(width) }, end, ..Outline::default() };
        if found < height {
            let cause = format_args!(
                "too few values: there are {found} rows, and the size line says {height}"
            );
            outline.fault = Some(self.lines[end - 1].line.error(1, cause));
        } else if grid.runs_on && is_last && !self.is_size(end, extras)? {
            let cause = format_args!("too many values: the size line says {height} rows");
            outline.fault = Some(self.lines[end].line.error(1, cause));
            outline.end = self.grid_of_any_size(end, &begins)?.end().unwrap_or(end);
        }
        Ok(outline)
    }

    /// Whether a line after a whole grid gives the size of another.
    fn is_size(&mut self, index: usize, extras: usize) -> Result<bool, Error> {
        match &self.numbers(index)[..] {
            [side] => self.is_above_row(index, side),
            [_, columns, rest @ ..] if rest.len() == extras => self.is_above_row(index, columns),
            _ => Ok(false),
        }
    }

    fn sizeless(&mut self, start: usize, extras: usize) -> Result<Outline, Error> {
        let first = self.solid(start)?.unwrap_or(start);
        let width = self.get(first)?.map(|row| Splitting::Words.split(&row.line.text).len());
        let begins = |text: &mut Lookahead, index| {
            Ok(index > first && text.begins_grid(index, extras, width)?)
        };
        let mut grid = self.grid_of_any_size(start, &begins)?;
        let mut fault = None;
        if let Some(end) = grid.end()
            && self.lines[..=first.min(end - 1)].iter().all(|line| line.above.title.is_none())
            && self.is_cut_by_title(end)?
        {
            let cause = "a title stands between two rows: add a blank line above it if a new grid starts here, or else delete it";
            fault = Some(self.lines[end].line.error(1, cause));
            grid.rows.extend(self.grid_of_any_size(end, &begins)?.rows);
        }
        if let Some(dashes) = self.doubtful_dashes(&grid)? {
            let cause = "these dashes may be a row of blanks, or may part two grids: write one mark for all blanks, or a blank line here";
            fault = Some(self.lines[dashes].line.error(1, cause));
        }
        let lines = grid.rows.iter().map(|row| self.lines[row.index].line.clone()).collect();
        let end = grid.end().unwrap_or(start.max(1));
        if grid.rows.is_empty() {
            fault = Some(self.lines[end - 1].line.error(1, "expected the rows of a grid"));
        }
        Ok(Outline { rows: Rows { lines, width: None }, end, fault, ..Outline::default() })
    }

    /// A line just above or below a `grid` of packed rows, with a dash for each of their cells.
    fn doubtful_dashes(&mut self, grid: &Extent) -> Result<Option<usize>, Error> {
        let (Some(first), Some(end)) = (grid.rows.first(), grid.end()) else { return Ok(None) };
        let dashes = "-".repeat(self.text(first.index).trim().len());
        let is_close = |line: &DataLine| line.above.blank_lines == 0 && line.above.title.is_none();
        if first.index > 0
            && is_close(&self.lines[first.index])
            && self.text(first.index - 1).trim() == dashes
        {
            return Ok(Some(first.index - 1));
        }
        let is_below =
            self.get(end)?.is_some_and(|next| is_close(next) && next.line.text.trim() == dashes);
        Ok(if is_below { Some(end) } else { None })
    }

    /// Whether nothing but a title parts this line from a row like it.
    fn is_cut_by_title(&mut self, index: usize) -> Result<bool, Error> {
        let Some(next) = self.get(index)? else { return Ok(false) };
        let is_close =
            next.above.title.is_some() && next.above.blank_lines == 0 && !next.above.has_rule;
        let look = |text: &str| {
            let words = Splitting::Words.split(text);
            if let [word] = &words[..] { word.text.len() } else { words.len() }
        };
        let are_alike = look(self.text(index)) == look(self.text(index - 1))
            || cells::has_empty_field(self.text(index));
        Ok(is_close && are_alike && !self.is_puzzle(index) && !self.is_size(index, 0)?)
    }
}

/// Why a line that is a whole puzzle in some other form is no grid.
pub(super) fn foreign_form(text: &str) -> Option<&'static str> {
    let (parameters, body) = text.trim().split_once([':', '#']).unwrap_or_default();
    let is_game_id =
        parameters.starts_with(|it: char| it.is_ascii_digit()) && parameters.contains('x');
    if one_word::is_address(text) {
        Some("this puzzle is not read from an address")
    } else if is_game_id && !body.is_empty() && !text.trim().contains(' ') {
        Some(
            "this is a game ID of Simon Tatham's puzzles, which is not read; write the puzzle as a grid",
        )
    } else {
        None
    }
}
