//! Which paths score on a board, and what they are worth.

mod all;
mod flaws;

use std::sync::Arc;

use gridseek::{Meter, Score};
use smallvec::SmallVec;

pub use all::AllPaths;
pub(crate) use flaws::Flaw;

use crate::board::{Board, Cell};
use crate::prime::{self, KnownPrimes, WORD_DIGITS};
use crate::rules::{Rules, can_end_prime};

/// Up to this length, paths are few enough to list.
pub(crate) const SHORT: usize = 8;

/// A move that scores. Moves worth 0 only waste a turn, so no list holds them.
#[derive(Debug, Clone)]
pub struct Path {
    pub(crate) cells: SmallVec<[Cell; 8]>,
    pub(crate) points: Score,
    /// A number for the finder that it came from.
    pub(crate) finder: Option<u8>,
    /// Known only where every path is listed.
    pub(crate) flaw: Option<Flaw>,
}

impl Path {
    #[inline]
    pub(crate) fn new(cells: SmallVec<[Cell; 8]>, points: Score) -> Self {
        Path { cells, points, finder: None, flaw: None }
    }

    fn set(&self) -> SmallVec<[Cell; 8]> {
        let mut cells = self.cells.clone();
        cells.sort_unstable();
        cells
    }
}

/// Paths over the same cells for the same points are one move.
impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        let is_alike = self.points == other.points && self.cells.len() == other.cells.len();
        is_alike && (self.cells == other.cells || self.set() == other.set())
    }
}

/// What the rules mean on one board.
pub(crate) struct Scoring {
    pub rules: Rules,
    pub cells: usize,
    /// The lengths that can score, and the moves that can be made, on so many cells.
    pub shortest: usize,
    pub longest: usize,
    pub turns: usize,
    /// Whether a prime can score, and a palindrome.
    pub primes: bool,
    pub palindromes: bool,
    known_primes: Arc<KnownPrimes>,
}

impl Scoring {
    pub fn new(rules: Rules, board: &Board, known_primes: Arc<KnownPrimes>) -> Self {
        let cells = board.left;
        let on_board = |number: u64| number.min(cells as u64 + 1) as usize;
        let shortest = on_board(rules.shortest).max(2);
        let longest = on_board(rules.longest).min(cells);
        let has = |wanted: fn(u8) -> bool| {
            (0..10).any(|digit| wanted(digit) && board.counts[usize::from(digit)] > 0)
        };
        let turns = on_board(rules.turns).min(cells / shortest);
        let playable = turns > 0 && shortest <= longest;
        let primes = playable && rules.prime_exponent > 0 && has(can_end_prime);
        let palindromes = playable && rules.palindrome_exponent > 0 && has(|digit| digit > 0);
        Scoring { rules, cells, shortest, longest, turns, primes, palindromes, known_primes }
    }

    /// The points of a path of a legal length. Reading the instance has ruled out overflow.
    #[inline]
    pub fn points(&self, length: usize, prime: bool, palindrome: bool) -> Score {
        self.rules.points(length, prime && self.primes, palindrome && self.palindromes).unwrap_or(0)
    }

    /// The move along `cells`, if it is legal and scores, and the search does not stop first.
    pub fn path(&self, board: &Board, cells: &[Cell], meter: &mut Meter) -> Option<Path> {
        if !(self.shortest..=self.longest).contains(&cells.len()) || board.digit(cells[0]) == 0 {
            return None;
        }
        let digits = cells.iter().map(|&cell| board.digit(cell));
        let is_palindrome = digits.clone().eq(digits.clone().rev());
        let may_be_prime = self.primes && can_end_prime(board.digit(cells[cells.len() - 1]));
        if !is_palindrome && !may_be_prime {
            return None;
        }
        let digits: SmallVec<[u8; 32]> = digits.collect();
        meter.scanned(4 * digits.len());
        let prime = may_be_prime && prime::test(&digits, &mut |steps| meter.work(steps))?;
        if prime && digits.len() > WORD_DIGITS {
            self.known_primes.add(&digits);
        }
        let points = self.points(digits.len(), prime, is_palindrome);
        (points > 0).then(|| Path::new(cells.into(), points))
    }

    /// Whether points grow faster than a path's length, so that one long path beats two short ones.
    pub fn favours_long_primes(&self) -> bool {
        self.rules.prime_exponent > 1
    }

    pub fn favours_long_palindromes(&self) -> bool {
        self.palindromes && self.rules.palindrome_exponent > 1
    }

    /// The length at which the turns left would just use up the cells left.
    #[inline]
    pub fn even_share(&self, board: &Board) -> usize {
        board.left.div_ceil((self.turns - board.moves).max(1))
    }

    /// The length of prime to look for.
    pub fn prime_length(&self, board: &Board) -> usize {
        let wanted = if self.favours_long_primes() { self.longest } else { self.even_share(board) };
        wanted.max(self.shortest).min(self.longest).min(board.left)
    }

    /// The longest palindrome worth looking for: where length earns nothing, a long one is no better
    /// than several short ones, and harder to find.
    pub fn palindrome_length(&self, board: &Board) -> usize {
        let is_steep = self.favours_long_palindromes() || self.primes && self.favours_long_primes();
        let share = 2 * self.even_share(board).max(self.shortest);
        if is_steep { self.longest } else { self.longest.min(share.max(SHORT)) }
    }

    /// About how many moves a good game has, to share effort between them.
    pub fn expected_moves(&self) -> usize {
        let is_long = self.primes && self.favours_long_primes() || self.favours_long_palindromes();
        let length = if is_long { self.longest.min(32) } else { 2 };
        self.turns.min(self.cells / length.max(self.shortest)).max(1)
    }

    /// The cells for each digit that can end a prime, where every move uses up one of those and length
    /// earns nothing more. Elsewhere they are not scarce.
    #[inline]
    pub fn cells_an_ending(&self, board: &Board) -> Option<f64> {
        if self.palindromes || self.favours_long_primes() {
            return None;
        }
        Some(board.left as f64 / f64::from(board.endings().max(1)))
    }

    /// A move's points for each cell that it costs. Its turn costs at least an even share of them, and so
    /// does each digit in it that could end a prime.
    #[inline]
    pub fn worth(&self, board: &Board, path: &Path, even_share: usize) -> f64 {
        let mut cost = path.cells.len().max(even_share) as f64;
        if let Some(cells) = self.cells_an_ending(board) {
            let endings = path.cells.iter().filter(|&&cell| can_end_prime(board.digit(cell)));
            cost = cost.max(cells * endings.count() as f64);
        }
        path.points as f64 / cost
    }
}
