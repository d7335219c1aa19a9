use std::fmt;
use std::time::Duration;

use crate::{Engine, Score};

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

/// Why a search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The engine had nothing more to do.
    Finished,
    /// The time limit.
    Time,
    /// The node limit.
    Nodes,
    /// The memory limit.
    Memory,
    /// It was cancelled.
    Interrupt,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Stop::Finished => "finished",
            Stop::Time => "time",
            Stop::Nodes => "nodes",
            Stop::Memory => "memory",
            Stop::Interrupt => "interrupt",
        })
    }
}

/// The moment at which a better answer was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Improvement {
    /// The time since the search began.
    pub elapsed: Duration,
    /// The nodes until then.
    pub nodes: u64,
    /// The answer's score.
    pub score: Score,
}

/// What a search cost.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The root, every move that no pruner skipped, and every step of a plugin's inner search.
    pub nodes: u64,
    /// The time of the search alone.
    pub elapsed: Duration,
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
    /// The engine that ran; never `Auto`.
    pub engine: Engine,
    /// What is proved.
    pub status: Status,
    /// Why the search ended.
    pub stop: Stop,
    /// The best answer's moves.
    pub moves: Option<Vec<M>>,
    /// The best answer's score.
    pub score: Option<Score>,
    /// A score that no answer can beat, if one is known.
    pub bound: Option<Score>,
    /// The plugin's reason, if it knew without a search that there is no answer.
    pub refutation: Option<String>,
    /// What it cost.
    pub stats: Stats,
}

impl<M> Outcome<M> {
    /// The same outcome with each move converted.
    pub fn map_moves<N>(self, convert: impl FnMut(M) -> N) -> Outcome<N> {
        let Outcome { engine, status, stop, moves, score, bound, refutation, stats } = self;
        let moves = moves.map(|moves| moves.into_iter().map(convert).collect());
        Outcome { engine, status, stop, moves, score, bound, refutation, stats }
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
    /// Why the search ended.
    pub stop: Stop,
    /// What it cost.
    pub stats: Stats,
}
