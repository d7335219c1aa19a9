use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};

use crate::hash::Fast;
use crate::model::Move;

/// A cell's place. Both numbers count from 0, and row 0 is the top.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

impl Move for Pos {}

/// As setters write it, counted from 1: `r3c5`.
impl Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "r{}c{}", self.row + 1, self.column + 1)
    }
}

impl Pos {
    /// The place at `row` and `column`.
    pub const fn new(row: usize, column: usize) -> Self {
        Pos { row, column }
    }
}

/// A rectangle of cells, indexed by [`Pos`]. It prints as one line a row.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    rows: usize,
    columns: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid of `cells`, given row by row from the top.
    ///
    /// # Panics
    ///
    /// If there are not `rows * columns` of them.
    pub fn new(rows: usize, columns: usize, cells: Vec<T>) -> Self {
        assert_eq!(cells.len(), rows * columns, "a grid needs rows * columns cells");
        Grid { rows, columns, cells }
    }

    /// A grid whose cells come from `cell`, called row by row from the top.
    pub fn from_fn(rows: usize, columns: usize, cell: impl FnMut(Pos) -> T) -> Self {
        let mut cells = Vec::with_capacity(rows * columns);
        cells.extend(positions(rows, columns).map(cell));
        Grid { rows, columns, cells }
    }

    /// The height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The cells, row by row from the top.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// Every place, row by row from the top.
    pub fn positions(&self) -> impl Iterator<Item = Pos> + use<T> {
        positions(self.rows, self.columns)
    }

    /// The cell at `pos`, if that is on the grid.
    pub fn get(&self, pos: Pos) -> Option<&T> {
        (pos.row < self.rows && pos.column < self.columns).then(|| &self[pos])
    }

    /// The place so many rows down and columns right of `pos`, if that is on the grid.
    pub fn step(&self, pos: Pos, down: isize, right: isize) -> Option<Pos> {
        let to = Pos::new(pos.row.checked_add_signed(down)?, pos.column.checked_add_signed(right)?);
        self.get(to).map(|_| to)
    }

    /// The places that share a side with `pos`: up, left, right, down.
    pub fn neighbours(&self, pos: Pos) -> impl Iterator<Item = Pos> + use<T> {
        [(-1, 0), (0, -1), (0, 1), (1, 0)]
            .map(|(down, right)| self.step(pos, down, right))
            .into_iter()
            .flatten()
    }

    /// The side-connected cells equal to the one at `start`, with `start` first.
    pub fn group(&self, start: Pos) -> Vec<Pos>
    where
        T: PartialEq,
    {
        let mut group = vec![start];
        let mut seen = HashSet::<_, Fast>::from_iter([start]);
        let mut done = 0;
        while let Some(&pos) = group.get(done) {
            group.extend(
                self.neighbours(pos).filter(|&next| self[next] == self[start] && seen.insert(next)),
            );
            done += 1;
        }
        group
    }

    /// Exchanges two cells.
    pub fn swap(&mut self, a: Pos, b: Pos) {
        let a = self.offset(a);
        let b = self.offset(b);
        self.cells.swap(a, b);
    }

    /// A grid of the same shape with each cell converted.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid::new(self.rows, self.columns, self.cells.iter().map(convert).collect())
    }

    fn offset(&self, pos: Pos) -> usize {
        assert!(pos.column < self.columns, "column {} is off the grid", pos.column);
        pos.row * self.columns + pos.column
    }
}

impl<T: Copy> Grid<T> {
    /// The cells of one row.
    pub fn row(&self, row: usize) -> impl Iterator<Item = T> {
        self.block(Pos::new(row, 0), 1, self.columns)
    }

    /// The cells of one column.
    pub fn column(&self, column: usize) -> impl Iterator<Item = T> {
        self.block(Pos::new(0, column), self.rows, 1)
    }

    /// The cells of a rectangle whose top left one is at `corner`, row by row.
    pub fn block(&self, corner: Pos, rows: usize, columns: usize) -> impl Iterator<Item = T> {
        positions(rows, columns)
            .map(move |at| self[Pos::new(corner.row + at.row, corner.column + at.column)])
    }

    /// Every such rectangle that fits the grid.
    pub fn blocks(
        &self,
        rows: usize,
        columns: usize,
    ) -> impl Iterator<Item = impl Iterator<Item = T>> {
        let corners = positions(
            (self.rows + 1).saturating_sub(rows),
            (self.columns + 1).saturating_sub(columns),
        );
        corners.map(move |corner| self.block(corner, rows, columns))
    }
}

/// Gravity, for grids in which `None` is a blank.
impl<T> Grid<Option<T>> {
    /// Lets every cell fall as far as it can.
    pub fn fall(&mut self) {
        for column in 0..self.columns {
            self.close_gaps(column, self.rows, 0);
        }
    }

    /// Blanks `cells` in a grid that is at rest, and lets the cells above them fall. It takes time
    /// only for those.
    pub fn remove(&mut self, cells: &[Pos]) {
        // For each column, the highest and the lowest gap.
        let mut gaps: HashMap<usize, (usize, usize), Fast> = HashMap::default();
        for &pos in cells {
            self[pos] = None;
            let (highest, lowest) = gaps.entry(pos.column).or_insert((pos.row, pos.row));
            *highest = pos.row.min(*highest);
            *lowest = pos.row.max(*lowest);
        }
        for (column, (highest, lowest)) in gaps {
            let stack = (0..highest).rev().take_while(|&row| self[Pos::new(row, column)].is_some());
            self.close_gaps(column, lowest + 1, highest - stack.count());
        }
    }

    /// Packs the rows `top..floor` of a column downward.
    fn close_gaps(&mut self, column: usize, mut floor: usize, top: usize) {
        for row in (top..floor).rev() {
            if self[Pos::new(row, column)].is_some() {
                floor -= 1;
                self.swap(Pos::new(row, column), Pos::new(floor, column));
            }
        }
    }
}

fn positions(rows: usize, columns: usize) -> impl Iterator<Item = Pos> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| Pos { row, column }))
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    fn index(&self, pos: Pos) -> &T {
        &self.cells[self.offset(pos)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        let offset = self.offset(pos);
        &mut self.cells[offset]
    }
}

/// A line for each row, with a space between cells.
impl<T: Display> Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.positions().try_for_each(|pos| {
            self[pos].fmt(f)?;
            f.write_str(if pos.column + 1 == self.columns { "\n" } else { " " })
        })
    }
}
