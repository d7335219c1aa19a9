//! The kind of game that an instance calls for.

use super::clearance::{self, MANY_CELLS};
use crate::board::Board;
use crate::finders::short_palindromes::longest_listed_palindrome;
use crate::paths::{SHORT, Scoring};
use crate::prime::WORD_DIGITS;

/// The kind of move that can be had almost anywhere, and that most of a good game is made of. The
/// guide prices cells and turns by it.
pub(super) struct Ordinary {
    pub length: usize,
    /// Its points a cell, without the 1 that every move earns.
    pub rate: f64,
    /// Whether it is a prime, and not a palindrome.
    pub is_prime: bool,
}

/// What a beam's layers are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layers {
    /// Moves, where ordinary ones use up the turns before the cells.
    Moves,
    /// So many cells. Where moves are long, thin layers would hold only poor ones.
    Cells(u32),
}

pub(crate) struct Style {
    pub(super) ordinary: Ordinary,
    pub(super) layers: Layers,
    /// Whether long palindromes pay, and are so few that listing them beats growing them.
    pub(super) lists_palindromes: bool,
    /// How much the guide fears for single columns, where the board must be cleared.
    pub caution: f64,
}

impl Style {
    pub fn new(scoring: &Scoring, board: &Board) -> Self {
        let rules = scoring.rules;
        let listed = long_palindromes_pay(scoring, board)
            .then(|| longest_listed_palindrome(board))
            .flatten();
        let is_prime = scoring.primes
            && (!scoring.palindromes || rules.prime_exponent >= rules.palindrome_exponent);
        let usual =
            if is_prime { WORD_DIGITS } else { listed.map_or(SHORT, |it| SHORT.max(it * 2 / 3)) };
        let length = scoring.longest.min(usual).max(scoring.shortest);
        let rate = (scoring.points(length, is_prime, !is_prime) - 1).max(1) as f64 / length as f64;
        let turns_are_scarce = scoring.turns * length <= scoring.cells;
        let layers = if rules.halving {
            Layers::Cells(1)
        } else if turns_are_scarce {
            Layers::Moves
        } else if is_prime && scoring.favours_long_primes() {
            Layers::Cells(length as u32 * 3 / 4)
        } else {
            Layers::Cells(1)
        };
        let ordinary = Ordinary { length, rate, is_prime };
        let caution = clearance::caution(rules, board);
        Style { ordinary, layers, lists_palindromes: listed.is_some(), caution }
    }

    /// Whether palindromes too long or too many to list are worth looking for.
    pub(super) fn grows_palindromes(&self, scoring: &Scoring, board: &Board) -> bool {
        long_palindromes_pay(scoring, board) && !self.lists_palindromes
    }

    /// Whether finding a good move takes a search of its own.
    pub(super) fn has_long_paths(&self, scoring: &Scoring, board: &Board) -> bool {
        self.ordinary.is_prime && scoring.prime_length(board) > SHORT
            || self.grows_palindromes(scoring, board)
    }
}

fn long_palindromes_pay(scoring: &Scoring, board: &Board) -> bool {
    let pays = scoring.favours_long_palindromes()
        || scoring.even_share(board).max(scoring.shortest) > SHORT;
    scoring.palindromes && pays && scoring.longest.min(board.left) > 2 * SHORT
}

/// Whether the board must be cleared, and is so large that greed early on would rule that out.
#[inline]
pub(super) fn is_long_clearance(scoring: &Scoring) -> bool {
    scoring.rules.halving && scoring.cells > MANY_CELLS
}
