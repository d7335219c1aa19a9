//! The smaller puzzle behind a distance table: only some tiles are told apart, and only they pay.
//!
//! Here a tile goes by the number of its home cell. A placement of `k` tiles is numbered in mixed
//! radix: each tile's digit is its cell, less the earlier tiles that lie in lower cells.

use std::fmt;
use std::sync::OnceLock;

use gridseek::tables::Abstraction;

use crate::SMALL_CELLS;

/// The most tiles in a pattern.
const MAX_TILES: usize = 11;

/// The numbers of the cells, five bits each.
const ALL_CELLS: u128 = {
    let mut list = 0;
    let mut cell = 0;
    while cell < SMALL_CELLS {
        list |= (cell as u128) << (5 * cell);
        cell += 1;
    }
    list
};

/// A board's shape, and the blank's home.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) blank: usize,
}

impl Frame {
    pub(crate) fn cells(self) -> usize {
        self.rows * self.columns
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{} blank {}", self.rows, self.columns, self.blank)
    }
}

/// The ways to place so many `tiles` in so many `cells`.
pub(crate) fn placements(cells: usize, tiles: usize) -> u64 {
    (cells - tiles + 1..=cells)
        .fold(1, |product: u64, choices| product.saturating_mul(choices as u64))
}

/// A state is a placement, and the lowest cell that the blank can reach, counted among the free ones.
pub(crate) struct Pattern {
    frame: Frame,
    pub tiles: Vec<usize>,
    /// What 1 in each tile's digit is worth.
    pub units: Vec<u32>,
    /// The cells that have a neighbour to their left, and to their right.
    inner: [u32; 2],
    /// By two places in `tiles`, what is added to the number when the first tile passes the second
    /// on its way to a higher cell. The last place stands for any other tile.
    pub passing: [[i32; MAX_TILES + 1]; MAX_TILES],
    lowest: OnceLock<Vec<[u8; 16]>>,
}

impl Pattern {
    pub fn new(frame: Frame, tiles: &[usize]) -> Self {
        let cells = frame.cells();
        let count = tiles.len();
        let units = Vec::from_iter(
            (1..=count).map(|placed| placements(cells - placed, count - placed) as u32),
        );
        let unit = |place: usize| units.get(place).map_or(0, |&unit| unit as i32);
        let passing = std::array::from_fn(|mover| {
            std::array::from_fn(|other| if other < mover { -unit(mover) } else { unit(other) })
        });
        let without =
            |column| (0..cells).filter(|at| at % frame.columns != column).map(|at| 1 << at).sum();
        let inner = [without(0), without(frame.columns - 1)];
        Pattern { frame, tiles: tiles.into(), units, inner, passing, lowest: OnceLock::new() }
    }

    /// The number of the placement in which each tile lies in the cell `cell_of` gives.
    pub fn index(&self, cell_of: impl Fn(usize) -> usize) -> u32 {
        let mut taken = 0_u32;
        let digits = self.tiles.iter().map(|&tile| {
            let bit = 1 << cell_of(tile);
            taken |= bit;
            (!taken & (bit - 1)).count_ones()
        });
        digits.zip(&self.units).map(|(digit, unit)| digit * unit).sum()
    }

    #[inline]
    fn around(&self, cells: u32) -> u32 {
        let across = cells << self.frame.columns | cells >> self.frame.columns;
        across | (cells & self.inner[0]) >> 1 | (cells & self.inner[1]) << 1
    }

    #[inline]
    fn region(&self, mut cells: u32, free: u32) -> u32 {
        loop {
            let grown = cells | self.around(cells) & free;
            if std::mem::replace(&mut cells, grown) == grown {
                return cells;
            }
        }
    }

    /// The rank among the `free` cells of the lowest that a blank at the bit `blank` can reach.
    #[inline]
    fn lowest(&self, blank: u32, free: u32) -> u8 {
        (free & ((1 << self.region(blank, free).trailing_zeros()) - 1)).count_ones() as u8
    }

    /// The same for each set of free cells and each blank, where there are few enough.
    fn all_lowest(&self) -> Vec<[u8; 16]> {
        let sets = if self.frame.cells() <= 16 { 1 << self.frame.cells() } else { 0 };
        let mut table = vec![[0; 16]; sets];
        for free in
            (0..sets as u32).filter(|free| free.count_ones() as usize == self.states_an_entry())
        {
            for at in bits(free) {
                table[free as usize][at.trailing_zeros() as usize] = self.lowest(at, free)
            }
        }
        table
    }

    fn all_cells(&self) -> u32 {
        (1 << self.frame.cells()) - 1
    }
}

impl Abstraction for Pattern {
    fn identity(&self) -> Option<String> {
        Some(format!("fifteen 1: {} tiles {:?}", self.frame, self.tiles))
    }

    fn states(&self) -> usize {
        placements(self.frame.cells(), self.tiles.len() + 1) as usize
    }

    #[inline]
    fn states_an_entry(&self) -> usize {
        self.frame.cells() - self.tiles.len()
    }

    fn goals(&self) -> Vec<usize> {
        let free = self.tiles.iter().fold(self.all_cells(), |free, tile| free ^ 1 << tile);
        let blank = self.lowest(1 << self.frame.blank, free);
        vec![self.index(|tile| tile) as usize * self.states_an_entry() + usize::from(blank)]
    }

    /// The other tiles move for free, which is why the blank is a whole region.
    fn predecessors(&self, state: usize, mut visit: impl FnMut(usize, bool)) {
        let free_cells = self.states_an_entry() as u32;
        let lowest = self.lowest.get_or_init(|| self.all_lowest());
        let index = state as u32 / free_cells;
        let blank = state as u32 % free_cells;
        // The free cells, five bits each from the lowest, of which each digit takes one out.
        let mut list = ALL_CELLS;
        let mut take = |rank: u32| {
            let cell = (list >> (5 * rank)) as usize & 31;
            let below = (1 << (5 * rank)) - 1;
            list = list & below | list >> 5 & !below;
            cell
        };
        let mut taken = 0;
        let mut rest = index;
        let mut places = [MAX_TILES; 32];
        for (place, unit) in self.units.iter().enumerate() {
            let cell = take(rest / unit);
            taken |= 1 << cell;
            rest %= unit;
            places[cell] = place;
        }
        let free = self.all_cells() ^ taken;
        let columns = self.frame.columns;
        let region = self.region(1 << take(blank), free);
        let mut slide = |from: usize, to: usize, passed: i32| {
            let change = (to as i32 - from as i32) * self.units[places[from]] as i32 + passed;
            let free = free ^ 1 << from ^ 1 << to;
            let blank = lowest
                .get(free as usize)
                .map_or_else(|| self.lowest(1 << from, free), |it| it[from & 15]);
            visit(
                (index.wrapping_add_signed(change) * free_cells) as usize + usize::from(blank),
                true,
            );
        };
        let cells = |set: u32| bits(set & taken).map(|bit| bit.trailing_zeros() as usize);
        let passed = |from: usize, low: usize| -> i32 {
            let passing = &self.passing[places[from]];
            places[low + 1..low + columns].iter().map(|&other| passing[other]).sum()
        };
        for from in cells((region & self.inner[1]) << 1) {
            slide(from, from - 1, 0);
        }
        for from in cells((region & self.inner[0]) >> 1) {
            slide(from, from + 1, 0);
        }
        for from in cells(region << columns) {
            slide(from, from - columns, -passed(from, from - columns));
        }
        for from in cells(region >> columns) {
            slide(from, from + columns, passed(from, from));
        }
    }

    fn pays_for(&self) -> u128 {
        self.tiles.iter().map(|tile| 1 << tile).sum()
    }
}

#[inline]
fn bits(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
