//! The reasons to look no further.

use gridseek::grid::Direction;
use gridseek::{Arrival, Pruner, Step, Verdict};

use crate::level::Level;
use crate::pairs::Pairs;
use crate::state::{Position, Push};

/// Skips a push to a cell from which even a lone box can reach no goal.
pub struct DeadSquare;

impl Pruner<Position> for DeadSquare {
    const NAME: &'static str = "dead-square";

    #[inline]
    fn before(&self, level: &Level, _: &Position, step: &Step<Push>) -> Verdict {
        Verdict::cut_if(!level.live.contains(level.step(step.mv.cell.into(), step.mv.way)))
    }
}

/// Skips the pushes that can wait while a corral is opened; see [`corrals`](crate::corrals).
pub struct Corral;

impl Pruner<Position> for Corral {
    const NAME: &'static str = "corral";
    const DROPS_ANSWERS: bool = true;

    #[inline]
    fn before(&self, _: &Level, _: &Position, step: &Step<Push>) -> Verdict {
        Verdict::cut_if(step.mv.can_wait)
    }
}

/// Cuts a position in which some boxes hold each other fast, and one of them is off its goal.
pub struct Frozen;

/// The boxes that touch the one just pushed, as far as none is yet known to be loose.
#[derive(Default)]
struct Cluster(Vec<usize>);

impl Pruner<Position> for Frozen {
    const NAME: &'static str = "frozen";

    fn on_arrival(
        &self,
        level: &Level,
        position: &Position,
        arrival: &mut Arrival<Push>,
    ) -> Verdict {
        let Some(push) = arrival.mv else { return Verdict::Keep };
        let pushed = level.step(push.cell.into(), push.way);
        // A box cannot move along an axis with a wall or a fast box on it, or a dead cell at both ends.
        let is_held = |cell: usize, is_fast: &dyn Fn(usize) -> bool| {
            [Direction::Up, Direction::Left].into_iter().all(|way| {
                let ends = [level.step(cell, way), level.step(cell, way.opposite())];
                ends.iter().any(|&end| !level.floor.contains(end) || is_fast(end))
                    || ends.iter().all(|&end| !level.live.contains(end))
            })
        };
        let is_suspect = |cell| {
            position.boxes.contains(cell) && is_held(cell, &|end| position.boxes.contains(end))
        };
        if !is_suspect(pushed) {
            return Verdict::Keep;
        }
        let Cluster(fast) = arrival.workspace.get();
        fast.clear();
        fast.push(pushed);
        let mut done = 0;
        while let Some(&cell) = fast.get(done) {
            for next in Direction::ALL.map(|way| level.step(cell, way)) {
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
        Verdict::cut_if(fast.iter().any(|&cell| !level.goals.contains(cell)))
    }
}

/// Cuts a position in which two boxes could not both reach a goal, even were they alone. It acts
/// once the search has earned the table for that.
pub struct DeadPair(pub(crate) Option<Pairs>);

impl Pruner<Position> for DeadPair {
    const NAME: &'static str = "dead-pair";

    #[inline]
    fn before(&self, level: &Level, position: &Position, step: &Step<Push>) -> Verdict {
        let (from, to) = (step.mv.cell.into(), level.step(step.mv.cell.into(), step.mv.way));
        let mut others = position.boxes.iter().filter(|&other| other != from);
        Verdict::cut_if(
            self.0
                .as_ref()
                .is_some_and(|pairs| others.any(|other| pairs.is_dead([to, other], from))),
        )
    }
}
