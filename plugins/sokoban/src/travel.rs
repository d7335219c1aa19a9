//! Long moves: every place to which one box can go while the others stand still.
//!
//! Where the player can walk depends on where that box stands. One depth-first search of the floor
//! (Hopcroft and Tarjan's, for cut vertices) tells that for all of its places at once.

use gridseek::grid::{CellSet, Direction};

use crate::level::Level;
use crate::position::{Position, Push};

const CLOSED: u16 = u16::MAX;

/// A cell in the tree of that search.
#[derive(Clone, Copy)]
struct Vertex {
    /// Its place in the order of the search, from 1; 0 until then.
    order: u16,
    /// The earliest place that its subtree touches, the size of that subtree, and its parent.
    low: u16,
    size: u16,
    parent: u16,
    /// The sides from which a box here has been moved on, a bit each.
    done: u8,
}

/// A box on its way, with the side on which the player stands.
#[derive(Clone, Copy)]
struct Stop {
    cell: u16,
    side: Direction,
    pushes: u16,
    /// The stop before it.
    before: u32,
}

/// A long move, and what it does to the floor.
pub(crate) struct Arrival {
    pub push: Push,
    /// The cells that the player can then walk to.
    pub room: u16,
    /// How many more parts the free floor then has.
    pub rooms: i32,
}

/// Working space.
#[derive(Default)]
pub(crate) struct Travel {
    vertices: Vec<Vertex>,
    stops: Vec<Stop>,
}

impl Travel {
    /// Calls `visit` for each place among the `allowed` that the box in `from` can reach on the `open`
    /// floor, where the player starts in `region`. Returns about how many steps that took.
    pub fn each(
        &mut self,
        level: &Level,
        (from, is_pulling): (usize, bool),
        [open, region, allowed]: [&CellSet; 3],
        mut visit: impl FnMut(Arrival),
    ) -> u64 {
        self.stops.clear();
        let can_move = |side: Direction| {
            let to = level.step(from, if is_pulling { side } else { side.opposite() });
            let has_room = !is_pulling || open.contains(level.step(to, side));
            region.contains(level.step(from, side))
                && open.contains(to)
                && allowed.contains(to)
                && has_room
        };
        if !Direction::ALL.into_iter().any(can_move) {
            return 0;
        }
        let size = self.search(level, open, from);
        let pieces_before = self.sides(level, from, size).1;
        let starts =
            Direction::ALL.into_iter().filter(|&side| region.contains(level.step(from, side)));
        self.stops.extend(starts.map(|side| Stop {
            cell: from as u16,
            side,
            pushes: 0,
            before: u32::MAX,
        }));
        let mut next = 0;
        while let Some(&Stop { cell, side, pushes, .. }) = self.stops.get(next) {
            let cell = usize::from(cell);
            next += 1;
            if self.vertices[cell].done >> side as u8 & 1 == 1 {
                continue;
            }
            let (rooms, pieces) = self.sides(level, cell, size);
            let (own, room) = rooms[side as usize];
            if pushes > 0 {
                let push = Push::new(from, cell, level.step(cell, side), pushes);
                visit(Arrival { push, room, rooms: pieces - pieces_before });
            }
            for side in Direction::ALL.into_iter().filter(|&side| rooms[side as usize].0 == own) {
                self.vertices[cell].done |= 1 << side as u8;
                let to = level.step(cell, if is_pulling { side } else { side.opposite() });
                let is_open = |cell: usize| self.vertices[cell].order != CLOSED;
                if is_open(to) && is_open(level.step(to, side)) && allowed.contains(to) {
                    let pushes = pushes.saturating_add(1);
                    self.stops.push(Stop {
                        cell: to as u16,
                        side,
                        pushes,
                        before: next as u32 - 1,
                    });
                }
            }
        }
        u64::from(size) + 2 * self.stops.len() as u64
    }

    /// The cells that a box in `from` can reach by pushes or by pulls, wherever the player starts.
    pub fn range(
        &mut self,
        level: &Level,
        (from, is_pulling): (usize, bool),
        open: &CellSet,
    ) -> CellSet {
        let mut range = CellSet::of(level.cells, [from]);
        self.each(level, (from, is_pulling), [open; 3], |it| range.insert(it.push.to.into()));
        range
    }

    /// The cells through which a `long` move takes its box.
    pub fn way(&mut self, level: &Level, position: &Position, long: &Push) -> Vec<u16> {
        let sets = [&level.free(&position.boxes), &position.region(level), &level.live];
        self.each(level, (long.from.into(), false), sets, drop);
        let is_end = |stop: &&Stop| {
            let player = level.step(stop.cell.into(), stop.side);
            stop.pushes > 0 && stop.cell == long.to && player == long.player.into()
        };
        let back = std::iter::successors(self.stops.iter().find(is_end), |it| {
            self.stops.get(it.before as usize)
        });
        let mut way = Vec::from_iter(back.filter(|stop| stop.pushes > 0).map(|stop| stop.cell));
        way.reverse();
        way
    }

    /// Searches the `open` cells that `root` is joined to, and returns their number with it.
    fn search(&mut self, level: &Level, open: &CellSet, root: usize) -> u16 {
        let vertices = &mut self.vertices;
        vertices.clear();
        vertices.resize(
            level.cells,
            Vertex { order: CLOSED, low: 0, size: 1, parent: CLOSED, done: 0 },
        );
        for cell in open.iter() {
            vertices[cell].order = 0;
        }
        vertices[root].order = 1;
        vertices[root].low = 1;
        let mut cell = root;
        let mut count = 1;
        loop {
            // One test finds a new neighbour, since which of them is new is hard to predict.
            let around = level.neighbours(cell);
            let order = |side: usize| vertices[around[side]].order;
            let new = (0..4).fold(0_u32, |new, side| new | u32::from(order(side) == 0) << side);
            if new != 0 {
                let next = around[new.trailing_zeros() as usize % 4];
                count += 1;
                vertices[next] =
                    Vertex { order: count, low: count, size: 1, parent: cell as u16, done: 0 };
                cell = next;
                continue;
            }
            let low = (0..4).map(order).fold(vertices[cell].low, u16::min);
            let vertex = &mut vertices[cell];
            vertex.low = low;
            vertex.size = count + 1 - vertex.order;
            if cell == root {
                return count;
            }
            cell = vertex.parent.into();
            vertices[cell].low = vertices[cell].low.min(low);
        }
    }

    /// With a box in `cell`: for each side a name for the part of the floor there, and its size; and
    /// the number of those parts. A part is a subtree that touches nothing above `cell`, or all the rest.
    #[inline]
    fn sides(&self, level: &Level, cell: usize, all: u16) -> ([(u16, u16); 4], i32) {
        let [up, left, right, down] = level.neighbours(cell);
        let vertices = &self.vertices;
        let here = vertices[cell];
        let around = [vertices[up], vertices[left], vertices[right], vertices[down]];
        let mut sides = around.map(|it| (if it.order == CLOSED { CLOSED } else { 0 }, 0));
        let mut pieces = 0;
        let mut rest = all - 1;
        for child in
            around.iter().filter(|it| usize::from(it.parent) == cell && it.low >= here.order)
        {
            pieces += 1;
            rest -= child.size;
            for (side, next) in sides.iter_mut().zip(&around) {
                if next.order.wrapping_sub(child.order) < child.size {
                    *side = (child.order, child.size);
                }
            }
        }
        (sides.map(|side| if side.0 == 0 { (0, rest) } else { side }), pieces + i32::from(rest > 0))
    }
}
