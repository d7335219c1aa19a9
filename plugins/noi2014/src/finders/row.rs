//! A board of one row. Nothing falls there, so a game is a set of stretches that do not overlap, and
//! dynamic programming finds the best set. Play sweeps from left to right, and looks a window ahead.

use gridseek::Score;

use super::{Haste, Hunt};
use crate::board::{BLANK, Cell, Path};
use crate::plan::{Plan, SHORT};

/// The window's size, in longest paths.
const WINDOW: usize = 8;
/// Beyond these a sweep takes too long.
const MAX_LENGTH: usize = 32;
const MAX_COLUMNS: usize = 1 << 18;

/// The best play on the end of a window.
#[derive(Clone, Default)]
struct Play {
    /// The cells that it removes if those left halve the score, and its points.
    value: (usize, Score),
    first: Option<Path>,
}

/// The longest stretch that is worth a look.
fn longest(plan: &Plan) -> usize {
    let length_pays = plan.favours_long_primes() || plan.favours_long_palindromes();
    if length_pays { plan.longest } else { plan.longest.min(plan.shortest + SHORT) }
}

/// A sweep takes no heed of the turns. It has only the first round, so that the other finders can beat it.
pub(super) fn suits(hunt: &Hunt) -> bool {
    let (plan, board) = (hunt.plan, hunt.board);
    board.rows() == 1
        && board.columns() <= MAX_COLUMNS
        && longest(plan) <= MAX_LENGTH
        && plan.turns * longest(plan) * 3 >= plan.cells * 2
        && hunt.haste == Haste::Thorough
        && hunt.effort() == 1
}

pub(super) fn find(hunt: &mut Hunt) {
    let (plan, board) = (hunt.plan, hunt.board);
    let cell = |column| board.cell(column, 0);
    let last_gap = (0..board.columns()).rfind(|&column| board.digit(cell(column)) == BLANK);
    hunt.context.meter.scanned(board.columns());
    let starts = last_gap.map_or(0, |gap| gap + 1)..board.columns();
    for start in starts.step_by((WINDOW - 1) * longest(plan)) {
        let window = (start..board.columns()).take(WINDOW * longest(plan)).map(cell);
        if let Some(path) = best_play(hunt, &Vec::from_iter(window)).first {
            return hunt.keep(path);
        }
    }
}

fn best_play(hunt: &mut Hunt, window: &[Cell]) -> Play {
    let (plan, board, meter) = (hunt.plan, hunt.board, &mut hunt.context.meter);
    let backwards = Vec::from_iter(window.iter().rev().copied());
    // Indexed by how many cells of the window's end are in play.
    let mut plays = vec![Play::default()];
    for size in 1..=window.len() {
        let mut best = plays[size - 1].clone();
        for length in plan.shortest..=longest(plan).min(size) {
            if !meter.work(2) {
                return Play::default();
            }
            let (removed, points) = plays[size - length].value;
            let ways = [&window[window.len() - size..][..length], &backwards[size - length..size]];
            for path in ways.into_iter().filter_map(|cells| plan.path(board, cells, meter)) {
                let value =
                    (if plan.rules.halving { removed + length } else { 0 }, points + path.points);
                if value > best.value {
                    best = Play { value, first: Some(path) };
                }
            }
        }
        plays.push(best);
    }
    plays.pop().unwrap_or_default()
}
