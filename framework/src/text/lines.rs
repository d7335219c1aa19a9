//! Splitting a stream into lines of text, whatever its line ends.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::word::{Word, narrowed};
use crate::error::Error;

/// Room for the answer on the largest board. It also ends an endless line.
const MAX_LINE: usize = 1 << 28;
const CTRL_Z: char = '\u{1a}';

/// A line as it stands in the text, without its end.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextLine {
    /// The characters.
    pub text: String,
    /// Its place in the text, from 1.
    pub number: usize,
}

impl TextLine {
    /// The line of this `number`, from 1.
    pub fn new(text: String, number: usize) -> Self {
        TextLine { text, number }
    }

    /// A word that starts at the character `column` of this line, counted from 1.
    pub fn word(&self, column: usize, text: &str) -> Word {
        Word { text: text.into(), line: self.number, column }
    }

    /// A copy with ASCII for full-width characters, and spaces for invisible ones.
    pub fn narrowed(&self) -> Self {
        if self.text.is_ascii() {
            return self.clone();
        }
        let plain =
            |it: char| if matches!(it, '\u{200b}' | '\u{feff}') { ' ' } else { narrowed(it) };
        TextLine::new(self.text.chars().map(plain).collect(), self.number)
    }

    /// An error that points at the character `column` of this line, counted from 1.
    pub fn error(&self, column: usize, cause: impl Display) -> Error {
        Error::Input { line: self.number.max(1), column: column.max(1), cause: cause.to_string() }
    }

    /// Fails if this line ends a run of so many without data that the input may be endless.
    pub fn check_gap(&self, lines: usize) -> Result<(), Error> {
        const MOST: usize = 1 << 20;
        if lines > MOST {
            Err(self.error(1, format_args!("no data in over {MOST} lines")))
        } else {
            Ok(())
        }
    }
}

pub(super) struct Lines<'a> {
    text: BufReader<Box<dyn Read + 'a>>,
    /// The current line, and any that have been looked at beyond it.
    pub ahead: VecDeque<TextLine>,
    count: usize,
    /// Why no more lines can be read. A look ahead may meet it first.
    fault: Option<Error>,
    after_return: bool,
    after_ctrl_z: bool,
    /// A terminal reports its end only once, so it is not asked again.
    has_ended: bool,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: impl Read + 'a) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let text = decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes);
        Lines {
            text: BufReader::new(Box::new(text)),
            ahead: VecDeque::new(),
            count: 0,
            fault: None,
            after_return: false,
            after_ctrl_z: false,
            has_ended: false,
        }
    }

    /// The line so many after the current one.
    #[inline]
    pub fn get(&mut self, index: usize) -> Result<Option<&TextLine>, Error> {
        while self.ahead.len() <= index && !self.has_ended {
            if let Some(fault) = &self.fault {
                return Err(fault.again());
            }
            self.fault = self.read_line().err();
            self.has_ended &= self.fault.is_none();
        }
        Ok(self.ahead.get(index))
    }

    fn read_line(&mut self) -> Result<(), Error> {
        let mut bytes = Vec::new();
        let mut end = None;
        // A control character ends it too, to be refused below.
        let is_end = |byte: &u8| matches!(byte, 0..=8 | b'\n' | b'\r');
        while end.is_none() && !self.has_ended {
            let block = self.text.fill_buf()?;
            let start =
                usize::from(std::mem::take(&mut self.after_return) && block.starts_with(b"\n"));
            let length = block[start..].iter().position(is_end).unwrap_or(block.len() - start);
            bytes.extend_from_slice(&block[start..start + length]);
            end = block.get(start + length).copied();
            self.has_ended = block.is_empty();
            self.text.consume(start + length + usize::from(end.is_some()));
            if bytes.len() > MAX_LINE {
                let cause = format!("a line of over {MAX_LINE} characters");
                return Err(Error::Input { line: self.count + 1, column: 1, cause });
            }
        }
        self.after_return = end == Some(b'\r');
        bytes.extend(end.filter(|&end| end < b'\n'));
        if end.is_none() && bytes.is_empty() {
            return Ok(());
        }
        let text = String::from_utf8(bytes).map_err(std::io::Error::other)?;
        if !self.after_ctrl_z && text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t')) {
            self.count += 1;
            self.ahead.push_back(TextLine { text, number: self.count });
            return Ok(());
        }
        text.split(['\u{85}', '\u{2028}', '\u{2029}']).try_for_each(|text| self.add_unusual(text))
    }

    fn add_unusual(&mut self, text: &str) -> Result<(), Error> {
        self.count += 1;
        let line = TextLine { text: text.replace(CTRL_Z, " "), number: self.count };
        for (column, character) in (1..).zip(text.chars()).filter(|(_, it)| !it.is_whitespace()) {
            if character == CTRL_Z {
                self.after_ctrl_z = true;
            } else if character.is_control() {
                let code = u32::from(character);
                return Err(line.error(column, format_args!(
                    "this is not text: it holds the control character {code:#04x} (UTF-16 needs a byte-order mark)"
                )));
            } else if self.after_ctrl_z {
                return Err(line.error(column, "there is text after a Ctrl-Z"));
            }
        }
        self.ahead.push_back(line);
        Ok(())
    }
}
