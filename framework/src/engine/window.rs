//! Which lines a pass follows, and what it has cut off.

use crate::model::{Merit, NO_MERIT, Score, Verdict};

/// How far one pass of iterative deepening looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threshold {
    /// At lines that can reach this merit.
    Merit(Merit),
    /// At lines of this many moves or fewer.
    Moves(u32),
}

/// What a line has paid at least, and what each further move adds at least.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub paid: Score,
    pub cheapest_move: Score,
}

impl Cost {
    #[inline(always)]
    pub fn after(self, moves: u32) -> Cost {
        let more = self.cheapest_move.saturating_mul(moves.into());
        Cost { paid: self.paid.saturating_add(more), ..self }
    }
}

/// Which lines are worth following now, and the nearest of those that were not.
#[derive(Debug, Clone, Copy)]
pub(super) struct Window {
    pub threshold: Option<Threshold>,
    /// The lowest merit of interest.
    pub floor: Merit,
    /// The most moves of interest, and the most that the objective allows.
    cap: u32,
    pub horizon: u32,
    /// The best merit that the floor has cut off.
    pub next_floor: Merit,
    /// The fewest moves that the cap has cut off.
    pub next_cap: u32,
}

impl Window {
    pub fn new(horizon: u32, threshold: Option<Threshold>) -> Self {
        let cap = match threshold {
            Some(Threshold::Moves(moves)) => moves.min(horizon),
            _ => horizon,
        };
        let next_floor = NO_MERIT;
        let next_cap = u32::MAX;
        let mut window = Window { threshold, floor: NO_MERIT, cap, horizon, next_floor, next_cap };
        window.reset_floor();
        window
    }

    /// Lowers the floor to the threshold's.
    pub fn reset_floor(&mut self) {
        self.floor = match self.threshold {
            Some(Threshold::Merit(merit)) => merit,
            _ => NO_MERIT,
        };
    }

    /// This window, with what `other` has cut off too.
    pub fn merged(self, other: Window) -> Window {
        let next_floor = self.next_floor.max(other.next_floor);
        Window { next_floor, next_cap: self.next_cap.min(other.next_cap), ..self }
    }

    #[inline(always)]
    pub fn admits(&mut self, merit: Merit) -> bool {
        if merit >= self.floor {
            return true;
        }
        self.next_floor = self.next_floor.max(merit);
        false
    }

    #[inline(always)]
    pub fn reaches(&mut self, moves: u32) -> bool {
        if moves <= self.cap {
            return true;
        }
        self.next_cap = self.next_cap.min(if moves <= self.horizon { moves } else { u32::MAX });
        false
    }

    /// Applies a pruner's verdict on a state `depth` moves deep. What a pruner needs counts
    /// toward the next floor or cap, so it never ends deepening.
    #[inline(always)]
    pub fn cuts(&mut self, verdict: Verdict, depth: u32, cost: Option<Cost>) -> bool {
        match verdict {
            Verdict::Keep => false,
            Verdict::Cut => true,
            Verdict::Needs(more) => {
                !self.reaches(depth.saturating_add(more))
                    || cost.is_some_and(|cost| !self.admits(-cost.after(more).paid))
            }
        }
    }
}
