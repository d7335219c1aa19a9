//! Clearing a large board with primes. Paths taken anywhere would cut it into islands that no
//! path fits. These keep to the rim, and shrink it toward a square at the bottom left.

use super::long_primes::{self, Rim};
use super::{Finder, Request, skimming};
use crate::board::{Board, Cell};
use crate::paths::SHORT;

/// A column keeps at least this many digits, unless it is one of the last three.
const NECK: usize = 3;

pub(crate) const FINDER: Finder = Finder { name: "peeling", applies, find };

fn applies(&Request { scoring, board, .. }: &Request) -> bool {
    scoring.primes && scoring.longest > NECK + 1 && board.rows().min(board.columns()) > NECK
}

fn find(request: &mut Request) {
    let length =
        request.scoring.prime_length(request.board).max(request.scoring.longest.min(SHORT));
    let starts = rim(request);
    let first_cell = request.board.cell(first_column(request.board, &starts, length), 0);
    let rim = Rim { starts, first_cell, remoteness, allows: leaves_it_sound };
    if request.share <= 2 && request.scoring.prime_length(request.board) <= 3 {
        skimming::find(request, &rim);
        if !request.found.is_empty() {
            return;
        }
    }
    long_primes::search(request, length, Some(&rim));
    // Each further length would give the beam one more layer to search.
    let longest = request.longest_found();
    if request.board.left > longest + SHORT * SHORT {
        request.found.retain(|path| path.cells.len() == longest);
    }
}

/// The side of the least square at the bottom left that reaches the cell.
#[inline]
fn remoteness(board: &Board, cell: Cell) -> usize {
    let (column, level) = board.place(cell);
    column.max(level)
}

/// The remotest tops of columns.
fn rim(request: &mut Request) -> Vec<Cell> {
    let board = request.board;
    request.context.meter.scanned(16 * board.columns());
    let top = |column| Some(board.cell(column, board.height(column).checked_sub(1)?));
    let mut tops = Vec::from_iter((0..board.columns()).filter_map(top));
    let furthest = tops.iter().map(|&cell| remoteness(board, cell)).max();
    tops.retain(|&cell| Some(remoteness(board, cell)) == furthest);
    tops
}

/// The leftmost column that a path may enter. Paths that roamed further would shave a strip down to
/// its neck, where hardly any fits.
fn first_column(board: &Board, starts: &[Cell], length: usize) -> usize {
    let last = board.place(starts[0]).0;
    let mut cells = 0;
    let has_room = |&column: &usize| {
        cells += board.height(column);
        column + NECK <= last + 1 && cells >= 4 * length
    };
    (0..=last).rev().find(has_room).unwrap_or(0)
}

/// Whether a move would leave neither a neck nor a column of one digit.
fn leaves_it_sound(board: &Board, path: &[Cell], is_taken: &[bool]) -> bool {
    let height = |column| {
        let Some(column) = Some(column).filter(|&column| column < board.columns()) else {
            return 0;
        };
        let cells = board.cell(column, 0)..board.cell(column, board.height(column));
        cells.filter(|&cell| !is_taken[cell as usize]).take(NECK).count()
    };
    let is_sound = |column| match height(column) {
        NECK => true,
        low => low != 1 && low >= height(column + 1) && height(column + 3) == 0,
    };
    path.iter()
        .map(|&cell| board.place(cell))
        .all(|(column, level)| level >= NECK || is_sound(column))
}
