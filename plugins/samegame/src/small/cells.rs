//! Sets of cells as vectors: a lane for each column, and a bit for each row from the bottom.
//!
//! All is inlined, so that it takes on the instructions that `dispatch!` has chosen at run time.

use fearless_simd::{prelude::*, u16x16};

pub const SIDE: usize = 16;

/// A set as it is stored, and as it is computed with.
pub type Columns = [u16; SIDE];
pub type Cells<S> = u16x16<S>;

/// The set that holds the cell `16 * x + y` alone.
#[inline(always)]
pub fn only<S: Simd>(simd: S, cell: usize) -> Cells<S> {
    let is_its_column = Cells::from_fn(simd, |x| x as u16).simd_eq((cell / SIDE) as u16);
    is_its_column.select(Cells::splat(simd, 1 << (cell % SIDE)), Cells::splat(simd, 0))
}

#[inline(always)]
pub fn moved_left<S: Simd>(cells: Cells<S>) -> Cells<S> {
    cells.slide::<1>(0)
}

#[inline(always)]
pub fn moved_right<S: Simd>(cells: Cells<S>) -> Cells<S> {
    Cells::splat(cells.token(), 0).slide::<{ SIDE - 1 }>(cells)
}

/// The cells above a gap in their column are left out.
#[inline(always)]
pub fn grounded<S: Simd>(cells: Cells<S>) -> Cells<S> {
    cells & !(cells + 1)
}

/// A bit for each column that holds a cell.
#[inline(always)]
pub fn columns<S: Simd>(cells: Cells<S>) -> u32 {
    cells.simd_eq(0).to_bitmask() as u32 ^ 0xffff
}

/// Four columns a word.
#[inline(always)]
pub fn words<S: Simd>(cells: Cells<S>) -> [u64; 4] {
    cells.bitcast::<fearless_simd::u64x4<S>>().into()
}

#[inline(always)]
pub fn count<S: Simd>(cells: Cells<S>) -> u32 {
    let [a, b, c, d] = words(cells);
    a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
}

/// The cell with the lowest number.
#[inline(always)]
pub fn first<S: Simd>(cells: Cells<S>) -> Option<usize> {
    let x = columns(cells).trailing_zeros() as usize;
    Some(SIDE * x + cells.as_slice().get(x)?.trailing_zeros() as usize)
}

/// The numbers of a set's cells, in rising order.
#[derive(Default)]
pub struct Picks(pub [u64; 4]);

impl Iterator for Picks {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let cell = 64 * index + word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(cell)
    }
}

impl Picks {
    pub fn total(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}
