//! What ties a problem to text: the [`Puzzle`] trait, the reader and collections.

mod collection;
mod digits;
mod lines;
mod puzzle;
mod reader;
mod rows;
mod solve;
mod titles;
mod word;

pub use collection::{Collection, Entry, Instances};
pub use lines::TextLine;
pub use puzzle::{ProblemOf, Puzzle, PuzzleMove};
pub use reader::Reader;
pub use rows::Row;
pub use solve::replay;
pub use word::Word;
