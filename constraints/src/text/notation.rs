//! Answers as text.

use std::fmt;

use gridseek::grid::Grid;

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
    /// The same, but the symbol for 1 is this digit of base 36: `0` as in `0` to `F`, or 10 as in `A` to `P`.
    LineFrom(u8),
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
    /// Where it is one line, the digit of base 36 that stands for 1.
    fn lowest_digit(self) -> Option<u8> {
        match self {
            Notation::Line => Some(1),
            Notation::LineFrom(lowest) => Some(lowest),
            _ => None,
        }
    }

    pub(crate) fn is_line(self) -> bool {
        self.lowest_digit().is_some()
    }

    /// How a value is written.
    pub fn symbol(self, value: u8) -> String {
        match (self.lowest_digit(), value) {
            (Some(lowest), _) => character(lowest, value).into(),
            (None, 0) => "-".into(),
            (None, _) if self == Notation::Marks => "x".into(),
            (None, _) => value.to_string(),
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
        let Some(lowest) = self.lowest_digit() else {
            return cells
                .map(|cell| cell.map_or("?".into(), |value| self.symbol(value)))
                .to_string();
        };
        let symbols =
            cells.cells().iter().map(|cell| cell.map_or('?', |value| character(lowest, value)));
        symbols.chain(['\n']).collect()
    }

    /// The value that a symbol stands for.
    pub fn value(self, symbol: &str) -> Option<u8> {
        match (self.lowest_digit(), symbol) {
            (Some(0), "0") => Some(1),
            (_, "-" | "." | "_" | "0") => Some(0),
            _ if self == Notation::Marks => matches!(symbol, "x" | "X" | "1" | "*").then_some(1),
            (Some(lowest), _) if symbol.len() == 1 => {
                (u8::from_str_radix(symbol, 36).ok()? + 1).checked_sub(lowest)
            }
            (Some(0), _) => symbol.parse::<u8>().ok()?.checked_add(1),
            _ => symbol.parse().ok(),
        }
    }
}

fn character(lowest: u8, value: u8) -> char {
    if value == 0 {
        return '.';
    }
    let digit = u32::from(lowest) + u32::from(value) - 1;
    char::from_digit(digit, 36).unwrap_or('?').to_ascii_uppercase()
}
