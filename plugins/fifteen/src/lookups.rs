//! The distance tables of a board: which tiles share one, and how a step changes each look-up.
//!
//! The tables pay for different tiles, so they add up. Where the blank's home lies on the diagonal
//! of a square board, they serve the transposed board too, and the greater sum counts.

use gridseek::Error;
use gridseek::tables::{Estimate, Heuristic, Workshop};

use crate::pattern::{Frame, Pattern, placements};

/// Six tables for a board of 25 cells, in two views.
pub(crate) const MAX_PARTS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Size {
    Small,
    Medium,
    Large,
}

impl Size {
    /// The tiles in a table for a board of so many `cells`: 5, 6 and 7 of sixteen.
    pub fn tiles(self, cells: usize) -> usize {
        let entries = [1 << 20, 1 << 23, 1 << 26][self as usize];
        (1..cells).take_while(|&tiles| placements(cells, tiles) <= entries).count()
    }
}

/// Groups of so many `tiles`, by their homes. Tiles that are near each other get in each other's
/// way, so the groups follow a path: up and down bands of two columns, and last along the edge
/// nearest the blank.
fn groups(frame: Frame, tiles: usize) -> Vec<Vec<usize>> {
    let Frame { rows, columns, blank } = frame;
    let from_blank = |at: usize, home: usize, length: usize| {
        if 2 * home < length { at } else { length - 1 - at }
    };
    let mut path: Vec<usize> = (0..frame.cells()).filter(|&cell| cell != blank).collect();
    path.sort_by_key(|cell| {
        let row = from_blank(cell / columns, blank / columns, rows);
        let column = from_blank(cell % columns, blank % columns, columns);
        match (row, column / 2) {
            (0, _) => (columns, columns - column, 0),
            (_, band) => (band, if band % 2 == 0 { row } else { rows - row }, column),
        }
    });
    path.chunks(tiles).map(Vec::from).collect()
}

pub(crate) struct Lookups {
    pub heuristic: Heuristic,
    patterns: Vec<Pattern>,
    views: Vec<View>,
}

/// The board as it is, or transposed.
struct View {
    /// The image of each cell, and so of each tile. It is its own inverse.
    image: [u8; 32],
    /// For each tile, its part of the heuristic and the unit of its digit there.
    digits: [(u8, i32); 32],
    /// [`Pattern::passing`] for each two tiles; 0 if they are in different tables.
    passing: [[i32; 32]; 32],
}

impl Lookups {
    /// The nodes that a search gets through while tables of so many `tiles` are built.
    pub fn cost(frame: Frame, tiles: usize) -> u64 {
        const NODES_AN_ENTRY: u64 = 8;
        let (cells, others) = (frame.cells(), frame.cells() - 1);
        NODES_AN_ENTRY * placements(cells, tiles) * (others / tiles) as u64
    }

    pub fn new(frame: Frame, tiles: usize, workshop: &mut Workshop) -> Result<Self, Error> {
        let patterns =
            Vec::from_iter(groups(frame, tiles).iter().map(|it| Pattern::new(frame, it)));
        let tables = patterns.iter().map(|it| workshop.table(it)).collect::<Result<Vec<_>, _>>()?;
        let side = frame.columns;
        let transposed = |cell: usize| {
            if cell < frame.cells() { cell % side * side + cell / side } else { cell }
        };
        let can_transpose = frame.rows == side && transposed(frame.blank) == frame.blank;
        let mut heuristic = Heuristic::new();
        let view = |number: usize| {
            let image =
                std::array::from_fn(|cell| if number == 0 { cell } else { transposed(cell) } as u8);
            let mut view = View { image, digits: [(0, 0); 32], passing: [[0; 32]; 32] };
            for (pattern, table) in patterns.iter().zip(&tables) {
                let part = heuristic.add(table, number) as u8;
                let members =
                    || pattern.tiles.iter().map(|&tile| usize::from(image[tile])).enumerate();
                for (place, tile) in members() {
                    view.digits[tile] = (part, pattern.units[place] as i32);
                    members().for_each(|(at, other)| {
                        view.passing[tile][other] = pattern.passing(place, at)
                    });
                }
            }
            view
        };
        let views = (0..=usize::from(can_transpose)).map(view).collect();
        Ok(Lookups { heuristic, patterns, views })
    }

    /// The estimate for the tiles in `cells`.
    pub fn estimate(&self, cells: &[u8]) -> Estimate<MAX_PARTS> {
        let find = |tile: u8| cells.iter().take_while(|&&other| other != tile).count();
        let mut indices = self.views.iter().flat_map(|View { image, .. }| {
            self.patterns
                .iter()
                .map(move |pattern| pattern.index(|tile| image[find(image[tile])].into()))
        });
        self.heuristic.estimate(std::array::from_fn(|_| indices.next().unwrap_or(0)))
    }

    /// The changes to the parts when the tile in the cell `from` moves to the blank at `to`.
    #[inline(always)]
    pub fn changes(
        &self,
        cells: &[u8; 32],
        from: usize,
        to: usize,
    ) -> impl Iterator<Item = (usize, i32)> {
        let tile = usize::from(cells[from & 31] & 31);
        self.views.iter().map(move |View { image, digits, passing }| {
            let [from, to] = [from, to].map(|cell| i32::from(image[cell & 31]));
            let mut passed = 0;
            for between in from.min(to) + 1..from.max(to) {
                passed += passing[tile]
                    [usize::from(cells[usize::from(image[between as usize & 31] & 31)] & 31)];
            }
            let (part, unit) = digits[tile];
            (part.into(), (to - from) * unit + if to > from { passed } else { -passed })
        })
    }
}
