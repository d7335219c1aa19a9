//! The fast path: a byte a cell, column by column from the bottom up.
//!
//! A blank row lies above each column and a blank column on either side, so that every cell has
//! four neighbours.

use std::collections::BTreeMap;

use gridseek::grid::Grid;
use gridseek::{Context, Move, Next, Repeats, Score, State};
use smallvec::SmallVec;

use crate::MAX_COLOURS;
use crate::format::Cell;

pub(crate) const BLANK: u8 = 0x7f;
/// Set in a cell while a flood fill passes over it.
const MARK: u8 = 0x80;
/// Set in a removed cell's index if it was the foot of a column that closed.
const EMPTIED: u32 = 1 << 31;
/// Blank cells after the last column, so that the guide can read whole blocks.
pub(crate) const BLOCK: usize = 16;
/// A larger board has no key: copying it would cost more than merging saves.
const MAX_KEY: usize = 4096;

/// A move: the index of any cell of the group.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pick(pub(crate) u32);

impl Move for Pick {}

/// What all states of an instance share.
pub struct Shape {
    /// The distance from a cell to its right neighbour.
    pub(crate) stride: usize,
    pub(crate) cells: u32,
    /// How many colours there are. They are numbered from 0, the commonest at the start first.
    pub(crate) colours: usize,
}

/// The cells, and the points so far.
#[derive(Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) cells: Box<[u8]>,
    /// The index past the last column that is not empty.
    pub(crate) end: usize,
    counts: [u32; MAX_COLOURS],
    pub(crate) left: u32,
    pub(crate) points: Score,
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Board { cells: self.cells.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        *self = Board { cells: std::mem::take(&mut self.cells), ..*source };
    }
}

/// A removed group: its cells in rising order, and its colour.
pub struct Removed(SmallVec<[u32; 14]>, u8);

/// A flood fill's marks and queue, for listing groups without touching the board.
#[derive(Default)]
pub struct Marks {
    stamps: Vec<u32>,
    stamp: u32,
    queue: Vec<usize>,
}

impl Board {
    pub(crate) fn new(grid: &Grid<Cell>) -> (Shape, Board) {
        let mut colours = BTreeMap::<Cell, u32>::new();
        let filled = || grid.positions().filter(|&pos| grid[pos] != Cell::Blank);
        filled().for_each(|pos| *colours.entry(grid[pos]).or_default() += 1);
        let mut colours = Vec::from_iter(colours);
        colours.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let counts = std::array::from_fn(|number| colours.get(number).map_or(0, |colour| colour.1));

        let stride = grid.rows() + 1;
        let mut cells: Box<[u8]> = vec![BLANK; stride * (grid.columns() + 2) + BLOCK].into();
        for pos in filled() {
            let number = colours.iter().take_while(|colour| colour.0 != grid[pos]).count();
            cells[(pos.column + 1) * stride + grid.rows() - 1 - pos.row] = number as u8;
        }
        let end = stride * filled().map(|pos| pos.column + 2).max().unwrap_or(1);
        let (left, colours) = (filled().count() as u32, colours.len());
        (Shape { stride, cells: left, colours }, Board { cells, end, counts, left, points: 0 })
    }

    /// The cells left of each colour.
    #[inline]
    pub(crate) fn counts(&self, shape: &Shape) -> &[u32] {
        &self.counts[..shape.colours]
    }

    /// Whether the cell has its colour above it or to its right.
    #[inline]
    fn starts_pair(&self, stride: usize, cell: usize) -> bool {
        let colour = self.cells[cell];
        (colour != BLANK)
            & ((self.cells[cell + 1] == colour) | (self.cells[cell + stride] == colour))
    }

    /// Whether no cell of its group comes before this one.
    #[inline]
    fn leads_group(&self, stride: usize, first: usize, marks: &mut Marks) -> bool {
        let colour = self.cells[first];
        if marks.stamps.len() < self.cells.len() || marks.stamp == u32::MAX {
            (marks.stamps, marks.stamp) = (vec![0; self.cells.len()], 0);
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

    fn account(&mut self, colour: u8, size: usize, sign: i32) {
        let change = sign * size as i32;
        self.counts[usize::from(colour)] =
            self.counts[usize::from(colour)].wrapping_add_signed(-change);
        self.left = self.left.wrapping_add_signed(-change);
        self.points += Score::from(sign) * (size as Score - 2).pow(2);
    }
}

impl State for Board {
    type Rules = Shape;
    type Scratch = Marks;
    type Move = Pick;
    type Cursor = usize;
    type Undo = Removed;
    type Key = Box<[u8]>;

    const REPEATS: Repeats = Repeats::Never;

    #[inline]
    fn cursor(&self, shape: &Shape) -> usize {
        shape.stride
    }

    /// Lists each group by its first cell.
    #[inline]
    fn next(
        &self,
        &Shape { stride, .. }: &Shape,
        cursor: &mut usize,
        context: &mut Context<Marks>,
    ) -> Next<Pick> {
        let start = *cursor;
        for cell in start..self.end {
            let colour = self.cells[cell];
            let may_lead = (self.cells[cell - 1] != colour) & (self.cells[cell - stride] != colour);
            if may_lead & self.starts_pair(stride, cell) {
                let leads = self.leads_group(stride, cell, &mut context.scratch);
                if !context.meter.scanned(cell - *cursor + 8 * context.scratch.queue.len()) {
                    return Next::Partial;
                }
                *cursor = cell + 1;
                if leads {
                    return Next::Move(Pick(cell as u32));
                }
            }
        }
        context.meter.scanned(self.end.saturating_sub(*cursor));
        Next::Done
    }

    #[inline]
    fn apply(&mut self, &Shape { stride, .. }: &Shape, &Pick(first): &Pick) -> Removed {
        let colour = self.cells[first as usize];
        let mut group = SmallVec::<[u32; 14]>::new();
        group.push(first);
        self.cells[first as usize] = MARK;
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
            let (mut from, mut to) = (*lowest as usize, *lowest as usize);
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
        self.account(colour, group.len(), 1);
        Removed(group, colour)
    }

    #[inline]
    fn undo(&mut self, &Shape { stride, .. }: &Shape, _: &Pick, Removed(group, colour): Removed) {
        for &entry in &group {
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
        self.account(colour, group.len(), -1);
    }

    #[inline]
    fn key(&self, shape: &Shape) -> Option<Box<[u8]>> {
        (self.end <= MAX_KEY).then(|| self.cells[shape.stride..self.end].into())
    }

    #[inline]
    fn fingerprint(&self, shape: &Shape) -> Option<u64> {
        (self.end <= MAX_KEY).then(|| gridseek::hash::of(&&self.cells[shape.stride..self.end]))
    }

    /// Any group, but one of the commonest colour only when there is no other.
    fn sample(&self, shape: &Shape, context: &mut Context<Marks>) -> Option<Pick> {
        let (stride, saved) = (shape.stride, 0);
        let mut random = || stride + context.rng.below(self.end + 1 - stride);
        let is_good = |&cell: &usize| self.cells[cell] != saved && self.starts_pair(stride, cell);
        let (start, drawn) = (random(), (0..12).map(|_| random()).find(is_good));
        let cell = drawn.or_else(|| {
            context.meter.scanned(2 * self.end);
            let mut all = (start..self.end).chain(stride..start);
            all.clone().find(is_good).or_else(|| all.find(|&cell| self.starts_pair(stride, cell)))
        });
        cell.map(|cell| Pick(cell as u32))
    }

    #[inline]
    fn heap_bytes(&self, _: &Shape) -> usize {
        self.cells.len() + 16
    }
}
