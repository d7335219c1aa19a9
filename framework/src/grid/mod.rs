//! What grid puzzles keep rewriting: a grid, a text reader and a picture.
//!
//! [`Grid`] is written to be plainly right, for checkers, generators and drawing. A state that
//! must be fast has its own layout, which also keeps it apart from its checker.

mod board;

pub use board::{Grid, Pos};

pub use crate::text::{Picture, Reader, Tile, Word};
