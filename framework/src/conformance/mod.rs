//! Tests a plugin, or with [`check_engine`] an engine, against the laws that every proof rests on.
//!
//! One call in the plugin's tests plays seeded games, and searches small instances by brute force
//! and with the engines:
//!
//! ```
//! use gridseek::{Puzzle, Settings, conformance};
//!
//! fn obeys_the_laws<MyPuzzle: Puzzle>() {
//!     let settings = Settings::new().with("size", 4);
//!     let instances = conformance::generate::<MyPuzzle>(&settings, 20).unwrap();
//!     conformance::check::<MyPuzzle>(&settings, &instances).unwrap();
//! }
//! ```
//!
//! Give it instances whose whole tree has a few thousand nodes, with an answer and without. Larger
//! ones are searched only as deep as that allows, which is a few moves where play can repeat.

mod bounds;
mod engines;
mod games;
mod maze;
mod oracle;
mod subject;
mod tree;
mod walker;

use std::fmt;

pub use oracle::{Tally, check_engine};
use subject::Subject;

use crate::error::Error;
use crate::rng::Rng;
use crate::settings::Settings;
use crate::tables::Tables;
use crate::text::Puzzle;

/// A dearer stage of tables is left out: test those on a smaller board.
const MAX_STAGE_NODES: u64 = 1 << 23;

/// A law that a plugin must obey.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Law {
    /// Instances and answers survive print and parse.
    Text,
    /// Undo restores the state.
    Undo,
    /// Sampled and proposed moves are legal.
    Sampling,
    /// The checker agrees with the fast path.
    Checker,
    /// The bound is admissible.
    Bound,
    /// States with equal keys have the same best result.
    Keys,
    /// Play that is declared never to repeat does not.
    Repeats,
    /// The exact engines agree.
    Engines,
    /// No pruner changes a proved result, nor the count of answers unless it says so.
    Pruners,
    /// States with equal exact keys have the same moves.
    ExactKeys,
    /// States with equal counting keys have the same number of answers.
    CountingKeys,
    /// The backward problem has the same best score, and its answers unwind into valid ones.
    Backward,
    /// An engine's answers, bounds and proofs are true.
    Proofs,
    /// Distance tables can be prepared, and match brute force.
    Tables,
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Law::Text => "instances and answers survive print and parse",
            Law::Undo => "undo restores the state",
            Law::Sampling => "sampled and proposed moves are legal",
            Law::Checker => "the checker agrees with the fast path",
            Law::Bound => "the bound is admissible",
            Law::Keys => "equal keys have the same best result",
            Law::Repeats => "play that is declared never to repeat does not",
            Law::Engines => "the exact engines agree",
            Law::Pruners => "no pruner changes a proved result",
            Law::ExactKeys => "equal exact keys have the same moves",
            Law::CountingKeys => "equal counting keys have the same number of answers",
            Law::Backward => "the backward problem agrees with the forward one",
            Law::Proofs => "an engine's answers, bounds and proofs are true",
            Law::Tables => "distance tables can be prepared, and match brute force",
        })
    }
}

/// A broken law, with the shortest instance and moves on which the kit saw it.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The law.
    pub law: Law,
    /// What was expected, and what happened.
    pub detail: String,
    /// The instance's text.
    pub instance: String,
    /// The moves from the root, by their labels.
    pub moves: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Failure { law, detail, instance, moves } = self;
        write!(
            f,
            "broken law: {law}\n{detail}\nmoves: [{}]\ninstance:\n{instance}",
            moves.join("; ")
        )
    }
}

/// The same as `Display`, so that `unwrap` in a test reads well.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

/// The texts of `count` instances from the puzzle's generator, with seeds from 0 up.
pub fn generate<P: Puzzle>(settings: &Settings, count: u64) -> Result<Vec<String>, Error> {
    (0..count).map(|seed| Ok(P::generate(&mut Rng::new(seed), settings)?.to_string())).collect()
}

/// Checks every [`Law`] on the instances with these texts, the shortest first: without
/// distance tables, and with each stage of them that is quick to build.
///
/// It also fails if no instance is small enough for the engines to prove anything, or if none
/// yields an answer.
pub fn check<P: Puzzle>(settings: &Settings, instances: &[impl AsRef<str>]) -> Result<(), Failure> {
    let mut texts: Vec<&str> = instances.iter().map(AsRef::as_ref).collect();
    texts.sort_by_key(|text| text.len());
    let (mut evidence, tables) = (engines::Evidence::default(), Tables::new());
    for &text in &texts {
        let puzzle = read_twice::<P>(text, settings)?;
        let mut subject = Subject { problem: puzzle.problem(), puzzle };
        let stages = subject.puzzle.stages();
        let affordable = stages.iter().take_while(|stage| stage.nodes() <= MAX_STAGE_NODES).count();
        for stage in [None].into_iter().chain((0..affordable).map(Some)) {
            if let Some(stage) = stage {
                subject.prepare(stage, &tables)?;
            }
            games::check(&subject)?;
            let truth = tree::check(&subject)?;
            engines::check(&subject, &truth, &mut evidence)?;
        }
    }
    let detail = match (evidence.has_proof, evidence.has_answer) {
        (true, true) => return Ok(()),
        (true, false) => "no instance yields an answer; add one that is solved in a few moves",
        (false, _) => "no instance is small enough for the engines to finish; add a smaller one",
    };
    let instance = texts.first().copied().unwrap_or_default().into();
    Err(Failure { law: Law::Engines, detail: detail.into(), instance, moves: Vec::new() })
}

/// Reads an instance, and checks that its printed form reads as the same.
fn read_twice<P: Puzzle>(text: &str, settings: &Settings) -> Result<P, Failure> {
    let fail =
        |detail| Failure { law: Law::Text, detail, instance: text.into(), moves: Vec::new() };
    let puzzle = P::read(text.as_bytes(), settings)
        .map_err(|error| fail(format!("it does not parse: {error}")))?;
    let printed = puzzle.to_string();
    match P::read(printed.as_bytes(), settings).map(|again| again.to_string()) {
        Ok(again) if again == printed => Ok(puzzle),
        Ok(again) => Err(fail(format!("it prints as {printed:?}, which reads back as {again:?}"))),
        Err(error) => Err(fail(format!("it prints as {printed:?}, which does not parse: {error}"))),
    }
}
