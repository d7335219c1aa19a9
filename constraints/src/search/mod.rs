//! Searching a model: as a state for any engine (`board`), and by clause learning (the rest).

mod activity;
mod analysis;
mod board;
mod engine;
mod learner;
mod listing;
mod probing;
mod trials;

pub use board::{Board, Filled, Mark};
pub use engine::Learn;
pub(crate) use engine::{GUESSES, all_engines};
pub(crate) use learner::{Learner, Verdict};
pub(crate) use probing::{probe, probes};
pub(crate) use trials::{chain, failing_trials, try_out};
