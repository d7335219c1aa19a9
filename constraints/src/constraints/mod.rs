//! The built-in constraints, one kind a file. Each adds its methods to [`Model`](crate::Model).

mod area;
mod connected;
mod counts;
mod gates;
mod regions;
mod runs;
mod single_loop;
mod sums;

pub use single_loop::Edges;
