//! Splitting a stream of text into words, whatever its encoding, line ends and separators.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Error;

/// The longest word: a row of the largest board, written without spaces.
const MAX_WORD: usize = 1 << 25;
/// The most characters between two words. With `MAX_WORD`, it ends any endless input.
const MAX_GAP: usize = 1 << 22;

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
        Error::Input { line: self.line, column: self.column, cause: cause.to_string() }
    }

    /// The word as a whole number in `range`. `what` names it in an error, as in "the width".
    pub fn number<T>(&self, what: impl Display, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        let (low, high) = (range.start(), range.end());
        match self.text.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ if self.is_number() => Err(self.error(format_args!(
                "{what} must be from {low} to {high}, not {}",
                self.excerpt()
            ))),
            _ => Err(self.error(format_args!("expected {what}, found `{}`", self.excerpt()))),
        }
    }

    pub(super) fn is_number(&self) -> bool {
        let digits = self.text.strip_prefix(['-', '+']).unwrap_or(&self.text);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// The text, short enough for a message.
    pub(super) fn excerpt(&self) -> String {
        match self.text.char_indices().nth(24) {
            Some((cut, _)) => format!("{}...", &self.text[..cut]),
            None => self.text.clone(),
        }
    }
}

pub(super) struct Words<'a> {
    bytes: BufReader<Box<dyn Read + 'a>>,
    /// Whether `#` starts a comment.
    pub comments: bool,
    line: usize,
    column: usize,
    /// Whether the rest of the line is a comment or a code fence.
    skipping: bool,
    /// Whether a code fence has just ended, so that a language's name may follow.
    after_fence: bool,
    after_return: bool,
    after_ctrl_z: bool,
    /// A terminal reports its end only once, so it is not asked again.
    ended: bool,
}

impl<'a> Words<'a> {
    pub fn new(text: impl Read + 'a) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(text);
        Words {
            bytes: BufReader::new(Box::new(decoded)),
            comments: true,
            line: 1,
            column: 0,
            skipping: false,
            after_fence: false,
            after_return: false,
            after_ctrl_z: false,
            ended: false,
        }
    }

    /// Reads the next word into `word`, or leaves it empty at the end of the text.
    pub fn read(&mut self, word: &mut Word) -> Result<(), Error> {
        word.text.clear();
        let mut gap = 0;
        while let Some(character) = self.character()? {
            if self.separates(character)? {
                if !word.text.is_empty() {
                    break;
                }
                gap += 1;
            } else {
                if word.text.is_empty() {
                    (word.line, word.column) = (self.line, self.column);
                }
                word.text.push(narrowed(character));
                if word.text.len() == 3 && word.text == "```" {
                    self.after_fence = true;
                    word.text.clear();
                }
            }
            if gap > MAX_GAP {
                return Err(self.error(format_args!("no data in over {MAX_GAP} characters")));
            } else if word.text.len() > MAX_WORD {
                return Err(word.error(format_args!("a word of over {MAX_WORD} characters")));
            }
        }
        Ok(())
    }

    /// Moves past `character`, and says whether it lies between words.
    #[inline]
    fn separates(&mut self, character: char) -> Result<bool, Error> {
        let after_return = std::mem::replace(&mut self.after_return, character == '\r');
        self.column += 1;
        match character {
            '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                self.line += usize::from(!(after_return && character == '\n'));
                (self.column, self.skipping, self.after_fence) = (0, false, false);
            }
            ' ' | '\t' | ',' | ';' | '，' | '；' | '\u{200b}' | '\u{feff}' => {}
            '\u{1a}' => self.after_ctrl_z = true,
            _ if character.is_whitespace() => {}
            _ if character.is_control() => {
                return Err(self.error(format_args!(
                    "this is not text: it holds the control character {:#04x} (UTF-16 needs a byte-order mark)",
                    u32::from(character)
                )));
            }
            _ if self.after_ctrl_z => return Err(self.error("there is text after a Ctrl-Z")),
            '#' if self.comments => self.skipping = true,
            _ => {
                self.skipping |= std::mem::take(&mut self.after_fence)
                    && !character.is_numeric()
                    && character != '-';
                return Ok(self.skipping);
            }
        }
        Ok(true)
    }

    /// The next character. Bytes that are not UTF-8, as in a comment in a legacy encoding, give U+FFFD.
    #[inline]
    fn character(&mut self) -> Result<Option<char>, Error> {
        let next = if self.ended { None } else { self.bytes.fill_buf()?.first() };
        let Some(&first) = next else {
            self.ended = true;
            return Ok(None);
        };
        self.bytes.consume(1);
        if first.is_ascii() {
            return Ok(Some(first.into()));
        }
        let (mut encoded, mut length) = ([first, 0, 0, 0], 1);
        while length < (first.leading_ones() as usize).min(4)
            && let Some(&next @ 0x80..0xc0) = self.bytes.fill_buf()?.first()
        {
            self.bytes.consume(1);
            encoded[length] = next;
            length += 1;
        }
        Ok(match &encoded[..length] {
            // The non-breaking space of Latin-1 and Windows-1252.
            [0xa0] => Some(' '),
            encoded => String::from_utf8_lossy(encoded).chars().next(),
        })
    }

    fn error(&self, cause: impl Display) -> Error {
        Error::Input { line: self.line, column: self.column.max(1), cause: cause.to_string() }
    }
}

/// The ASCII character for a full-width one or a typographic minus.
#[inline]
fn narrowed(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        '−' => '-',
        _ => character,
    }
}
