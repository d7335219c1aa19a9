use gridseek::grid::{Grid, Pos};

use crate::store::Lit;

/// A grid of literals with a rim of false ones, so that each cell has eight neighbours.
#[derive(Clone)]
pub(super) struct Area {
    pub cells: Vec<Lit>,
    pub width: usize,
}

impl Area {
    pub fn new(grid: &Grid<Lit>) -> Self {
        let width = grid.columns() + 1;
        let mut area = Area { cells: vec![Lit::FALSE; (grid.rows() + 2) * width + 1], width };
        for pos in grid.positions() {
            let cell = area.number(pos);
            area.cells[cell] = grid[pos];
        }
        area
    }

    pub fn number(&self, pos: Pos) -> usize {
        (pos.row + 1) * self.width + pos.column + 1
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell + 1, cell + self.width, cell - 1, cell - self.width]
    }

    /// The eight cells round one, in order. Those at its sides have the even places.
    #[inline(always)]
    pub fn ring(&self, cell: usize) -> [usize; 8] {
        let [right, down, left, up] = self.neighbours(cell);
        [right, down + 1, down, down - 1, left, up - 1, up, up + 1]
    }

    pub fn is_rim(&self, cell: usize) -> bool {
        cell <= self.width
            || cell >= self.cells.len() - self.width - 1
            || cell.is_multiple_of(self.width)
    }

    pub fn watched(&self) -> Vec<Lit> {
        self.cells.iter().filter(|lit| lit.variable() > 0).flat_map(|lit| lit.both()).collect()
    }
}
