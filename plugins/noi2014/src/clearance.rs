//! Under `F = 1` each cell that stays costs half the score. This estimates how hard a board is to
//! clear, in cells, with weights tuned by trial on generated boards.

use std::array;

use gridseek::Weights;

use crate::board::Board;
use crate::plan::{Plan, can_end_prime};
use crate::rules::Rules;
use crate::shape::Shape;

/// No promise makes up for a cell that is sure to stay.
const LOST_CELL: f64 = 1000.0;

/// How much to fear for single columns. Any of them can strand a cell long before the game ends,
/// and only on a small board does a beam hold enough different lines to need no such care.
pub(crate) fn caution(rules: Rules, board: &Board) -> f64 {
    let span = board.columns().max(board.left.isqrt()) as f64;
    if rules.halving { ((span - 11.0) / 30.0).clamp(0.0, 3.0) } else { 0.0 }
}

#[inline]
pub(crate) fn risk(plan: &Plan, board: &Board, shape: Shape, weights: &Weights) -> f64 {
    let (left, outline, islands) =
        (board.left as f64, f64::from(shape.outline), f64::from(shape.islands));
    let beyond_reach = board.left.saturating_sub((plan.turns - board.moves) * plan.longest);
    let mut risk = LOST_CELL * (shape.stranded + beyond_reach) as f64;
    if plan.caution > 0.0 {
        let local = column_risk(plan, board) + 0.25 * outline + 3.0 * islands;
        risk += plan.caution * weights.get(6, 0.2..1.8) * local;
    } else {
        risk += LOST_CELL * dead_zeros(board) as f64;
    }
    if plan.is_long_clearance() {
        // Greed would leave a heap of zeros, too few digits to end a prime, and lone towers.
        let zeros = f64::from(board.counts[0]);
        risk += 14.0 * zeros * zeros / (left + 8.0) + 0.7 * outline + 3.0 * islands;
        if plan.primes {
            risk += 0.08 * left * left / f64::from(board.endings() + 4);
        }
    }
    if !plan.primes {
        // A palindrome takes its digits in pairs, bar the one at its centre.
        let kinds =
            |test: fn(u32) -> bool| board.counts.into_iter().filter(|&n| test(n)).count() as f64;
        risk += 120.0 * kinds(|n| n % 2 == 1) / (left + 20.0) + 3.0 * kinds(|n| n == 1)
            - 8.0 * board.alike_pairs() as f64 / (left + 8.0);
    }
    risk
}

/// The zeros that lie alone at the end of an island. A zero can neither start nor end a path.
#[inline]
fn dead_zeros(board: &Board) -> usize {
    let height = |column: usize| board.skyline.get(column).copied().unwrap_or(0);
    let is_dead = |&column: &usize| {
        height(column) == 1
            && board.digit(board.cell(column, 0)) == 0
            && (height(column.wrapping_sub(1)) == 0 || height(column + 1) == 0)
    };
    (0..board.skyline.len()).filter(is_dead).count()
}

/// What each column risks among its two neighbours: a zero needs cells on both sides, and other
/// digits need one nearby that can end a prime.
#[inline]
fn column_risk(plan: &Plan, board: &Board) -> f64 {
    let mut columns = board.skyline.iter().zip(&board.tallies).map(|(&height, tally)| Column {
        height: height as f32,
        zeros: tally.zeros as f32,
        endings: tally.endings as f32,
    });
    let (mut left, mut here) = (Column::default(), columns.next().unwrap_or_default());
    let mut sums = [0.0; 3];
    for right in columns.chain([Column::default()]) {
        let terms = [
            here.zeros / (left.height.min(right.height) + 1.0),
            here.zeros / (left.height + here.height + right.height).max(1.0),
            (here.height - here.endings) / (left.endings + here.endings + right.endings + 1.0),
        ];
        sums = array::from_fn(|index| sums[index] + terms[index]);
        (left, here) = (here, right);
    }
    let [exposed_zeros, dense_zeros, unended] = sums.map(f64::from);
    3.0 * exposed_zeros + 10.0 * dense_zeros + if plan.primes { 0.5 * unended } else { 0.0 }
}

#[derive(Clone, Copy, Default)]
struct Column {
    height: f32,
    zeros: f32,
    endings: f32,
}

/// The digits of one column that decide whether it can be cleared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    zeros: u32,
    endings: u32,
}

impl Tally {
    #[inline]
    pub(crate) fn add(&mut self, digit: u8) {
        self.zeros += u32::from(digit == 0);
        self.endings += u32::from(can_end_prime(digit));
    }

    #[inline]
    pub(crate) fn remove(&mut self, digit: u8) {
        self.zeros -= u32::from(digit == 0);
        self.endings -= u32::from(can_end_prime(digit));
    }
}
