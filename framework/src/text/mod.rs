//! What ties a problem to text: the [`Puzzle`] trait, the reader, and pictures.

mod picture;
mod puzzle;
mod reader;
mod solve;
mod words;

pub use picture::{Picture, Tile};
pub use puzzle::{Puzzle, PuzzleMove};
pub use reader::Reader;
pub use solve::replay;
pub use words::Word;
