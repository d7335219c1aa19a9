use gridseek::{Goal, Objective, Pruner, SmallState, Step, Verdict};

/// The lights that are on, a bit each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lights(pub u64);

impl SmallState for Lights {
    /// For each cell, the lights that a press flips.
    type Rules = Vec<u64>;
    /// The cell to press.
    type Move = usize;

    fn moves(&self, flips: &Vec<u64>) -> impl IntoIterator<Item = usize> {
        0..flips.len()
    }

    fn play(&mut self, flips: &Vec<u64>, &cell: &usize) {
        self.0 ^= flips[cell];
    }
}

pub struct AllOut;

/// Presses commute and a second press undoes the first, so a best answer can rise strictly.
pub struct InOrder;

impl Pruner<Lights> for InOrder {
    const NAME: &'static str = "in-order";
    const DROPS_ANSWERS: bool = true;

    fn before(&self, _: &Vec<u64>, _: &Lights, step: &Step<usize>) -> Verdict {
        Verdict::cut_if(step.previous.is_some_and(|previous| step.mv <= previous))
    }
}

impl Objective<Lights> for AllOut {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    fn is_answer(&self, _: &Vec<u64>, lights: &Lights) -> bool {
        lights.0 == 0
    }

    fn bound(&self, _: &Vec<u64>, lights: &Lights, moves: u32) -> Option<gridseek::Score> {
        Some((moves + lights.0.count_ones().div_ceil(5)).into())
    }
}
