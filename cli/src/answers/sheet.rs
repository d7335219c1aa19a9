//! Splitting a text into its answers.

use std::collections::HashSet;
use std::path::Path;

use gridseek::grid::Reader;
use gridseek::{Collection, Error};

use super::{EMPTY, MISSING, heading};
use crate::exit::{Failure, Result};
use crate::files;
use crate::instance::Submission;
use crate::item::Item;
use crate::registry::Kind;

/// A text as answers.
#[derive(Default)]
pub struct Sheet {
    pub pieces: Vec<Piece>,
    /// The comments after the last.
    pub tail: String,
}

/// One answer's part of a text.
#[derive(Default, Clone)]
pub struct Piece {
    /// The comments above it, and its heading if `solve` has written that.
    pub above: String,
    pub heading: String,
    pub text: String,
    /// The lines of the file before `text`.
    pub offset: usize,
}

impl Piece {
    pub fn is_missing(&self) -> bool {
        let lines = self.text.lines().filter_map(|line| line.split('#').next());
        lines.flat_map(str::split_whitespace).eq([MISSING.trim()])
    }

    /// Reads it as the answer to `item`; `None` for `-1`. `path` is the file that it is part of.
    pub fn read<'a>(
        &self,
        item: &'a Item,
        path: &Path,
    ) -> Result<Option<Box<dyn Submission + 'a>>> {
        item.instance()?.read_answer(&mut self.text.as_bytes()).map_err(|mut error| {
            if let Error::Input { line, .. } = &mut error {
                *line += self.offset;
            }
            files::complaint(path, (!item.is_alone).then_some(item.index), error)
        })
    }
}

/// The text of a file, with plain line ends.
pub fn read(path: &Path) -> Result<String> {
    /// It ends an endless input.
    const MOST: usize = 1 << 29;
    const MOST_LINES: usize = 1 << 25;
    files::read(path, |text| {
        let mut reader = Reader::new(text);
        let mut all = String::new();
        while let Some(line) = reader.line()? {
            all.extend([&line.text, "\n"]);
            if all.len() > MOST || line.number > MOST_LINES {
                return Err(line.error(1, "too many values: this is longer than any answers"));
            }
        }
        Ok(all)
    })
}

/// The lines of `text`, with a blank one for the mark of an empty answer, and whether each was blank.
fn lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split_inclusive('\n').map(|line| {
        let content = line.trim();
        (if content == EMPTY.trim() { "\n" } else { line }, content.is_empty())
    })
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', ';']) || line.starts_with("```")
}

/// Whether `line` is like `# levels.in #7 (North)`.
fn has_index(line: &str) -> bool {
    let Some(name) = line.trim_end().strip_prefix("# ") else { return false };
    let is_index = |rest: &str| rest.split(" (").next().is_some_and(|it| it.parse::<u64>().is_ok());
    name.split(" #").skip(1).any(is_index)
}

/// Whether `line` is a heading of a user's. A row of an answer may start with the mark too.
fn is_titled(line: &str) -> bool {
    let Some(title) = line.trim().strip_prefix('#') else { return false };
    let is_cell = |it: char| it.is_ascii_digit() || " #.-\\".contains(it);
    let is_dated = title.starts_with(' ')
        && title.split(' ').any(|word| word.len() > 2 && !word.contains('\\'));
    let is_row = title.chars().all(is_cell) && title.contains(['#', '.', '-', '\\']) && !is_dated;
    title.is_empty() || title.contains(char::is_alphanumeric) && !is_row
}

impl Sheet {
    /// All of `text` as one answer.
    pub fn whole(text: &str) -> Self {
        let text = lines(text).map(|(line, _)| line).collect();
        Sheet { pieces: vec![Piece { text, ..Piece::default() }], tail: String::new() }
    }

    /// The solutions in a file of the puzzle's own format, if it is one.
    pub fn saved(saved_answers: Option<Vec<Option<String>>>) -> Option<Self> {
        let piece = |saved: Option<String>| Piece {
            text: saved.unwrap_or(MISSING.into()),
            ..Piece::default()
        };
        Some(Sheet { pieces: saved_answers?.into_iter().map(piece).collect(), tail: String::new() })
    }

    /// Reads answers of one line each, to at most `total` instances.
    ///
    /// A blank line only parts answers, unless there are too few without it and it `may_be_empty` in that
    /// place. That is how a solver prints the answer to a board that is solved already.
    pub fn of_lines(text: &str, total: usize, may_be_empty: &dyn Fn(usize) -> bool) -> Self {
        let is_remark = |line: &str| is_comment(line) || line.trim().ends_with(':');
        let visible = lines(text).filter(|&(line, is_blank)| !is_blank && !is_remark(line)).count();
        let mut lacking = total.saturating_sub(visible);
        let mut sheet = Sheet::default();
        for (offset, (line, is_blank)) in lines(text).enumerate() {
            let is_empty_answer = is_blank && lacking > 0 && may_be_empty(sheet.pieces.len());
            if is_remark(line) || is_blank && !is_empty_answer {
                sheet.tail.push_str(line);
                continue;
            }
            lacking -= usize::from(is_empty_answer);
            sheet.begin_piece(line, offset);
        }
        sheet
    }

    /// Reads answers that each stand under a heading. Where `solve` has written the headings for these
    /// `items`, any other line with the mark is a comment.
    pub fn of_sections<'i>(text: &str, items: impl Iterator<Item = &'i Item>) -> Self {
        let names: HashSet<String> = items.filter(|item| item.is_alone).map(heading).collect();
        let is_printed = |line: &str| has_index(line) || names.contains(line);
        let has_printed = text.split_inclusive('\n').any(is_printed);
        let mut sheet = Sheet::default();
        for (offset, (line, is_blank)) in lines(text).enumerate() {
            if is_printed(line) {
                sheet.begin_piece("", offset + 1).heading = line.into();
            } else if !has_printed && is_titled(line) {
                sheet.tail.push_str(line);
                sheet.begin_piece("", offset + 1);
            } else if let Some(piece) = sheet.pieces.last_mut() {
                piece.text.push_str(line);
            } else if is_blank || is_comment(line) {
                sheet.tail.push_str(line);
            } else {
                sheet.begin_piece(line, offset);
            }
        }
        sheet
    }

    fn begin_piece(&mut self, text: &str, offset: usize) -> &mut Piece {
        let above = std::mem::take(&mut self.tail);
        self.pieces.push(Piece { above, heading: String::new(), text: text.into(), offset });
        let last = self.pieces.len() - 1;
        &mut self.pieces[last]
    }
}

/// The answer in the file `path` to each of `items`. It holds the answers to just those, or to all
/// `total` instances of their file.
pub fn to_items(kind: &Kind, path: &Path, items: &[Item], total: usize) -> Result<Vec<Piece>> {
    let text = read(path)?;
    let saved = Sheet::saved((kind.saved_answers)(&text));
    let is_plain_single = saved.is_none() && items.len() == 1;
    let has_lines = kind.collection == Collection::OneLineAnswers;
    let pieces_for = |count: usize| match &saved {
        Some(saved) => saved.pieces.clone(),
        None if has_lines => Sheet::of_lines(&text, count, &|_| true).pieces,
        None => Sheet::of_sections(&text, items.iter()).pieces,
    };
    if items.len() < total
        && let all = pieces_for(total)
        && all.len() == total
    {
        return Ok(items.iter().map(|item| all[item.index - 1].clone()).collect());
    }
    let pieces = pieces_for(items.len());
    let is_one_line = has_lines && pieces.len() == 1;
    if is_plain_single && !is_one_line {
        return Ok(Sheet::whole(&text).pieces);
    }
    if pieces.len() != items.len() {
        let form = if has_lines { "one a line" } else { "each under a line that starts with #" };
        let mismatch =
            format_args!("expected {} answers, {form}; found {}", items.len(), pieces.len());
        return Err(Failure::at(files::name(path), mismatch));
    }
    Ok(pieces)
}
