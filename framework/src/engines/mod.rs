//! The built-in engines, one method a file. They use only the public interface in
//! [`engine`](crate::engine), so an engine of your own can do all that they do, and can call them.

mod astar;
mod auto;
mod beam;
mod bfs;
mod count;
mod depth_first;
mod dfs;
mod graph;
mod iddfs;
mod nmcs;
mod ranking;
mod restart;
mod tt;
mod variation;

pub use astar::Astar;
pub use auto::Auto;
pub use beam::Beam;
pub use bfs::Bfs;
pub(crate) use count::{count_merging, enumerate};
pub(crate) use depth_first::Sink;
pub use dfs::Dfs;
pub use iddfs::Iddfs;
pub use nmcs::Nmcs;
pub use restart::Restart;
pub use tt::Tt;
