//! Clearing a large board with primes. Paths taken anywhere would cut it into islands that no
//! path fits. These keep to the rim, and shrink it toward a square at the bottom left.

use super::long_primes::{self, Rim};
use super::{Finder, Hunt};
use crate::board::{Board, Cell};
use crate::paths::SHORT;

/// A column keeps at least this many digits, unless the next one to the right has fewer.
const NECK: usize = 3;

pub(crate) const FINDER: Finder = Finder { name: "peeling", applies, find };

fn applies(&Hunt { scoring, board, .. }: &Hunt) -> bool {
    scoring.primes && scoring.longest > NECK + 1 && board.rows().min(board.columns()) > NECK
}

fn find(hunt: &mut Hunt) {
    let length = hunt.scoring.prime_length(hunt.board).max(hunt.scoring.longest.min(SHORT));
    let rim = Rim { starts: rim(hunt), remoteness, allows: leaves_it_sound };
    long_primes::search(hunt, length, Some(&rim));
    // Each further length would give the beam one more layer to search.
    let longest = hunt.longest_found();
    if hunt.board.left > longest + SHORT * SHORT {
        hunt.found.retain(|path| path.cells.len() == longest);
    }
}

/// The side of the least square at the bottom left that reaches the cell.
#[inline]
fn remoteness(board: &Board, cell: Cell) -> usize {
    let (column, level) = board.place(cell);
    column.max(level)
}

/// The remotest tops of columns.
fn rim(hunt: &mut Hunt) -> Vec<Cell> {
    let board = hunt.board;
    hunt.context.meter.scanned(16 * board.columns());
    let top = |column| Some(board.cell(column, board.height(column).checked_sub(1)?));
    let mut tops = Vec::from_iter((0..board.columns()).filter_map(top));
    let furthest = tops.iter().map(|&cell| remoteness(board, cell)).max();
    tops.retain(|&cell| Some(remoteness(board, cell)) == furthest);
    tops
}

/// Whether a move would leave neither a neck nor a column of one digit.
fn leaves_it_sound(board: &Board, path: &[Cell], is_taken: &[bool]) -> bool {
    let height = |column| {
        let cells = board.cell(column, 0)..board.cell(column, board.height(column));
        cells.filter(|&cell| !is_taken[cell as usize]).take(NECK).count()
    };
    let is_sound = |column| {
        height(column) != 1
            && (column + 1 == board.columns() || height(column) >= height(column + 1))
    };
    path.iter()
        .map(|&cell| board.place(cell))
        .all(|(column, level)| level >= NECK || is_sound(column))
}
