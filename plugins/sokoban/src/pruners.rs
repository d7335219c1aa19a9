//! The reasons to look no further.

use std::sync::Arc;

use gridseek::{Arrival, Pruner, Step, Verdict};

use crate::frozen::Freezing;
use crate::groups::Groups;
use crate::level::Level;
use crate::position::{Position, Push};

/// Skips a push to a cell from which even a lone box can reach no goal.
pub struct DeadSquare;

impl Pruner<Position> for DeadSquare {
    const NAME: &'static str = "dead-square";

    #[inline]
    fn before(&self, level: &Arc<Level>, _: &Position, step: &Step<Push>) -> Verdict {
        Verdict::cut_if(!level.live.contains(step.mv.to.into()))
    }
}

/// Skips the pushes that can wait while a corral is opened; see [`corrals`](crate::corrals).
pub struct Corral;

impl Pruner<Position> for Corral {
    const NAME: &'static str = "corral";
    const DROPS_ANSWERS: bool = true;

    #[inline]
    fn before(&self, _: &Arc<Level>, _: &Position, step: &Step<Push>) -> Verdict {
        Verdict::cut_if(step.mv.can_wait)
    }
}

/// Cuts a position in which some boxes hold each other fast: off a goal, or as walls that the others
/// cannot get round.
pub struct Frozen;

impl Pruner<Position> for Frozen {
    const NAME: &'static str = "frozen";

    fn on_arrival(
        &self,
        level: &Arc<Level>,
        at: &Position,
        arrival: &mut Arrival<Push>,
    ) -> Verdict {
        let Some(push) = arrival.mv else { return Verdict::Keep };
        if level.is_pulling {
            return Verdict::Keep;
        }
        let freezing = arrival.workspace.get::<Freezing>();
        Verdict::cut_if(
            freezing.is_dead(level, &at.boxes, push.to.into())
                || freezing.walls_in(level, &at.boxes),
        )
    }
}

/// Skips a push after which `K` boxes could not all reach goals, even were they alone. It acts once the
/// search has earned the table for that.
pub struct DeadGroup<const K: usize>(pub(crate) Option<Groups<K>>);

impl<const K: usize> Pruner<Position> for DeadGroup<K> {
    const NAME: &'static str = if K == 2 { "dead-pair" } else { "dead-triple" };

    #[inline]
    fn before(&self, level: &Arc<Level>, at: &Position, step: &Step<Push>) -> Verdict {
        Verdict::cut_if(
            self.0.as_ref().is_some_and(|groups| groups.is_fatal(level, &at.boxes, step.mv)),
        )
    }
}
