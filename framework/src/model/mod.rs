//! What a plugin implements and is handed: the four traits, the problem that bundles them, and the
//! meter. It knows the names of the engines, and none of their code.

mod budget;
mod limits;
mod memory;
mod meter;
mod names;
mod objective;
mod problem;
mod pruner;
mod small;
mod state;
mod workspace;

pub(crate) use budget::Budget;
pub use limits::{Cancel, Limits, Stop};
pub use memory::{Claim, Pool, dispose};
pub(crate) use memory::{await_disposals, is_disposing};
pub use meter::Meter;
pub(crate) use meter::Turn;
pub use names::Engine;
pub(crate) use objective::NO_MERIT;
pub use objective::{Bound, Goal, Length, Merit, Objective, Score, Weights};
pub(crate) use problem::KeyOf;
pub use problem::{Model, MoveOf, Problem, StateOf, Way};
pub use pruner::{Arrival, Pruner, Pruners, Step, Verdict};
pub(crate) use pruner::{MAX_PRUNERS, PrunerSet, Question};
pub use small::SmallState;
pub use state::{Advice, Context, Coverage, Move, Next, Repeats, State, Survey};
pub use workspace::Workspace;
