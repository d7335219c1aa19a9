//! Every palindrome around a centre, both ends outward. On random digits they are few and short.

use super::{Finder, Request};
use crate::board::{BLANK, Board, Cell};
use crate::paths::Path;
use crate::paths::{SHORT, Scoring};
use crate::prime::{WORD_DIGITS, is_prime_word};
use crate::rules::can_end_prime;

/// The most cells on either side of the centre.
const REACH: usize = 31;
/// On a board of few digits there is no end of palindromes around one centre.
const STEPS_A_CENTRE: u64 = 128;
/// Where they can all be listed, the few rich centres hold the longest, and get this many.
const STEPS_A_RICH_CENTRE: u64 = 4096;
/// A larger board would take too long to survey.
const MAX_SURVEYED: usize = 1 << 14;
/// What any longer palindrome is worth, in cells: a fall may turn it into a prime one.
const NEAR_MISS: f64 = 0.04;

pub(crate) const FINDER: Finder =
    Finder { name: "short-palindromes", applies: |request| request.scoring.palindromes, find };

fn find(request: &mut Request) {
    let centres = request.patch();
    let scoring = request.scoring;
    let board = request.board;
    let mut arms = Arms::new(board, scoring.palindrome_length(board));
    let steps = if request.has_few_palindromes { STEPS_A_RICH_CENTRE } else { STEPS_A_CENTRE };
    // To score a long one takes a test for primality, which costs more than a thousand steps.
    let mut long_tests = 0..4 + request.budget() / 1024;
    for centre in centres {
        arms.steps_left = steps;
        let mut keep = |cells: &[Cell]| {
            if cells.len() > WORD_DIGITS {
                if !scoring.primes || long_tests.next().is_some() {
                    request.keep_palindrome(cells);
                }
            } else if cells.len() >= scoring.shortest && board.digit(cells[0]) != 0 {
                let points =
                    scoring.points(cells.len(), scoring.primes && spells_prime(board, cells), true);
                request.keep(Path::new(cells.into(), points));
            }
        };
        arms.around_and_beside(centre, &mut keep);
        if !request.context.meter.work(1 + steps - arms.steps_left) {
            return;
        }
    }
}

/// The length of the board's longest palindrome, if they are so few and so short that this finder
/// sees them all. That holds among many random digits, and fails among few or in a pattern.
pub(crate) fn longest_listed_palindrome(board: &Board) -> Option<usize> {
    if board.left > MAX_SURVEYED {
        return None;
    }
    let mut arms = Arms::new(board, usize::MAX);
    let mut longest = 0;
    arms.steps_left = STEPS_A_RICH_CENTRE + STEPS_A_CENTRE / 2 * board.left as u64;
    for centre in board.filled() {
        arms.around_and_beside(centre, &mut |cells: &[Cell]| longest = longest.max(cells.len()));
    }
    (arms.steps_left > 0 && longest < 2 * REACH).then_some(longest)
}

/// What the best palindromic primes on the board earn above ordinary moves on as many cells.
pub(crate) fn palindromic_prime_bonus(scoring: &Scoring, board: &Board, ordinary_rate: f64) -> f64 {
    let mut arms = Arms::new(board, scoring.longest);
    let mut bonus = 0.0;
    // Neighbouring centres mostly share their cells, so only the best of each stretch counts.
    let mut stretch_end = 0;
    let mut best = 0.0;
    for centre in board.filled() {
        arms.steps_left = STEPS_A_CENTRE;
        arms.around(centre, centre, &mut |cells: &[Cell]| {
            if cells.len() <= SHORT / 2 {
                return;
            }
            bonus += NEAR_MISS * ordinary_rate;
            if cells.len() >= scoring.shortest && spells_prime(board, cells) {
                if centre >= stretch_end {
                    bonus += best;
                    best = 0.0;
                    stretch_end = centre + 2 * board.stride;
                }
                best = f64::max(
                    best,
                    scoring.points(cells.len(), true, true) as f64
                        - ordinary_rate * cells.len() as f64
                        - 1.0,
                );
            }
        });
    }
    bonus + best
}

#[inline]
fn spells_prime(board: &Board, palindrome: &[Cell]) -> bool {
    let number =
        || palindrome.iter().fold(0, |number, &cell| 10 * number + u64::from(board.digit(cell)));
    can_end_prime(board.digit(palindrome[0])) && is_prime_word(number())
}

/// A palindrome that grows from the middle of an array.
struct Arms<'a> {
    board: &'a Board,
    longest: usize,
    cells: [Cell; 2 * REACH + 2],
    steps_left: u64,
}

impl<'a> Arms<'a> {
    fn new(board: &'a Board, longest: usize) -> Self {
        Arms {
            board,
            longest: longest.min(2 * REACH + 1),
            cells: [0; 2 * REACH + 2],
            steps_left: 0,
        }
    }

    /// Visits the palindromes around a cell, and around it and an equal neighbour above or to the right.
    #[inline]
    fn around_and_beside(&mut self, centre: Cell, visit: &mut impl FnMut(&[Cell])) {
        self.around(centre, centre, visit);
        for twin in [centre + 1, centre + self.board.stride] {
            if self.board.digit(twin) == self.board.digit(centre) {
                self.around(centre, twin, visit);
            }
        }
    }

    /// Visits the palindromes around one cell, or around two equal neighbours.
    #[inline]
    fn around(&mut self, left: Cell, right: Cell, visit: &mut impl FnMut(&[Cell])) {
        let last = REACH + usize::from(left != right);
        self.cells[REACH] = left;
        self.cells[last] = right;
        if left != right {
            visit(&self.cells[REACH..=last]);
        }
        self.grow(REACH, last, visit);
    }

    fn grow(&mut self, first: usize, last: usize, visit: &mut impl FnMut(&[Cell])) {
        if last - first + 3 > self.longest {
            return;
        }
        let board = self.board;
        let lefts = board.neighbours(self.cells[first]);
        let rights = board.neighbours(self.cells[last]);
        // Bit `4 * l + r` says that the left neighbour `l` and the right neighbour `r` are equal.
        let rights_digits = rights.map(|cell| board.digit(cell));
        let mut pairs = 0u32;
        for (l, left) in lefts.into_iter().enumerate() {
            let digit = board.digit(left);
            let is_open = (digit != BLANK) & (first == last || left != self.cells[first + 1]);
            for (r, &other) in rights_digits.iter().enumerate() {
                pairs |= u32::from(is_open & (digit == other)) << (4 * l + r);
            }
        }
        if first == last {
            // Around a single cell, each pair would come up both ways round.
            pairs &= 0b0000_1000_1100_1110;
        }
        while pairs != 0 && self.steps_left > 0 {
            let pair = pairs.trailing_zeros() as usize;
            pairs &= pairs - 1;
            let left = lefts[pair / 4 % 4];
            let right = rights[pair % 4];
            if left != right
                && self.cells[first..=last].iter().all(|&cell| cell != left && cell != right)
            {
                self.steps_left -= 1;
                self.cells[first - 1] = left;
                self.cells[last + 1] = right;
                visit(&self.cells[first - 1..=last + 1]);
                self.grow(first - 1, last + 1, visit);
            }
        }
    }
}
