//! Cutting a file into the blocks of lines that hold one instance each.
//!
//! This goes by layout, before any instance is read. So a mistake spoils one whole instance, and no
//! part of it can pass for a smaller one.

use super::titles::{self, Look};
use super::word::Spot;
use super::{Reader, TextLine, Word};
use crate::error::Error;

/// What may stand between values, besides white space, commas and semicolons.
const PUNCTUATION: &str = "[](){}/|\"'";
/// So many lines of an oversized block are passed over. Beyond that, the input may be endless.
const MAX_SURPLUS: usize = 1 << 16;
/// A word of so many characters that could be data is a board, and no name.
const LONG_WORD: usize = 25;

/// How a puzzle's instances lie in a file.
pub trait Layout {
    /// The most lines in an instance, and the most words.
    const MOST: (usize, usize);
    /// The puzzle's size limit, as a sentence for the user.
    const LIMIT: &'static str;

    /// Whether a word could be part of an instance.
    fn could_be_data(&self, word: &str) -> bool;

    /// If `rows` run on beyond their first instance, or just complete it, how many are its own. It is
    /// asked after each row. A title, or a wider gap than before, ends an instance anyway.
    fn first_instance(&self, rows: &[Row], is_after_one_line: bool) -> Option<usize>;
}

/// A line of data. A list in brackets counts as one, even if it runs over several lines.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Row {
    /// There is at least one, unless the line is malformed.
    pub words: Vec<Word>,
    /// The blank lines above it.
    pub gap: usize,
    /// Whether a comment stands between it and the row before.
    pub is_after_comment: bool,
    /// The words at which a mark starts a new part, and whether that is a slash.
    marks: Vec<(usize, bool)>,
    pub(super) text: String,
    /// The title or comment above it, and whether that starts an instance.
    title: Option<(String, bool)>,
    fault: Option<Error>,
}

impl Row {
    /// The rows of a board that this line holds, as in `1 2/3 0`, `1 2; 3 0` or `[[1, 2], [3, 0]]`.
    /// A mark between every two words, as in `1;2;3`, only parts the values.
    pub fn parts(&self) -> Vec<&[Word]> {
        let is_mere_separator = self.marks.len() + 1 == self.words.len();
        let marks = self.marks.iter().filter(|mark| mark.1 || !is_mere_separator);
        let mut start = 0;
        let ends = marks.map(|mark| mark.0).chain([self.words.len()]);
        ends.map(|end| &self.words[std::mem::replace(&mut start, end)..end]).collect()
    }
}

/// The lines of one instance.
#[derive(Debug)]
#[non_exhaustive]
pub struct Block {
    /// There is at least one.
    pub rows: Vec<Row>,
    /// The instance's place in the file, from 1.
    pub index: usize,
}

impl Block {
    /// The rows of the board: the [parts](Row::parts) of each line.
    pub fn parts(&self) -> Vec<&[Word]> {
        self.rows.iter().flat_map(Row::parts).collect()
    }
}

impl Reader<'_> {
    /// The next instance's lines. If they turn out to be bad, the instance after them can be read.
    pub fn block<L: Layout>(&mut self, layout: &L) -> Result<Block, Error> {
        let mut count = 0;
        let mut words = 0;
        let length = loop {
            if !self.goes_on(count, layout)? {
                break count;
            }
            words += self.rows[count].words.len();
            count += 1;
            if let Some(length) = layout.first_instance(&self.rows[..count], self.last_length == 1)
            {
                break length;
            } else if count > 2 * L::MOST.0 || words > 2 * L::MOST.1 {
                return self.pass_oversized(count, layout);
            }
        };
        let mut rows = Vec::from_iter(self.rows.drain(..length));
        let Some(first) = rows.first_mut() else { return Err(self.too_few("a board")) };
        self.delimit(first.title.take().map(|title| title.0), None);
        self.last_length = length;
        match rows.iter_mut().find_map(|row| row.fault.take()) {
            Some(fault) => Err(fault),
            None => Ok(Block { rows, index: self.instances + 1 }),
        }
    }

    /// The title of the block after the one just read, if it has one.
    pub fn next_title(&mut self, layout: &impl Layout) -> Result<Option<&str>, Error> {
        self.goes_on(0, layout)?;
        Ok(self.rows.first().and_then(|row| row.title.as_ref()).map(|title| &*title.0))
    }

    /// Whether another row follows the first `count`, and may belong with them.
    fn goes_on(&mut self, count: usize, layout: &impl Layout) -> Result<bool, Error> {
        if self.rows.len() == count {
            let row = self.read_row(layout)?;
            self.rows.extend(row);
        }
        let Some(next) = self.rows.get(count) else { return Ok(false) };
        let is_titled = next.title.as_ref().is_some_and(|title| title.1);
        Ok(count == 0 || !is_titled && (count == 1 || next.gap <= self.rows[count - 1].gap))
    }

    fn pass_oversized<L: Layout>(&mut self, count: usize, layout: &L) -> Result<Block, Error> {
        let title = self.rows[0].title.take();
        let start = self.rows[0].words.first().cloned();
        self.rows.drain(..count.saturating_sub(2));
        let kept = count.min(2);
        let mut words = 0;
        for _ in 0..MAX_SURPLUS {
            if !self.goes_on(kept, layout)? {
                self.rows.drain(..kept);
                self.delimit(title.map(|title| title.0), None);
                break;
            }
            words += self.rows.remove(0).words.len();
            if words > 64 * MAX_SURPLUS {
                break;
            }
        }
        Err(start.unwrap_or_default().error(L::LIMIT))
    }

    /// The next line of data, with what was passed over on the way to it.
    fn read_row<L: Layout>(&mut self, layout: &L) -> Result<Option<Row>, Error> {
        self.syntax.separators = PUNCTUATION;
        let mut row = Row::default();
        let mut depth = 0;
        for passed in 0.. {
            let Some(mut line) = self.line()? else { break };
            line.check_gap(passed)?;
            blank_assignment(&mut line);
            let before = row.words.len();
            let is_new = row.words.is_empty();
            row.fault = row.fault.or(self
                .split(&line, (&mut row.words, &mut row.marks), &mut depth, 2 * L::MOST.1)
                .err());
            if row.fault.is_some() {
                return Ok(Some(row));
            } else if is_new && let Some(comment) = self.syntax.comment_on(&line) {
                let is_title = titles::is_heading(comment) || comment.parse::<u32>().is_ok();
                let starts_one = is_title || row.title.is_some_and(|title| title.1);
                row.title = Some((comment.into(), starts_one));
                row.is_after_comment = true;
            } else if is_new && is_rule(&row.words) {
                row.words.clear();
            } else if is_new && self.is_title_line(&row.words, layout)? {
                row.title = Some((titles::text(&line), true));
                row.words = Vec::new();
                depth = 0;
            } else if !is_new && line.text.trim().is_empty() {
                break;
            } else if row.words.len() > before || !is_new {
                row.text = line.text;
                if depth == 0 || row.words.len() > 2 * L::MOST.1 {
                    break;
                }
            } else {
                row.gap += 1;
            }
            row.marks.retain(|_| !row.words.is_empty());
        }
        row.marks.retain(|mark| (1..row.words.len()).contains(&mark.0));
        self.last_look = Some(Look::of(&row.words));
        Ok((!row.words.is_empty()).then_some(row))
    }

    /// Adds the words of `line` and the marks between them. `depth` counts the open brackets.
    fn split(
        &self,
        line: &TextLine,
        (words, marks): (&mut Vec<Word>, &mut Vec<(usize, bool)>),
        depth: &mut usize,
        most: usize,
    ) -> Result<(), Error> {
        let mut spot = Spot::default();
        let mut word = Word::default();
        while words.len() <= most {
            let after = self.syntax.next_word(line, spot, &mut word)?;
            let end = after.map_or(line.text.len(), |after| after.offset);
            for mark in line.text[spot.offset..end].bytes().take_while(|&byte| byte != b'#') {
                *depth =
                    (*depth + usize::from(mark == b'[')).saturating_sub(usize::from(mark == b']'));
                if *depth > 2 {
                    return Err(line.error(1, "a list of boards: write each on a line of its own"));
                } else if b"])}/|;".contains(&mark)
                    && marks.last().is_none_or(|last| last.0 < words.len())
                {
                    marks.push((words.len(), mark == b'/'));
                }
            }
            let Some(after) = after else { break };
            if word.text.starts_with('#') {
                return Err(word.error("this is a spreadsheet's mark for an error, and no value"));
            }
            words.push(std::mem::take(&mut word));
            spot = after;
        }
        Ok(())
    }

    /// Whether the line just read, with these `words`, is a title. It is if it ends in a colon, or
    /// if it reads as prose and shows two of three signs that it is no mistyped row. It is none if a row
    /// or a board follows its first word.
    fn is_title_line(&mut self, words: &[Word], layout: &impl Layout) -> Result<bool, Error> {
        if !titles::is_prose(words) && !titles::ends_in_colon(words) {
            return Ok(false);
        }
        let look = Some(Look::of(words));
        let below = self.words_ahead(0)?.map(|words| Look::of(&words));
        let could_be_data = |word: &Word| layout.could_be_data(&word.text);
        let is_row = |row: Option<Look>| row.is_some_and(|row| Look::is_row_after_word(words, row));
        let holds_row =
            words[1..].iter().all(could_be_data) && (is_row(below) || is_row(self.last_look));
        let holds_board =
            words[1..].iter().any(|word| word.text.len() >= LONG_WORD && could_be_data(word));
        if holds_row || holds_board {
            return Ok(false);
        }
        let signs = [
            words.iter().any(|word| titles::is_heading(&word.text)),
            !words.iter().all(could_be_data),
            ![below, self.last_look]
                .into_iter()
                .any(|row| row.zip(look).is_some_and(Look::are_alike)),
        ];
        let count = signs.into_iter().filter(|&sign| sign).count();
        Ok(below.is_some() && (titles::ends_in_colon(words) || count >= 2))
    }
}

/// A line of a drawn table that holds no data, such as `+---+---+`.
fn is_rule(words: &[Word]) -> bool {
    let is_stroke =
        |word: &Word| word.text.len() > 2 && word.text.chars().all(|it| "-=+:".contains(it));
    !words.is_empty() && words.iter().all(is_stroke)
}

/// Puts spaces for the `board =` before a list.
fn blank_assignment(line: &mut TextLine) {
    let Some((name, value)) = line.text.split_once('=') else { return };
    if name.starts_with(char::is_alphabetic) && value.trim_start().starts_with(['[', '(', '{']) {
        line.text = " ".repeat(name.chars().count() + 1) + value;
    }
}
