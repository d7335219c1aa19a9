//! Iterative deepening: depth-first passes under a threshold that grows.
//!
//! For least cost this is IDA*: the threshold starts at the root's bound and rises to the least
//! cost that the last pass cut off, so the first answer is the best. For other goals it is on the
//! number of moves. A pass that cuts nothing off proves the result. Its memory is the current line.

use super::depth_first::{Pass, sweep};
use super::dfs;
use super::table::TableOf;
use crate::model::Model;
use crate::search::{Crew, NO_MERIT, Proof, Window};
use crate::{Goal, Length, Repeats, State};

/// Where play repeats rarely, only so many passes suggest that it goes in circles with no answer.
const PASSES_WITHOUT_SKIPPING: u32 = 24;

pub(super) fn search<M: Model>(crew: &mut Crew<M>, table: Option<&TableOf<M>>) {
    let (run, model) = (crew.run, crew.run.model);
    // There is nothing to deepen at an exact length, and the first answer need not be a short one.
    if matches!(model.length(), Length::Exactly(_)) || model.goal() == Goal::First {
        return dfs::search(crew, table);
    }
    let on_cost = model.goal().minimises();
    let mut pass = Pass::whole(model, table);
    if on_cost {
        pass.floor = run.ceiling();
    } else {
        pass.cap = 1;
    }
    loop {
        pass.skip_repeats = model.can_cycle()
            && (M::State::REPEATS == Repeats::Often || pass.number >= PASSES_WITHOUT_SKIPPING);
        for worker in crew.workers() {
            worker.window = Window::new(model.length().most());
        }
        sweep(crew, &pass);

        let windows = || crew.windows();
        let next_floor = windows().map(|window| window.next_floor).max().unwrap_or(NO_MERIT);
        let next_cap = windows().map(|window| window.next_cap).min().unwrap_or(u32::MAX);
        let complete = if on_cost {
            run.best_merit() != NO_MERIT || next_floor == NO_MERIT
        } else {
            next_cap == u32::MAX
        };
        if complete || run.budget.stop().is_some() {
            return run.conclude(Proof::ExhaustedInOrder);
        }
        if on_cost {
            pass.floor = next_floor;
            run.lower_ceiling(next_floor);
        } else {
            pass.cap = next_cap;
        }
        pass.number += 1;
    }
}
