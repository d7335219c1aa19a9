//! The rules as the statement gives them, for checking and drawing.

use std::collections::{HashSet, VecDeque};

use gridseek::grid::{Grid, Pos};
use gridseek::{Score, hash};

use crate::format::Coordinates;
use crate::prime::KnownPrimes;
use crate::rules::Rules;

/// A game in progress.
pub(crate) struct Game<'a> {
    rules: Rules,
    start: &'a Grid<u8>,
    known_primes: &'a KnownPrimes,
    /// Each column's digits, from the floor up.
    columns: Vec<VecDeque<u8>>,
    pub points: Score,
    pub cells_left: usize,
    turns_used: u64,
}

/// A legal move, and what it is worth.
pub(crate) struct Turn {
    pub cells: Vec<Pos>,
    pub digits: Vec<u8>,
    pub prime: bool,
    pub palindrome: bool,
    pub points: Score,
}

impl<'a> Game<'a> {
    pub fn new(rules: Rules, start: &'a Grid<u8>, known_primes: &'a KnownPrimes) -> Self {
        let column =
            |column| (0..start.rows()).rev().map(|row| start[Pos::new(row, column)]).collect();
        let columns = (0..start.columns()).map(column).collect();
        let cells_left = start.cells().len();
        Game { rules, start, known_primes, columns, points: 0, cells_left, turns_used: 0 }
    }

    fn level(&self, pos: Pos) -> usize {
        self.start.rows() - 1 - pos.row
    }

    /// Judges a path without playing it, or names the rule that it breaks.
    pub fn judge(&self, path: &[Coordinates]) -> Result<Turn, String> {
        let rules = self.rules;
        let length = path.len();
        if self.turns_used == rules.turns {
            return Err(format!("the instance allows only K = {} moves", rules.turns));
        } else if length as u64 > rules.longest {
            return Err(format!("its length {length} is above l_max = {}", rules.longest));
        } else if (length as u64) < rules.shortest.max(1) {
            return Err(format!("its length {length} is below l_min = {}", rules.shortest.max(1)));
        }
        let mut cells = Vec::<Pos>::with_capacity(length);
        let mut digits = Vec::with_capacity(length);
        for &[x, y] in path {
            let on_board = self.start.step(Pos::new(0, 0), x as isize - 1, y as isize - 1);
            let pos = on_board.ok_or_else(|| format!("the cell ({x}, {y}) is off the board"))?;
            digits.push(
                *self.columns[pos.column]
                    .get(self.level(pos))
                    .ok_or_else(|| format!("the cell ({x}, {y}) is blank"))?,
            );
            cells.push(pos);
        }
        let name = |pos: Pos| format!("({}, {})", pos.row + 1, pos.column + 1);
        let mut seen = HashSet::with_capacity_and_hasher(length, hash::Fast::default());
        if let Some(&pos) =
            cells.iter().find(|pos| !seen.insert(pos.row * self.start.columns() + pos.column))
        {
            return Err(format!("the cell {} is repeated", name(pos)));
        }
        if let Some(pair) =
            cells.windows(2).find(|pair| self.start.neighbours(pair[0]).all(|next| next != pair[1]))
        {
            return Err(format!(
                "the cells {} and {} are not neighbours",
                name(pair[0]),
                name(pair[1])
            ));
        }
        if digits[0] == 0 {
            return Err(format!("it starts on a 0, at {}", name(cells[0])));
        }
        let prime = rules.prime_exponent > 0 && self.known_primes.is_prime(&digits);
        let palindrome = digits.iter().eq(digits.iter().rev());
        let points = rules
            .points(length, prime, palindrome)
            .filter(|points| points.checked_add(self.points).is_some());
        Ok(Turn { cells, digits, prime, palindrome, points: points.ok_or("the score overflows")? })
    }

    pub fn play(&mut self, turn: &Turn) {
        self.turns_used += 1;
        if turn.points > 0 {
            self.points += turn.points;
            self.cells_left -= turn.cells.len();
            // From the top down, so that no cell falls before it goes.
            let mut cells = turn.cells.clone();
            cells.sort_unstable_by_key(|pos| pos.row);
            for pos in cells {
                let level = self.level(pos);
                self.columns[pos.column].remove(level);
            }
        }
    }

    pub fn score(&self) -> Score {
        self.rules.score(self.points, self.cells_left)
    }
}
