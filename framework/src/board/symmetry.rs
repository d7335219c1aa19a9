use super::{Grid, Pos};

/// One of the eight ways to turn or mirror a grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// All eight, the one that changes nothing first.
    pub const ALL: [Symmetry; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Where it takes the cell at `pos` of `grid`.
    pub fn image<T>(self, grid: &Grid<T>, Pos { row, column }: Pos) -> Pos {
        let row = if self.0 & 1 == 0 { row } else { grid.rows() - 1 - row };
        let column = if self.0 & 2 == 0 { column } else { grid.columns() - 1 - column };
        if self.0 & 4 == 0 { Pos::new(row, column) } else { Pos::new(column, row) }
    }

    /// Whether it leaves `grid` as it is.
    pub fn preserves<T: PartialEq>(self, grid: &Grid<T>) -> bool {
        grid.positions().all(|pos| grid.get(self.image(grid, pos)) == Some(&grid[pos]))
    }
}
