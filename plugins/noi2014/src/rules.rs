//! The first line of an instance, and the arithmetic of points.

use gridseek::Score;

pub(crate) const MAX_CELLS: usize = 1 << 25;

/// `K l_min l_max c1 c2 F`, as the instance gives them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rules {
    pub turns: u64,
    pub shortest: u64,
    pub longest: u64,
    pub prime_exponent: u64,
    pub palindrome_exponent: u64,
    pub halving: bool,
}

impl Rules {
    /// The points of a path, or `None` if they overflow. A path worth 0 stays on the board.
    #[inline]
    pub fn points(&self, length: usize, prime: bool, palindrome: bool) -> Option<Score> {
        let bonus = |earned: bool, exponent: u64| match earned && length > 1 {
            true => (length as Score).checked_pow(exponent.try_into().ok()?),
            false => Some(1),
        };
        match (bonus(prime, self.prime_exponent)?, bonus(palindrome, self.palindrome_exponent)?) {
            (1, 1) => Some(0),
            (p, q) => p.checked_add(q),
        }
    }

    /// The score of a game that earned `points` and left `cells`.
    #[inline]
    pub fn score(&self, points: Score, cells: usize) -> Score {
        if self.halving { points >> cells.min(63) } else { points }
    }

    /// A number that the points of a game on `cells` cells cannot exceed, or `None` if it overflows.
    ///
    /// Bar the constant 1, points are convex in a path's length, so no game beats paths of the
    /// greatest length at the best rate, plus 2 for each move.
    pub fn ceiling(&self, cells: usize) -> Option<Score> {
        let longest = self.longest.min(cells as u64);
        let moves = self.turns.min(cells as u64 / self.shortest.max(2));
        if moves == 0 || longest < 2 {
            return Some(0);
        }
        let best = i128::from(self.points(longest as usize, true, true)?);
        let by_cells = best * cells as i128 / i128::from(longest) + 2 * i128::from(moves);
        Score::try_from(by_cells.min(best * i128::from(moves)))
            .ok()
            .filter(|&most| most < Score::MAX)
    }
}

/// The digits in which a prime of two digits or more can end.
#[inline]
pub(crate) fn can_end_prime(digit: u8) -> bool {
    0b10_1000_1010 >> digit & 1 == 1
}
