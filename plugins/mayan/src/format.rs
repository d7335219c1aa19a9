//! The text of instances and answers.

use std::collections::BTreeSet;
use std::fmt;

use gridseek::Error;
use gridseek::grid::{Grid, Reader};

use crate::plain::{self, Blocks, Push, place};
use crate::{COLUMNS, MAX_COLOURS, MAX_MOVES, Mayan, ROWS};

/// An answer: one line `x y g` for each move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(pub(crate) Vec<Push>);

pub(crate) fn read_instance(reader: &mut Reader) -> Result<(u32, Blocks), Error> {
    let moves = reader.number("the number of moves", 1..=MAX_MOVES)?;
    let first = reader.last().clone();
    let mut is_five_lines = !reader.ends_line()?;
    let mut blocks: Blocks = Grid::from_fn(ROWS, COLUMNS, |_| None);
    let mut words = Grid::from_fn(ROWS, COLUMNS, |_| None);
    let mut colours = BTreeSet::new();
    for x in 0..COLUMNS {
        for y in 0.. {
            let what = format_args!("a colour or the closing 0 of column {} of {COLUMNS}", x + 1);
            let colour = reader.number(what, 0..=u64::MAX)?;
            is_five_lines &= reader.ends_line()? == (colour == 0);
            if colour == 0 {
                break;
            } else if y == ROWS {
                return Err(
                    reader.error(format_args!("column {} has more than {ROWS} blocks", x + 1))
                );
            }
            blocks[place(x, y)] = Some(colour);
            words[place(x, y)] = Some(reader.last().clone());
            if colours.insert(colour) && colours.len() > MAX_COLOURS {
                return Err(reader.error(format_args!("more than {MAX_COLOURS} different colours")));
            }
        }
    }
    // Five lines that each end in 0 look just like the columns of an instance that lost its first line.
    if is_five_lines {
        return Err(first.error(
            "too few values: expected the number of moves, on a line above the five columns",
        ));
    }
    match plain::runs(&blocks).first().and_then(|&pos| words[pos].as_ref()) {
        Some(word) => {
            Err(word
                .error(format_args!("colour {} forms a run of three before any move", word.text)))
        }
        None => Ok((moves, blocks)),
    }
}

impl fmt::Display for Mayan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.moves)?;
        for x in 0..COLUMNS {
            for colour in (0..ROWS).filter_map(|y| self.blocks[place(x, y)]) {
                write!(f, "{colour} ")?;
            }
            writeln!(f, "0")?;
        }
        Ok(())
    }
}

/// Reads moves to the end of the text: at least one, unless `may_be_empty`.
pub(crate) fn read_answer(reader: &mut Reader, may_be_empty: bool) -> Result<Answer, Error> {
    /// Far more than any answer has, so that the checker gets to say how many it should have.
    const MOST: usize = 100_000;
    let mut pushes = Vec::new();
    while !reader.at_end()? || pushes.is_empty() && !may_be_empty {
        let number = pushes.len() + 1;
        let mut read =
            |name| reader.number(format_args!("`{name}` of move {number}"), i64::MIN..=i64::MAX);
        pushes.push(Push { x: read("x")?, y: read("y")?, g: read("g")? });
        if number > MOST {
            return Err(reader.error(format_args!("too many values: over {MOST} moves")));
        }
    }
    Ok(Answer(pushes))
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|push| writeln!(f, "{push}"))
    }
}
