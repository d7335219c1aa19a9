//! A board whose cells carry tags, so that a move can be found again after earlier ones have changed.
//!
//! The cells lie column by column from the bottom up, with blanks all around.

use std::ops::Range;

use gridseek::{Rng, Score};

use crate::board::{Board, points};
use crate::pick::Pick;
use crate::{CLEARING_BONUS, MAX_COLOURS};

/// A cell's colour, and above that its place at the start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tag(u32);

/// No cell, and a removed cell that those above it have yet to fill. Neither has a real colour.
const BLANK: Tag = Tag(MAX_COLOURS as u32);
const HOLE: Tag = Tag(MAX_COLOURS as u32 + 1);
/// The place of a cell that is gone. It is in the blank border.
const GONE: u32 = 0;

impl Tag {
    pub fn colour(self) -> u8 {
        self.0 as u8
    }

    fn home(self) -> usize {
        (self.0 >> 8) as usize
    }
}

/// A move that has been played.
#[derive(Clone)]
pub struct Step {
    pub pick: Pick,
    /// Two cells of its group.
    pub tags: [Tag; 2],
    pub size: u32,
    pub columns: Range<usize>,
}

#[derive(Clone)]
pub struct Tagged {
    cells: Vec<Tag>,
    /// Where each cell is now, by its place at the start.
    places: Vec<u32>,
    /// The distance from a cell to its right neighbour.
    stride: usize,
    /// The columns that are not empty.
    width: usize,
    points: Score,
    /// Scratch space for the places of a group.
    group: Vec<u32>,
}

impl Tagged {
    /// The most memory that it takes for this `board`.
    pub fn bytes(board: &Board) -> usize {
        let (width, height) = board.extent();
        (height + 1) * (width + 2) * (size_of::<Tag>() + 2 * size_of::<u32>())
    }

    pub fn new(board: &Board) -> Self {
        let (width, height) = board.extent();
        let stride = height + 1;
        let size = stride * (width + 2);
        let mut cells = vec![BLANK; size];
        for x in 0..width {
            for y in 0..height {
                let place = (x + 1) * stride + y;
                if let Some(colour) = board.colour(x, y) {
                    cells[place] = Tag((place as u32) << 8 | u32::from(colour));
                }
            }
        }
        let places = Vec::from_iter(0..size as u32);
        Tagged { cells, places, stride, width, points: 0, group: Vec::new() }
    }

    pub fn copy_from(&mut self, source: &Tagged) {
        self.cells.clone_from(&source.cells);
        self.places.clone_from(&source.places);
        self.stride = source.stride;
        self.width = source.width;
        self.points = source.points;
    }

    /// The cells that it has room for.
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    pub fn score(&self) -> Score {
        self.points + if self.width == 0 { CLEARING_BONUS } else { 0 }
    }

    pub fn place_of(&self, Pick { x, y }: Pick) -> usize {
        (usize::from(x) + 1) * self.stride + usize::from(y)
    }

    /// Where the group of `step` is now, if one of its tagged cells is still in a group.
    pub fn find(&self, step: &Step) -> Option<usize> {
        let places = step.tags.map(|tag| self.places[tag.home()] as usize);
        places.into_iter().find(|&place| place != GONE as usize && self.is_in_group(place))
    }

    fn neighbours(&self, place: usize) -> [usize; 4] {
        [place - self.stride, place - 1, place + 1, place + self.stride]
    }

    fn is_in_group(&self, place: usize) -> bool {
        let colour = self.cells[place].colour();
        self.neighbours(place).iter().any(|&next| self.cells[next].colour() == colour)
    }

    /// The next group within these `columns` from a random place on, of any colour but the `spared` one.
    pub fn any_group(
        &self,
        columns: &Range<usize>,
        spared: Option<u8>,
        rng: &mut Rng,
    ) -> Option<usize> {
        let start = (columns.start + 1) * self.stride;
        let end = (columns.end.min(self.width) + 1) * self.stride;
        if start >= end {
            return None;
        }
        let middle = start + rng.below(end - start);
        self.first_pair(middle..end, spared).or_else(|| self.first_pair(start..middle, spared))
    }

    fn first_pair(&self, places: Range<usize>, spared: Option<u8>) -> Option<usize> {
        let mut place = places.start;
        while place < places.end {
            if self.cells[place] == BLANK {
                place = (place + 1).next_multiple_of(self.stride);
                continue;
            }
            let colour = self.cells[place].colour();
            let starts_pair = self.cells[place + 1].colour() == colour
                || self.cells[place + self.stride].colour() == colour;
            if starts_pair && Some(colour) != spared {
                return Some(place);
            }
            place += 1;
        }
        None
    }

    /// Removes the group at `place`, which must be in one.
    pub fn play(&mut self, place: usize) -> Step {
        let stride = self.stride;
        let tags = self.lift_group(place);
        let mut first = place;
        let mut last = place;
        for &hole in &self.group {
            first = first.min(hole as usize);
            last = last.max(hole as usize);
        }
        let columns = first / stride - 1..last / stride;
        self.settle(columns.clone());
        let size = self.group.len() as u32;
        self.points += points(size);
        let pick = Pick { x: (place / stride - 1) as u16, y: (place % stride) as u16 };
        Step { pick, tags, size, columns }
    }

    /// Takes a group's cells off the board, and leaves their places in `group`.
    fn lift_group(&mut self, start: usize) -> [Tag; 2] {
        let first = self.lift(start);
        let mut last = first;
        self.group.clear();
        self.group.push(start as u32);
        let mut done = 0;
        while let Some(&place) = self.group.get(done) {
            done += 1;
            for next in self.neighbours(place as usize) {
                if self.cells[next].colour() == first.colour() {
                    last = self.lift(next);
                    self.group.push(next as u32);
                }
            }
        }
        [first, last]
    }

    fn lift(&mut self, place: usize) -> Tag {
        let tag = std::mem::replace(&mut self.cells[place], HOLE);
        self.places[tag.home()] = GONE;
        tag
    }

    /// Lets the cells of these `columns` fall, and closes those that are empty.
    fn settle(&mut self, columns: Range<usize>) {
        let mut has_gap = false;
        for x in columns.clone() {
            let foot = (x + 1) * self.stride;
            has_gap |= self.move_column(foot, foot) == 0;
        }
        if !has_gap {
            return;
        }
        let mut width = columns.start;
        for x in columns.start..self.width {
            if self.move_column((x + 1) * self.stride, (width + 1) * self.stride) > 0 {
                width += 1;
            }
        }
        self.width = width;
    }

    /// Stacks the cells of the column with its foot at `from` on the place `to`, and returns how many.
    fn move_column(&mut self, from: usize, to: usize) -> usize {
        let mut height = 0;
        for place in from.. {
            let tag = std::mem::replace(&mut self.cells[place], BLANK);
            if tag == BLANK {
                break;
            }
            if tag != HOLE {
                self.cells[to + height] = tag;
                self.places[tag.home()] = (to + height) as u32;
                height += 1;
            }
        }
        height
    }
}
