//! What ties a problem to text: the [`Puzzle`] trait, the reader, collections and pictures.

mod collection;
mod digits;
mod lines;
mod picture;
mod puzzle;
mod reader;
mod rows;
mod solve;
mod titles;
mod word;

pub use collection::{Collection, Entry, Instances};
pub use lines::TextLine;
pub use picture::{Picture, Shape, Tile};
pub use puzzle::{ProblemOf, Puzzle, PuzzleMove};
pub use reader::Reader;
pub use rows::Row;
pub use solve::replay;
pub use word::Word;
