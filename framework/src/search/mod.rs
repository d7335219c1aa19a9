//! A request for a search, the one way from there to the driver, and the outcome.

mod builder;
mod census;
mod counting;
mod execute;
mod graph;
mod memo;
mod method;
mod outcome;
mod posed;
mod recording;

pub use builder::Search;
pub(crate) use census::Tally;
pub(crate) use counting::counters;
pub use execute::Staged;
pub(crate) use execute::{Request, Start, execute};
pub use graph::SearchGraph;
pub use method::Method;
pub use outcome::{Census, Outcome, PartResult, Stats};
pub(crate) use posed::Listed;
use posed::Posed;
pub(crate) use recording::Notebook;
