//! The built-in constraints, one kind a file. Each adds its methods to [`Model`](crate::Model).

mod area;
mod connected;
mod counts;
mod division;
mod gates;
mod loops;
mod regions;
mod runs;
mod sums;
mod walls;

pub use loops::Edges;
