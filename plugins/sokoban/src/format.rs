//! The text of levels (XSB).

use std::fmt;

use gridseek::Error;
use gridseek::grid::{Pos, Reader};

use crate::plain::{Game, Ground};

/// A cell's number must fit sixteen bits, and a table of all cells by all goals a few megabytes.
const MAX_CELLS: usize = 1 << 14;
const MAX_BOXES: usize = 1000;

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
