//! Boards: a plain grid, its picture, and tools for a fast state.

mod cell_set;
mod direction;
mod grid;
mod matching;
mod picture;
mod symmetry;
mod walks;

pub use cell_set::CellSet;
pub use direction::Direction;
pub use grid::{Grid, Pos};
pub use matching::Matching;
pub use picture::{Axes, Picture, Shape, Tile};
pub use symmetry::Symmetry;
