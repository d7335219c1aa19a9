//! Reading levels: as text (`sok`, which includes XSB) or as XML (`slc`).

mod lines;
mod slc;
mod sok;

use gridseek::Error;
use gridseek::grid::{Grid, Pos, Reader, TextLine};

pub(crate) use sok::saved_answers;

use crate::plain::{Game, Ground};

/// A cell's number must fit fifteen bits.
const MAX_CELLS: usize = 1 << 15;
const MAX_BOXES: usize = 4096;

pub(crate) fn read_level(reader: &mut Reader) -> Result<Game, Error> {
    reader.comment_mark(';');
    let lines =
        if slc::is_xml(reader)? { slc::next_level(reader)? } else { sok::next_level(reader)? };
    let mut rows = Vec::new();
    let mut width = 0;
    for line in &lines {
        let expanded =
            lines::expand(&line.text, MAX_CELLS).map_err(|(at, cause)| line.error(at, cause))?;
        for row in expanded.trim_end_matches('|').split('|').map(str::trim_end) {
            width = row.len().max(width);
            rows.push((row.to_owned(), line));
            if width.max(1) * rows.len() > MAX_CELLS {
                return Err(
                    line.error(1, format_args!("a level may have at most {MAX_CELLS} cells"))
                );
            }
        }
    }
    let symbols = Grid::from_fn(rows.len(), width, |at| {
        *rows[at.row].0.as_bytes().get(at.column).unwrap_or(&b' ')
    });
    let line = |at: Pos| rows.get(at.row).map_or(TextLine::default(), |row| row.1.clone());
    game(&symbols).map_err(|(at, cause)| line(at).error(at.column + 1, cause))
}

/// The game that these symbols show, or a place and what is wrong there.
fn game(symbols: &Grid<u8>) -> Result<Game, (Pos, String)> {
    let find = |of: &'static [u8]| symbols.positions().filter(move |&at| of.contains(&symbols[at]));
    let corner = Pos::new(0, 0);
    let mut players = find(b"@+");
    let player = players.next().ok_or((corner, "this level has no player".into()))?;
    if let Some(second) = players.next() {
        return Err((second, "a second player; a blank line must part two levels".into()));
    }
    let ground = symbols.map(|symbol| match symbol {
        b'#' => Ground::Wall,
        b'.' | b'*' | b'+' => Ground::Goal,
        _ => Ground::Floor,
    });
    let game = Game { ground, boxes: symbols.map(|symbol| b"$*".contains(symbol)), player };
    let inside = game.inside();
    if let Some(at) = inside.positions().find(|&at| inside[at] && inside.neighbours(at).count() < 4)
    {
        return Err((at, "the player's part is not walled in here".into()));
    }
    // What lies outside is decoration.
    let [boxes, goals] = [&b"$*"[..], b".*+"].map(|of| find(of).filter(|&at| inside[at]).count());
    if boxes != goals {
        return Err((corner, format!("this level has {boxes} boxes and {goals} goals")));
    } else if boxes > MAX_BOXES {
        return Err((corner, format!("a level may have at most {MAX_BOXES} boxes")));
    }
    Ok(game)
}
