use std::fmt;
use std::time::Duration;

use crate::engine::Improvement;
use crate::model::{Engine, Score, Stop};

/// What a search established.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// The answer is proved best; under a first-in-order goal, proved first.
    Optimal,
    /// The answer is valid, and not proved best.
    Feasible,
    /// It is proved that no answer exists.
    Infeasible,
    /// There is neither an answer nor a proof.
    Unknown,
}

impl Status {
    /// Whether this is `Optimal` or `Infeasible`.
    pub fn is_proved(self) -> bool {
        matches!(self, Status::Optimal | Status::Infeasible)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Status::Optimal => "optimal",
            Status::Feasible => "feasible",
            Status::Infeasible => "infeasible",
            Status::Unknown => "unknown",
        })
    }
}

/// What a search cost.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The root, every move that no pruner skipped, and every step of a plugin's inner search.
    pub nodes: u64,
    /// The time of the search, with any preparation.
    pub elapsed: Duration,
    /// The processor time of its threads together.
    pub processor_time: Duration,
    /// The part of `elapsed` that went into building or loading distance tables.
    pub preparation: Duration,
    /// The most bytes held against the memory limit.
    pub peak_memory: usize,
    /// The cuts by each pruner that was switched on.
    pub pruned: Vec<(&'static str, u64)>,
    /// The better answers as they came. A run of them on one long line may be reported as its last.
    pub improvements: Vec<Improvement>,
}

/// The result of a search, whatever the engine.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome<M> {
    /// The engine that found the answer, or if there is none the one that led; never `Auto`.
    pub engine: Engine,
    /// That engine's name, also if it is your own.
    pub engine_name: &'static str,
    /// What is proved.
    pub status: Status,
    /// Why the search ended.
    pub stop: Stop,
    /// The best answer's moves.
    pub moves: Option<Vec<M>>,
    /// The best answer's score.
    pub score: Option<Score>,
    /// A score that no answer can beat, if one is known and scores matter.
    pub bound: Option<Score>,
    /// The plugin's reason, if it knew without a search that there is no answer.
    pub refutation: Option<String>,
    /// What it cost.
    pub stats: Stats,
}

impl<M> Outcome<M> {
    /// The same outcome with each move converted.
    pub fn map_moves<N>(self, convert: impl FnMut(M) -> N) -> Outcome<N> {
        let Outcome { engine, engine_name, status, stop, moves, score, bound, refutation, stats } =
            self;
        let moves = moves.map(|moves| moves.into_iter().map(convert).collect());
        Outcome { engine, engine_name, status, stop, moves, score, bound, refutation, stats }
    }
}

/// The result of counting or listing answers.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The answers met.
    pub count: u64,
    /// Whether it is proved that there are no others.
    pub complete: bool,
    /// Whether there are more than `count` can hold.
    pub has_overflowed: bool,
    /// Why the search ended.
    pub stop: Stop,
    /// What it cost.
    pub stats: Stats,
}
