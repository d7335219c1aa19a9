//! Splitting all rows of a grid in one way.

use gridseek::Error;
use gridseek::grid::{Grid, TextLine, Word};

use super::MAX_SIDE;
use super::cells::{self, BLANKS, Splitting};

#[derive(Default)]
pub(super) struct Rows {
    pub lines: Vec<TextLine>,
    /// As the size line has it.
    pub width: Option<usize>,
}

impl Rows {
    /// The ways to split them, the most likely first.
    pub fn splittings(&self) -> Vec<Splitting> {
        let rows = || self.lines.iter().map(|line| line.text.as_str());
        let lengths = |row: &str| {
            Vec::from_iter(Splitting::Words.split(row).iter().map(|cell| cell.text.chars().count()))
        };
        let first = rows().next().map_or(Vec::new(), lengths);
        let is_packed = first.iter().all(|&length| length > 1)
            && rows().all(|row| lengths(row).len() == first.len());
        // Empty fields are cells, unless they are only a margin or there is a mark for a blank.
        let margin = |row: &str| {
            let fields = Splitting::Fields.split_to(row, 0);
            Vec::from_iter(fields.iter().map(|cell| cell.text.is_empty()))
        };
        let first_margin = rows().next().map_or(Vec::new(), margin);
        let is_margin = first_margin.is_sorted_by(|a, b| a >= b)
            && rows().all(|row| margin(row) == first_margin);
        let has_empty_cells = !is_margin && !rows().any(|row| cells::shows(row, &BLANKS));

        let mut splittings = Vec::new();
        if has_empty_cells {
            splittings.push(Splitting::Fields);
        }
        let is_one_column = first.len() == 1 && self.width.is_none() && is_packed;
        let needs_fields =
            has_empty_cells && self.width.is_none() && rows().any(cells::has_empty_field);
        if !is_one_column && !needs_fields {
            splittings.extend([Splitting::Words, Splitting::Spaces]);
        }
        if !has_empty_cells {
            splittings.push(Splitting::Fields);
        }
        if is_packed && !has_empty_cells {
            splittings.push(Splitting::Packed);
        }
        splittings
    }

    /// A row that neither starts nor ends where the one before does, in a grid with no mark for a blank.
    /// The first row is passed over, since a pasted text often loses its indentation.
    pub fn with_spaces_for_blanks(&self) -> Option<&TextLine> {
        let has_blanks = |line: &TextLine| {
            line.text.contains(['\t', ',', ';', '|']) || cells::shows(&line.text, &BLANKS)
        };
        if self.width.is_some() || self.lines.iter().any(has_blanks) {
            return None;
        }
        let start = |line: &TextLine| line.text.len() - line.text.trim_start().len();
        let end = |line: &TextLine| line.text.trim_end().len();
        let is_shifted = |pair: &&[TextLine]| {
            start(&pair[0]) != start(&pair[1]) && end(&pair[0]) != end(&pair[1])
        };
        self.lines.windows(2).skip(1).find(is_shifted).map(|pair| &pair[1])
    }

    /// The cells by the first of `splittings` that gives a rectangle. It takes those off that it has tried.
    pub fn split_first(&self, splittings: &mut Vec<Splitting>) -> Result<Grid<Word>, Error> {
        let mut furthest = None;
        while !splittings.is_empty() {
            match self.split(splittings.remove(0)) {
                Some(Ok(words)) => return Ok(words),
                Some(Err(error)) => furthest = Some(further(furthest, error)),
                None => {}
            }
        }
        Err(furthest.unwrap_or_else(|| self.lines[0].error(1, "expected a row of cells")))
    }

    /// `None` if even the first row cannot be split so.
    fn split(&self, splitting: Splitting) -> Option<Result<Grid<Word>, Error>> {
        let first = splitting.split(&self.lines[0].text).len();
        if first == 0 {
            return None;
        }
        let width = self.width.unwrap_or(first);
        if width.max(self.lines.len()) > MAX_SIDE {
            return Some(Err(
                self.lines[0].error(1, format_args!("a grid's side may be {MAX_SIDE} at most"))
            ));
        }
        let mut words = Vec::with_capacity(width * self.lines.len());
        for (number, line) in (1..).zip(&self.lines) {
            let cells = splitting.split_to(&line.text, width);
            if cells.len() != width {
                let norm =
                    if self.width.is_some() { "the size line says" } else { "the first has" };
                return Some(Err(line.error(
                    1,
                    format_args!("row {number} has {} cells, and {norm} {width}", cells.len()),
                )));
            }
            words.extend(cells.iter().map(|cell| cell.on(line)));
        }
        Some(Ok(Grid::new(self.lines.len(), width, words)))
    }
}

/// The error that lies further into the text, or of equals the one that is `held`.
pub(super) fn further(held: Option<Error>, new: Error) -> Error {
    let place = |error: &Error| match error {
        Error::Input { line, column, .. } => (*line, *column),
        _ => (0, 0),
    };
    match held {
        Some(held) if place(&held) >= place(&new) => held,
        _ => new,
    }
}
