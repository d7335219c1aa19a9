//! What ties a problem to text: the [`Puzzle`] trait, and reading.
//!
//! A [`Reader`] turns bytes into lines and words. A puzzle with one format reads those directly. One
//! that people write in several forms takes a [`Block`] of lines, and tries each [`Form`] on it.

mod block;
mod characters;
mod collection;
mod digits;
mod engines;
mod findings;
mod forms;
mod lines;
mod puzzle;
mod reader;
mod setter;
mod solve;
mod titles;
mod word;

pub use block::{Block, Layout, Row};
pub use collection::{Collection, Entry, Instances};
pub use engines::{Choice, EngineFor, Engines};
pub use findings::{Findings, Grade, Inquiry};
pub use forms::Form;
pub use lines::TextLine;
pub(crate) use puzzle::staged;
pub use puzzle::{ProblemOf, Puzzle, PuzzleMove};
pub use reader::Reader;
pub use solve::replay;
pub use word::Word;
