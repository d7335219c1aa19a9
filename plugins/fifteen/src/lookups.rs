//! The distance tables of a board: which tiles share one, and how a step changes each look-up.
//!
//! The tables pay for different tiles, so they add up. Where the blank's home lies on the diagonal
//! of a square board, they serve the transposed board too, and the greater sum counts.

use gridseek::Error;
use gridseek::grid::Direction;
use gridseek::tables::{Automaton, Estimate, Heuristic, Workshop};

use crate::pattern::{Frame, Pattern, placements};
use crate::{SMALL_CELLS, duplicates};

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

/// For 4 x 4 with the blank's home at the top left: the tiles in a table, each cell's table, and the
/// percentage of nodes that these save over the size before. Of some twenty ways tried on random
/// boards, these took the fewest nodes.
const MEASURED: [(usize, &str, u64); 3] = [
    (5, ".011 0011 0021 2222", 100),
    (6, ".000 0011 2211 2211", 30),
    (7, ".000 0000 1111 1112", 80),
];

fn measured(frame: Frame, tiles: usize) -> Option<(usize, &'static str, u64)> {
    let applies = (frame.rows, frame.columns) == (4, 4) && [0, 3, 12, 15].contains(&frame.blank);
    MEASURED.into_iter().find(|row| applies && row.0 == tiles)
}

/// Groups of at most so many `tiles`, by their homes. Tiles that are near each other get in each
/// other's way, so other boards' groups follow a path from the blank: to and fro in bands of two rows.
fn groups(frame: Frame, tiles: usize) -> Vec<Vec<usize>> {
    let Frame { rows, columns, blank } = frame;
    let from_blank = |at: usize, home: usize, length: usize| {
        if 2 * home < length { at } else { length - 1 - at }
    };
    let place = |cell: usize| {
        (
            from_blank(cell / columns, blank / columns, rows),
            from_blank(cell % columns, blank % columns, columns),
        )
    };
    let mut path: Vec<usize> = (0..frame.cells()).filter(|&cell| cell != blank).collect();
    if let Some((_, tables, _)) = measured(frame, tiles) {
        let table = |cell: usize| tables.as_bytes()[5 * place(cell).0 + place(cell).1];
        let group = |name| path.iter().copied().filter(|&cell| table(cell) == name).collect();
        return (b'0'..=b'2').map(group).collect();
    }
    path.sort_by_key(|&cell| {
        let (row, column) = place(cell);
        (row / 2, if row / 2 % 2 == 0 { column } else { columns - column }, row)
    });
    path.chunks(tiles).map(Vec::from).collect()
}

pub(crate) struct Lookups {
    pub automaton: &'static Automaton,
    heuristic: Heuristic,
    patterns: Vec<Pattern>,
    /// The board as it is, and transposed if it can be; else the same again.
    views: [View; 2],
    has_two_views: bool,
    /// By the tile's direction and the cell that it goes to, as in a step.
    slides: [Slide; 128],
    /// How many cells a slide passes: a row less one.
    passed: usize,
}

struct View {
    /// The image of each cell, and so of each tile. It is its own inverse.
    image: [u8; 32],
    /// For each tile, its part of the heuristic and the unit of its digit there.
    digits: [(u8, i32); 32],
    /// [`Pattern::passing`] for each two tiles; 0 if they are in different tables.
    passing: [[i32; 32]; 32],
}

/// A tile's way to a neighbouring cell. In one view at most it changes its row, and so passes others.
#[derive(Clone, Copy, Default)]
struct Slide {
    view: u8,
    /// The cells that it passes there, or else the blank's.
    cells: [u8; SMALL_CELLS / 2 - 1],
    /// For each view, the change in its cell's number, and the sign with which passing counts.
    distances: [i8; 2],
    signs: [i8; 2],
}

impl Slide {
    fn new(views: &[View], from: usize, to: usize) -> Self {
        let mut slide = Slide { cells: [to as u8; SMALL_CELLS / 2 - 1], ..Slide::default() };
        for (number, View { image, .. }) in views.iter().enumerate() {
            let from = image[from];
            let to = image[to];
            slide.distances[number] = to as i8 - from as i8;
            for (cell, between) in slide.cells.iter_mut().zip(from.min(to) + 1..from.max(to)) {
                *cell = image[usize::from(between)];
                slide.view = number as u8;
                slide.signs[number] = slide.distances[number].signum();
            }
        }
        slide
    }
}

impl Lookups {
    /// The nodes of a search in which tables of so many `tiles` would have repaid their building.
    pub fn cost(frame: Frame, tiles: usize) -> u64 {
        const NODES_AN_ENTRY: u64 = 10;
        let entries = |group: &Vec<usize>| placements(frame.cells(), group.len());
        let building = NODES_AN_ENTRY * groups(frame, tiles).iter().map(entries).sum::<u64>();
        building * 100 / measured(frame, tiles).map_or(100, |row| row.2)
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
        let mut view = |number: usize| {
            let is_transposed = number == 1 && can_transpose;
            let image = std::array::from_fn(
                |cell| if is_transposed { transposed(cell) } else { cell } as u8,
            );
            let mut view = View { image, digits: [(0, 0); 32], passing: [[0; 32]; 32] };
            let patterns = if number == 0 || can_transpose { &patterns[..] } else { &[] };
            for (pattern, table) in patterns.iter().zip(&tables) {
                let part = heuristic.add(table, number) as u8;
                let members =
                    || pattern.tiles.iter().map(|&tile| usize::from(image[tile])).enumerate();
                for (place, tile) in members() {
                    view.digits[tile] = (part, pattern.units[place] as i32);
                    for (at, other) in members() {
                        view.passing[tile][other] = pattern.passing[place][at]
                    }
                }
            }
            view
        };
        let views = [view(0), view(1)];
        let slides = std::array::from_fn(|slide| {
            let way = Direction::ALL[slide >> 5];
            let to = slide & 31;
            let from = to
                .checked_add_signed(-way.offset(side))
                .filter(|&from| from.max(to) < frame.cells());
            from.map_or(Slide::default(), |from| {
                Slide::new(&views[..=can_transpose.into()], from, to)
            })
        });
        Ok(Lookups {
            automaton: duplicates::automaton(frame),
            heuristic,
            patterns,
            views,
            has_two_views: can_transpose,
            slides,
            passed: side - 1,
        })
    }

    /// The estimate for the tiles in `cells`.
    pub fn estimate(&self, cells: &[u8]) -> Estimate<MAX_PARTS> {
        let find = |tile: u8| cells.iter().take_while(|&&other| other != tile).count();
        let mut indices =
            self.views[..=self.has_two_views.into()].iter().flat_map(|View { image, .. }| {
                self.patterns
                    .iter()
                    .map(move |pattern| pattern.index(|tile| image[find(image[tile])].into()))
            });
        self.heuristic.estimate(std::array::from_fn(|_| indices.next().unwrap_or(0)))
    }

    /// The bound after such `changes`.
    #[inline(always)]
    pub fn bound_after(&self, estimate: &Estimate<MAX_PARTS>, changes: [(usize, i32); 2]) -> u32 {
        match self.has_two_views {
            true => self.heuristic.bound_after(estimate, changes),
            false => self.heuristic.bound_after(estimate, [changes[0]]),
        }
    }

    #[inline(always)]
    pub fn update(
        &self,
        estimate: &mut Estimate<MAX_PARTS>,
        [plain, transposed]: [(usize, i32); 2],
    ) {
        self.heuristic.update(estimate, [plain]);
        self.heuristic.update(estimate, self.has_two_views.then_some(transposed));
    }

    /// The changes to the parts, one for each view, when `tile` goes this `way` to the blank at `to`.
    /// It has no branch that depends on the tiles.
    #[inline(always)]
    pub fn changes(&self, cells: &[u8; 32], tile: u8, way: Direction, to: u8) -> [(usize, i32); 2] {
        let slide = &self.slides[(way as usize) << 5 | usize::from(to & 31)];
        let tile = usize::from(tile & 31);
        let passing = &self.views[usize::from(slide.view & 1)].passing[tile];
        let of_cell = |cell: &u8| passing[usize::from(cells[usize::from(cell & 31)] & 31)];
        let mut passed: i32 = slide.cells[..3].iter().map(of_cell).sum();
        if self.passed > 3 {
            passed += slide.cells[3..self.passed].iter().map(of_cell).sum::<i32>();
        }
        [0, 1].map(|view| {
            let (part, unit) = self.views[view].digits[tile];
            (
                part.into(),
                i32::from(slide.distances[view]) * unit + i32::from(slide.signs[view]) * passed,
            )
        })
    }
}
