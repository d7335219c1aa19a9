//! Boards of up to 16 x 16 cells: bit planes, and a guide that is fitted by self-play.
//!
//! The `fit` example compiles this module too, so it uses nothing else of the crate.

pub mod cells;
pub mod features;
pub mod network;
pub mod planes;
