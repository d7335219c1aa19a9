//! A priority queue for many items with few different ranks.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::hash;

const NONE: u32 = u32::MAX;

/// The greatest comes first, and of equals the newest.
pub(in crate::engines) type Rank = (i64, i64, u32);

/// Items in lanes, which are served in turn. Each rank of a lane is a list threaded through `slots`.
pub(in crate::engines) struct Queue<T> {
    /// Each holds an item or is free, and points to the next of its list.
    slots: Vec<(Option<T>, u32)>,
    free: u32,
    lanes: Vec<BTreeMap<Rank, u32>>,
    named_lanes: HashMap<u64, usize, hash::Fast>,
    /// The lanes that hold something.
    turns: VecDeque<usize>,
    ranks: usize,
}

impl<T> Queue<T> {
    pub fn new() -> Self {
        let (lanes, named_lanes) = (vec![BTreeMap::new()], HashMap::default());
        Queue {
            slots: Vec::new(),
            free: NONE,
            lanes,
            named_lanes,
            turns: VecDeque::new(),
            ranks: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        const LANE: usize = 400;
        size_of_val(&self.slots[..]) + self.ranks * 2 * size_of::<Rank>() + self.lanes.len() * LANE
    }

    /// Returns `false` if the system refuses the memory.
    #[inline]
    pub fn push(&mut self, lane: Option<u64>, rank: Rank, item: T) -> bool {
        if self.free == NONE {
            if self.slots.try_reserve(1).is_err() {
                return false;
            }
            self.free = self.slots.len() as u32;
            self.slots.push((None, NONE));
        }
        let lane = lane.map_or(0, |name| self.lane(name));
        if self.lanes[lane].is_empty() {
            self.turns.push_back(lane);
        }
        let next = self.lanes[lane].insert(rank, self.free);
        self.ranks += usize::from(next.is_none());
        let slot = &mut self.slots[self.free as usize];
        self.free = std::mem::replace(slot, (Some(item), next.unwrap_or(NONE))).1;
        true
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let lane = self.turns.pop_front()?;
        let mut best = self.lanes[lane].last_entry()?;
        let index = *best.get();
        let (item, next) = std::mem::replace(&mut self.slots[index as usize], (None, self.free));
        self.free = index;
        if next == NONE {
            best.remove();
            self.ranks -= 1;
        } else {
            best.insert(next);
        }
        if !self.lanes[lane].is_empty() {
            self.turns.push_back(lane);
        }
        item
    }

    fn lane(&mut self, name: u64) -> usize {
        *self.named_lanes.entry(name).or_insert_with(|| {
            self.lanes.push(BTreeMap::new());
            self.lanes.len() - 1
        })
    }
}
