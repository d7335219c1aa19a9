//! The built-in engines, one method a file. They use only the public interface in
//! [`engine`](crate::engine), so an engine of your own can do all that they do, and can call them.

mod astar;
mod auto;
mod beam;
mod bfs;
mod count;
mod depth_first;
mod dfs;
mod explore;
mod graph;
mod iddfs;
mod improve;
mod nmcs;
mod nrpa;
mod ranking;
mod restart;
mod tt;
mod variation;

pub use astar::Astar;
pub use auto::Auto;
pub use beam::Beam;
pub use bfs::Bfs;
pub(crate) use count::{count_merging, enumerate};
pub(crate) use depth_first::{Sink, split_depth};
pub use dfs::Dfs;
pub use explore::Explore;
pub use iddfs::Iddfs;
pub use improve::Improve;
pub use nmcs::Nmcs;
pub use nrpa::Nrpa;
pub use restart::Restart;
pub use tt::Tt;
