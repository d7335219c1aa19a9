//! One round: the turns that run at the same time.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::{Report, Searching};
use crate::engine::Common;
use crate::model::{Cancel, Turn};
use crate::sync::lock;

/// What a round may use.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub threads: usize,
    /// For each thread.
    pub nodes: u64,
    pub until: Option<Instant>,
}

/// A search and its next turn.
pub(super) struct Slot<'r, 't> {
    pub search: &'r mut (dyn Searching + 't),
    pub turn: Turn,
    pub threads: usize,
    /// Whether it fills the time until the members of this round have returned.
    pub is_lead: bool,
}

/// Runs the turns side by side, and returns their reports in order.
///
/// No thread should wait for another. So the members all pause when the first of them does, and the
/// lead goes on until the last of them has.
pub(super) fn side_by_side(mut slots: Vec<Slot>, common: &Common) -> Vec<Report> {
    let members_end = Cancel::new();
    let lead_end = Cancel::new();
    let members_out = AtomicUsize::new(slots.iter().filter(|slot| !slot.is_lead).count());
    for slot in &mut slots {
        slot.turn.end = Some(if slot.is_lead { lead_end.clone() } else { members_end.clone() });
    }
    let jobs = Vec::from_iter(slots.into_iter().map(|slot| Mutex::new((slot, None))));
    common.threads.run(&common.account.budget, jobs.len(), &|number| {
        let (slot, report) = &mut *lock(&jobs[number]);
        *report = Some(slot.search.take_turn(&slot.turn, slot.threads));
        members_end.cancel();
        if slot.is_lead || members_out.fetch_sub(1, Relaxed) == 1 {
            lead_end.cancel();
        }
    });
    jobs.iter().filter_map(|job| lock(job).1.take()).collect()
}
