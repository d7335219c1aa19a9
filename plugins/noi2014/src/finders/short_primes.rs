//! Primes of a few digits, listed backwards from their last digit.
//!
//! A board has thousands, so they are listed by how many of the digits 1, 3, 7 and 9 they use up:
//! every later prime needs one of those to end on. The list stops once there are enough.

use std::ops::RangeInclusive;

use super::{Finder, Request};
use crate::board::{BLANK, Cell};
use crate::paths::Path;
use crate::paths::SHORT;
use crate::prime::is_prime_word;
use crate::rules::can_end_prime;

pub(crate) const FINDER: Finder = Finder {
    name: "short-primes",
    applies: |request| request.scoring.primes && request.scoring.shortest <= SHORT,
    find,
};

fn find(request: &mut Request) {
    let cells = request.patch();
    let scoring = request.scoring;
    let board = request.board;
    let mut ends: Vec<Cell> =
        cells.iter().copied().filter(|&cell| can_end_prime(board.digit(cell))).collect();
    request.context.rng.shuffle(&mut ends);
    let best = scoring
        .prime_length(board)
        .max(request.share)
        .min(scoring.longest)
        .min(board.left)
        .min(SHORT);
    let longest = scoring.longest.min(SHORT);
    let enough =
        if request.is_quick { 4 } else { (24 * request.effort.isqrt()).min(8 * cells.len()) };
    let mut walk = Walk { request, cells: [0; SHORT], lengths: 0..=0, primes: 0, steps_left: 0 };

    if best <= 3 {
        // The shortest are few, and each earns its spare 1 on the fewest cells: take them all.
        walk.lengths = scoring.shortest..=longest.min(3);
        walk.visit(&ends, None, usize::MAX);
        // Longer ones that use just one ending take off the other digits, which would be left over.
        if let Some(cells) = scoring.cells_an_ending(board) {
            walk.lengths = scoring.shortest.max(4)..=longest.min(cells as usize + 2);
            if !walk.lengths.is_empty() {
                walk.visit(&ends, Some(0), walk.primes + enough);
            }
        }
    } else {
        walk.cheapest_first(&ends, best..=best, enough);
    }
    // Other lengths help to clear a board, and stand in where the best is scarce, as on a thin one.
    let are_scarce = walk.primes == 0 || best > 3 && board.rows().min(board.columns()) <= 2;
    let is_shallow =
        scoring.rules.halving && board.columns() > 11 && board.left <= 3 * board.columns();
    if are_scarce && walk.request.tries_all_lengths() || is_shallow || board.left <= 4 * best {
        let shortest = if best <= 3 { scoring.shortest.max(4) } else { scoring.shortest };
        walk.cheapest_first(&ends, shortest..=longest, enough);
    }
}

struct Walk<'h, 'a> {
    request: &'h mut Request<'a>,
    /// The path so far, from its last cell back.
    cells: [Cell; SHORT],
    lengths: RangeInclusive<usize>,
    primes: usize,
    steps_left: u64,
}

impl Walk<'_, '_> {
    fn cheapest_first(&mut self, ends: &[Cell], lengths: RangeInclusive<usize>, wanted: usize) {
        self.lengths = lengths;
        self.primes = 0;
        for spent in 0..*self.lengths.end() {
            if self.primes < wanted / 2 && !self.lengths.is_empty() {
                self.visit(ends, Some(spent), wanted);
            }
        }
    }

    /// Lists the primes that end on one of `ends` and use just `spent` further such digits, until
    /// there are `wanted`.
    fn visit(&mut self, ends: &[Cell], spent: Option<usize>, wanted: usize) {
        /// So that a few rich corners do not supply the whole list.
        const STEPS_AN_END: u64 = 400;
        for &end in ends {
            self.cells[0] = end;
            self.steps_left = STEPS_AN_END;
            self.extend(1, self.request.board.digit(end).into(), 10, spent);
            if !self.request.context.meter.work(STEPS_AN_END - self.steps_left)
                || self.primes >= wanted
            {
                return;
            }
        }
    }

    /// Puts one more digit, worth `unit`, in front of the `length` that spell `number`.
    fn extend(&mut self, length: usize, number: u64, unit: u64, to_spend: Option<usize>) {
        let board = self.request.board;
        let neighbours = board.neighbours(self.cells[length - 1]);
        let turn = number as usize / 3;
        for next in (turn..turn + 4).map(|side| neighbours[side % 4]) {
            let digit = board.digit(next);
            let cost = usize::from(can_end_prime(digit));
            if digit == BLANK
                || to_spend.is_some_and(|left| left < cost)
                || self.steps_left == 0
                || self.cells[..length].contains(&next)
            {
                continue;
            }
            self.steps_left -= 1;
            self.cells[length] = next;
            let number = number + unit * u64::from(digit);
            let to_spend = to_spend.map(|left| left - cost);
            if self.lengths.contains(&(length + 1))
                && digit != 0
                && to_spend.unwrap_or(0) == 0
                && is_prime_word(number)
            {
                self.keep(length + 1);
            }
            if length + to_spend.unwrap_or(0).max(1) < *self.lengths.end() {
                self.extend(length + 1, number, unit * 10, to_spend);
            }
        }
    }

    fn keep(&mut self, length: usize) {
        let scoring = self.request.scoring;
        let board = self.request.board;
        let cells = &self.cells[..length];
        let digits = cells.iter().map(|&cell| board.digit(cell));
        // The palindromes' finder has these.
        if !(scoring.palindromes && digits.clone().eq(digits.rev())) {
            let path = Path::new(
                cells.iter().rev().copied().collect(),
                scoring.points(length, true, false),
            );
            self.request.keep(path);
            self.primes += 1;
        }
    }
}
