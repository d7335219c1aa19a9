//! Telling a title from data. A line is passed over only if none of it can be data.

use super::{Reader, Row, Word};
use crate::error::Error;

/// The most lines of title, and the most words in one.
pub(super) const MAX_TITLE: usize = 64;
/// What marks a line as a heading.
const HEADINGS: [&str; 11] = [
    "sample", "example", "test", "case", "input", "output", "answer", "board", "level", "game",
    "puzzle",
];

impl Reader<'_> {
    /// The last title or comment above this instance, once its first word has been looked at.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    #[inline]
    pub(super) fn skip_titles(&mut self, before_number: bool) -> Result<(), Error> {
        if self.is_at_start { self.pass_titles(before_number) } else { Ok(()) }
    }

    fn pass_titles(&mut self, before_number: bool) -> Result<(), Error> {
        for _ in 0..MAX_TITLE {
            let mut first = Word::default();
            let Some((above, _)) = self.find((0, self.spot), &mut first)? else { break };
            let comments =
                self.lines.ahead.range(..above).filter(|line| line.number != self.last.line);
            if let Some(comment) =
                comments.filter_map(|line| self.syntax.comment_on(line)).next_back()
            {
                self.title = Some(comment.into());
            }
            self.pass_lines(above);
            if !self.is_title(&first, before_number)? {
                break;
            }
            let text = &self.lines.ahead[0].text;
            self.title = Some(text.trim().trim_matches(['*', '_']).trim_end_matches(':').into());
            self.pass_lines(1);
        }
        Ok(())
    }

    /// Whether the current line, whose `first` word is given, is a title. One with nothing below it
    /// is none, nor is one of letters above another just like it.
    fn is_title(&mut self, first: &Word, before_number: bool) -> Result<bool, Error> {
        if self.spot.offset > 0 || !opening(first).starts_with(is_letter) {
            return Ok(false);
        }
        let Some(row) = self.row_at(0, MAX_TITLE)? else { return Ok(false) };
        let is_prose = before_number && row.is_prose() && (!self.is_wary || row.is_heading());
        if row.words.len() > MAX_TITLE || !is_prose && !row.ends_in_colon() {
            return Ok(false);
        }
        let letters = |row: &Row| match &row.words[..] {
            [word] if word.text.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'.') => {
                word.text.len()
            }
            _ => 0,
        };
        let below = self.row_at(1, 1)?;
        Ok(below.is_some_and(|below| letters(&row) == 0 || letters(&row) != letters(&below)))
    }

    /// Whether the whole text is this one word, perhaps under a title.
    pub(super) fn is_only(&mut self, text: &str) -> Result<bool, Error> {
        let Some(first) = self.peek(0)?.cloned() else { return Ok(false) };
        let start = usize::from(self.is_title(&first, true)?);
        let is_it = |row: Row| matches!(&row.words[..], [word] if word.text == text);
        Ok(self.row_at(start, 1)?.is_some_and(is_it) && self.row_at(start + 1, 1)?.is_none())
    }
}

impl Row {
    /// Whether it reads like the title of an instance, as "Board 2" and "Next one:" do.
    pub fn is_title(&self) -> bool {
        self.ends_in_colon() || self.is_prose() && self.is_heading()
    }

    fn ends_in_colon(&self) -> bool {
        let closing = self.words.last().map_or("", |word| word.text.trim_end_matches(['*', '_']));
        closing.ends_with(':') && opening(&self.words[0]).starts_with(is_letter)
    }

    /// Whether it starts with a word, and has one number at most, which is not given as a value
    /// ("n = 3", "moves:3"). A size such as 15x15 is no number.
    fn is_prose(&self) -> bool {
        let is_digit = |character: char| character.is_ascii_digit();
        let is_size =
            |text: &str| text.split_once('x').is_some_and(|(rows, _)| rows.ends_with(is_digit));
        let texts = || self.words.iter().map(|word| word.text.as_str());
        let numbers = texts().filter(|text| text.contains(is_digit) && !is_size(text)).count();
        let joined: String = texts().collect();
        let mut values =
            joined.split([':', '=']).skip(1).map(|value| value.trim_start_matches('-'));
        opening(&self.words[0]).chars().take(2).filter(|&it| is_letter(it)).count() == 2
            && (numbers <= 1 || !self.words.iter().any(Word::is_number))
            && !values.any(|value| value.starts_with(is_digit) && !is_size(value))
    }

    fn is_heading(&self) -> bool {
        self.words.iter().any(|word| is_heading(&word.text))
    }
}

pub(super) fn is_heading(text: &str) -> bool {
    let text = text.to_lowercase();
    // A longer word that holds one by chance is a board on one line.
    !text.is_ascii() || text.len() < 24 && HEADINGS.iter().any(|heading| text.contains(heading))
}

fn opening(word: &Word) -> &str {
    word.text.trim_start_matches(['*', '_', '[', '(', '"', '【'])
}

fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER
}
