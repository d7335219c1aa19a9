//! The text of levels (XSB) and answers (LURD).

use std::fmt;

use gridseek::Error;
use gridseek::grid::{Direction, Pos, Reader};

use crate::Sokoban;
use crate::plain::{Game, Ground};

/// A cell's number must fit sixteen bits, and a table of all cells by all goals a few megabytes.
const MAX_CELLS: usize = 1 << 14;
const MAX_BOXES: usize = 1000;

/// An answer: the player's steps, each with whether it is marked as a push.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(pub(crate) Vec<(Direction, bool)>);

/// Whether a line is meant as a row: it starts and ends like one. A slip within it is then an error.
fn is_row(line: &str) -> bool {
    let row = line.trim_matches(|it: char| it.is_whitespace() || it == '-' || it == '_');
    let is_symbol = |it: char| "#@+$*.-_".contains(it) || it.is_whitespace();
    let strays = row.chars().filter(|&it| !is_symbol(it)).count();
    row.contains(['#', '*']) && strays == 0
        || row.len() > 2 && row.starts_with('#') && row.ends_with('#') && strays == 1
}

pub(crate) fn read_level(reader: &mut Reader) -> Result<Game, Error> {
    reader.comment_mark(';');
    let symbols = reader.character_grid(is_row)?;
    let error = |at: Pos, cause: &dyn fmt::Display| {
        let mut word = reader.last().clone();
        (word.line, word.column) = (word.line + at.row, at.column + 1);
        word.error(cause)
    };
    let find =
        |of: &str| Vec::from_iter(symbols.positions().filter(|&at| of.contains(symbols[at])));
    if let Some(at) = symbols.positions().find(|&at| !"#@+$*.-_ ".contains(symbols[at])) {
        return Err(error(
            at,
            &format_args!("expected one of # @ + $ * . - _, found `{}`", symbols[at]),
        ));
    }
    let (corner, boxes, goals) = (Pos::new(0, 0), find("$*").len(), find(".*+").len());
    let player = match find("@+")[..] {
        [player] => player,
        [] => return Err(error(corner, &"this level has no player")),
        [_, second, ..] => {
            return Err(error(second, &"a second player; a blank line must part two levels"));
        }
    };
    if boxes != goals {
        return Err(error(corner, &format_args!("this level has {boxes} boxes and {goals} goals")));
    } else if symbols.cells().len() > MAX_CELLS || boxes > MAX_BOXES {
        return Err(error(
            corner,
            &format_args!("a level may have {MAX_CELLS} cells and {MAX_BOXES} boxes"),
        ));
    }
    let ground = symbols.map(|symbol| match symbol {
        '#' => Ground::Wall,
        '.' | '*' | '+' => Ground::Goal,
        _ => Ground::Floor,
    });
    let game = Game { ground, boxes: symbols.map(|&symbol| "$*".contains(symbol)), player };
    let inside = game.inside();
    if let Some(at) = inside.positions().find(|&at| inside[at] && inside.neighbours(at).count() < 4)
    {
        return Err(error(at, &"the player's part is not walled in here"));
    } else if let Some(&at) = find("$.").iter().find(|&&at| !inside[at]) {
        return Err(error(at, &"this box or goal lies outside the player's part"));
    }
    Ok(game)
}

impl fmt::Display for Sokoban {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let symbols = self.start.symbols().map(|&(_, symbol)| symbol);
        let mut rows = symbols.cells().chunks(symbols.columns());
        rows.try_for_each(|row| writeln!(f, "{}", String::from_iter(row).trim_end()))
    }
}

/// Reads letters, each with any count before it.
pub(crate) fn read_answer(reader: &mut Reader) -> Result<Answer, Error> {
    const MOST: usize = 1 << 25;
    let (mut steps, mut count) = (Vec::new(), None::<usize>);
    while !reader.at_end()? {
        let word = reader.word("the steps")?;
        for character in word.text.chars() {
            if let Some(digit) = character.to_digit(10) {
                count = Some(10 * count.unwrap_or(0) + digit as usize);
            } else {
                let stray = || {
                    word.error(format_args!(
                        "expected one of the letters l u r d, found `{character}`"
                    ))
                };
                let step = (
                    Direction::from_letter(character).ok_or_else(stray)?,
                    character.is_uppercase(),
                );
                steps.extend(std::iter::repeat_n(step, count.take().unwrap_or(1)));
            }
            if steps.len() + count.unwrap_or(0) > MOST {
                return Err(word.error(format_args!("too many values: over {MOST} steps")));
            }
        }
    }
    count.map_or(Ok(Answer(steps)), |_| Err(reader.error("expected a letter after this count")))
}

impl Answer {
    pub(crate) fn letter((way, is_capital): (Direction, bool)) -> char {
        if is_capital { way.letter() } else { way.letter().to_ascii_lowercase() }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", String::from_iter(self.0.iter().copied().map(Answer::letter)))
    }
}
