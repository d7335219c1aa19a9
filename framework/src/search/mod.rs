//! Taking a request, and picking and running engines for it.

mod auto;
mod builder;
mod census;
mod execute;
mod graph;
mod method;
mod outcome;
mod recording;

pub use builder::Search;
pub(crate) use execute::Execution;
pub use graph::SearchGraph;
pub use method::Method;
pub use outcome::{Census, Outcome, Stats, Status};
