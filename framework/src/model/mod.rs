//! What a plugin implements and is handed: the four traits, the problem that bundles them, and the
//! meter. It knows the names of the engines, and none of their code.

mod cloned;
mod limits;
mod memory;
mod meter;
mod names;
mod objective;
mod problem;
mod pruner;
mod small;
mod state;
mod tuning;
mod workspace;

pub use cloned::{CloneState, Cloned};
pub use limits::{Cancel, Limits, Stop};
pub use memory::Claim;
pub(crate) use memory::{Ledger, await_disposals, dispose, is_disposing};
pub(crate) use meter::Budget;
pub use meter::Meter;
pub use names::Engine;
pub use objective::{Bound, Goal, Length, Objective, Score, Weights};
pub use problem::{Model, MoveOf, Problem, StateOf};
pub use pruner::{Arrival, Pruner, Pruners, Step, Verdict};
pub(crate) use pruner::{Chain, MAX_PRUNERS};
pub use small::SmallState;
pub use state::{Context, Coverage, Move, Next, Repeats, State};
pub use tuning::Tuning;
pub use workspace::Workspace;
