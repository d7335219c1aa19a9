//! The rules as they are stated, for checking and drawing.

use std::fmt;

use gridseek::Score;
use gridseek::grid::{Grid, Pos};

use crate::CLEARING_BONUS;

/// One line of an answer: a column from the left and a row from the bottom.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Click {
    pub x: i64,
    pub y: i64,
}

impl fmt::Display for Click {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.x, self.y)
    }
}

/// A game in progress.
pub(crate) struct Game<Colour> {
    grid: Grid<Option<Colour>>,
    /// The columns that are not empty.
    width: usize,
    points: Score,
}

impl<Colour: Copy + PartialEq> Game<Colour> {
    pub fn new(grid: Grid<Option<Colour>>) -> Self {
        let stands = |&column: &usize| grid[Pos::new(grid.rows() - 1, column)].is_some();
        Game { width: (0..grid.columns()).filter(stands).count(), grid, points: 0 }
    }

    /// The board as the player sees it.
    pub fn board(&self) -> &Grid<Option<Colour>> {
        &self.grid
    }

    /// The group that a move removes, or the rule that it breaks.
    pub fn group(&self, Click { x, y }: Click) -> Result<Vec<Pos>, String> {
        let rows = self.grid.rows() as i64;
        let columns = self.grid.columns() as i64;
        if !(0..columns).contains(&x) || !(0..rows).contains(&y) {
            return Err(format!("({x}, {y}) is off the board"));
        }
        let pos = Pos::new((rows - 1 - y) as usize, x as usize);
        match self.grid[pos].map(|_| self.grid.group(pos)) {
            None => Err(format!("({x}, {y}) is empty")),
            Some(group) if group.len() < 2 => {
                Err(format!("({x}, {y}) has no neighbour of its colour"))
            }
            Some(group) => Ok(group),
        }
    }

    pub fn remove(&mut self, group: &[Pos]) {
        self.points += (group.len() as Score - 2).pow(2);
        self.grid.remove(group);
        let floor = self.grid.rows() - 1;
        if group.iter().any(|pos| self.grid[Pos::new(floor, pos.column)].is_none()) {
            let standing: Vec<usize> = (0..self.width)
                .filter(|&column| self.grid[Pos::new(floor, column)].is_some())
                .collect();
            for (to, &from) in standing.iter().enumerate().filter(|&(to, &from)| to != from) {
                for row in (0..=floor).rev() {
                    let Some(colour) = self.grid[Pos::new(row, from)].take() else { break };
                    self.grid[Pos::new(row, to)] = Some(colour);
                }
            }
            self.width = standing.len();
        }
    }

    pub fn score(&self) -> Score {
        self.points + if self.width == 0 { CLEARING_BONUS } else { 0 }
    }
}
