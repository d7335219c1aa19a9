//! The moves that wait in each cell of the feature space, by their numbers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Bound::{Excluded, Unbounded};

pub(super) type Features = [i32; 3];

/// A move that waits. The fewest detours come first, then the highest rank, and then the newest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Waiting {
    /// The moves on its line that were not advised.
    pub detours: Reverse<u32>,
    pub rank: i64,
    pub number: u32,
}

#[derive(Default)]
pub(super) struct Cells {
    queues: BTreeMap<Features, BinaryHeap<Waiting>>,
    /// The cell that is being served.
    current: Option<Features>,
}

impl Cells {
    /// The queue of a cell, with room for `more` moves, unless the system refuses that.
    pub fn make_room(&mut self, cell: Features, more: usize) -> Option<&mut BinaryHeap<Waiting>> {
        let queue = self.queues.entry(cell).or_default();
        queue.try_reserve(more).ok()?;
        Some(queue)
    }

    /// Goes on to the next cell, round and round. Returns `false` if there is none.
    pub fn turn_to_next(&mut self) -> bool {
        let onward =
            self.current.and_then(|last| self.queues.range((Excluded(last), Unbounded)).next());
        self.current = onward.or(self.queues.first_key_value()).map(|(&cell, _)| cell);
        self.current.is_some()
    }

    /// The best move of the current cell. A cell with none is dropped.
    pub fn pop(&mut self) -> Option<Waiting> {
        let cell = self.current?;
        let best = self.queues.get_mut(&cell)?.pop();
        if best.is_none() {
            self.queues.remove(&cell);
        }
        best
    }
}
