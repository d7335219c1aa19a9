//! One long cycle through a set of cells.
//!
//! Give as many cells as possible two links each (a 2-matching, by alternating paths, since a grid
//! is bipartite). That covers them with cycles. Two cycles that run side by side along a square
//! become one by trading those two links for the square's other two.

use gridseek::{Meter, Rng};
use petgraph::unionfind::UnionFind;

use crate::board::{Board, Cell};

/// The sides of a cell, as indices into [`Board::neighbours`].
const UP: usize = 2;
const RIGHT: usize = 3;

/// The longest cycle found through the `sound` cells, empty if there is none; `None` if the search stops.
pub(super) fn longest_cycle(
    board: &Board,
    sound: &[bool],
    rng: &mut Rng,
    meter: &mut Meter,
) -> Option<Vec<Cell>> {
    let size = sound.len();
    let cells: Vec<Cell> =
        (0..).zip(sound).filter(|&(_, &sound)| sound).map(|(cell, _)| cell).collect();
    let mut cover = Cover {
        board,
        usable: sound.to_vec(),
        links: vec![0; size],
        reached: vec![0; size],
        came_by: vec![0; size],
        search: 1,
        queue: Vec::new(),
        meter,
    };
    cover.drop_dead_ends(&cells)?;
    cover.tile(&cells, rng)?;
    cover.maximise(&cells, rng)?;
    cover.close_paths(&cells)?;
    let start = cover.merge(&cells)?;
    Some(start.map_or_else(Vec::new, |start| cover.walk(start)))
}

struct Cover<'a> {
    board: &'a Board,
    usable: Vec<bool>,
    /// For each cell, a bit for each side on which it is linked.
    links: Vec<u8>,
    /// The last search that reached each cell, and the side by which it did.
    reached: Vec<u32>,
    came_by: Vec<u8>,
    search: u32,
    queue: Vec<Cell>,
    meter: &'a mut Meter,
}

impl Cover<'_> {
    fn go_on(&mut self) -> Option<()> {
        self.meter.work(1).then_some(())
    }

    fn degree(&self, cell: Cell) -> u32 {
        self.links[cell as usize].count_ones()
    }

    fn is_linked(&self, cell: Cell, side: usize) -> bool {
        self.links[cell as usize] >> side & 1 == 1
    }

    /// Makes or breaks a link, and returns the cell at its other end.
    fn toggle(&mut self, cell: Cell, side: usize) -> Cell {
        let other = self.board.neighbours(cell)[side];
        self.links[cell as usize] ^= 1 << side;
        self.links[other as usize] ^= 1 << (3 - side);
        other
    }

    /// Toggles the four sides of the square whose bottom left is `corner`.
    fn toggle_square(&mut self, corner: Cell) {
        let above = self.toggle(corner, UP);
        let beside = self.toggle(corner, RIGHT);
        self.toggle(above, RIGHT);
        self.toggle(beside, UP);
    }

    /// A cell with one usable neighbour lies on no cycle.
    fn drop_dead_ends(&mut self, cells: &[Cell]) -> Option<()> {
        let mut doubtful = cells.to_vec();
        while let Some(cell) = doubtful.pop() {
            self.go_on()?;
            let usable =
                self.board.neighbours(cell).into_iter().filter(|&next| self.usable[next as usize]);
            if self.usable[cell as usize] && usable.clone().count() < 2 {
                doubtful.extend(usable);
                self.usable[cell as usize] = false;
            }
        }
        Some(())
    }

    /// Starts from 2 x 2 cycles, which leaves little to match and many places to merge.
    fn tile(&mut self, cells: &[Cell], rng: &mut Rng) -> Option<()> {
        let stride = self.board.stride;
        let shift = (rng.below(2), rng.below(2));
        for &corner in cells {
            self.go_on()?;
            let (column, level) = self.board.place(corner);
            let square = [corner, corner + 1, corner + stride, corner + stride + 1];
            if (column % 2, level % 2) == shift
                && square.iter().all(|&cell| self.usable[cell as usize])
            {
                self.toggle_square(corner);
            }
        }
        Some(())
    }

    /// Adds links while any can be added. Each has one end on the scarcer colour, so it starts there.
    fn maximise(&mut self, cells: &[Cell], rng: &mut Rng) -> Option<()> {
        let board = self.board;
        let is_even = |cell| board.place(cell).0 % 2 == board.place(cell).1 % 2;
        let usable = cells.iter().copied().filter(|&cell| self.usable[cell as usize]);
        let even_is_scarcer =
            usable.clone().map(|cell| if is_even(cell) { 1 } else { -1 }).sum::<i32>() < 0;
        let mut open: Vec<Cell> = usable
            .filter(|&cell| self.degree(cell) < 2 && is_even(cell) == even_is_scarcer)
            .collect();
        rng.shuffle(&mut open);
        for cell in open {
            // What a failed search has reached stays hopeless, so its marks are kept.
            while self.degree(cell) < 2 && self.add_link(cell, false)?.is_some() {
                self.search += 1;
            }
        }
        Some(())
    }

    /// Leaves every cell with two links or none: the end of a path takes a link from another end,
    /// or else gives up its own.
    fn close_paths(&mut self, cells: &[Cell]) -> Option<()> {
        let mut ends: Vec<Cell> =
            cells.iter().copied().filter(|&cell| self.degree(cell) == 1).collect();
        while let Some(end) = ends.pop() {
            if self.degree(end) == 1 {
                self.search += 1;
                let changed = self.add_link(end, true)?.unwrap_or_else(|| {
                    self.usable[end as usize] = false;
                    self.toggle(end, self.links[end as usize].trailing_zeros() as usize)
                });
                ends.push(changed);
            }
        }
        Some(())
    }

    /// Gives `start` one more link, by a breadth-first search for a path of free and linked sides in
    /// turn. It ends on a cell with a link to spare, or if `may_rob` takes the last link of a cell.
    /// Returns the cell at which it ended, if it found a path.
    fn add_link(&mut self, start: Cell, may_rob: bool) -> Option<Option<Cell>> {
        self.queue.clear();
        self.queue.push(start);
        self.reached[start as usize] = self.search;
        let mut done = 0;
        while let Some(&cell) = self.queue.get(done) {
            done += 1;
            self.go_on()?;
            for side in 0..4 {
                let Some(next) = self.enter(cell, side, false) else { continue };
                if self.degree(next) < 2 {
                    return Some(Some(self.flip(start, next)));
                }
                for side in 0..4 {
                    let Some(partner) = self.enter(next, side, true) else { continue };
                    if may_rob && self.degree(partner) == 1 {
                        return Some(Some(self.flip(start, partner)));
                    }
                    self.queue.push(partner);
                }
            }
        }
        Some(None)
    }

    /// Steps to a cell that this search has not reached, over a side that is `linked` or not.
    fn enter(&mut self, cell: Cell, side: usize, linked: bool) -> Option<Cell> {
        let next = self.board.neighbours(cell)[side];
        let is_new = self.usable[next as usize] && self.reached[next as usize] != self.search;
        (is_new && self.is_linked(cell, side) == linked).then(|| {
            self.reached[next as usize] = self.search;
            self.came_by[next as usize] = 3 - side as u8;
            next
        })
    }

    /// Toggles the sides along the way that the search took to `end`, and returns that.
    fn flip(&mut self, start: Cell, end: Cell) -> Cell {
        let mut cell = end;
        while cell != start {
            cell = self.toggle(cell, self.came_by[cell as usize].into());
        }
        end
    }

    /// Merges all cycles that can be, and returns a cell of the largest.
    fn merge(&mut self, cells: &[Cell]) -> Option<Option<Cell>> {
        let mut cycles = UnionFind::<Cell>::new(self.links.len());
        let stride = self.board.stride;
        for &cell in cells {
            self.go_on()?;
            for side in [UP, RIGHT].into_iter().filter(|&side| self.is_linked(cell, side)) {
                cycles.union(cell, self.board.neighbours(cell)[side]);
            }
        }
        let mut merged = true;
        while std::mem::take(&mut merged) {
            for &corner in cells {
                self.go_on()?;
                let parallel = |(side, across): (usize, Cell)| {
                    self.is_linked(corner, side) && self.is_linked(across, side)
                };
                if [(UP, corner + stride), (RIGHT, corner + 1)].into_iter().any(parallel)
                    && cycles.union(corner, corner + stride + 1)
                {
                    self.toggle_square(corner);
                    merged = true;
                }
            }
        }
        let sizes = &mut self.reached;
        sizes.fill(0);
        let mut largest = (1, None);
        for &cell in cells {
            if !self.meter.work(1) {
                return None;
            }
            let size = &mut sizes[cycles.find_mut(cell) as usize];
            *size += 1;
            largest = largest.max((*size, (*size > 1).then_some(cell)));
        }
        Some(largest.1)
    }

    /// The cycle through `start`, whose links this uses up.
    fn walk(&mut self, start: Cell) -> Vec<Cell> {
        let mut cycle = Vec::new();
        let mut cell = start;
        while self.degree(cell) > 0 {
            cycle.push(cell);
            cell = self.toggle(cell, self.links[cell as usize].trailing_zeros() as usize);
        }
        cycle
    }
}
