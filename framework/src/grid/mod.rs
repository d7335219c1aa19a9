//! What grid puzzles keep rewriting: a grid, a text reader, a picture, and a toolkit for the search.
//!
//! [`Grid`] is written to be plainly right, for checkers, generators, drawing and one-off analysis.
//! A state that must be fast has its own layout, such as a [`CellSet`], which also keeps it apart
//! from its checker.

mod board;
mod cell_set;
mod direction;
mod matching;
mod symmetry;
mod walks;

pub use board::{Grid, Pos};
pub use cell_set::CellSet;
pub use direction::Direction;
pub use matching::Matching;
pub use symmetry::Symmetry;

pub use crate::text::{Picture, Reader, Row, Shape, TextLine, Tile, Word};
