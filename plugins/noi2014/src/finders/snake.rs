//! A long self-avoiding path that works its way out of dead ends.

use std::cmp::Reverse;

use gridseek::{Meter, Rng};

use crate::board::{Board, Cell};

pub(super) type Remoteness = fn(&Board, Cell) -> usize;

/// The path, on those cells of a board that `is_open` admits.
pub(super) struct Snake<'a, Open> {
    board: &'a Board,
    is_open: Open,
    /// Which cells it lies on. It clears them when it is dropped.
    taken: &'a mut [bool],
    cells: Vec<Cell>,
    /// If it is to keep to the remotest cells.
    pub remoteness: Option<Remoteness>,
}

impl<'a, Open: Fn(Cell) -> bool> Snake<'a, Open> {
    pub fn new(board: &'a Board, is_open: Open, taken: &'a mut [bool], cells: Vec<Cell>) -> Self {
        for &cell in cells.iter() {
            taken[cell as usize] = true;
        }
        Snake { board, is_open, taken, cells, remoteness: None }
    }

    /// From the tail to the head.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn footprints(&self) -> &[bool] {
        self.taken
    }

    /// Starts again, with `cell` somewhere along a body of about `length`.
    pub fn lay_through(&mut self, cell: Cell, length: usize, rng: &mut Rng, meter: &mut Meter) {
        for cell in self.cells.drain(..) {
            self.taken[cell as usize] = false;
        }
        self.cells.push(cell);
        self.taken[cell as usize] = true;
        self.grow(1 + rng.below(length), 4, rng, meter);
        self.turn_round();
    }

    pub fn turn_round(&mut self) {
        self.cells.reverse();
    }

    /// Draws the head back to `length` cells, but never to none.
    pub fn shrink(&mut self, length: usize) {
        let length = length.max(1).min(self.cells.len());
        for cell in self.cells.drain(length..) {
            self.taken[cell as usize] = false;
        }
    }

    /// Grows the head toward `length` cells. It gives up after `patience` dead ends without a gain.
    pub fn grow(&mut self, length: usize, patience: usize, rng: &mut Rng, meter: &mut Meter) {
        let mut dead_ends = 0;
        while self.cells.len() < length && dead_ends < patience && meter.work(1) {
            let head = self.cells[self.cells.len() - 1];
            // The tightest cell first (Warnsdorff's rule) leaves no pockets. The last steps need no care.
            let is_near_the_end = length - self.cells.len() <= 3;
            let mut noise = rng.bits();
            let next = self.free_neighbours(head).min_by_key(|&cell| {
                noise = noise.rotate_right(8);
                let ways_on = if is_near_the_end { 1 } else { self.free_neighbours(cell).count() };
                let has_far_to_go = length - self.cells.len() > 5;
                let measure = if has_far_to_go { self.remoteness } else { None };
                let remoteness = measure.map_or(0, |measure| measure(self.board, cell));
                (ways_on == 0, Reverse(remoteness), ways_on, noise as u8)
            });
            if let Some(next) = next {
                self.taken[next as usize] = true;
                self.cells.push(next);
                dead_ends = 0;
            } else {
                meter.scanned(self.bite_back(head, rng));
                dead_ends += 1;
            }
        }
    }

    fn free_neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.board
            .neighbours(cell)
            .into_iter()
            .filter(|&next| (self.is_open)(next) && !self.taken[next as usize])
    }

    /// Joins the head to a cell of the body beside it, and cuts the loop open at its other end, which
    /// becomes the head (Pósa's rotation). Returns the cells that it has turned round.
    fn bite_back(&mut self, head: Cell, rng: &mut Rng) -> usize {
        let bitten = self.board.neighbours(head)[rng.below(4)];
        if !self.taken[bitten as usize] {
            return 0;
        }
        let turned = self.cells.iter().rev().take_while(|&&cell| cell != bitten).count();
        let start = self.cells.len() - turned;
        self.cells[start..].reverse();
        turned
    }
}

impl<Open> Drop for Snake<'_, Open> {
    fn drop(&mut self) {
        for &cell in self.cells.iter() {
            self.taken[cell as usize] = false;
        }
    }
}
