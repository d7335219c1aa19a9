//! What a plugin implements for the engines: the four traits, and the problem that bundles them.

mod objective;
mod problem;
mod pruner;
mod small;
mod state;

pub use objective::{Goal, Length, Objective, Score, Weights};
pub use problem::Problem;
pub(crate) use problem::{Model, MoveOf, Reason};
pub(crate) use pruner::{Chain, MAX_PRUNERS};
pub use pruner::{Pruner, Pruners, Step, Verdict};
pub use small::SmallState;
pub use state::{Context, Coverage, Move, Next, Repeats, State};
