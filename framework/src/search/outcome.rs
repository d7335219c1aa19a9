use std::time::Duration;

use crate::engine::{Improvement, Prover, Status};
use crate::model::{Score, Stop};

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
    /// The part of `processor_time` that did.
    pub preparation_processor_time: Duration,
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
    /// The engine that found the answer, or if there is none the one that led; never `auto`.
    pub engine: &'static str,
    /// Who has proved the result, if it took a proof.
    pub prover: Option<Prover>,
    /// What is proved.
    pub status: Status,
    /// Why the search ended.
    pub stop: Stop,
    /// The best answer's moves; `None` also for an answer to start from whose moves are unknown.
    pub moves: Option<Vec<M>>,
    /// The best answer's score.
    pub score: Option<Score>,
    /// A score that no answer can beat, if one is known and scores matter.
    pub bound: Option<Score>,
    /// The plugin's reason, if it knew without a search that there is no answer.
    pub refutation: Option<String>,
    /// What a search of one [part](crate::Search::part) has established.
    pub part: Option<PartResult>,
    /// What it cost.
    pub stats: Stats,
}

/// What one part adds to a proof. If all parts of one split are finished, the best of their answers is
/// optimal, and if they have none there is none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartResult {
    /// The depth at which the tree was dealt out.
    pub depth: u32,
    /// A hash of the tree down to that depth, and of who owns what. Only parts that agree in it fit
    /// together.
    pub top: u64,
    /// Whether no line of this part holds a better answer.
    pub is_finished: bool,
    /// Where the goal asks for the first answer, the place of each of its moves in its list.
    pub order: Option<Vec<u32>>,
}

impl<M> Outcome<M> {
    /// The same outcome with other moves, or none.
    pub fn with_moves<N>(self, moves: Option<Vec<N>>) -> Outcome<N> {
        let Outcome { engine, prover, status, stop, score, bound, refutation, part, stats, .. } =
            self;
        Outcome { engine, prover, status, stop, moves, score, bound, refutation, part, stats }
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
    /// For one part of a count, which is never `complete`.
    pub part: Option<PartResult>,
    /// What it cost.
    pub stats: Stats,
}
