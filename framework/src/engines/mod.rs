//! The built-in engines, one method a file. They use only the public interface in
//! [`engine`](crate::engine), so an engine of your own can do all that they do, and can call them.

mod anneal;
mod astar;
mod beam;
mod bfs;
mod dfs;
mod explore;
mod graph;
mod iddfs;
mod improve;
mod nmcs;
mod nrpa;
mod restart;
mod steps;
mod tt;
mod variation;

pub use anneal::Anneal;
pub use astar::Astar;
pub use beam::Beam;
pub use bfs::Bfs;
pub use dfs::Dfs;
pub use explore::Explore;
pub use iddfs::Iddfs;
pub use improve::Improve;
pub use nmcs::Nmcs;
pub use nrpa::Nrpa;
pub use restart::Restart;
pub use tt::Tt;

use crate::engine::{EngineList, Facts, SearchEngine};

/// Adds all of them to a `list`. Of two that would lead `auto` equally well, the later one does.
pub fn add_built_in(list: &mut impl EngineList) {
    list.add::<Dfs>();
    list.add::<Iddfs>();
    list.add::<Restart>();
    list.add::<Tt>();
    list.add::<Beam>();
    list.add::<Astar>();
    list.add::<Nmcs>();
    list.add::<Bfs>();
    list.add::<Explore>();
    list.add::<Improve>();
    list.add::<Nrpa>();
    list.add::<Anneal>();
}

/// Whether the `lead` of `auto` has cheap nodes. A depth-first search with a bound stays within the
/// processor's cache, and takes many nodes in the time that an engine which keeps states takes one.
fn has_cheap_nodes(facts: &Facts, lead: &str) -> bool {
    facts.has_bound && [Dfs::NAME, Iddfs::NAME].contains(&lead)
}

/// The usual share of a member in a game of points. A beam with a guide is seldom beaten, and nor is
/// annealing where it leads.
fn share_in_a_game(facts: &Facts, lead: &str) -> f64 {
    if facts.has_guide || lead == Anneal::NAME { 1.0 / 64.0 } else { 1.0 / 2.0 }
}
