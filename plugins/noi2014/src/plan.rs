//! What the rules mean on this board: which paths can score, and which are worth looking for.

use std::sync::Arc;

use gridseek::{Meter, Score};

use crate::board::{Board, Cell, Path};
use crate::bound::Ceilings;
use crate::clearance;
use crate::finders::longest_listed_palindrome;
use crate::prime::{self, KnownPrimes, WORD_DIGITS};
use crate::rules::Rules;

/// Up to this length, paths are few enough to list.
pub(crate) const SHORT: usize = 8;
/// Above this many cells, the end of the game is too far off to plan for.
pub(crate) const MANY_CELLS: usize = 400;

/// The digits in which a prime of two digits or more can end.
#[inline]
pub(crate) fn can_end_prime(digit: u8) -> bool {
    0b10_1000_1010 >> digit & 1 == 1
}

/// The one-off analysis of an instance, shared by all its states.
pub struct Plan {
    pub(crate) rules: Rules,
    pub(crate) cells: usize,
    /// The lengths that can score, and the moves that can be made, on so many cells.
    pub(crate) shortest: usize,
    pub(crate) longest: usize,
    pub(crate) turns: usize,
    /// Whether a prime can score, and a palindrome.
    pub(crate) primes: bool,
    pub(crate) palindromes: bool,
    /// The kind of move that can be had almost anywhere, by which the guide prices cells and turns.
    pub(crate) ordinary_length: usize,
    /// Its points a cell, without the 1 that every move earns.
    pub(crate) ordinary_rate: f64,
    /// Whether it is a prime, and not a palindrome.
    pub(crate) prefers_primes: bool,
    /// Whether ordinary moves use up the turns before the cells. A beam's layers are then moves.
    pub(crate) turns_run_out: bool,
    /// The cells in one layer of a beam. Where moves are long, thin layers would hold only poor ones.
    pub(crate) layer_cells: u32,
    /// Whether the guide looks for palindromic primes: they must be rare, rich and cheap to find.
    pub(crate) looks_ahead: bool,
    /// Whether long palindromes pay, and are so few that listing them beats growing them.
    pub(crate) lists_long_palindromes: bool,
    /// How much the guide fears for single columns, where the board must be cleared.
    pub(crate) caution: f64,
    pub(crate) ceilings: Ceilings,
    known_primes: Arc<KnownPrimes>,
}

impl Plan {
    pub(crate) fn new(rules: Rules, board: &Board, known_primes: Arc<KnownPrimes>) -> Self {
        let cells = board.left;
        let on_board = |number: u64| number.min(cells as u64 + 1) as usize;
        let (shortest, longest) =
            (on_board(rules.shortest).max(2), on_board(rules.longest).min(cells));
        let has = |wanted: fn(u8) -> bool| {
            (0..10).any(|digit| wanted(digit) && board.counts[usize::from(digit)] > 0)
        };
        let turns = on_board(rules.turns).min(cells / shortest);
        let playable = turns > 0 && shortest <= longest;
        let mut plan = Plan {
            rules,
            cells,
            shortest,
            longest,
            turns,
            primes: playable && rules.prime_exponent > 0 && has(can_end_prime),
            palindromes: playable && rules.palindrome_exponent > 0 && has(|digit| digit > 0),
            ordinary_length: 1,
            ordinary_rate: 1.0,
            layer_cells: 1,
            looks_ahead: false,
            prefers_primes: false,
            turns_run_out: false,
            lists_long_palindromes: false,
            caution: clearance::caution(rules, board),
            ceilings: Ceilings::default(),
            known_primes,
        };
        if plan.primes || plan.palindromes {
            plan.choose_ordinary_move(board);
        }
        plan.looks_ahead =
            plan.primes && plan.favours_long_palindromes() && longest <= SHORT + 2 && cells <= 256;
        plan.ceilings = Ceilings::new(&plan);
        plan
    }

    /// Settles the kind of move that most of a good game is made of, and the layers that suit it.
    fn choose_ordinary_move(&mut self, board: &Board) {
        let rules = self.rules;
        let listed =
            self.long_palindromes_pay(board).then(|| longest_listed_palindrome(board)).flatten();
        self.lists_long_palindromes = listed.is_some();
        let prime =
            self.primes && (!self.palindromes || rules.prime_exponent >= rules.palindrome_exponent);
        let usual = match listed {
            _ if prime => WORD_DIGITS,
            Some(longest) => SHORT.max(longest * 2 / 3),
            None => SHORT,
        };
        let length = self.longest.min(usual).max(self.shortest);
        (self.prefers_primes, self.ordinary_length) = (prime, length);
        self.ordinary_rate = (self.points(length, prime, !prime) - 1) as f64 / length as f64;
        self.turns_run_out = !rules.halving && self.turns * length <= self.cells;
        if prime && self.favours_long_primes() && !rules.halving {
            self.layer_cells = length as u32 * 3 / 4;
        }
    }

    /// The points of a path of a legal length. Reading the instance has ruled out overflow.
    #[inline]
    pub(crate) fn points(&self, length: usize, prime: bool, palindrome: bool) -> Score {
        self.rules.points(length, prime && self.primes, palindrome && self.palindromes).unwrap_or(0)
    }

    /// The move along `cells`, if it is legal and scores, and the search does not stop first.
    pub(crate) fn path(&self, board: &Board, cells: &[Cell], meter: &mut Meter) -> Option<Path> {
        if !(self.shortest..=self.longest).contains(&cells.len()) || board.digit(cells[0]) == 0 {
            return None;
        }
        let digits: smallvec::SmallVec<[u8; 32]> =
            cells.iter().map(|&cell| board.digit(cell)).collect();
        meter.scanned(4 * digits.len());
        let prime = self.primes
            && can_end_prime(digits[digits.len() - 1])
            && prime::test(&digits, &mut |steps| meter.work(steps))?;
        if prime && digits.len() > WORD_DIGITS {
            self.known_primes.add(&digits);
        }
        let points = self.points(digits.len(), prime, digits.iter().eq(digits.iter().rev()));
        (points > 0).then(|| Path { cells: cells.into(), points })
    }

    /// Whether points grow faster than a path's length, so that one long path beats two short ones.
    pub(crate) fn favours_long_primes(&self) -> bool {
        self.rules.prime_exponent > 1
    }

    pub(crate) fn favours_long_palindromes(&self) -> bool {
        self.palindromes && self.rules.palindrome_exponent > 1
    }

    /// The length at which the turns left would just use up the cells left.
    #[inline]
    pub(crate) fn even_share(&self, board: &Board) -> usize {
        board.left.div_ceil((self.turns - board.moves).max(1))
    }

    /// The length of prime to look for.
    pub(crate) fn prime_length(&self, board: &Board) -> usize {
        let wanted = if self.favours_long_primes() { self.longest } else { self.even_share(board) };
        wanted.max(self.shortest).min(self.longest).min(board.left)
    }

    fn long_palindromes_pay(&self, board: &Board) -> bool {
        let pays =
            self.favours_long_palindromes() || self.even_share(board).max(self.shortest) > SHORT;
        self.palindromes && pays && self.longest.min(board.left) > 2 * SHORT
    }

    /// Whether palindromes too long or too many to list are worth looking for.
    pub(crate) fn wants_long_palindromes(&self, board: &Board) -> bool {
        self.long_palindromes_pay(board) && !self.lists_long_palindromes
    }

    /// Whether finding a good move takes a search of its own.
    pub(crate) fn has_long_paths(&self, board: &Board) -> bool {
        self.prefers_primes && self.prime_length(board) > SHORT
            || self.wants_long_palindromes(board)
    }

    /// Whether a game is so long that only the best few moves of each state are worth weighing.
    pub(crate) fn wants_few_moves(&self) -> bool {
        self.cells > 1024 && !self.rules.halving
    }

    /// Whether the board must be cleared, and is so large that greed early on would rule that out.
    #[inline]
    pub(crate) fn is_long_clearance(&self) -> bool {
        self.rules.halving && self.cells > MANY_CELLS
    }

    /// About how many moves a good game has, to share effort between them.
    pub(crate) fn expected_moves(&self) -> usize {
        let is_long = self.primes && self.favours_long_primes() || self.favours_long_palindromes();
        let length = if is_long { self.longest.min(32) } else { 2 };
        self.turns.min(self.cells / length.max(self.shortest)).max(1)
    }

    /// A move's points, less what its cells would earn anyway where cells are what runs out.
    #[inline]
    pub(crate) fn worth(&self, path: &Path) -> Score {
        let is_linear = self.rules.prime_exponent.max(self.rules.palindrome_exponent) == 1;
        let cells_run_out = self.turns * 3 >= self.cells;
        if is_linear && cells_run_out {
            64 * path.points / path.cells.len() as Score
        } else {
            path.points
        }
    }
}
