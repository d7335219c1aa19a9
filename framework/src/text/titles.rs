//! Telling a title from data. A line is passed over only if it cannot be data.

use super::{Reader, TextLine, Word};
use crate::error::Error;

/// The most lines of title, and the most words in one.
pub(super) const MAX_TITLE: usize = 64;
/// What marks a line as a heading.
const HEADINGS: [&str; 13] = [
    "sample", "example", "test", "case", "input", "output", "answer", "board", "level", "game",
    "puzzle", "card", "solution",
];

/// The words of a line, and their characters.
#[derive(Clone, Copy)]
pub(super) struct Look(usize, usize);

impl Look {
    pub fn of(words: &[Word]) -> Self {
        Look(words.len(), words.iter().map(|word| word.text.chars().count()).sum())
    }

    /// Whether a line, but for its first word, looks just like a `row` of three cells or more.
    pub fn is_row_after_word(words: &[Word], row: Look) -> bool {
        let Look(count, characters) = Look::of(&words[1..]);
        count == row.0 && characters == row.1 && characters >= 3
    }

    /// Whether two lines could be rows of one board, give or take a slip.
    pub fn are_alike((a, b): (Look, Look)) -> bool {
        a.0 == b.0 && a.1.abs_diff(b.1) <= 1
    }
}

impl Reader<'_> {
    /// The last title or comment above this instance, once its first word has been looked at.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Passes over the titles above an instance that is read by words.
    #[inline]
    pub(super) fn skip_titles(&mut self, before_number: bool) -> Result<(), Error> {
        for _ in 0..MAX_TITLE {
            if !self.is_at_start || !self.skip_title(before_number)? {
                break;
            }
        }
        Ok(())
    }

    fn skip_title(&mut self, before_number: bool) -> Result<bool, Error> {
        let Some((above, _)) = self.find((0, self.spot), &mut Word::default())? else {
            return Ok(false);
        };
        let comments = self.lines.ahead.range(..above).filter(|line| line.number != self.last.line);
        let comment = comments.filter_map(|line| self.syntax.comment_on(line)).next_back();
        self.title = comment.map(String::from).or(self.title.take());
        self.pass_lines(above);
        let is_title = self.is_at_title(before_number)?;
        if is_title {
            self.title = Some(text(&self.lines.ahead[0]));
            self.pass_lines(1);
        }
        Ok(is_title)
    }

    /// Whether the current line is a title. One with nothing below it is none.
    fn is_at_title(&mut self, before_number: bool) -> Result<bool, Error> {
        let Some(words) = self.words_ahead(0)? else { return Ok(false) };
        if self.spot.offset > 0 {
            return Ok(false);
        }
        let is_trusted = !self.is_wary || words.iter().any(|word| is_heading(&word.text));
        let is_title = ends_in_colon(&words) || before_number && is_trusted && is_prose(&words);
        Ok(is_title && self.words_ahead(1)?.is_some())
    }

    /// Whether the whole text is this one word, perhaps under titles. It does not read on.
    pub(super) fn is_only(&mut self, text: &str) -> bool {
        let mut words_at = |ahead| self.words_ahead(ahead).ok();
        for ahead in 0..MAX_TITLE {
            let Some(Some(words)) = words_at(ahead) else { break };
            if matches!(&words[..], [word] if word.text == text) {
                return words_at(ahead + 1) == Some(None);
            }
            let is_heading = is_prose(&words) && words.iter().any(|word| is_heading(&word.text));
            if !is_heading && !ends_in_colon(&words) {
                break;
            }
        }
        false
    }
}

/// What a title says, without its marks of emphasis.
pub(super) fn text(line: &TextLine) -> String {
    line.text.trim().trim_matches(['*', '_']).trim_end_matches(':').into()
}

pub(super) fn ends_in_colon(words: &[Word]) -> bool {
    let closing = words.last().map_or("", |word| word.text.trim_end_matches(['*', '_']));
    words.len() <= MAX_TITLE && closing.ends_with(':') && opening(words).starts_with(is_letter)
}

/// Whether a line starts with a word, and has one number at most, which is not given as a value
/// ("n = 3", "moves:3"). A size such as 15x15 is no number.
pub(super) fn is_prose(words: &[Word]) -> bool {
    if words.len() > MAX_TITLE
        || opening(words).chars().take(2).filter(|&it| is_letter(it)).count() < 2
    {
        return false;
    }
    let is_digit = |character: char| character.is_ascii_digit();
    let is_size =
        |text: &str| text.split_once('x').is_some_and(|(rows, _)| rows.ends_with(is_digit));
    let texts = || words.iter().map(|word| word.text.as_str());
    let numbers = texts().filter(|text| text.contains(is_digit) && !is_size(text)).count();
    let joined: String = texts().collect();
    let mut values = joined.split([':', '=']).skip(1).map(|value| value.trim_start_matches('-'));
    (numbers <= 1 || !words.iter().any(Word::is_number))
        && !values.any(|value| value.starts_with(is_digit) && !is_size(value))
}

pub(super) fn is_heading(text: &str) -> bool {
    let text = text.to_lowercase();
    // A longer word that holds one by chance is a board on one line.
    !text.is_ascii() || text.len() < 24 && HEADINGS.iter().any(|heading| text.contains(heading))
}

fn opening(words: &[Word]) -> &str {
    words.first().map_or("", |word| word.text.trim_start_matches(['*', '_', '[', '(', '"', '【']))
}

fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER
}
