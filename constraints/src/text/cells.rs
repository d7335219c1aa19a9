//! The ways to split a row into its cells.

use std::borrow::Cow;

use gridseek::grid::{TextLine, Word};

/// What stands for an empty cell in any grid.
pub(super) const BLANKS: [&str; 5] = ["-", ".", "_", "·", ""];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Splitting {
    /// At spaces, commas, semicolons and bars.
    Words,
    /// At spaces and bars. A comma is part of a cell.
    Spaces,
    /// As a spreadsheet does, so that a field may be empty.
    Fields,
    /// Into characters.
    Packed,
}

/// A cell's text, and its place in the line from 1.
#[derive(Debug, Clone)]
pub(super) struct Cell<'t> {
    pub text: Cow<'t, str>,
    pub column: usize,
}

impl Cell<'_> {
    pub fn on(&self, line: &TextLine) -> Word {
        line.word(self.column, &self.text)
    }
}

pub(super) fn is_bar(character: char) -> bool {
    matches!(character, '|' | '!' | '\u{2500}'..='\u{257f}')
}

fn is_space(character: char) -> bool {
    character.is_whitespace()
        || is_bar(character)
        || matches!(character, '"' | '\'' | '[' | ']' | '{' | '}' | '(' | ')')
}

fn is_separator(character: char) -> bool {
    is_space(character) || matches!(character, ',' | ';')
}

impl Splitting {
    pub const ALL: [Splitting; 4] = [Self::Words, Self::Spaces, Self::Fields, Self::Packed];

    /// The cells of a row; none if it cannot be split so.
    pub fn split(self, row: &str) -> Vec<Cell<'_>> {
        match self {
            Splitting::Words => between(row, is_separator),
            Splitting::Spaces => between(row, is_space),
            Splitting::Fields => fields(row),
            Splitting::Packed => characters(row),
        }
    }

    /// The same, without the empty fields by which a spreadsheet pads a row beyond this `width`.
    pub fn split_to(self, row: &str, width: usize) -> Vec<Cell<'_>> {
        let mut cells = self.split(row);
        while cells.len() > width && cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
        cells
    }
}

/// Whether a row has so many cells, if it is split in the right way.
pub(super) fn has_width(row: &str, width: usize) -> bool {
    Splitting::ALL.iter().any(|splitting| splitting.split_to(row, width).len() == width)
}

/// Whether one of the cells of a row is such a mark.
pub(super) fn shows(row: &str, marks: &[&str]) -> bool {
    let words = Splitting::Words.split(row);
    let is_packed = words.iter().all(|word| word.text.len() > 1 && word.text != "-1");
    let cells = if is_packed { characters(row) } else { words };
    cells.iter().any(|cell| marks.contains(&&*cell.text))
}

/// Whether a row has an empty field before a full one.
pub(super) fn has_empty_field(row: &str) -> bool {
    Splitting::Fields.split_to(row, 0).iter().any(|cell| cell.text.is_empty())
}

fn between(row: &str, separates: fn(char) -> bool) -> Vec<Cell<'_>> {
    let mut cells = Vec::new();
    let mut column = 1;
    for text in row.split(separates) {
        if !text.is_empty() {
            cells.push(Cell { text: text.into(), column });
        }
        column += text.chars().count() + 1;
    }
    cells
}

fn characters(row: &str) -> Vec<Cell<'_>> {
    let mut cells = Vec::with_capacity(row.len());
    for (column, (start, character)) in (1..).zip(row.char_indices()) {
        if !is_separator(character) {
            cells.push(Cell { text: row[start..start + character.len_utf8()].into(), column });
        }
    }
    cells
}

fn fields(row: &str) -> Vec<Cell<'_>> {
    let Some(delimiter) =
        [b'\t', b';', b',', b'|'].into_iter().find(|&it| row.as_bytes().contains(&it))
    else {
        return Vec::new();
    };
    let mut row = row;
    if delimiter == b'|' {
        row = row.trim();
        row = row.strip_prefix('|').and_then(|rest| rest.strip_suffix('|')).unwrap_or(row);
    }
    let record: Vec<Cow<str>> = if row.contains('"') {
        let mut reader = csv::ReaderBuilder::new();
        let records = reader
            .delimiter(delimiter)
            .has_headers(false)
            .from_reader(row.as_bytes())
            .into_records();
        records
            .flatten()
            .take(1)
            .flat_map(|it| Vec::from_iter(it.iter().map(|field| field.to_owned().into())))
            .collect()
    } else {
        row.split(char::from(delimiter)).map(Cow::from).collect()
    };
    let mut cells = Vec::new();
    let mut column = 1;
    for field in record {
        let text = field.trim_matches(is_space);
        if text.contains(is_space) {
            return Vec::new();
        }
        cells.push(Cell { text: text.to_owned().into(), column });
        column += field.chars().count() + 1;
    }
    cells
}
