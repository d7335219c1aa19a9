//! Running an engine on a problem: the request, the limits, the threads and the outcome.

mod crew;
mod graph;
mod limits;
mod memory;
mod meter;
mod outcome;
mod recording;
mod request;
mod run;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use crew::Crew;
pub use graph::SearchGraph;
pub use limits::{Cancel, Limits};
pub use memory::Claim;
pub(crate) use memory::dispose;
pub(crate) use meter::Budget;
pub use meter::Meter;
pub use outcome::{Census, Improvement, Outcome, Stats, Status, Stop};
pub use request::{Search, replay};
pub(crate) use run::{Merit, NO_MERIT, Proof, Ranks};
pub(crate) use worker::{Finding, Window, Worker, best_case};

/// Locks a mutex. A thread's panic reaches the caller anyway, so poison adds nothing.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
