//! The smaller puzzle behind a distance table: only some tiles are told apart, and only they pay.
//!
//! Here a tile goes by the number of its home cell. A placement of `k` tiles is numbered in mixed
//! radix: each tile's digit is its cell, less the earlier tiles that lie in lower cells.

use std::fmt;

use gridseek::tables::Abstraction;

use crate::MAX_CELLS;

/// A board's shape, and the blank's home.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Frame {
    pub rows: usize,
    pub columns: usize,
    pub blank: usize,
}

impl Frame {
    pub fn cells(self) -> usize {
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
}

impl Pattern {
    pub fn new(frame: Frame, tiles: &[usize]) -> Self {
        let (cells, count) = (frame.cells(), tiles.len());
        let units = (1..=count).map(|placed| placements(cells - placed, count - placed) as u32);
        let without =
            |column| (0..cells).filter(|at| at % frame.columns != column).map(|at| 1 << at).sum();
        let inner = [without(0), without(frame.columns - 1)];
        Pattern { frame, tiles: tiles.into(), units: units.collect(), inner }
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

    /// What is added to the number when the tile at the place `mover` in this pattern passes the
    /// one at `other` on its way to a higher cell.
    #[inline]
    pub fn passing(&self, mover: usize, other: usize) -> i32 {
        if other < mover { -(self.units[mover] as i32) } else { self.units[other] as i32 }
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

    #[inline]
    fn state(&self, index: u32, blank: u32, free: u32) -> usize {
        let below = (1 << self.region(blank, free).trailing_zeros()) - 1;
        index as usize * self.states_an_entry() + (free & below).count_ones() as usize
    }

    fn all_cells(&self) -> u32 {
        (1 << self.frame.cells()) - 1
    }
}

/// The bit of the cell that has `rank` lower ones in `cells`.
#[inline]
fn select(cells: u32, rank: u32) -> u32 {
    let rest = (0..rank).fold(cells, |rest, _| rest & (rest - 1));
    rest & rest.wrapping_neg()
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
        vec![self.state(self.index(|tile| tile), 1 << self.frame.blank, free)]
    }

    /// The other tiles move for free, which is why the blank is a whole region.
    fn predecessors(&self, state: usize, mut visit: impl FnMut(usize, bool)) {
        let free_cells = self.states_an_entry() as u32;
        let (index, blank) = (state as u32 / free_cells, state as u32 % free_cells);
        let (mut free, mut rest, mut places) = (self.all_cells(), index, [0_u8; MAX_CELLS + 7]);
        for (place, unit) in (0..).zip(&self.units) {
            let cell = select(free, rest / unit);
            (free, rest) = (free ^ cell, rest % unit);
            places[cell.trailing_zeros() as usize & 31] = place;
        }
        let (region, taken) = (self.region(select(free, blank), free), self.all_cells() ^ free);
        let place = |cell: u32| usize::from(places[cell.trailing_zeros() as usize & 31]);
        for from in bits(self.around(region) & taken) {
            for to in bits(self.around(from) & region) {
                let between = (from.max(to) - from.min(to)) & taken & !from;
                let passed: i32 =
                    bits(between).map(|it| self.passing(place(from), place(it))).sum();
                let distance = to.trailing_zeros() as i32 - from.trailing_zeros() as i32;
                let change = distance * self.units[place(from)] as i32 + distance.signum() * passed;
                visit(self.state(index.wrapping_add_signed(change), from, free ^ from ^ to), true);
            }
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
