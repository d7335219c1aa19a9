//! Clearing a large board with long primes. Paths taken anywhere would cut it into islands that no
//! path fits. These keep to the rim, and shrink it toward a square at the bottom left.

use super::{Hunt, long_primes};
use crate::board::{Board, Cell};
use crate::plan::SHORT;

/// The last cells, which the beam clears with every finder.
const CORE: usize = 64;
/// A column keeps at least this many digits, unless the next one to the right has fewer.
const NECK: usize = 3;

pub(super) fn suits(&Hunt { plan, board, .. }: &Hunt) -> bool {
    plan.rules.halving
        && plan.cells > 2 * CORE
        && board.left > CORE
        && board.rows().min(board.columns()) > NECK
        && plan.primes
        && plan.prime_length(board) > SHORT
}

pub(super) fn find(hunt: &mut Hunt) {
    long_primes::find(hunt, hunt.plan.prime_length(hunt.board));
    // Each further length would give the beam one more layer to search.
    let longest = hunt.longest_found();
    if hunt.board.left > longest + CORE {
        hunt.found.retain(|path| path.cells.len() == longest);
    }
}

/// The side of the least square at the bottom left that reaches the cell.
#[inline]
pub(super) fn remoteness(board: &Board, cell: Cell) -> usize {
    let (column, level) = board.place(cell);
    column.max(level)
}

/// The remotest tops of columns.
pub(super) fn rim(hunt: &mut Hunt) -> Vec<Cell> {
    let board = hunt.board;
    hunt.context.meter.scanned(16 * board.columns());
    let top = |column| Some(board.cell(column, board.height(column).checked_sub(1)?));
    let mut tops = Vec::from_iter((0..board.columns()).filter_map(top));
    let furthest = tops.iter().map(|&cell| remoteness(board, cell)).max();
    tops.retain(|&cell| Some(remoteness(board, cell)) == furthest);
    tops
}

/// Whether a move would leave neither a neck nor a column of one digit.
pub(super) fn leaves_it_sound(
    board: &Board,
    path: &[Cell],
    is_taken: impl Fn(Cell) -> bool,
) -> bool {
    let height = |column| {
        let cells = board.cell(column, 0)..board.cell(column, board.height(column));
        cells.filter(|&cell| !is_taken(cell)).take(NECK).count()
    };
    let is_sound = |column| {
        height(column) != 1
            && (column + 1 == board.columns() || height(column) >= height(column + 1))
    };
    path.iter()
        .map(|&cell| board.place(cell))
        .all(|(column, level)| level >= NECK || is_sound(column))
}
