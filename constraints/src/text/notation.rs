//! Answers as text.

use std::fmt;

use gridseek::Error;
use gridseek::grid::{Grid, Reader, Word};

/// How the cells of an answer are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Rows, with `x` for 1 and `-` for 0.
    Marks,
    /// Rows of numbers, with `-` for 0.
    Numbers,
    /// One line of the symbols `1` to `9` and `A` to `Z`, with `.` for 0.
    Line,
}

/// An answer.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sheet {
    /// Its cells.
    pub cells: Grid<u8>,
    /// How they are written.
    pub notation: Notation,
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.notation.write(&self.cells.map(|&value| Some(value))))
    }
}

impl Notation {
    /// How a value is written.
    pub fn symbol(self, value: u8) -> String {
        match (self, value) {
            (Notation::Line, 0) => ".".into(),
            (Notation::Line, _) => {
                char::from_digit(value.into(), 36).unwrap_or('?').to_ascii_uppercase().into()
            }
            (_, 0) => "-".into(),
            (Notation::Marks, _) => "x".into(),
            (Notation::Numbers, _) => value.to_string(),
        }
    }

    pub(crate) fn describe(self, value: u8, marks: [&str; 2]) -> String {
        match (self, value) {
            (Notation::Marks, _) => marks[usize::from(value != 0)].into(),
            (_, 0) => "blank".into(),
            _ => self.symbol(value),
        }
    }

    /// The text of some cells, with `?` for those that are not known.
    pub fn write(self, cells: &Grid<Option<u8>>) -> String {
        let symbols = cells.map(|cell| cell.map_or("?".into(), |value| self.symbol(value)));
        if self == Notation::Line { symbols.cells().concat() + "\n" } else { symbols.to_string() }
    }

    /// The value that a symbol stands for.
    pub fn value(self, symbol: &str) -> Option<u8> {
        match (self, symbol) {
            (_, "-" | "." | "_" | "0") => Some(0),
            (Notation::Marks, _) => matches!(symbol, "x" | "X" | "1" | "*").then_some(1),
            (Notation::Line, _) if symbol.len() == 1 => u8::from_str_radix(symbol, 36).ok(),
            _ => symbol.parse().ok(),
        }
    }

    /// Reads an answer of this size, perhaps under a size line. Its cells stand apart, or else each is
    /// one character.
    pub(crate) fn read(
        self,
        reader: &mut Reader,
        (rows, columns): (usize, usize),
    ) -> Result<Grid<u8>, Error> {
        let count = rows * columns;
        let mut words = Vec::<Word>::new();
        while words.is_empty() || !reader.at_end()? && words.len() < 2 * count + 8 {
            words.push(reader.word("the cells of an answer")?.clone());
        }
        let first_line = words.iter().take_while(|word| word.line == words[0].line).count();
        let has_size = first_line > 1
            && [rows, columns]
                .iter()
                .zip(&words)
                .all(|(side, word)| word.text.parse() == Ok(*side));
        let readings =
            [Some(&words[..]), has_size.then(|| &words[first_line..])].into_iter().flatten();
        let symbols = |words: &'_ [Word], is_packed: bool| -> Vec<Word> {
            if is_packed { words.iter().flat_map(Word::characters).collect() } else { words.into() }
        };
        let readings = [false, true]
            .into_iter()
            .flat_map(|is_packed| readings.clone().map(move |words| symbols(words, is_packed)));
        let misfit =
            || reader.error(format_args!("expected an answer of {rows} x {columns} cells"));
        let words = { readings }.find(|words| words.len() == count).ok_or_else(misfit)?;
        let value = |word: &Word| {
            self.value(&word.text).ok_or_else(|| {
                word.error(format_args!("expected a cell's value, found `{}`", word.excerpt()))
            })
        };
        Ok(Grid::new(rows, columns, words.iter().map(value).collect::<Result<_, _>>()?))
    }
}
