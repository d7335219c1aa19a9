//! Boxes that can never move again.

use gridseek::grid::{CellSet, Direction};

use crate::level::{Level, NEVER};

/// Working space: the boxes that touch the one just pushed, as far as none is yet known to be loose.
#[derive(Default)]
pub(crate) struct Freezing(Vec<usize>);

impl Freezing {
    /// Whether the box `pushed` and its neighbours hold each other fast, with one of them off its goal.
    #[inline]
    pub fn is_dead(&mut self, level: &Level, boxes: &CellSet, pushed: usize) -> bool {
        // A box cannot move along an axis with a wall or a fast box on it, or a dead cell at both ends.
        let is_held = |cell: usize, is_fast: &dyn Fn(usize) -> bool| {
            [Direction::Up, Direction::Left].into_iter().all(|way| {
                let ends = [level.step(cell, way), level.step(cell, way.opposite())];
                ends.iter().any(|&end| !level.floor.contains(end) || is_fast(end))
                    || ends.iter().all(|&end| !level.live.contains(end))
            })
        };
        let is_suspect = |cell| boxes.contains(cell) && is_held(cell, &|end| boxes.contains(end));
        let Freezing(fast) = self;
        let mut done = 0;
        fast.clear();
        fast.extend(is_suspect(pushed).then_some(pushed));
        while let Some(&cell) = fast.get(done) {
            for next in level.neighbours(cell) {
                if !fast.contains(&next) && is_suspect(next) {
                    fast.push(next);
                }
            }
            done += 1;
        }
        while let Some(loose) =
            fast.iter().position(|&cell| !is_held(cell, &|end| fast.contains(&end)))
        {
            fast.swap_remove(loose);
        }
        fast.iter().any(|&cell| !level.goals.contains(cell))
    }

    /// After that test: whether those boxes, as walls, cut a box off from the other goals, or close a
    /// goal that is empty.
    pub fn walls_in(&self, level: &Level, boxes: &CellSet) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let walls = CellSet::of(level.cells, self.0.iter().copied());
        let floor = level.free(&walls);
        let can_fill = |goal| {
            let is_free = |way| {
                floor.contains(level.step(goal, way))
                    && floor.contains(level.step(level.step(goal, way), way))
            };
            Direction::ALL.into_iter().any(is_free)
        };
        let pushes = level.pushes_to(level.goals.without(&walls).iter(), &floor);
        !level.goals.without(boxes).iter().all(can_fill)
            || boxes.without(&walls).iter().any(|cell| pushes[cell] == NEVER)
    }
}
