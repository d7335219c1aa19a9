use std::collections::VecDeque;
use std::fmt::Display;
use std::io::Read;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::words::{Word, Words};
use crate::error::Error;

/// The most lines of title, and the most words in one.
const MAX_TITLE: usize = 64;
/// What a wary reader takes for the mark of a title.
const HEADINGS: [&str; 10] =
    ["sample", "example", "test", "case", "input", "output", "answer", "board", "level", "game"];

/// Reads instances and answers as people save and paste them, with errors that give the place.
///
/// It takes UTF-8, or UTF-16 with a byte-order mark, and any line ends. Any white space, commas and
/// semicolons separate words. It passes over `#` comments, code fences, a final Ctrl-Z, and titles
/// such as "Sample input 1:" above the data. It streams, so bad input is refused as soon as it shows.
pub struct Reader<'a> {
    words: Words<'a>,
    ahead: VecDeque<Word>,
    /// The word handed out last; its line is 0 until there is one.
    last: Word,
    /// Whether a line of prose is a title only if it reads like one. Otherwise a solver's stray
    /// output, or a mistyped row that nothing counts, would pass for one.
    pub(crate) is_wary: bool,
}

impl<'a> Reader<'a> {
    /// A reader at the start of `text`.
    pub fn new(text: impl Read + 'a) -> Self {
        Reader {
            words: Words::new(text),
            ahead: VecDeque::new(),
            last: Word::default(),
            is_wary: false,
        }
    }

    /// Makes `#` an ordinary character, for boards that use it as a wall. Call it before reading.
    pub fn keep_hashes(&mut self) {
        self.words.comments = false;
    }

    /// The next word. `what` names it in the error for a text that ends too soon.
    pub fn word(&mut self, what: impl Display) -> Result<&Word, Error> {
        self.skip_titles(false)?;
        if self.advance()? {
            Ok(&self.last)
        } else if self.last.line == 0 {
            Err(self.error(format_args!("there is no data (the text is empty); expected {what}")))
        } else {
            Err(self.error(format_args!("too few values: the text ends here, before {what}")))
        }
    }

    /// The next word, as a whole number in `range`. `what` names it in errors, as in "the width".
    pub fn number<T>(&mut self, what: impl Display, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.skip_titles(true)?;
        self.word(&what)?.number(&what, range)
    }

    /// The next `rows * columns` digits. They stand apart, or else all rows are without spaces.
    /// They may wrap in any way but as `columns` lines of `rows`, which leaves the shape in doubt.
    pub fn digits(&mut self, rows: usize, columns: usize) -> Result<Vec<u8>, Error> {
        let (count, mut digits) = (rows.saturating_mul(columns), Vec::new());
        let (mut packed, mut is_transposed) = (None, rows != columns && rows.min(columns) > 1);
        while digits.len() < count {
            let (row, column) = (digits.len() / columns + 1, digits.len() % columns + 1);
            let what =
                format_args!("the digit in row {row}, column {column} of {rows} x {columns}");
            let line_before = self.last.line;
            let length = self.word(what)?.text.len();
            if is_transposed {
                let place = digits.len() % rows;
                is_transposed =
                    (self.last.line != line_before) == (place == 0) && place + length <= rows;
            }
            let fits = length <= count - digits.len()
                && self.last.text.bytes().all(|b| b.is_ascii_digit());
            let is_row = length == columns && column == 1;
            let alone = |this: &mut Self| {
                Ok::<_, Error>(this.last.line != line_before && this.ends_line()?)
            };
            if fits
                && if *packed.get_or_insert(length > 1) {
                    is_row || alone(self)?
                } else {
                    length == 1
                }
            {
                digits.extend(self.last.text.bytes().map(|byte| byte - b'0'));
            } else {
                self.last.number(what, 0..=9)?;
                return Err(
                    self.error(format_args!("expected {what}, found `{}`", self.last.excerpt()))
                );
            }
        }
        if is_transposed {
            return Err(self.error(format_args!(
                "expected {rows} rows of {columns} digits, found {columns} rows of {rows}"
            )));
        }
        Ok(digits)
    }

    /// The digits on the next line, at most `most`: apart, or as one word without spaces.
    pub fn digit_line(&mut self, most: usize) -> Result<Vec<u8>, Error> {
        self.is_wary = true;
        self.skip_titles(true)?;
        let mut digits = Vec::new();
        loop {
            self.word("a row of digits")?;
            let (ends, word) = (self.ends_line()?, &self.last);
            if digits.is_empty() && ends && word.text.bytes().all(|byte| byte.is_ascii_digit()) {
                digits.extend(word.text.bytes().map(|byte| byte - b'0'));
            } else {
                digits.push(word.number("a digit", 0..=9)?);
            }
            if digits.len() > most {
                return Err(self.error(format_args!("a row may have at most {most} cells")));
            } else if ends {
                return Ok(digits);
            }
        }
    }

    /// The word that is `ahead` words after the next one, without reading on.
    pub fn peek(&mut self, ahead: usize) -> Result<Option<&Word>, Error> {
        self.skip_titles(false)?;
        self.look(ahead)
    }

    /// Whether no words are left.
    pub fn at_end(&mut self) -> Result<bool, Error> {
        Ok(self.peek(0)?.is_none())
    }

    /// Whether the word read last was the last on its line.
    pub fn ends_line(&mut self) -> Result<bool, Error> {
        let line = self.last.line;
        Ok(self.look(0)?.is_none_or(|next| next.line != line))
    }

    /// The word read last, to keep for an error that shows only later.
    pub fn last(&self) -> &Word {
        &self.last
    }

    /// An error that points at the word read last.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::Input {
            line: self.last.line.max(1),
            column: self.last.column.max(1),
            cause: cause.to_string(),
        }
    }

    /// Fails if any words are left.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        match self.peek(0)? {
            Some(word) => {
                Err(word
                    .error(format_args!("too many values: `{}` follows the end", word.excerpt())))
            }
            None => Ok(()),
        }
    }

    /// Whether the whole text is this one word, perhaps under a title.
    pub(crate) fn is_only(&mut self, text: &str) -> Result<bool, Error> {
        self.skip_titles(false)?;
        let title = self.title(true)?;
        Ok(self.look(title)?.is_some_and(|word| word.text == text)
            && self.look(title + 1)?.is_none())
    }

    fn advance(&mut self) -> Result<bool, Error> {
        match self.ahead.pop_front() {
            Some(word) => self.last = word,
            None => self.words.read(&mut self.last)?,
        }
        Ok(!self.last.text.is_empty())
    }

    fn look(&mut self, ahead: usize) -> Result<Option<&Word>, Error> {
        while self.ahead.len() <= ahead {
            let mut word = Word::default();
            self.words.read(&mut word)?;
            if word.text.is_empty() {
                break;
            }
            self.ahead.push_back(word);
        }
        Ok(self.ahead.get(ahead))
    }

    #[inline]
    fn skip_titles(&mut self, before_number: bool) -> Result<(), Error> {
        if self.last.line == 0 {
            for _ in 0..MAX_TITLE {
                match self.title(before_number)? {
                    0 => break,
                    title => _ = self.ahead.drain(..title),
                }
            }
        }
        Ok(())
    }

    /// The number of words in the title that comes next, or 0.
    ///
    /// A line that starts with a letter and ends in a colon is a title. So is, above numbers, a line
    /// of prose with one number at most that is not given as a value ("n = 3", "moves: 3").
    /// A line with nothing below it is none.
    fn title(&mut self, before_number: bool) -> Result<usize, Error> {
        let Some(line) = self.look(0)?.map(|first| first.line) else { return Ok(0) };
        let mut length = 1;
        while length < MAX_TITLE && self.look(length)?.is_some_and(|word| word.line == line) {
            length += 1;
        }
        let words = &self.ahead.make_contiguous()[..length];
        let opening = words[0].text.trim_start_matches(['*', '_', '[', '(', '"', '【']);
        let is_letter = |character: char| character.is_alphabetic() || character == '\u{fffd}';
        let closing = words[length - 1].text.trim_end_matches(['*', '_']);
        let numbers = words.iter().filter(|word| word.is_number()).count();
        let assigns = |pair: &[Word]| pair[0].text.ends_with([':', '=']) && pair[1].is_number();
        let is_prose = opening.chars().take(2).filter(|&character| is_letter(character)).count()
            == 2
            && numbers <= 1
            && !words.windows(2).any(assigns);
        let is_heading = |word: &Word| {
            let text = word.text.to_lowercase();
            !text.is_ascii() || HEADINGS.iter().any(|heading| text.contains(heading))
        };
        let is_title = opening.starts_with(is_letter) && closing.ends_with(':')
            || before_number && is_prose && (!self.is_wary || words.iter().any(is_heading));
        Ok(if is_title && length < MAX_TITLE && self.ahead.len() > length { length } else { 0 })
    }
}
