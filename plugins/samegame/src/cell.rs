//! A cell as a file gives it.

use std::fmt;

use gridseek::Error;
use gridseek::grid::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Cell {
    Blank,
    Number(u16),
    Letter(u8),
}

impl Cell {
    pub fn from_character(character: char) -> Option<Self> {
        match character {
            '.' => Some(Cell::Blank),
            '0'..='9' => Some(Cell::Number(character as u16 - u16::from(b'0'))),
            _ => character.is_ascii_alphabetic().then_some(Cell::Letter(character as u8)),
        }
    }

    pub fn from_word(word: &Word) -> Result<Self, Error> {
        match word.text.parse().ok().and_then(Cell::from_character) {
            Some(cell) => Ok(cell),
            None if word.text == "-1" => Ok(Cell::Blank),
            None => word.number("a colour", 0..=999).map(Cell::Number),
        }
    }

    /// Its place in a picture's palette.
    pub fn hue(self) -> Option<u8> {
        match self {
            Cell::Blank => None,
            Cell::Number(number) => Some((number % 10) as u8),
            // Red, green, blue, yellow and purple come near their names.
            Cell::Letter(letter) => {
                Some(b"0OCGYBRP".iter().position(|&it| it == letter).map_or(letter, |at| at as u8))
            }
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Cell::Blank => f.write_str("-1"),
            Cell::Number(number) => number.fmt(f),
            Cell::Letter(letter) => char::from(letter).fmt(f),
        }
    }
}
