//! Boards of any size: a byte a cell, column by column from the bottom up.
//!
//! A blank row lies above each column and a blank column on either side, so that every cell has
//! four neighbours.

use gridseek::{Context, Next, hash};
use smallvec::SmallVec;

use crate::pick::Pick;
use crate::small::planes::FOOT;

const BLANK: u8 = 0x7f;
/// Set in a cell while a flood fill passes over it.
const MARK: u8 = 0x80;
/// Set in a removed cell's index if it was the foot of a column that closed.
const EMPTIED: u32 = 1 << 31;
/// Blank cells after the last column, so that the guide can read whole blocks.
const BLOCK: usize = 16;
/// A larger board has no key: copying it would cost more than merging saves.
const MAX_KEY: usize = 4096;
/// The largest board, in bytes, whose texture is worth a pass for every candidate.
const MAX_GUIDED: usize = 2000;

/// A board.
#[derive(Debug, PartialEq, Eq)]
pub struct Bytes {
    cells: Box<[u8]>,
    /// The distance from a cell to its right neighbour.
    stride: usize,
    /// The index past the last column that is not empty.
    end: usize,
}

impl Clone for Bytes {
    fn clone(&self) -> Self {
        Bytes { cells: self.cells.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.stride = source.stride;
        self.end = source.end;
    }
}

/// The cells of a removed group, in rising order.
pub type Group = SmallVec<[u32; 14]>;

/// A flood fill's marks and queue, for listing groups without touching the board.
#[derive(Default)]
pub struct Marks {
    stamps: Vec<u32>,
    stamp: u32,
    queue: Vec<usize>,
}

impl Bytes {
    pub fn new(columns: usize, rows: usize, colour: impl Fn(usize, usize) -> Option<u8>) -> Self {
        let stride = rows + 1;
        let mut cells: Box<[u8]> = vec![BLANK; stride * (columns + 2) + BLOCK].into();
        for (x, y) in (0..columns).flat_map(|x| (0..rows).map(move |y| (x, y))) {
            cells[(x + 1) * stride + y] = colour(x, y).unwrap_or(BLANK);
        }
        let filled = (0..columns).take_while(|&x| colour(x, 0).is_some()).count();
        Bytes { cells, stride, end: stride * (filled + 1) }
    }

    /// The colour in column `x` and row `y`. Both may lie just beyond the board.
    pub fn colour(&self, x: usize, y: usize) -> Option<u8> {
        let colour = self.cells[(x + 1) * self.stride + y];
        if colour == BLANK { None } else { Some(colour) }
    }

    #[inline]
    fn pick(&self, cell: usize) -> Pick {
        let cell = cell as u32;
        let stride = self.stride as u32;
        Pick { x: (cell / stride - 1) as u16, y: (cell % stride) as u16 }
    }

    /// Whether the cell has its colour above it or to its right.
    #[inline]
    fn starts_pair(&self, cell: usize) -> bool {
        let colour = self.cells[cell];
        let stride = self.stride;
        (colour != BLANK)
            & ((self.cells[cell + 1] == colour) | (self.cells[cell + stride] == colour))
    }

    /// Whether no cell of its group comes before this one.
    #[inline]
    fn leads_group(&self, first: usize, marks: &mut Marks) -> bool {
        let colour = self.cells[first];
        let stride = self.stride;
        if marks.stamps.len() < self.cells.len() || marks.stamp == u32::MAX {
            marks.stamps = vec![0; self.cells.len()];
            marks.stamp = 0;
        }
        marks.stamp += 1;
        marks.stamps[first] = marks.stamp;
        marks.queue.clear();
        marks.queue.push(first);
        let mut done = 0;
        while let Some(&cell) = marks.queue.get(done) {
            done += 1;
            for next in [cell - stride, cell - 1, cell + 1, cell + stride] {
                if self.cells[next] == colour && marks.stamps[next] != marks.stamp {
                    if next < first {
                        return false;
                    }
                    marks.stamps[next] = marks.stamp;
                    marks.queue.push(next);
                }
            }
        }
        true
    }

    /// The first cell of the next group from the index `cursor` on.
    #[inline]
    pub fn next_group(&self, cursor: &mut usize, context: &mut Context<Marks>) -> Next<Pick> {
        let stride = self.stride;
        *cursor = stride.max(*cursor);
        let start = *cursor;
        for cell in start..self.end {
            let colour = self.cells[cell];
            let may_lead = (self.cells[cell - 1] != colour) & (self.cells[cell - stride] != colour);
            if may_lead & self.starts_pair(cell) {
                let leads = self.leads_group(cell, &mut context.scratch);
                if !context.meter.scanned(cell - *cursor + 8 * context.scratch.queue.len()) {
                    return Next::Partial;
                }
                *cursor = cell + 1;
                if leads {
                    return Next::Move(self.pick(cell));
                }
            }
        }
        context.meter.scanned(self.end.saturating_sub(*cursor));
        Next::Done
    }

    /// Removes a group, and returns its colour and its cells.
    #[inline]
    pub fn remove(&mut self, Pick { x, y }: Pick) -> (u8, Group) {
        let stride = self.stride;
        let first = (usize::from(x) + 1) * stride + usize::from(y);
        let colour = self.cells[first];
        let mut group = Group::new();
        group.push(first as u32);
        self.cells[first] = MARK;
        let mut done = 0;
        while let Some(&cell) = group.get(done) {
            done += 1;
            let cell = cell as usize;
            for next in [cell - stride, cell - 1, cell + 1, cell + stride] {
                if self.cells[next] == colour {
                    self.cells[next] = MARK;
                    group.push(next as u32);
                }
            }
        }
        group.sort_unstable();

        // A column is packed from its lowest mark; its other marks are gone when their turn comes.
        let mut any_emptied = false;
        for lowest in &mut group {
            let mut from = *lowest as usize;
            let mut to = *lowest as usize;
            if self.cells[from] != MARK {
                continue;
            }
            loop {
                let cell = std::mem::replace(&mut self.cells[from], BLANK);
                if cell == BLANK {
                    break;
                }
                self.cells[to] = if cell == MARK { BLANK } else { cell };
                to += usize::from(cell != MARK);
                from += 1;
            }
            if self.cells[to - 1] == BLANK {
                *lowest |= EMPTIED;
                any_emptied = true;
            }
        }
        if any_emptied {
            for foot in group.iter().rev().filter(|&&cell| cell & EMPTIED != 0) {
                let foot = (foot ^ EMPTIED) as usize;
                self.cells.copy_within(foot + stride..self.end + stride, foot);
                self.end -= stride;
            }
        }
        (colour, group)
    }

    #[inline]
    pub fn restore(&mut self, colour: u8, group: &Group) {
        let stride = self.stride;
        for &entry in group {
            let mut cell = (entry & !EMPTIED) as usize;
            if entry & EMPTIED != 0 {
                self.cells.copy_within(cell..self.end, cell + stride);
                self.cells[cell..cell + stride].fill(BLANK);
                self.end += stride;
            }
            let mut lifted = colour;
            while lifted != BLANK {
                lifted = std::mem::replace(&mut self.cells[cell], lifted);
                cell += 1;
            }
        }
    }

    /// The columns that are not empty, unless they are too many for a key.
    #[inline]
    pub fn key(&self) -> Option<&[u8]> {
        (self.end <= MAX_KEY).then(|| &self.cells[self.stride..self.end])
    }

    /// The lowest cells of each column, in up to eight `rows`.
    #[inline]
    fn bottom(&self, rows: usize) -> impl Iterator<Item = u64> {
        let unwanted = 64 - 8 * self.stride.min(rows);
        (self.stride..self.end).step_by(self.stride).map(move |foot| {
            u64::from_le_bytes(*self.cells[foot..].first_chunk().unwrap_or(&[0; 8])) << unwanted
        })
    }

    /// A hash of the lowest `FOOT` cells of each column.
    #[inline]
    pub fn feet(&self) -> impl Iterator<Item = u32> {
        self.bottom(FOOT).map(|foot| hash::of(&foot) as u32)
    }

    /// A hash of the bottom three rows.
    #[inline]
    pub fn foundation(&self) -> u64 {
        self.bottom(3).fold(0, |all, foot| hash::of(&(all ^ foot)))
    }

    /// A random cell in a group, and not of the colour `saved` if there is a choice.
    pub fn any_group(&self, saved: u8, context: &mut Context<Marks>) -> Option<Pick> {
        let stride = self.stride;
        let mut random = || stride + context.rng.below(self.end + 1 - stride);
        let is_good = |&cell: &usize| self.cells[cell] != saved && self.starts_pair(cell);
        let start = random();
        let drawn = (0..12).map(|_| random()).find(is_good);
        let cell = drawn.or_else(|| {
            context.meter.scanned(2 * self.end);
            let mut all = (start..self.end).chain(stride..start);
            all.clone().find(is_good).or_else(|| all.find(|&cell| self.starts_pair(cell)))
        });
        cell.map(|cell| self.pick(cell))
    }

    pub fn heap_bytes(&self) -> usize {
        self.cells.len() + 16
    }

    pub fn is_guided(&self) -> bool {
        self.end <= MAX_GUIDED
    }

    /// The pairs of equal neighbours, those of the `saved` colour, and the cells of other colours in no
    /// pair. The compiler turns each block into a few vector instructions.
    #[inline]
    pub fn texture(&self, saved: u8) -> [f64; 3] {
        let stride = self.stride;
        if !self.is_guided() {
            return [0.0; 3];
        }
        let blocks = |start: usize| {
            self.cells[start..]
                .as_chunks::<BLOCK>()
                .0
                .iter()
                .take((self.end - stride).div_ceil(BLOCK))
        };
        let around =
            blocks(stride + 1).zip(blocks(2 * stride)).zip(blocks(stride - 1).zip(blocks(0)));
        let [mut pairs, mut saved_pairs, mut isolated] = [[0u8; BLOCK]; 3];
        for (here, ((up, right), (down, left))) in blocks(stride).zip(around) {
            for i in 0..BLOCK {
                let mask = |condition: bool| 0u8.wrapping_sub(condition.into());
                let like = |other: &[u8; BLOCK]| mask(other[i] == here[i]);
                let filled = mask(here[i] != BLANK);
                let is_saved = mask(here[i] == saved);
                let starts = like(up).wrapping_add(like(right));
                pairs[i] = pairs[i].wrapping_sub(filled & starts);
                saved_pairs[i] = saved_pairs[i].wrapping_sub(is_saved & starts);
                isolated[i] = isolated[i].wrapping_sub(
                    filled & !(is_saved | like(up) | like(right) | like(down) | like(left)),
                );
            }
        }
        [pairs, saved_pairs, isolated]
            .map(|lanes| f64::from(lanes.into_iter().map(u16::from).sum::<u16>()))
    }
}
