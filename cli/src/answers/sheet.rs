//! Splitting a text into its answers.

use std::collections::HashSet;
use std::path::Path;

use gridseek::grid::Reader;
use gridseek::{Collection, Error};

use super::{MISSING, heading};
use crate::exit::{Failure, Result};
use crate::files;
use crate::instance::Submission;
use crate::item::Item;
use crate::registry::Kind;

/// One way to read a text as answers.
#[derive(Default)]
pub struct Sheet {
    pub pieces: Vec<Piece>,
    /// The comments after the last.
    pub tail: String,
}

/// One answer's part of a text.
#[derive(Default)]
pub struct Piece {
    /// The comments above it, and its heading.
    pub above: String,
    pub heading: Option<String>,
    pub text: String,
    /// The lines of the file before `text`.
    pub offset: usize,
}

impl Piece {
    pub fn is_missing(&self) -> bool {
        self.text
            .lines()
            .filter_map(|line| line.split('#').next())
            .flat_map(str::split_whitespace)
            .eq([MISSING.trim()])
    }

    /// The index that its heading gives.
    pub fn index(&self) -> Option<usize> {
        index_in(self.heading.as_ref()?)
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

/// The number in a heading such as `# levels.in #7 (North)`.
fn index_in(line: &str) -> Option<usize> {
    let mut rests = line.trim_end().strip_prefix("# ")?.split(" #").skip(1);
    rests.find_map(|rest| rest.split(" (").next()?.parse().ok())
}

/// The text of a file, with plain line ends.
pub fn read(path: &Path) -> Result<String> {
    /// It ends an endless input.
    const MOST: usize = 1 << 29;
    const MOST_LINES: usize = 1 << 25;
    files::read(path, |text| {
        let (mut reader, mut all) = (Reader::new(text), String::new());
        while let Some(line) = reader.line()? {
            all.extend([&line.text, "\n"]);
            if all.len() > MOST || line.number > MOST_LINES {
                return Err(line.error(1, "too many values: this is longer than any answers"));
            }
        }
        Ok(all)
    })
}

impl Sheet {
    /// All of `text` as one answer.
    pub fn whole(text: &str) -> Self {
        Sheet { pieces: vec![Piece { text: text.into(), ..Piece::default() }], tail: String::new() }
    }

    /// The solutions in a file of the puzzle's own format, if it is one.
    pub fn saved(kind: &Kind, text: &str) -> Option<Self> {
        let piece = |saved: Option<String>| Piece {
            text: saved.unwrap_or(MISSING.into()),
            ..Piece::default()
        };
        Some(Sheet {
            pieces: (kind.saved_answers)(text)?.into_iter().map(piece).collect(),
            tail: String::new(),
        })
    }

    /// The ways to read `text` as the answers to at most `total` instances, the likeliest first.
    /// `items` are some of those.
    pub fn readings<'i>(
        kind: &Kind,
        text: &str,
        items: impl Iterator<Item = &'i Item>,
        total: usize,
    ) -> Vec<Self> {
        if kind.collection == Collection::OneLineAnswers {
            // A blank line may be the answer to a board that is solved already.
            let mut with_blanks = Sheet::of_lines(text, true);
            let pieces = &mut with_blanks.pieces;
            while pieces.len() > total
                && let Some(blank) = pieces.pop_if(|it| it.text.trim().is_empty())
            {
                with_blanks.tail.insert_str(0, &blank.above);
            }
            return vec![with_blanks, Sheet::of_lines(text, false)];
        }
        // A row of an answer may start with the mark too.
        let names: HashSet<String> = items.filter(|item| item.is_alone).map(heading).collect();
        let is_printed = |line: &str| index_in(line).is_some() || names.contains(line);
        let is_worded = |line: &str| line.starts_with("# ") && line.contains(char::is_alphanumeric);
        let is_marked = |line: &str| line.trim_start().starts_with('#');
        [&is_printed as &dyn Fn(&str) -> bool, &is_worded, &is_marked]
            .map(|it| Sheet::of_sections(text, it))
            .into()
    }

    fn of_lines(text: &str, blanks_count: bool) -> Self {
        let mut sheet = Sheet::default();
        for (offset, line) in text.split_inclusive('\n').enumerate() {
            let content = line.trim();
            if is_comment(content) || content.ends_with(':') || content.is_empty() && !blanks_count
            {
                sheet.tail.push_str(line);
            } else {
                let above = std::mem::take(&mut sheet.tail);
                sheet.pieces.push(Piece { above, heading: None, text: line.into(), offset });
            }
        }
        sheet
    }

    fn of_sections(text: &str, is_heading: &dyn Fn(&str) -> bool) -> Self {
        let mut sheet = Sheet::default();
        for (offset, line) in text.split_inclusive('\n').enumerate() {
            let (heading, text, offset) = match sheet.pieces.last_mut() {
                _ if is_heading(line) => (Some(line.into()), String::new(), offset + 1),
                Some(piece) => {
                    piece.text.push_str(line);
                    continue;
                }
                None if is_comment(line) || line.trim().is_empty() => {
                    sheet.tail.push_str(line);
                    continue;
                }
                None => (None, line.into(), offset),
            };
            sheet.pieces.push(Piece {
                above: std::mem::take(&mut sheet.tail),
                heading,
                text,
                offset,
            });
        }
        sheet
    }
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', ';']) || line.starts_with("```")
}

/// The answer in the file `path` to each of `items`. It holds the answers to just those, or to all
/// `total` instances of their file.
pub fn to_items(kind: &Kind, path: &Path, items: &[Item], total: usize) -> Result<Vec<Piece>> {
    let text = read(path)?;
    let sheets = Sheet::saved(kind, &text).map(|saved| vec![saved]);
    let is_plain_single = sheets.is_none() && items.len() == 1;
    let mut sheets = sheets.unwrap_or_else(|| Sheet::readings(kind, &text, items.iter(), total));
    let found = sheets[0].pieces.len();
    let mut take = |count| {
        Some(sheets.swap_remove(sheets.iter().position(|it| it.pieces.len() == count)?).pieces)
    };
    if let Some(all) = (items.len() < total).then(|| take(total)).flatten() {
        let mut wanted = items.iter().map(|item| item.index).peekable();
        let chosen = (1..).zip(all).filter(|(index, _)| wanted.next_if_eq(index).is_some());
        return Ok(chosen.map(|(_, piece)| piece).collect());
    } else if is_plain_single {
        let line = (kind.collection == Collection::OneLineAnswers).then(|| take(1)).flatten();
        let line = line.filter(|pieces| !pieces[0].text.trim().is_empty());
        return Ok(line.unwrap_or_else(|| Sheet::whole(&text).pieces));
    }
    let form = match kind.collection {
        Collection::OneLineAnswers => "one a line",
        _ => "each under a line that starts with #",
    };
    let mismatch = format_args!("expected {} answers, {form}; found {found}", items.len());
    take(items.len()).ok_or_else(|| Failure::at(files::name(path), mismatch))
}
