//! The text of answers.

use std::fmt;

use gridseek::Error;
use gridseek::grid::{Direction, Reader};

/// An answer: the blank's steps, as the letters `U L R D`, or the tiles that move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(pub(crate) Vec<Slide>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slide {
    Blank(Direction),
    Tile(u8),
}

impl Answer {
    /// Reads numbers of tiles, or letters with any counts all before them (`3R`) or all after (`R3`).
    pub(crate) fn read(reader: &mut Reader) -> Result<Self, Error> {
        const MOST: usize = 1 << 25;
        let mut text = String::new();
        let mut tiles = Some(Vec::new());
        while !reader.at_end()? {
            let word = reader.word("the steps")?;
            let is_stray =
                |&it: &char| !it.is_ascii_digit() && Direction::from_letter(it).is_none();
            if let Some(stray) = word.text.chars().find(is_stray) {
                return Err(word
                    .error(format_args!("expected one of the letters U L R D, found `{stray}`")));
            } else if text.len() + word.text.len() > MOST {
                return Err(word.error(format_args!("too many values: over {MOST} steps")));
            }
            text.extend([&word.text, " "]);
            tiles = tiles.zip(word.text.parse().ok()).map(|(mut tiles, tile)| {
                tiles.push(Slide::Tile(tile));
                tiles
            });
        }
        if let Some(tiles) = tiles {
            return Ok(Answer(tiles));
        }
        let mut counts = text.split(char::is_alphabetic).map(str::trim);
        let mut slides = Vec::new();
        let has_counts_before = text.starts_with(|it: char| it.is_ascii_digit());
        let spare = if has_counts_before { counts.next_back() } else { counts.next() };
        let unclear = || {
            reader
                .error("expected counts all before their letters, or all after, and not too large")
        };
        for (way, count) in text.chars().filter_map(Direction::from_letter).zip(counts) {
            let count = if count.is_empty() { Some(1) } else { count.parse().ok() };
            let count = count.filter(|&count| count <= MOST - slides.len()).ok_or_else(unclear)?;
            slides.extend(std::iter::repeat_n(Slide::Blank(way), count));
        }
        (spare == Some("")).then_some(Answer(slides)).ok_or_else(unclear)
    }

    /// With each letter turned to its opposite.
    pub(crate) fn mirrored(&self) -> Self {
        let turn = |&slide| {
            if let Slide::Blank(way) = slide { Slide::Blank(way.opposite()) } else { slide }
        };
        Answer(self.0.iter().map(turn).collect())
    }
}

impl FromIterator<Direction> for Answer {
    fn from_iter<I: IntoIterator<Item = Direction>>(steps: I) -> Self {
        Answer(steps.into_iter().map(Slide::Blank).collect())
    }
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Slide::Blank(way) => way.letter().fmt(f),
            Slide::Tile(tile) => tile.fmt(f),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, slide) in self.0.iter().enumerate() {
            let gap = if index > 0 && matches!(slide, Slide::Tile(_)) { " " } else { "" };
            write!(f, "{gap}{slide}")?;
        }
        writeln!(f)
    }
}
