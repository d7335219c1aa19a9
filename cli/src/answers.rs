//! The answers of many instances in one text: how `solve` lays them out, and how they are read back.

use std::path::Path;

use gridseek::grid::Reader;
use gridseek::{Collection, Error};

use crate::exit::{Failure, Result, printable};
use crate::files;
use crate::instance::Submission;
use crate::item::Item;
use crate::registry::Kind;

/// What stands in the place of an answer that was not found.
pub const MISSING: &str = "?";

/// The text for one answer among many.
pub fn lay_out(kind: &Kind, item: &Item, answer: Option<&str>) -> String {
    let answer = answer.map_or_else(|| format!("{MISSING}\n"), String::from);
    match kind.collection {
        Collection::OneLineAnswers => answer,
        _ => heading(item) + &answer,
    }
}

pub fn heading(item: &Item) -> String {
    format!("# {}\n", printable(&item.name()))
}

/// One answer's part of a text.
pub struct Piece {
    pub text: String,
    /// The lines of the file before it.
    above: usize,
}

impl Piece {
    pub fn whole(text: String) -> Self {
        Piece { text, above: 0 }
    }

    /// The answer without the line that stands for its heading.
    pub fn body(&self, kind: &Kind) -> &str {
        let has_heading = kind.collection != Collection::OneLineAnswers;
        self.text.strip_prefix('\n').filter(|_| has_heading).unwrap_or(&self.text)
    }

    /// The lines of the whole `text` from this piece on.
    pub fn and_the_rest<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
        text.split_inclusive('\n').skip(self.above)
    }

    pub fn is_missing(&self) -> bool {
        self.text.trim() == MISSING
    }

    /// Reads it as the answer to `item`; `None` for `-1`. `path` is the file that it is part of.
    pub fn read<'a>(
        &self,
        item: &'a Item,
        path: &Path,
    ) -> Result<Option<Box<dyn Submission + 'a>>> {
        item.instance.read_answer(&mut self.text.as_bytes()).map_err(|mut error| {
            if let Error::Input { line, .. } = &mut error {
                *line += self.above;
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

/// Splits `text` into `count` answers, or else says how many it holds.
pub fn split(kind: &Kind, text: &str, count: usize) -> std::result::Result<Vec<Piece>, usize> {
    let is_comment = |line: &str| line.trim_start().starts_with('#');
    let lines = text.lines().enumerate().filter(|(_, line)| !line.starts_with("```"));
    let mut pieces = Vec::new();
    if kind.collection == Collection::OneLineAnswers {
        let answers =
            lines.filter(|(_, line)| !is_comment(line) && !line.trim_end().ends_with(':'));
        pieces.extend(answers.map(|(above, line)| Piece { text: format!("{line}\n"), above }));
        // A blank line is the answer to a board that is solved already, unless the count says not.
        let is_blank = |piece: &Piece| piece.text.trim().is_empty();
        if pieces.iter().filter(|piece| !is_blank(piece)).count() >= count {
            pieces.retain(|piece| !is_blank(piece));
        }
        while pieces.len() > count && pieces.pop_if(|piece| is_blank(piece)).is_some() {}
    } else {
        for (above, line) in lines {
            match pieces.last_mut() {
                _ if is_comment(line) => pieces.push(Piece { text: "\n".into(), above }),
                Some(piece) => piece.text.extend([line, "\n"]),
                None if line.trim().is_empty() => {}
                None => pieces.push(Piece { text: format!("{line}\n"), above }),
            }
        }
    }
    if pieces.len() == count { Ok(pieces) } else { Err(pieces.len()) }
}

/// The answer in the file `path` to each of `items`. It holds the answers to just those, or to all
/// `total` instances of their file.
pub fn to_items(kind: &Kind, path: &Path, items: &[Item], total: usize) -> Result<Vec<Piece>> {
    let text = read(path)?;
    if let Some(all) = (items.len() < total).then(|| split(kind, &text, total).ok()).flatten() {
        let mut wanted = items.iter().map(|item| item.index).peekable();
        let chosen = (1..).zip(all).filter(|(index, _)| wanted.next_if_eq(index).is_some());
        return Ok(chosen.map(|(_, piece)| piece).collect());
    } else if items.len() == 1 {
        return Ok(vec![Piece::whole(text)]);
    }
    split(kind, &text, items.len()).map_err(|found| {
        let form = match kind.collection {
            Collection::OneLineAnswers => "one a line",
            _ => "each under a line that starts with #",
        };
        let count = items.len();
        Failure::at(
            files::name(path),
            format_args!("expected {count} answers, {form}; found {found}"),
        )
    })
}
