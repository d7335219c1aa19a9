//! Under `F = 1` each cell that stays costs half the score. This estimates how hard a board is to
//! clear, in cells, with weights tuned by trial on generated boards.

use std::array;

use gridseek::Weights;

use crate::board::{Board, Cell};
use crate::paths::Scoring;
use crate::rules::Rules;

/// Above this many cells, the end of the game is too far off to plan for.
pub(super) const MANY_CELLS: usize = 400;
/// No promise makes up for a cell that is sure to stay.
const LOST_CELL: f64 = 1000.0;

/// How much to fear for single columns. Any of them can strand a cell long before the game ends,
/// and only on a small board does a beam hold enough different lines to need no such care.
pub(crate) fn caution(rules: Rules, board: &Board) -> f64 {
    let span = board.columns().max(board.left.isqrt()) as f64;
    if rules.halving { ((span - 11.0) / 30.0).clamp(0.0, 3.0) } else { 0.0 }
}

#[inline]
pub(crate) fn risk(scoring: &Scoring, caution: f64, board: &Board, weights: &Weights) -> f64 {
    let left = board.left as f64;
    let outline = f64::from(board.outline);
    let islands = f64::from(board.islands);
    let beyond_reach = board.left.saturating_sub((scoring.turns - board.moves) * scoring.longest);
    let mut risk = LOST_CELL * (board.stranded(scoring.shortest) + beyond_reach) as f64;
    if caution > 0.0 {
        let local = column_risk(scoring, board) + 0.25 * outline + 3.0 * islands;
        risk += caution * weights.get(6, 0.2..1.8) * local;
    } else {
        risk += LOST_CELL * board.dead_zeros() as f64;
    }
    if scoring.cells > MANY_CELLS {
        // Greed would leave a heap of zeros, too few digits to end a prime, and lone towers.
        let zeros = f64::from(board.counts[0]);
        risk += 14.0 * zeros * zeros / (left + 8.0) + 0.7 * outline + 3.0 * islands;
        if scoring.primes {
            risk += 0.08 * left * left / f64::from(board.endings() + 4);
        }
    }
    if !scoring.primes {
        // A palindrome takes its digits in pairs, bar the one at its centre.
        let kinds =
            |test: fn(u32) -> bool| board.counts.into_iter().filter(|&n| test(n)).count() as f64;
        risk += 120.0 * kinds(|n| n % 2 == 1) / (left + 20.0) + 3.0 * kinds(|n| n == 1)
            - 8.0 * board.alike_pairs() as f64 / (left + 8.0);
    }
    risk
}

/// The cells that are sure to stay once `cells` go, and the islands then.
pub(super) fn damage(scoring: &Scoring, board: &mut Board, cells: &[Cell]) -> (usize, u32) {
    let removed = board.remove(cells);
    let damage = (board.stranded(scoring.shortest) + board.dead_zeros(), board.islands);
    board.restore(&removed);
    damage
}

/// What each column risks among its two neighbours: a zero needs cells on both sides, and other
/// digits need one nearby that can end a prime.
#[inline]
fn column_risk(scoring: &Scoring, board: &Board) -> f64 {
    let mut columns = board.skyline[1..].iter().zip(&board.tallies).map(|(&height, tally)| {
        Column { height: height as f32, zeros: tally.zeros as f32, endings: tally.endings as f32 }
    });
    let mut left = Column::default();
    let mut here = columns.next().unwrap_or_default();
    let mut sums = [0.0; 3];
    for right in columns.chain([Column::default()]) {
        let terms = [
            here.zeros / (left.height.min(right.height) + 1.0),
            here.zeros / (left.height + here.height + right.height).max(1.0),
            (here.height - here.endings) / (left.endings + here.endings + right.endings + 1.0),
        ];
        sums = array::from_fn(|index| sums[index] + terms[index]);
        left = here;
        here = right;
    }
    let [exposed_zeros, dense_zeros, unended] = sums.map(f64::from);
    3.0 * exposed_zeros + 10.0 * dense_zeros + if scoring.primes { 0.5 * unended } else { 0.0 }
}

#[derive(Clone, Copy, Default)]
struct Column {
    height: f32,
    zeros: f32,
    endings: f32,
}
