//! Distance tables, also called pattern databases: exact costs in a smaller puzzle, as a bound for
//! the real one.
//!
//! A plugin describes the smaller puzzle as an [`Abstraction`], and in
//! [`Puzzle::prepare`](crate::Puzzle::prepare) asks a [`Workshop`] for its [`DistanceTable`]. A
//! [`Heuristic`] combines tables. Searches share them, in memory and on disk, through [`Tables`].
//!
//! An [`Automaton`] is a table of another kind: it skips sequences of moves that do the same as others.

mod automaton;
mod cache;
mod fill;
mod heuristic;
mod stage;
mod store;
mod workshop;

use std::sync::Arc;

pub use automaton::{Automaton, History};
pub use heuristic::{Estimate, Heuristic};
pub use stage::Stage;
pub(crate) use stage::StagePlan;
pub use store::Tables;
pub use workshop::Workshop;

/// A smaller puzzle, onto which every state and move of the real one maps. Its states are numbers.
pub trait Abstraction: Sync {
    /// A text that fixes the whole table, under which searches share it and keep it on disk.
    /// Change it whenever the meaning changes. `None` for a table that serves one instance.
    fn identity(&self) -> Option<String>;

    /// The number of states. Some may stand for nothing.
    fn states(&self) -> usize;

    /// So many states in a row share an entry, which holds the least of their distances. In a
    /// sliding puzzle they are the places of the blank.
    fn states_an_entry(&self) -> usize {
        1
    }

    /// The states onto which answers map.
    fn goals(&self) -> Vec<usize>;

    /// Calls `visit` with each state from which one move leads to `state`, and whether this table
    /// pays for that move. A move that is paid for costs 1.
    fn predecessors(&self, state: usize, visit: impl FnMut(usize, bool));

    /// The kinds of move that it pays for, a bit each: in a sliding puzzle, the tiles. Tables that
    /// share no bit are added.
    fn pays_for(&self) -> u128 {
        u128::MAX
    }
}

/// The distance to a goal from each entry of an [`Abstraction`]. Clones share the memory.
#[derive(Debug, Clone)]
pub struct DistanceTable {
    distances: Arc<Vec<u8>>,
    pays_for: u128,
}

impl DistanceTable {
    /// The distance of an entry from which no goal can be reached. Others stop at one less.
    pub const UNREACHABLE: u8 = u8::MAX;

    /// The distance of the entry at `index`.
    #[inline(always)]
    pub fn get(&self, index: usize) -> u8 {
        self.distances[index]
    }
}
