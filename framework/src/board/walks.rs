//! Distance maps and shortest walks.

use std::collections::VecDeque;

use super::{Direction, Grid, Pos};

impl<T> Grid<T> {
    /// The positions after `pos` this `way`, as far as the edge.
    pub fn ray(&self, pos: Pos, way: Direction) -> impl Iterator<Item = Pos> {
        std::iter::successors(self.towards(pos, way), move |&pos| self.towards(pos, way))
    }

    /// The neighbour of `pos` in `direction`, if that is on the grid.
    pub fn towards(&self, pos: Pos, direction: Direction) -> Option<Pos> {
        let (down, right) = [(-1, 0), (0, -1), (0, 1), (1, 0)][direction as usize];
        self.step(pos, down, right)
    }

    /// The fewest steps from `start` to each cell that can be reached. `can_step` is asked of a step
    /// to a cell, in a direction.
    pub fn distances(
        &self,
        start: Pos,
        can_step: impl Fn(Pos, Direction) -> bool,
    ) -> Grid<Option<u32>> {
        let mut distances = self.map(|_| None);
        let mut queue = VecDeque::from([(start, 0)]);
        distances[start] = Some(0);
        while let Some((from, distance)) = queue.pop_front() {
            for direction in Direction::ALL {
                if let Some(to) = self.towards(from, direction)
                    && distances[to].is_none()
                    && can_step(to, direction)
                {
                    distances[to] = Some(distance + 1);
                    queue.push_back((to, distance + 1));
                }
            }
        }
        distances
    }

    /// A walk of the fewest steps from `start` to `end`, over cells that are open.
    pub fn shortest_walk(
        &self,
        start: Pos,
        end: Pos,
        is_open: impl Fn(Pos) -> bool,
    ) -> Option<Vec<Direction>> {
        let distances = self.distances(start, |to, _| is_open(to));
        let mut at = end;
        let step_back = |distance| {
            let is_nearer = |&(_, to): &(_, Pos)| distances[to] == Some(distance);
            let ways =
                Direction::ALL.into_iter().filter_map(|way| Some((way, self.towards(at, way)?)));
            let (way, to) = { ways }.find(is_nearer)?;
            at = to;
            Some(way.opposite())
        };
        let mut walk: Vec<_> = (0..distances[end]?).rev().map(step_back).collect::<Option<_>>()?;
        walk.reverse();
        Some(walk)
    }
}
