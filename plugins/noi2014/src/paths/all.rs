use gridseek::{Meter, Next};

use super::{Path, Scoring};
use crate::board::{BLANK, Board, Cell};

/// A depth-first walk over every self-avoiding path of the board.
#[derive(Default)]
pub struct AllPaths {
    /// The cells before this one have all been a start.
    start: usize,
    cells: Vec<Cell>,
    /// How many neighbours of each of them have been tried.
    tried: Vec<u8>,
}

impl AllPaths {
    /// The next path that scores; `Partial` once the meter has passed `until` or the search stops.
    pub(crate) fn next(
        &mut self,
        scoring: &Scoring,
        board: &Board,
        meter: &mut Meter,
        until: u64,
    ) -> Next<Path> {
        while meter.nodes() < until && meter.work(1) {
            if !self.step(scoring, board, meter) {
                return Next::Done;
            }
            if let Some(path) = scoring.path(board, &self.cells, meter) {
                return Next::Move(path);
            }
        }
        Next::Partial
    }

    /// Goes on to the next path, and says whether there is one.
    fn step(&mut self, scoring: &Scoring, board: &Board, meter: &mut Meter) -> bool {
        while let (Some(&head), Some(tried)) = (self.cells.last(), self.tried.last_mut()) {
            if *tried == 4 || self.cells.len() >= scoring.longest {
                self.cells.pop();
                self.tried.pop();
                continue;
            }
            let next = board.neighbours(head)[usize::from(*tried)];
            *tried += 1;
            // A look along a long path is many steps' work, and `auto` shares out its time by those.
            _ = meter.work(self.cells.len() as u64 / 32);
            if board.digit(next) != BLANK && !self.cells.iter().rev().any(|&cell| cell == next) {
                self.cells.push(next);
                self.tried.push(0);
                return true;
            }
        }
        let Some(gap) = board.digits[self.start..].iter().position(|digit| (1..10).contains(digit))
        else {
            return false;
        };
        meter.scanned(gap);
        self.cells.push((self.start + gap) as Cell);
        self.tried.push(0);
        self.start += gap + 1;
        true
    }
}
