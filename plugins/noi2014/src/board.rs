//! The fast path: a byte a cell, column by column from the bottom up.
//!
//! A blank row lies above each column and a blank column on either side, so that every cell has
//! four neighbours.

use std::mem::take;

use gridseek::grid::Grid;
use gridseek::{Context, Coverage, Move, Next, Repeats, Score, State};
use smallvec::SmallVec;

use crate::clearance::Tally;
use crate::finders::{self, Haste};
use crate::listing::Listing;
use crate::plan::{Plan, can_end_prime};

pub(crate) const BLANK: u8 = 15;
/// A larger board has no key: copying it would cost more than merging saves.
const MAX_KEY: usize = 4096;
/// A wider board keeps no skyline: reading it for every candidate would cost more than it tells.
const MAX_SKYLINE: usize = 256;

/// A cell's index in the board's bytes.
pub(crate) type Cell = u32;

/// A move that scores. Moves worth 0 only waste a turn, so no list holds them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Path {
    pub(crate) cells: SmallVec<[Cell; 8]>,
    pub(crate) points: Score,
}

impl Move for Path {
    /// The cells, and as much again for the record that undoes them.
    #[inline]
    fn heap_bytes(&self) -> usize {
        if self.cells.spilled() { 2 * (size_of::<Cell>() * self.cells.len() + 16) } else { 0 }
    }
}

/// The digits, and the game so far.
#[derive(Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) digits: Box<[u8]>,
    /// The distance from a cell to its right neighbour.
    pub(crate) stride: Cell,
    /// The columns' heights; empty on a wide board.
    pub(crate) skyline: Box<[u32]>,
    /// One for each column of the skyline, if the guide reads them.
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

/// Which cells a walk is standing on. Every user leaves it clear.
#[derive(Default)]
pub struct Footprints(Vec<bool>);

impl Footprints {
    pub(crate) fn of(&mut self, board: &Board) -> &mut [bool] {
        if self.0.len() < board.digits.len() {
            self.0 = vec![false; board.digits.len()];
        }
        &mut self.0
    }
}

impl Board {
    pub(crate) fn new(grid: &Grid<u8>) -> Self {
        let (rows, columns) = (grid.rows(), grid.columns());
        let mut digits: Box<[u8]> = vec![BLANK; (rows + 1) * (columns + 2)].into();
        let mut counts = [0; 10];
        for pos in grid.positions() {
            digits[(pos.column + 1) * (rows + 1) + rows - 1 - pos.row] = grid[pos];
            counts[usize::from(grid[pos])] += 1;
        }
        let skyline = vec![rows as u32; if columns <= MAX_SKYLINE { columns } else { 0 }].into();
        Board {
            digits,
            stride: rows as Cell + 1,
            skyline,
            tallies: Box::default(),
            counts,
            left: rows * columns,
            moves: 0,
            points: 0,
        }
    }

    pub(crate) fn keep_tallies(&mut self) {
        let tally = |column: usize| {
            let mut tally = Tally::default();
            (0..self.height(column))
                .for_each(|level| tally.add(self.digit(self.cell(column, level))));
            tally
        };
        self.tallies = (0..self.skyline.len()).map(tally).collect();
    }

    pub(crate) fn rows(&self) -> usize {
        self.stride as usize - 1
    }

    pub(crate) fn columns(&self) -> usize {
        self.digits.len() / self.stride as usize - 2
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
        self.skyline.get(column).map(|&height| height as usize).unwrap_or_else(|| {
            self.digits[self.cell(column, 0) as usize..][..self.rows()]
                .partition_point(|&digit| digit != BLANK)
        })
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

    /// The cells that hold a digit, column by column.
    pub(crate) fn filled(&self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.columns())
            .flat_map(|column| self.cell(column, 0)..self.cell(column, self.height(column)))
    }
}

impl State for Board {
    type Rules = Plan;
    type Scratch = Footprints;
    type Move = Path;
    type Cursor = Option<Box<Listing>>;
    /// The removed cells in rising order, each shifted left to hold its digit in four bits.
    type Undo = SmallVec<[u32; 8]>;
    type Key = Box<[u8]>;

    const REPEATS: Repeats = Repeats::Never;

    fn cursor(&self, _: &Plan) -> Self::Cursor {
        None
    }

    fn next(
        &self,
        plan: &Plan,
        cursor: &mut Self::Cursor,
        context: &mut Context<Footprints>,
    ) -> Next<Path> {
        if cursor.is_none() {
            *cursor = Listing::new(plan, self, context);
        }
        cursor
            .as_mut()
            .map_or(Next::Partial, |listing| listing.next(plan, self, &mut context.meter))
    }

    #[inline]
    fn apply(&mut self, _: &Plan, path: &Path) -> Self::Undo {
        let mut removed: Self::Undo = SmallVec::from_slice(&path.cells);
        removed.iter_mut().for_each(|cell| *cell = *cell << 4 | u32::from(self.digit(*cell)));
        removed.sort_unstable();
        for &entry in removed.iter().rev() {
            let (cell, column) = (entry as usize >> 4, self.place(entry >> 4).0);
            let top = self.cell(column, self.height(column)) as usize;
            self.digits.copy_within(cell + 1..=top, cell);
            self.skyline.get_mut(column).into_iter().for_each(|height| *height -= 1);
            if let Some(tally) = self.tallies.get_mut(column) {
                tally.remove(entry as u8 & 15);
            }
            self.counts[entry as usize & 15] -= 1;
        }
        self.left -= removed.len();
        self.moves += 1;
        self.points += path.points;
        removed
    }

    #[inline]
    fn undo(&mut self, _: &Plan, path: &Path, removed: Self::Undo) {
        for &entry in &removed {
            let (cell, column) = (entry as usize >> 4, self.place(entry >> 4).0);
            let top = self.cell(column, self.height(column)) as usize;
            self.digits.copy_within(cell..top, cell + 1);
            self.digits[cell] = entry as u8 & 15;
            self.skyline.get_mut(column).into_iter().for_each(|height| *height += 1);
            if let Some(tally) = self.tallies.get_mut(column) {
                tally.add(entry as u8 & 15);
            }
            self.counts[entry as usize & 15] += 1;
        }
        self.left += removed.len();
        self.moves -= 1;
        self.points -= path.points;
    }

    #[inline]
    fn key(&self, _: &Plan) -> Option<Box<[u8]>> {
        let inner = self.stride as usize..self.digits.len() - self.stride as usize;
        (inner.len() <= MAX_KEY).then(|| self.digits[inner].into())
    }

    fn propose(
        &self,
        plan: &Plan,
        context: &mut Context<Footprints>,
        paths: &mut Vec<Path>,
    ) -> Coverage {
        finders::find(plan, self, context, Haste::Thorough, paths)
    }

    /// The best of a few moves from a small patch of the board.
    fn sample(&self, plan: &Plan, context: &mut Context<Footprints>) -> Option<Path> {
        let mut paths = Vec::new();
        finders::find(plan, self, context, Haste::Quick, &mut paths);
        context.rng.shuffle(&mut paths);
        paths.into_iter().take(16).max_by_key(|path| plan.worth(path))
    }

    #[inline]
    fn heap_bytes(&self, _: &Plan) -> usize {
        self.digits.len() + size_of_val(&*self.skyline) + size_of_val(&*self.tallies) + 48
    }
}
