//! All that the driver knows of a problem and of a search.

use crate::engine::{Facts, Part, Profile, Progress, Results, Role};
use crate::error::Error;
use crate::model::{Meter, Stop, Turn, Way};
use crate::settings::Settings;
use crate::tables::Workshop;

/// A problem with its list of engines, their types erased.
pub(crate) trait Problem {
    /// The engines, in the order of the list.
    fn profiles(&self) -> Vec<Profile>;

    fn has_backward(&self) -> bool;

    /// What `auto` goes by, for the problem in this direction.
    fn outline(&self, way: Way) -> Outline;

    /// The reason why the engine cannot take this assignment, if there is one.
    fn declines(&self, assignment: &Assignment) -> Option<String>;
}

/// Such a problem in the course of a search.
pub(crate) trait Task {
    fn problem(&self) -> &dyn Problem;

    /// Takes the problem with the tables of `stage` in place of the last one.
    fn prepare(&mut self, stage: usize, workshop: &mut Workshop) -> Result<(), Error>;

    /// Judges the root in the name of the `lead`, and says whether it needs a search. If only a `part`
    /// is to be searched, this also deals out the tree.
    fn open_root(&self, lead: &'static str, part: Option<Part>) -> bool;

    fn start(
        &self,
        assignment: &Assignment,
        role: Role,
        meter: Meter,
        seed: u64,
    ) -> Result<Box<dyn Searching + '_>, Error>;
}

pub(crate) struct Outline {
    pub facts: Facts,
    pub recommended: Option<&'static str>,
}

/// An engine of the list, and how it is to search.
#[derive(Clone)]
pub(crate) struct Assignment {
    pub engine: usize,
    pub profile: Profile,
    pub settings: Settings,
    pub way: Way,
}

/// A search that an engine has started, with its worker.
pub(crate) trait Searching: Send {
    /// Advances it on so many `threads` until the turn is over.
    fn take_turn(&mut self, turn: &Turn, threads: usize) -> Report;
}

/// What came of one turn.
pub(crate) struct Report {
    pub results: Results,
    pub progress: Progress,
    /// Why the search cannot go on, if it cannot.
    pub stop: Option<Stop>,
}
