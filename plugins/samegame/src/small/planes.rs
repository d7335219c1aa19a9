//! The cells, as four bit planes. Together they hold a cell's colour plus 1, or 0 for a blank.

use fearless_simd::{Level, dispatch, prelude::*};

use super::cells::{self, Cells, Columns, Picks, SIDE, moved_left, moved_right};

pub const MAX_COLOURS: usize = 15;
/// The rows in which a beam's states should differ. What lies higher changes soon anyway.
pub const FOOT: usize = 6;

/// A board. Cell `(x, y)` has the number `16 * x + y`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(align(16))]
pub struct Planes([Columns; 4]);

/// The planes in registers.
#[derive(Clone, Copy)]
pub struct Loaded<S: Simd>([Cells<S>; 4]);

/// The cells that have their own colour above them, and to their right.
#[derive(Clone, Copy)]
pub struct Pairs<S: Simd> {
    pub up: Cells<S>,
    pub right: Cells<S>,
}

impl Planes {
    pub fn new(colour: impl Fn(usize, usize) -> Option<u8>) -> Self {
        let bit = |plane: usize, x, y| colour(x, y).map_or(0, |it| u16::from(it + 1) >> plane & 1);
        Planes(std::array::from_fn(|plane| {
            std::array::from_fn(|x| (0..SIDE).map(|y| bit(plane, x, y) << y).sum())
        }))
    }

    #[inline]
    pub fn colour(&self, cell: usize) -> Option<u8> {
        let bit = |plane: usize| (self.0[plane][cell / SIDE % SIDE] >> (cell % SIDE) & 1) as u8;
        (bit(0) + 2 * bit(1) + 4 * bit(2) + 8 * bit(3)).checked_sub(1)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Loaded<S> {
        let [a, b, c, d] = self.0;
        Loaded([a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)])
    }

    /// The first cell of each group.
    pub fn groups(&self) -> Picks {
        dispatch!(Level::new(), simd => {
            let pairs = self.load(simd).pairs();
            let on_its_like = pairs.up << 1;
            let after_its_like = moved_right(pairs.right);
            let mut firsts = (pairs.up | pairs.right) & !(on_its_like | after_its_like);
            // A group has several such corners only if two arms of it meet, other than in a square.
            let mut meetings = on_its_like & after_its_like & !(after_its_like << 1);
            while let Some(cell) = cells::first(meetings) {
                let group = pairs.group(cells::only(simd, cell));
                firsts = firsts & !group | cells::only(simd, cells::first(group).unwrap_or(cell));
                meetings &= !group;
            }
            Picks(cells::words(firsts))
        })
    }

    /// Cells in groups, and not of the colour `saved` if there is a choice.
    pub fn grouped(&self, saved: u8) -> Picks {
        dispatch!(Level::new(), simd => {
            let board = self.load(simd);
            let starts = board.pairs().up | board.pairs().right;
            let others = starts & !board.of_colour(saved);
            Picks(cells::words(if cells::columns(others) == 0 { starts } else { others }))
        })
    }

    /// Removes the group of `cell`, and returns its colour and its size.
    pub fn remove(&mut self, cell: usize) -> (u8, u32) {
        let colour = self.colour(cell).expect("a move names a cell of a group");
        let (size, mut emptied) = dispatch!(Level::new(), simd => {
            let mut board = self.load(simd);
            let group = board.pairs().group(cells::only(simd, cell));
            let before = board.filled();
            board.take_out(group);
            for (stored, plane) in self.0.iter_mut().zip(board.0) {
                *stored = plane.into();
            }
            (cells::count(group), cells::columns(before) ^ cells::columns(board.filled()))
        });
        while let Some(x) = emptied.checked_ilog2() {
            emptied ^= 1 << x;
            for plane in &mut self.0 {
                plane.copy_within(x as usize + 1.., x as usize);
                plane[SIDE - 1] = 0;
            }
        }
        (colour, size)
    }

    /// The columns that are not empty, in eight bytes each.
    #[inline]
    pub fn key(&self) -> Box<[u8]> {
        let column =
            |x: usize| self.0.iter().fold(0, |word, plane| word << 16 | u64::from(plane[x]));
        let columns: [u64; SIDE] = std::array::from_fn(column);
        let width = columns.partition_point(|&column| column != 0);
        columns.map(u64::to_le_bytes)[..width].as_flattened().into()
    }

    /// The lowest `FOOT` cells of each column.
    #[inline]
    pub fn feet(&self) -> [u32; SIDE] {
        let foot = |plane: &Columns, x: usize| u32::from(plane[x]) % (1 << FOOT);
        std::array::from_fn(|x| self.0.iter().fold(0, |all, plane| all << FOOT | foot(plane, x)))
    }
}

impl<S: Simd> Loaded<S> {
    #[inline(always)]
    pub fn filled(self) -> Cells<S> {
        let [a, b, c, d] = self.0;
        a | b | c | d
    }

    #[inline(always)]
    pub fn of_colour(self, colour: u8) -> Cells<S> {
        let [a, b, c, d] = self.0;
        let code = u16::from(colour) + 1;
        let flip = |plane: u32| (code >> plane & 1).wrapping_sub(1);
        (a ^ flip(0)) & (b ^ flip(1)) & (c ^ flip(2)) & (d ^ flip(3))
    }

    #[inline(always)]
    pub fn moved_left(self) -> Self {
        let [a, b, c, d] = self.0;
        Loaded([moved_left(a), moved_left(b), moved_left(c), moved_left(d)])
    }

    #[inline(always)]
    pub fn moved_down(self, rows: u32) -> Self {
        let [a, b, c, d] = self.0;
        Loaded([a >> rows, b >> rows, c >> rows, d >> rows])
    }

    /// The cells that have one colour on both boards.
    #[inline(always)]
    pub fn like(self, other: Self) -> Cells<S> {
        let [a, b, c, d] = self.0;
        let [e, f, g, h] = other.0;
        self.filled() & !(a ^ e | b ^ f | c ^ g | d ^ h)
    }

    #[inline(always)]
    pub fn pairs(self) -> Pairs<S> {
        Pairs { up: self.like(self.moved_down(1)), right: self.like(self.moved_left()) }
    }

    /// Each round, the lowest of the `cells` in each column goes, and all above it drops by one.
    #[inline(always)]
    fn take_out(&mut self, mut cells: Cells<S>) {
        while cells::columns(cells) != 0 {
            let below = !cells & (cells - 1);
            for plane in &mut self.0 {
                *plane = *plane & below | *plane >> 1 & !below;
            }
            cells = cells >> 1 & !below;
        }
    }
}

impl<S: Simd> Pairs<S> {
    /// All that is connected with `cells`.
    #[inline(always)]
    pub fn group(self, mut cells: Cells<S>) -> Cells<S> {
        loop {
            // Most groups are complete after three steps, and a test would be mispredicted.
            let before = self.grow(self.grow(self.grow(cells)));
            cells = self.grow(before);
            if cells::columns(cells ^ before) == 0 {
                return cells;
            }
        }
    }

    #[inline(always)]
    fn grow(self, cells: Cells<S>) -> Cells<S> {
        let upright = (cells & self.up) << 1 | cells >> 1 & self.up;
        cells | upright | moved_right(cells & self.right) | moved_left(cells) & self.right
    }

    /// The cells in groups.
    #[inline(always)]
    pub fn cells(self) -> Cells<S> {
        self.up | self.up << 1 | self.right | moved_right(self.right)
    }
}
