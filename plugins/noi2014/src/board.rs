//! The fast path: a byte a cell, column by column from the bottom up.
//!
//! A blank row lies above each column and a blank column on either side, so that every cell has
//! four neighbours.

use std::mem::take;

use gridseek::Score;
use gridseek::grid::Grid;
use smallvec::SmallVec;

use crate::rules::can_end_prime;

pub(crate) const BLANK: u8 = 15;

/// A cell's index in the board's bytes.
pub(crate) type Cell = u32;

/// Removed cells in rising order, each shifted left to hold its digit in four bits.
pub(crate) type Removed = SmallVec<[u32; 8]>;

/// The digits, and the game so far.
#[derive(Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) digits: Box<[u8]>,
    /// The distance from a cell to its right neighbour.
    pub(crate) stride: Cell,
    /// The columns' heights, with a 0 at either end.
    pub(crate) skyline: Box<[u32]>,
    /// The cells' free sides. A compact board has few, and so has many paths.
    pub(crate) outline: u32,
    /// The runs of columns that are not empty. Columns never shift, so no path leaves one.
    pub(crate) islands: u32,
    /// One for each column, if they are kept.
    pub(crate) tallies: Box<[Tally]>,
    pub(crate) counts: [u32; 10],
    pub(crate) left: usize,
    pub(crate) moves: usize,
    pub(crate) points: Score,
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Board {
            digits: self.digits.clone(),
            skyline: self.skyline.clone(),
            tallies: self.tallies.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.digits.clone_from(&source.digits);
        self.skyline.clone_from(&source.skyline);
        self.tallies.clone_from(&source.tallies);
        *self = Board {
            digits: take(&mut self.digits),
            skyline: take(&mut self.skyline),
            tallies: take(&mut self.tallies),
            ..*source
        };
    }
}

impl Board {
    pub(crate) fn new(grid: &Grid<u8>) -> Self {
        let rows = grid.rows();
        let columns = grid.columns();
        let mut digits: Box<[u8]> = vec![BLANK; (rows + 1) * (columns + 2)].into();
        let mut counts = [0; 10];
        for pos in grid.positions() {
            digits[(pos.column + 1) * (rows + 1) + rows - 1 - pos.row] = grid[pos];
            counts[usize::from(grid[pos])] += 1;
        }
        let skyline = [&[0], &vec![rows as u32; columns][..], &[0]].concat().into();
        Board {
            digits,
            stride: rows as Cell + 1,
            skyline,
            outline: 2 * (rows + columns) as u32,
            islands: 1,
            tallies: Box::default(),
            counts,
            left: rows * columns,
            moves: 0,
            points: 0,
        }
    }

    pub(crate) fn keep_tallies(&mut self) {
        let tally = |column: usize| {
            let digits = &self.digits[self.cell(column, 0) as usize..][..self.height(column)];
            let count =
                |is: fn(u8) -> bool| digits.iter().filter(|&&digit| is(digit)).count() as u32;
            Tally { zeros: count(|digit| digit == 0), endings: count(can_end_prime) }
        };
        self.tallies = (0..self.columns()).map(tally).collect();
    }

    pub(crate) fn rows(&self) -> usize {
        self.stride as usize - 1
    }

    pub(crate) fn columns(&self) -> usize {
        self.skyline.len() - 2
    }

    /// The cell at `level` above the floor; both count from 0.
    #[inline]
    pub(crate) fn cell(&self, column: usize, level: usize) -> Cell {
        (column as Cell + 1) * self.stride + level as Cell
    }

    /// The column and the level of a cell.
    #[inline]
    pub(crate) fn place(&self, cell: Cell) -> (usize, usize) {
        ((cell / self.stride - 1) as usize, (cell % self.stride) as usize)
    }

    #[inline]
    pub(crate) fn digit(&self, cell: Cell) -> u8 {
        self.digits[cell as usize]
    }

    /// Opposite neighbours stand at indices that add up to 3.
    #[inline]
    pub(crate) fn neighbours(&self, cell: Cell) -> [Cell; 4] {
        [cell - self.stride, cell - 1, cell + 1, cell + self.stride]
    }

    #[inline]
    pub(crate) fn height(&self, column: usize) -> usize {
        self.skyline[column + 1] as usize
    }

    /// The cells whose digit can end a prime.
    #[inline]
    pub(crate) fn endings(&self) -> u32 {
        (0..10)
            .filter(|&digit| can_end_prime(digit))
            .map(|digit| self.counts[usize::from(digit)])
            .sum()
    }

    /// The ordered pairs of cells, anywhere, that hold the same digit.
    #[inline]
    pub(crate) fn alike_pairs(&self) -> u64 {
        self.counts.iter().map(|&count| u64::from(count).pow(2)).sum()
    }

    /// The cells on islands of fewer than `shortest`.
    #[inline]
    pub(crate) fn stranded(&self, shortest: usize) -> usize {
        let too_small = |cells: usize| if cells < shortest { cells } else { 0 };
        if self.islands <= 1 {
            return too_small(self.left);
        }
        let sizes = self.skyline.split(|&height| height == 0).map(|run| run.iter().sum::<u32>());
        sizes.map(|cells| too_small(cells as usize)).sum()
    }

    /// The zeros that lie alone at the end of an island. A zero can neither start nor end a path.
    #[inline]
    pub(crate) fn dead_zeros(&self) -> usize {
        let is_dead = |(column, heights): &(usize, &[u32])| {
            matches!(heights, [0, 1, _] | [_, 1, 0]) && self.digit(self.cell(*column, 0)) == 0
        };
        self.skyline.windows(3).enumerate().filter(is_dead).count()
    }

    /// The cells that hold a digit, column by column.
    pub(crate) fn filled(&self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.columns())
            .flat_map(|column| self.cell(column, 0)..self.cell(column, self.height(column)))
    }
}

/// Gravity.
impl Board {
    /// Takes `cells` off the board, and lets the digits above them fall.
    #[inline]
    pub(crate) fn remove(&mut self, cells: &[Cell]) -> Removed {
        let mut removed = Removed::from_slice(cells);
        for cell in removed.iter_mut() {
            *cell = *cell << 4 | u32::from(self.digit(*cell));
        }
        removed.sort_unstable();
        for &entry in removed.iter().rev() {
            let cell = entry as usize >> 4;
            let column = self.place(entry >> 4).0;
            let top = self.cell(column, self.height(column)) as usize;
            self.digits.copy_within(cell + 1..=top, cell);
            self.account(column, entry as u8 & 15, -1);
        }
        removed
    }

    #[inline]
    pub(crate) fn restore(&mut self, removed: &Removed) {
        for &entry in removed {
            let cell = entry as usize >> 4;
            let column = self.place(entry >> 4).0;
            let top = self.cell(column, self.height(column)) as usize;
            self.digits.copy_within(cell..top, cell + 1);
            self.digits[cell] = entry as u8 & 15;
            self.account(column, entry as u8 & 15, 1);
        }
    }

    /// Brings the counts up to date when a column gains a digit (1) or loses one (-1).
    #[inline(always)]
    fn account(&mut self, column: usize, digit: u8, change: i32) {
        let add = |count: &mut u32, by: i32| *count = count.wrapping_add_signed(by * change);
        let [left, height, right] = &mut self.skyline[column..column + 3] else { return };
        let level = (*height).min(height.wrapping_add_signed(change));
        let touching = i32::from(*left > level) + i32::from(*right > level);
        let is_floor = i32::from(level == 0);
        add(height, 1);
        add(&mut self.outline, 2 - 2 * touching + 2 * is_floor);
        add(&mut self.islands, is_floor * (1 - touching));
        add(&mut self.counts[usize::from(digit)], 1);
        self.left = self.left.wrapping_add_signed(change as isize);
        if let Some(tally) = self.tallies.get_mut(column) {
            add(&mut tally.zeros, (digit == 0).into());
            add(&mut tally.endings, can_end_prime(digit).into());
        }
    }
}

/// The digits of one column that decide whether it can be cleared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tally {
    pub zeros: u32,
    pub endings: u32,
}
