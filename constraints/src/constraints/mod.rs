//! The built-in constraints, one kind a file. Each adds its methods to [`Model`](crate::Model).

mod area;
mod connected;
mod counts;
mod gates;
mod loops;
mod regions;
mod runs;
mod sums;

pub use loops::Edges;
