use std::fmt::Display;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use super::Row;
use super::lines::{Lines, TextLine};
use super::titles::{Look, MAX_TITLE};
use super::word::{Spot, Syntax, Word};
use crate::error::Error;
use crate::model::Workspace;

/// Reads instances and answers as people save and paste them, with errors that give the place.
///
/// It takes UTF-8, or UTF-16 with a byte-order mark, and any line ends. Read by words, any white
/// space, commas and semicolons separate, and it passes over `#` comments, code fences, a final
/// Ctrl-Z, and titles such as "Sample input 1:" above the data. Read by [lines](Reader::line) or as a
/// [grid of characters](Reader::character_grid), it changes nothing. It streams.
pub struct Reader<'a> {
    pub(super) lines: Lines<'a>,
    /// How far the current line is read.
    pub(super) spot: Spot,
    pub(super) syntax: Syntax,
    /// The word handed out last; its line is 0 until there is one.
    pub(super) last: Word,
    peeked: Word,
    /// Whether nothing of this instance is read yet, so that a title may come.
    pub(super) is_at_start: bool,
    /// Whether a line of prose is a title only if it reads like one. Otherwise a solver's stray
    /// output would pass for one.
    pub(super) is_wary: bool,
    pub(super) title: Option<String>,
    pub(super) warnings: Vec<String>,
    /// The instances before this one, and the word that said how many there are.
    pub(super) instances: usize,
    pub(super) announced: Option<Word>,
    /// Whether this instance's text is read to its end, and if it is known, whether another follows.
    pub(super) is_delimited: bool,
    pub(super) has_next: Option<bool>,
    /// Lines of data that are read, and belong to no block yet.
    pub(super) rows: Vec<Row>,
    /// How the last row looked, how many the last block had, and which form alone fitted it.
    pub(super) last_look: Option<Look>,
    pub(super) last_length: usize,
    pub(super) last_form: &'static str,
    /// What a parser keeps from one instance of a file to the next.
    pub memory: Workspace,
    /// The extension of the file's name, in lower case, if it has one.
    pub extension: Option<String>,
}

impl<'a> Reader<'a> {
    /// A reader at the start of `text`.
    pub fn new(text: impl Read + 'a) -> Self {
        Reader {
            lines: Lines::new(text),
            spot: Spot::default(),
            syntax: Syntax::default(),
            last: Word::default(),
            peeked: Word::default(),
            is_at_start: true,
            is_wary: false,
            title: None,
            warnings: Vec::new(),
            instances: 0,
            announced: None,
            is_delimited: false,
            has_next: None,
            rows: Vec::new(),
            last_look: None,
            last_length: 0,
            last_form: "",
            memory: Workspace::new(),
            extension: None,
        }
    }

    /// Makes `mark` start a comment, in place of `#`. Call it before reading.
    pub fn comment_mark(&mut self, mark: char) {
        self.syntax.comment = Some(mark);
    }

    /// The next word. `what` names it in the error for a text that ends too soon.
    pub fn word(&mut self, what: impl Display) -> Result<&Word, Error> {
        self.skip_titles(false)?;
        if self.advance()? { Ok(&self.last) } else { Err(self.too_few(what)) }
    }

    /// The next word, as a whole number in `range`. `what` names it in errors, as in "the width".
    pub fn number<T>(&mut self, what: impl Display, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.skip_titles(true)?;
        self.word(&what)?.number(&what, range)
    }

    /// The word that is `ahead` words after the next one, without reading on.
    pub fn peek(&mut self, ahead: usize) -> Result<Option<&Word>, Error> {
        self.skip_titles(false)?;
        let mut place = (0, self.spot);
        let mut word = std::mem::take(&mut self.peeked);
        for _ in 0..=ahead {
            let Some(after) = self.find(place, &mut word)? else { return Ok(None) };
            place = after;
        }
        self.peeked = word;
        Ok(Some(&self.peeked))
    }

    /// Whether no words are left.
    pub fn at_end(&mut self) -> Result<bool, Error> {
        Ok(self.peek(0)?.is_none())
    }

    /// Whether the word read last was the last on its line.
    pub fn ends_line(&mut self) -> Result<bool, Error> {
        let Some(line) = self.lines.ahead.front().filter(|line| line.number == self.last.line)
        else {
            return Ok(true);
        };
        Ok(self.syntax.next_word(line, self.spot, &mut self.peeked)?.is_none())
    }

    /// The next line just as it stands, blank or not. After a word it is the rest of that word's
    /// line, if that holds more words.
    pub fn line(&mut self) -> Result<Option<TextLine>, Error> {
        let line = self.peek_line(0)?.cloned();
        let start = std::mem::take(&mut self.spot).offset;
        self.lines.ahead.pop_front();
        Ok(line.map(|line| TextLine { text: line.text[start..].into(), ..line }))
    }

    /// The whole of the line that is `ahead` lines after that one, without reading on.
    pub fn peek_line(&mut self, ahead: usize) -> Result<Option<&TextLine>, Error> {
        self.close_line()?;
        self.lines.get(ahead)
    }

    /// Puts `lines` in the place of some that have been [looked at](Reader::peek_line).
    pub fn replace_lines(&mut self, places: Range<usize>, lines: Vec<TextLine>) {
        let ahead = &mut self.lines.ahead;
        let before = Vec::from_iter(ahead.drain(..places.start));
        ahead.drain(..places.len());
        for line in before.into_iter().chain(lines).rev() {
            ahead.push_front(line);
        }
        if places.start == 0 {
            self.spot = Spot::default();
        }
    }

    /// The number of instances before this one.
    pub fn instances(&self) -> usize {
        self.instances
    }

    /// The words of a `line`, up to any comment.
    pub fn words(&self, line: &TextLine) -> Result<Vec<Word>, Error> {
        const MOST: usize = 1 << 16;
        let mut words = Vec::new();
        let mut word = Word::default();
        let mut spot = Spot::default();
        while let Some(after) = self.syntax.next_word(line, spot, &mut word)? {
            if words.len() == MOST || word.text.len() > MOST {
                return Err(word.error("too many values on one line"));
            }
            words.push(std::mem::take(&mut word));
            spot = after;
        }
        Ok(words)
    }

    /// The word read last, to keep for an error that shows only later.
    pub fn last(&self) -> &Word {
        &self.last
    }

    /// An error that points at the word read last.
    pub fn error(&self, cause: impl Display) -> Error {
        self.last.error(cause)
    }

    /// The error for a text that ends before `what`.
    pub fn too_few(&self, what: impl Display) -> Error {
        if self.last.line == 0 {
            self.error(format_args!("there is no data (the text is empty); expected {what}"))
        } else {
            self.error(format_args!("too few values: the text ends here, before {what}"))
        }
    }

    /// Notes a doubt about the text at the word read last. The command line prints it.
    pub fn warn(&mut self, doubt: impl Display) {
        self.warnings.push(format!("line {}: {doubt}", self.last.line.max(1)));
    }

    /// The first words of the line of data that is `ahead` of the next one.
    pub(super) fn words_ahead(&mut self, ahead: usize) -> Result<Option<Vec<Word>>, Error> {
        let mut place = (0, self.spot);
        let mut word = Word::default();
        for _ in 0..ahead {
            let Some((line, _)) = self.find(place, &mut word)? else { return Ok(None) };
            place = (line + 1, Spot::default());
        }
        let Some((index, mut spot)) = self.find(place, &mut word)? else { return Ok(None) };
        let line = &self.lines.ahead[index];
        let mut words = vec![word.clone()];
        while let Ok(Some(after)) = self.syntax.next_word(line, spot, &mut word)
            && words.len() <= MAX_TITLE
        {
            words.push(word.clone());
            spot = after;
        }
        Ok(Some(words))
    }

    /// Fails if any words are left.
    pub(super) fn finish(&mut self) -> Result<(), Error> {
        let waiting = self.rows.first().and_then(|row| row.words.first()).cloned();
        waiting.or(self.peek(0)?.cloned()).map_or(Ok(()), |word| {
            Err(word.error(format_args!("too many values: `{}` follows the end", word.excerpt())))
        })
    }

    /// Moves on to the next line, if some of the current one is read and no word is left on it.
    pub(super) fn close_line(&mut self) -> Result<(), Error> {
        if self.spot.offset > 0 && self.ends_line()? {
            self.pass_lines(1);
        }
        Ok(())
    }

    pub(super) fn pass_lines(&mut self, count: usize) {
        if count > 0 {
            self.lines.ahead.drain(..count);
            self.spot = Spot::default();
        }
    }

    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool, Error> {
        let mut word = std::mem::take(&mut self.last);
        let found = self.find((0, self.spot), &mut word);
        self.last = word;
        self.is_at_start = false;
        let Some((lines, spot)) = found? else { return Ok(false) };
        self.pass_lines(lines);
        self.spot = spot;
        Ok(true)
    }

    /// Reads the first word from a spot on the line so many ahead. Returns the place after it.
    #[inline]
    pub(super) fn find(
        &mut self,
        (first, mut spot): (usize, Spot),
        word: &mut Word,
    ) -> Result<Option<(usize, Spot)>, Error> {
        for index in first.. {
            let Some(line) = self.lines.get(index)? else { break };
            if let Some(after) = self.syntax.next_word(line, std::mem::take(&mut spot), word)? {
                return Ok(Some((index, after)));
            }
            line.check_gap(index - first)?;
        }
        Ok(None)
    }
}
