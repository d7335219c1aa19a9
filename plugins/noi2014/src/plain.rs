//! The rules as the statement gives them, for checking and drawing.

use gridseek::Score;
use gridseek::grid::{Grid, Pos};

use crate::Noi2014;
use crate::format::Coordinates;

/// A game in progress.
pub(crate) struct Game<'a> {
    instance: &'a Noi2014,
    pub board: Grid<Option<u8>>,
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
    pub fn new(instance: &'a Noi2014) -> Self {
        let board = instance.digits.map(|&digit| Some(digit));
        Game { instance, cells_left: board.cells().len(), board, points: 0, turns_used: 0 }
    }

    /// Judges a path without playing it, or names the rule that it breaks.
    pub fn judge(&mut self, path: &[Coordinates]) -> Result<Turn, String> {
        let (rules, length) = (self.instance.rules, path.len());
        if self.turns_used == rules.turns {
            return Err(format!("the instance allows only K = {} moves", rules.turns));
        } else if length as u64 > rules.longest {
            return Err(format!("its length {length} is above l_max = {}", rules.longest));
        } else if (length as u64) < rules.shortest.max(1) {
            return Err(format!("its length {length} is below l_min = {}", rules.shortest.max(1)));
        }
        let (mut cells, mut digits) =
            (Vec::<Pos>::with_capacity(length), Vec::with_capacity(length));
        for &[x, y] in path {
            let on_board = self.board.step(Pos::new(0, 0), x as isize - 1, y as isize - 1);
            let pos = on_board.ok_or_else(|| format!("the cell ({x}, {y}) is off the board"))?;
            digits.push(self.board[pos].ok_or_else(|| format!("the cell ({x}, {y}) is blank"))?);
            cells.push(pos);
        }
        let name = |pos: Pos| format!("({}, {})", pos.row + 1, pos.column + 1);
        // Lifting the digits off the board, and putting them back, shows a cell that comes twice.
        let repeated = cells.iter().find(|&&pos| self.board[pos].take().is_none());
        cells.iter().zip(&digits).for_each(|(&pos, &digit)| self.board[pos] = Some(digit));
        if let Some(&pos) = repeated {
            return Err(format!("the cell {} is repeated", name(pos)));
        }
        if let Some(pair) =
            cells.windows(2).find(|pair| self.board.neighbours(pair[0]).all(|next| next != pair[1]))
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
        let prime = rules.prime_exponent > 0 && self.instance.known_primes.is_prime(&digits);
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
            self.board.remove(&turn.cells);
        }
    }

    pub fn score(&self) -> Score {
        self.instance.rules.score(self.points, self.cells_left)
    }
}
