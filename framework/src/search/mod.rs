//! A request for a search, running it, and its outcome.

mod builder;
mod census;
mod execute;
mod graph;
mod method;
mod outcome;
mod recording;
mod stages;

pub(crate) use builder::Options;
pub use builder::Search;
use execute::Execution;
pub use graph::SearchGraph;
pub(crate) use method::Compiled;
pub use method::Method;
pub use outcome::{Census, Outcome, PartResult, Stats};
pub use stages::Launch;
pub(crate) use stages::Start;
