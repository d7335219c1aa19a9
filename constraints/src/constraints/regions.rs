//! Regions of a given size, each round a seed.

use std::collections::{HashMap, VecDeque};

use gridseek::grid::{Grid, Pos};
use gridseek::{Workspace, hash};

use super::area::Area;
use crate::model::Model;
use crate::store::{Conflict, Deductions, Lit, Past, Propagator};

impl Model<'_> {
    /// The `cells` that hold form regions, joined by their sides. Each has just one of the `seeds`, and
    /// as many cells as that says, if it does.
    pub fn regions(&mut self, cells: &Grid<Lit>, seeds: &[(Pos, Option<usize>)]) {
        self.aside(|model| model.regions_by_seed(cells, seeds));
    }

    /// Each seed's size is a clue, and its rules have words of their own.
    fn regions_by_seed(&mut self, cells: &Grid<Lit>, seeds: &[(Pos, Option<usize>)]) {
        let mut owners = cells.map(|_| Vec::new());
        let mut is_seed = cells.map(|_| false);
        for seed in seeds.iter() {
            is_seed[seed.0] = true;
        }
        // A dropped clue loses its size. Beside another seed, where no size would do, it goes altogether.
        for &(seed, _) in seeds {
            if self.drops(seed.into()) && is_seed.neighbours(seed).any(|next| is_seed[next]) {
                is_seed[seed] = false;
            }
        }
        for &(seed, size) in seeds.iter().filter(|seed| is_seed[seed.0]) {
            let size = if self.drops(seed.into()) { None } else { size };
            // A variable for each cell that this region could have.
            let places = within_reach(&is_seed, seed, size.unwrap_or(usize::MAX));
            let [top, bottom] = extent(places.iter().map(|pos| pos.row));
            let [left, right] = extent(places.iter().map(|pos| pos.column));
            if !self.spend((bottom - top) * (right - left), 0) {
                return;
            }
            let inner =
                |pos: Pos| Pos::new(pos.row.wrapping_sub(top), pos.column.wrapping_sub(left));
            let mut own = Grid::from_fn(bottom - top, right - left, |_| Lit::FALSE);
            for &pos in places.iter() {
                own[inner(pos)] = self.boolean();
            }
            self.rule(format_args!("the region of {seed} touches no other"));
            self.fix(own[inner(seed)]);
            for &pos in &places {
                owners[pos].push(own[inner(pos)]);
                self.implies(own[inner(pos)], cells[pos]);
                for next in cells.neighbours(pos) {
                    self.clause([
                        !own[inner(pos)],
                        !cells[next],
                        own.get(inner(next)).copied().unwrap_or(Lit::FALSE),
                    ]);
                }
            }
            let sized = |model: &mut Self, size: usize| {
                model.clue(
                    seed,
                    format_args!(
                        "the region of {seed} has {size} cell{}",
                        if size == 1 { "" } else { "s" }
                    ),
                );
            };
            if let Some(size) = size {
                sized(self, size);
                self.count(own.cells().iter().copied(), size..=size);
            }
            if size.is_none_or(|size| size > 2) {
                self.rule(format_args!("the region of {seed} hangs together"));
                self.connected(&own);
                if let Some(size) = size {
                    let area = Area::new(&own);
                    sized(self, size);
                    self.add(Reach { seed: area.number(inner(seed)), area, size })
                }
            }
        }
        self.rule("a cell can lie only in one region, whose clue is within reach");
        for pos in cells.positions() {
            self.count(owners[pos].iter().copied().chain([!cells[pos]]), 1..=1);
        }
    }
}

/// The least of some numbers, and one more than the greatest.
fn extent(numbers: impl Iterator<Item = usize>) -> [usize; 2] {
    numbers.fold([usize::MAX, 0], |[low, high], number| [low.min(number), high.max(number + 1)])
}

/// The cells that a walk over so many, from `seed` on, can reach without touching another seed.
fn within_reach(is_seed: &Grid<bool>, seed: Pos, size: usize) -> Vec<Pos> {
    let is_free =
        |pos: Pos| is_seed.neighbours(pos).chain([pos]).all(|near| near == seed || !is_seed[near]);
    let mut places = vec![seed];
    let mut done = 0;
    let mut lengths = HashMap::<Pos, usize, hash::Fast>::from_iter([(seed, 1)]);
    while let Some(&pos) = places.get(done).filter(|pos| lengths[pos] < size) {
        for next in is_seed.neighbours(pos).filter(|&next| is_free(next)) {
            if !lengths.contains_key(&next) {
                lengths.insert(next, lengths[&pos] + 1);
                places.push(next);
            }
        }
        done += 1;
    }
    places
}

/// Rules out each cell that a region could reach only by taking more open cells than it has left.
struct Reach {
    area: Area,
    seed: usize,
    size: usize,
}

#[derive(Default)]
struct Space {
    /// For each cell, the fewest open cells on a way to it, its own included.
    costs: Vec<usize>,
    queue: VecDeque<usize>,
}

const FAR: usize = usize::MAX;

impl Reach {
    /// Finds the costs that the region can afford, and returns the highest.
    fn measure(&self, is_true: impl Fn(Lit) -> bool, Space { costs, queue }: &mut Space) -> usize {
        let cells = &self.area.cells;
        let spare = self.size.saturating_sub(cells.iter().filter(|&&lit| is_true(lit)).count());
        costs.clear();
        costs.resize(cells.len(), FAR);
        costs[self.seed] = 0;
        queue.push_back(self.seed);
        while let Some(cell) = queue.pop_front() {
            for next in self.area.neighbours(cell) {
                if costs[next] != FAR || is_true(!cells[next]) {
                    continue;
                } else if is_true(cells[next]) {
                    costs[next] = costs[cell];
                    queue.push_front(next);
                } else if costs[cell] < spare {
                    costs[next] = costs[cell] + 1;
                    queue.push_back(next);
                }
            }
        }
        spare
    }
}

impl Propagator for Reach {
    fn watched(&self) -> Vec<Lit> {
        self.area.watched()
    }

    fn is_idempotent(&self) -> bool {
        true
    }

    fn propagate(&self, now: &mut Deductions, space: &mut Workspace) -> Result<(), Conflict> {
        let space = space.get();
        self.measure(|lit| now.is_true(lit), space);
        let mut beyond = self.area.cells.iter().zip(&space.costs).filter(|(_, cost)| **cost == FAR);
        beyond.try_for_each(|(&lit, _)| now.fix_lazily(!lit, 0))
    }

    /// The cells that it has, and the false ones that bar a way which it could afford.
    fn explain(&self, _: Lit, _: u32, past: &Past, space: &mut Workspace, reasons: &mut Vec<Lit>) {
        let space = space.get();
        let spare = self.measure(|lit| past.is_true(lit), space);
        let costs = &space.costs;
        for (cell, &lit) in self.area.cells.iter().enumerate().filter(|(_, lit)| lit.variable() > 0)
        {
            let is_in_the_way =
                || self.area.neighbours(cell).iter().any(|&next| costs[next] < spare);
            if past.is_true(lit) || past.is_true(!lit) && is_in_the_way() {
                reasons.push(lit.is(past.is_true(lit)));
            }
        }
    }
}
