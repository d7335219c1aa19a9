//! A division of the whole grid into regions, which need no seeds.

use gridseek::Workspace;
use gridseek::grid::{Direction, Grid};

use super::Edges;
use crate::model::Model;
use crate::store::{Conflict, Deductions, Int, Lit, Propagator};

impl Model<'_> {
    /// Divides the grid into regions, and gives each cell the size of its own. Returns the edges between
    /// the cells: one holds just if its two cells are in the same region.
    pub fn division(&mut self, sizes: &Grid<Int>) -> Edges {
        let joins = self.edges(sizes.rows(), sizes.columns());
        let mut exits = Vec::new();
        for (cell, pos) in sizes.positions().enumerate() {
            let mut own = Vec::new();
            for way in Direction::ALL {
                let Some(next) = sizes.towards(pos, way) else { continue };
                let join = joins.towards(pos, way);
                for size in sizes[pos].values() {
                    self.clause([!join, !sizes[pos].is(size), sizes[next].is(size)]);
                }
                own.push((join, cell.wrapping_add_signed(way.offset(sizes.columns()))));
            }
            exits.push(own);
        }
        self.add(Division { sizes: sizes.cells().into(), exits });
        joins
    }
}

struct Division {
    sizes: Vec<Int>,
    /// For each cell, its edges and the cells that they lead to.
    exits: Vec<Vec<(Lit, usize)>>,
}

/// The cells that a flood has reached.
#[derive(Default)]
struct Flood {
    /// For each cell, the number of the last flood that reached it.
    marks: Vec<u64>,
    number: u64,
    cells: Vec<usize>,
    /// The edges by which it came.
    ways: Vec<Lit>,
    reasons: Vec<Lit>,
}

impl Flood {
    fn has(&self, cell: usize) -> bool {
        self.marks[cell] == self.number
    }
}

impl Division {
    /// Floods from `start` through the edges and into the cells that `passes` allows.
    fn flood(&self, start: usize, flood: &mut Flood, passes: impl Fn(Lit, usize) -> bool) {
        flood.number += 1;
        flood.marks[start] = flood.number;
        flood.cells.clear();
        flood.cells.push(start);
        flood.ways.clear();
        let mut done = 0;
        while let Some(&cell) = flood.cells.get(done) {
            for &(join, next) in &self.exits[cell] {
                if !flood.has(next) && passes(join, next) {
                    flood.marks[next] = flood.number;
                    flood.cells.push(next);
                    flood.ways.push(join);
                }
            }
            done += 1;
        }
    }

    fn exits_of<'f>(&'f self, flood: &'f Flood) -> impl Iterator<Item = (Lit, usize)> + 'f {
        flood.cells.iter().flat_map(|&cell| self.exits[cell].iter().copied())
    }

    /// What follows for the cells that are known to be joined to one another.
    fn judge_piece(&self, piece: &Flood, now: &mut Deductions) -> Result<(), Conflict> {
        let int = self.sizes[piece.cells[0]];
        let ways = || piece.ways.iter().copied();
        for size in int.values().take_while(|&size| usize::from(size) < piece.cells.len()) {
            now.fix(!int.is(size), ways())?;
        }
        let own_size = u8::try_from(piece.cells.len()).map_or(Lit::FALSE, |size| int.is(size));
        for (join, next) in self.exits_of(piece) {
            if piece.has(next) {
                now.fix(join, ways())?;
            } else if now.is_true(own_size) {
                now.fix(!join, ways().chain([own_size]))?;
            }
        }
        let outward =
            || self.exits_of(piece).filter(|&(_, next)| !piece.has(next)).map(|(join, _)| join);
        let mut open = outward().filter(|&join| !now.is_true(!join));
        match (open.next(), open.next()) {
            (None, _) => now.fix(own_size, ways().chain(outward().map(|join| !join))),
            (Some(last), None) if now.is_true(!own_size) => {
                let closed = outward().filter(|&join| join != last).map(|join| !join);
                now.fix(last, ways().chain(closed).chain([!own_size]))
            }
            _ => Ok(()),
        }
    }

    /// Rules a `size` out wherever too few cells that could have it hang together.
    fn judge_size(&self, size: u8, room: &mut Flood, now: &mut Deductions) -> Result<(), Conflict> {
        let first = room.number + 1;
        for (start, int) in self.sizes.iter().enumerate() {
            if room.marks[start] >= first || now.is_true(!int.is(size)) {
                continue;
            }
            self.flood(start, room, |join, next| {
                !now.is_true(!join) && !now.is_true(!self.sizes[next].is(size))
            });
            if room.cells.len() >= size.into() {
                continue;
            }
            let mut fence = std::mem::take(&mut room.reasons);
            fence.clear();
            for (join, next) in self.exits_of(room).filter(|&(_, next)| !room.has(next)) {
                fence.push(if now.is_true(!join) { !join } else { !self.sizes[next].is(size) });
            }
            for &cell in &room.cells {
                now.fix(!self.sizes[cell].is(size), fence.iter().copied())?;
            }
            room.reasons = fence;
        }
        Ok(())
    }
}

impl Propagator for Division {
    fn watched(&self) -> Vec<Lit> {
        let joins = self.exits.iter().flatten().map(|exit| exit.0);
        let sizes = self.sizes.iter().flat_map(|int| int.literals());
        joins.chain(sizes).filter(|lit| lit.variable() > 0).flat_map(Lit::both).collect()
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn propagate(&self, now: &mut Deductions, space: &mut Workspace) -> Result<(), Conflict> {
        let flood = space.get::<Flood>();
        flood.marks.resize(self.sizes.len(), 0);
        let first = flood.number + 1;
        for start in 0..self.sizes.len() {
            if flood.marks[start] < first {
                self.flood(start, flood, |join, _| now.is_true(join));
                self.judge_piece(flood, now)?;
            }
        }
        let largest = self.sizes.iter().map(|int| *int.values().end()).max().unwrap_or(0);
        (2..=largest).try_for_each(|size| self.judge_size(size, flood, now))
    }
}
