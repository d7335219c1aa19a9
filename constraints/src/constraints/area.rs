use gridseek::grid::{Grid, Pos};

use crate::store::Lit;

/// A grid of literals with a rim of false ones, so that each cell has four neighbours.
#[derive(Clone)]
pub(super) struct Area {
    pub cells: Vec<Lit>,
    width: usize,
}

impl Area {
    pub fn new(grid: &Grid<Lit>) -> Self {
        let width = grid.columns() + 1;
        let mut area = Area { cells: vec![Lit::FALSE; (grid.rows() + 2) * width], width };
        for pos in grid.positions() {
            let cell = area.number(pos);
            area.cells[cell] = grid[pos];
        }
        area
    }

    pub fn number(&self, pos: Pos) -> usize {
        (pos.row + 1) * self.width + pos.column
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell + 1, cell + self.width, cell - 1, cell - self.width]
    }

    pub fn watched(&self) -> Vec<Lit> {
        self.cells.iter().filter(|lit| lit.variable() > 0).flat_map(|lit| lit.both()).collect()
    }
}
