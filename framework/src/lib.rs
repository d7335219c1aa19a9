//! Write a puzzle's rules once, and get every search engine, with answers that say whether they
//! are proved.
//!
//! This is a whole puzzle: measure out 4 litres with jugs of 3 and 5, in the fewest steps.
//!
//! ```
//! use gridseek::{Engine, Goal, Objective, Problem, Search, SmallState, Status};
//!
//! #[derive(Clone, Copy, PartialEq, Eq, Hash)]
//! struct Jugs([u8; 2]);
//!
//! #[derive(Debug, Clone, PartialEq)]
//! enum Action { Fill(usize), Empty(usize), Pour(usize) }
//!
//! impl gridseek::Move for Action {}
//!
//! impl SmallState for Jugs {
//!     type Rules = [u8; 2]; // what the jugs hold when full
//!     type Move = Action;
//!
//!     fn moves(&self, _: &[u8; 2]) -> impl IntoIterator<Item = Action> {
//!         (0..2).flat_map(|jug| [Action::Fill(jug), Action::Empty(jug), Action::Pour(jug)])
//!     }
//!
//!     fn play(&mut self, full: &[u8; 2], action: &Action) {
//!         match *action {
//!             Action::Fill(jug) => self.0[jug] = full[jug],
//!             Action::Empty(jug) => self.0[jug] = 0,
//!             Action::Pour(jug) => {
//!                 let poured = self.0[jug].min(full[1 - jug] - self.0[1 - jug]);
//!                 self.0[jug] -= poured;
//!                 self.0[1 - jug] += poured;
//!             }
//!         }
//!     }
//! }
//!
//! struct Measure(u8);
//!
//! impl Objective<Jugs> for Measure {
//!     fn goal(&self) -> Goal { Goal::LeastCost }
//!     fn is_answer(&self, _: &[u8; 2], jugs: &Jugs) -> bool { jugs.0.contains(&self.0) }
//! }
//!
//! let problem = Problem::new([3, 5], Jugs([0, 0]), Measure(4), ());
//! for engine in [Engine::Dfs, Engine::Iddfs, Engine::Tt, Engine::Astar] {
//!     let outcome = Search::new(engine).run(&problem)?;
//!     assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(6)));
//! }
//!
//! // With jugs of 3 and 6 it cannot be done, and the search proves it.
//! let problem = Problem::new([3, 6], Jugs([0, 0]), Measure(4), ());
//! assert_eq!(Search::new(Engine::Auto).run(&problem)?.status, Status::Infeasible);
//! # Ok::<(), gridseek::Error>(())
//! ```
//!
//! # The parts
//!
//! - A plugin implements [`State`] (or [`SmallState`]), [`Move`], [`Objective`] and any
//!   [`Pruner`]s, and bundles them in a [`Problem`].
//! - A [`Search`] runs an [`Engine`] on it within [`Limits`], and returns an [`Outcome`]. Another
//!   thread can [`Cancel`] it, and [`Search::watch`] reports each better answer.
//! - [`Puzzle`] adds text, a checker and pictures, with the help of [`grid`]. The crate
//!   `gridseek-cli` then gives it a whole command line.
//! - [`tables`] builds distance tables, for a strong bound.
//! - [`engine`] is the interface for writing an engine, and [`engines`] are the built-in ones.
//! - [`conformance`] tests a plugin, or an engine, against the laws that proofs rest on.

mod board;
mod build;
pub mod conformance;
mod driver;
pub mod engine;
pub mod engines;
mod error;
pub mod hash;
mod model;
mod rng;
mod search;
mod settings;
mod sync;
pub mod tables;
mod text;

/// What grid puzzles keep rewriting: a grid, a text reader, a picture, and a toolkit for the search.
///
/// [`Grid`](grid::Grid) is written to be plainly right, for checkers, generators, drawing and
/// one-off analysis. A state that must be fast has its own layout, such as a
/// [`CellSet`](grid::CellSet), which also keeps it apart from its checker.
pub mod grid {
    pub use crate::board::*;
    pub use crate::text::{Block, Form, Layout, Reader, Row, TextLine, Word};
}

pub use build::build_id;
pub use engine::{Improvement, Part, Prover, Status, most_threads};
pub use error::{Error, Violation};
pub use model::{Advice, Context, Coverage, Move, Next, Repeats, SmallState, State, Survey};
pub use model::{Arrival, Pruner, Pruners, Step, Verdict};
pub use model::{Bound, Goal, Length, Objective, Problem, Score, Way, Weights};
pub use model::{Cancel, Claim, Engine, Limits, Meter, Pool, Stop, Workspace};
pub use rng::Rng;
pub use search::{Census, Method, Outcome, PartResult, Search, SearchGraph, Staged, Stats};
pub use settings::{Setting, Settings};
pub use text::{Choice, EngineFor, Engines};
pub use text::{Collection, Entry, Instances, ProblemOf, Puzzle, PuzzleMove, replay};
pub use text::{Findings, Grade, Inquiry};
