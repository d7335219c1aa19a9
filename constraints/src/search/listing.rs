//! All answers, one after another, with no clause to rule out those that have been seen.
//!
//! The cells that settle an answer become assumptions. Then the last of those is turned round, as in a
//! depth-first search, and the learner finds an answer there or shows that there is none.

use std::ops::ControlFlow;

use gridseek::Meter;
use gridseek::grid::Grid;

use super::{Learner, Verdict};

impl Learner {
    /// Hands `visit` each answer. Returns whether that was all.
    pub fn for_each_answer(
        &mut self,
        meter: &mut Meter,
        visit: &mut dyn FnMut(Grid<u8>) -> ControlFlow<()>,
    ) -> bool {
        let mut assumptions = Vec::new();
        let mut are_turned = Vec::new();
        loop {
            match self.solve(&assumptions, u64::MAX, meter) {
                Verdict::Answer(answer) => {
                    self.assume_rest(&answer, &mut assumptions);
                    are_turned.resize(assumptions.len(), false);
                    if visit(answer).is_break() {
                        return false;
                    }
                }
                Verdict::Refuted => {}
                Verdict::Undecided => return false,
            }
            let Some(last) = are_turned.iter().rposition(|&is_turned| !is_turned) else {
                return true;
            };
            assumptions.truncate(last + 1);
            are_turned.truncate(last + 1);
            assumptions[last] = !assumptions[last];
            are_turned[last] = true;
        }
    }
}
