//! Words, and how a line is split into them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::TextLine;
use crate::error::Error;

/// A run of characters between separators, and where it stands.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Word {
    /// The characters.
    pub text: String,
    /// The line, from 1.
    pub line: usize,
    /// The first character's place in the line, from 1.
    pub column: usize,
}

impl Word {
    /// An error that points at this word.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::Input {
            line: self.line.max(1),
            column: self.column.max(1),
            cause: cause.to_string(),
        }
    }

    /// The word as a whole number in `range`. `what` names it in an error, as in "the width".
    pub fn number<T>(&self, what: impl Display, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        let low = range.start();
        let high = range.end();
        match self.text.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ if self.is_number() => Err(self.error(format_args!(
                "{what} must be from {low} to {high}, not {}",
                self.excerpt()
            ))),
            _ => Err(self.error(format_args!("expected {what}, found `{}`", self.excerpt()))),
        }
    }

    /// Whether it is a whole number, of any size.
    pub fn is_number(&self) -> bool {
        let digits = self.text.strip_prefix(['-', '+']).unwrap_or(&self.text);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Each of its characters as a word.
    pub fn characters(&self) -> impl Iterator<Item = Word> {
        (self.column..).zip(self.text.chars()).map(|(column, it)| Word {
            text: it.into(),
            line: self.line,
            column,
        })
    }

    /// The text, short enough for a message.
    pub fn excerpt(&self) -> String {
        let text = match self.text.char_indices().nth(24) {
            Some((cut, _)) => format!("{}...", &self.text[..cut]),
            None => self.text.clone(),
        };
        text.replace(char::REPLACEMENT_CHARACTER, "<a byte that is not UTF-8>")
    }
}

/// A place in a line: the bytes and the characters before it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Spot {
    pub offset: usize,
    column: usize,
}

/// What lies between words.
pub(super) struct Syntax {
    pub comment: Option<char>,
    /// Besides white space, commas and semicolons.
    pub separators: &'static str,
}

impl Default for Syntax {
    fn default() -> Self {
        Syntax { comment: Some('#'), separators: "" }
    }
}

impl Syntax {
    /// Reads the first word of `line` from `spot` on, if there is one. Returns the spot after it.
    #[inline]
    pub fn next_word(
        &self,
        line: &TextLine,
        mut spot: Spot,
        word: &mut Word,
    ) -> Result<Option<Spot>, Error> {
        // A comma at the start of a line closes an empty field too.
        let mut commas = u32::from(spot.offset == 0);
        let mut semicolons = u32::from(spot.offset == 0);
        let mut is_in_word = false;
        while let Some(wide) = line.text[spot.offset..].chars().next() {
            let character = narrowed(wide);
            if Some(character) == self.comment && !is_spreadsheet_error(&line.text[spot.offset..]) {
                break;
            } else if !character.is_ascii_digit() && self.separates(character) {
                if is_in_word {
                    break;
                }
                commas += u32::from(character == ',');
                semicolons += u32::from(character == ';');
            } else if is_in_word {
                word.text.push(character);
            } else if let Some(rest) = line.text[spot.offset..].strip_prefix("```") {
                let rest = rest.trim_start_matches('`');
                if is_language(rest.trim()) {
                    break;
                }
                spot.column += line.text.len() - rest.len() - spot.offset;
                spot.offset = line.text.len() - rest.len();
                continue;
            } else if commas.max(semicolons) > 1 {
                return Err(line.error(spot.column + 1, "an empty field comes before this value"));
            } else {
                is_in_word = true;
                word.line = line.number;
                word.column = spot.column + 1;
                word.text.clear();
                word.text.push(character);
            }
            spot = Spot { offset: spot.offset + wide.len_utf8(), column: spot.column + 1 };
        }
        Ok(is_in_word.then_some(spot))
    }

    #[inline]
    fn separates(&self, character: char) -> bool {
        matches!(character, ' ' | ',' | ';' | '\u{200b}' | '\u{feff}')
            || character.is_whitespace()
            || self.separators.contains(character)
    }

    /// The text of `line` before any comment, without white space at its end.
    pub fn uncommented<'t>(&self, line: &'t TextLine) -> &'t str {
        let text = line.text.trim_start_matches('\u{feff}');
        text.split(self.comment.as_slice()).next().unwrap_or_default().trim_end()
    }

    /// What a line says that is only a comment.
    pub fn comment_on<'t>(&self, line: &'t TextLine) -> Option<&'t str> {
        let text = Some(line.text.trim()).filter(|text| !is_spreadsheet_error(text))?;
        let text = text.strip_prefix(self.comment?)?;
        Some(text.trim_start_matches(self.comment?).trim()).filter(|text| !text.is_empty())
    }
}

/// Whether `text` starts with what a spreadsheet leaves in a cell, such as `#REF!`. That is no comment.
fn is_spreadsheet_error(text: &str) -> bool {
    let rest = text.strip_prefix('#').unwrap_or_default();
    let after_name =
        rest.trim_start_matches(|it: char| it.is_ascii_uppercase() || "/0".contains(it));
    rest.starts_with("N/A")
        || after_name.len() + 2 < rest.len() && after_name.starts_with(['!', '?'])
}

/// Whether `text` can be what follows a code fence, such as `text` or `c++`.
fn is_language(text: &str) -> bool {
    text.is_empty() || text.starts_with(char::is_alphabetic) && !text.contains([' ', '\t', '`'])
}

/// The ASCII character for a full-width one or a typographic minus.
#[inline]
pub(super) fn narrowed(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        '−' => '-',
        _ => character,
    }
}
