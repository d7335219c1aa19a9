//! The goal, and how far off it is.

use std::sync::Arc;

use gridseek::grid::Matching;
use gridseek::tables::Workshop;
use gridseek::{Bound, Error, Goal, Objective, Score, Weights, Workspace};

use crate::level::{Level, NEVER};
use crate::position::Position;

/// With more boxes, one matching would take longer than a search may overrun its time.
const MAX_MATCHED: usize = 200;

/// Every box on a goal, at the least cost.
#[derive(Default)]
pub struct Stowed {
    /// For each cell, the pushes that take a lone box from there to each goal; empty until prepared.
    pushes: Vec<u16>,
}

/// The last matching of one direction, and the cell of each box in it. The next differs in few.
#[derive(Default)]
struct Matched {
    matching: Matching,
    boxes: Vec<usize>,
    moved: Vec<usize>,
}

impl Stowed {
    pub(crate) fn with_distances(level: &Level, workshop: &mut Workshop) -> Result<Self, Error> {
        let goals = Some(level.goals.len()).filter(|&goals| goals <= MAX_MATCHED).unwrap_or(0);
        workshop.hold(2 * goals * level.cells)?;
        let mut pushes = vec![NEVER; goals * level.cells];
        for (number, goal) in level.goals.iter().take(goals).enumerate() {
            if !workshop.meter().scanned(4 * level.cells) {
                return Err(Error::Stopped);
            }
            let to_goal = level.pushes_to([goal].into_iter(), &level.floor);
            for (entry, it) in pushes.iter_mut().skip(number).step_by(goals).zip(to_goal) {
                *entry = it;
            }
        }
        Ok(Stowed { pushes })
    }

    /// The least pushes that give each box a goal of its own, were it alone.
    fn matched(&self, level: &Level, position: &Position, space: &mut Workspace) -> Option<u32> {
        let Matched { matching, boxes, moved } =
            &mut space.get::<[Matched; 2]>()[usize::from(level.is_pulling)];
        let count = self.pushes.len() / level.cells;
        let is_first = boxes.is_empty();
        let mut new = position.boxes.clone();
        boxes.resize(count, 0);
        moved.clear();
        for (row, &cell) in boxes.iter().enumerate() {
            if new.contains(cell) { new.remove(cell) } else { moved.push(row) }
        }
        for (&row, cell) in moved.iter().zip(new.iter()) {
            boxes[row] = cell;
        }
        let costs = |row: usize| &self.pushes[boxes[row] * count..][..count];
        let pushes = if is_first {
            matching.least_cost(count, costs)
        } else {
            matching.update(moved, costs)
        };
        (pushes < NEVER.into() || matching.pairs().all(|(row, goal)| costs(row)[goal] != NEVER))
            .then_some(pushes)
    }
}

impl Objective<Position> for Stowed {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    #[inline]
    fn is_answer(&self, level: &Arc<Level>, position: &Position) -> bool {
        position.boxes == level.goals
            && (!level.is_pulling || position.region(level).contains(level.player))
    }

    #[inline]
    fn score(&self, _: &Arc<Level>, position: &Position, _: u32) -> Score {
        position.cost.into()
    }

    /// Each box needs at least the pushes that would take it to a goal alone.
    fn estimate(
        &self,
        level: &Arc<Level>,
        position: &Position,
        _: u32,
        space: &mut Workspace,
    ) -> Bound {
        let to_nearest =
            |cell: usize| Some(u32::from(level.nearest[cell])).filter(|&it| it != NEVER.into());
        let pushes = match self.pushes.is_empty() {
            true => position.boxes.iter().map(to_nearest).sum(),
            false => self.matched(level, position, space),
        };
        pushes.map_or(Bound::DeadEnd, |pushes| Bound::Score((position.cost + pushes).into()))
    }

    /// Boxes on goals are good, and so are boxes near them.
    fn guide(&self, level: &Arc<Level>, position: &Position, _: u32, weights: &Weights) -> f64 {
        let toll = weights.get(0, 0.0..4.0);
        let cost = |cell: usize| match level.nearest[cell] {
            0 => 0.0,
            pushes => toll + f64::from(pushes),
        };
        -position.boxes.iter().map(cost).sum::<f64>()
    }

    /// The boxes that are on goals, and the parts into which boxes cut the floor.
    fn family(&self, level: &Arc<Level>, position: &Position) -> Option<u64> {
        let rooms = level.rooms(level.free(&position.boxes)).count();
        Some((position.boxes.shared_with(&level.goals) << 16 | rooms) as u64)
    }
}
