use gridseek::grid::Matching;
use gridseek::{Bound, Goal, Objective, Score, Weights, Workspace};

use crate::level::{Level, NEVER};
use crate::state::Position;

/// Every box on a goal, at the least cost.
pub struct Stowed;

#[derive(Default)]
struct Scratch {
    matching: Matching,
    boxes: Vec<usize>,
}

impl Objective<Position> for Stowed {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    #[inline]
    fn is_answer(&self, level: &Level, position: &Position) -> bool {
        position.boxes == level.goals
    }

    #[inline]
    fn score(&self, _: &Level, position: &Position, _: u32) -> Score {
        position.cost.into()
    }

    /// Each box needs a goal of its own, and at least the pushes that would take it there alone.
    fn estimate(&self, level: &Level, position: &Position, _: u32, space: &mut Workspace) -> Bound {
        let Scratch { matching, boxes } = space.get();
        boxes.clear();
        boxes.extend(position.boxes.iter());
        let pushes = matching.least_cost(boxes.len(), |row| level.pushes_from(boxes[row]));
        if pushes >= NEVER.into()
            && matching.pairs().any(|(row, goal)| level.pushes_from(boxes[row])[goal] == NEVER)
        {
            return Bound::DeadEnd;
        }
        Bound::Score((position.cost + pushes).into())
    }

    /// Boxes on goals are good, and so are boxes near them.
    fn guide(&self, level: &Level, position: &Position, _: u32, weights: &Weights) -> f64 {
        let toll = weights.get(0, 0.0..4.0);
        let cost = |cell: usize| match level.nearest[cell] {
            0 => 0.0,
            pushes => toll + f64::from(pushes),
        };
        -position.boxes.iter().map(cost).sum::<f64>()
    }

    /// The boxes that are on goals, and the parts into which boxes cut the floor.
    fn family(&self, level: &Level, position: &Position) -> Option<u64> {
        let (mut stowed, mut free, mut parts) =
            (position.boxes.clone(), level.free(&position.boxes), 0);
        stowed &= &level.goals;
        while let Some(cell) = { free.iter().next() } {
            free -= &free.flood(cell, level.columns);
            parts += 1;
        }
        Some((stowed.len() as u64) << 16 | parts)
    }
}
