//! What a plugin implements and is handed: the four traits, the problem that bundles them, and the
//! meter. It knows the names of the engines, and none of their code.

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

pub use limits::{Cancel, Limits, Stop};
pub use memory::{Claim, Pool, dispose};
pub(crate) use memory::{await_disposals, is_disposing};
pub(crate) use meter::Budget;
pub use meter::Meter;
pub use names::Engine;
pub(crate) use objective::NO_MERIT;
pub use objective::{Bound, Goal, Length, Merit, Objective, Score, Weights};
pub use problem::{Model, MoveOf, Problem, StateOf, Way};
pub use pruner::{Arrival, Pruner, Pruners, Step, Verdict};
pub(crate) use pruner::{MAX_PRUNERS, Question};
pub use small::SmallState;
pub use state::{Advice, Context, Coverage, Move, Next, Repeats, State, Survey};
pub use workspace::Workspace;
