//! A priority queue for many items with few different ranks.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::hash;

const NONE: u32 = u32::MAX;

/// The greatest comes first, and of equals the newest.
type Rank = (i64, i64, u32);

/// Where an item waits.
#[derive(Clone, Copy, Default)]
pub(in crate::engines) struct Place {
    pub lane: Option<u64>,
    pub rank: Rank,
}

/// Items in lanes, which are served in turn.
pub(in crate::engines) struct Queue<T> {
    items: Vec<Option<T>>,
    order: Order,
}

impl<T> Queue<T> {
    pub fn new() -> Self {
        Queue { items: Vec::new(), order: Order::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.order.turns.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + self.order.bytes()
    }

    /// Returns `false` if the system refuses the memory.
    #[inline]
    pub fn push(&mut self, place: Place, item: T) -> bool {
        if self.items.try_reserve(1).is_err() {
            return false;
        }
        let Some(slot) = self.order.push(place.lane, place.rank) else { return false };
        match self.items.get_mut(slot) {
            Some(free) => *free = Some(item),
            None => self.items.push(Some(item)),
        }
        true
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items[self.order.pop()?].take()
    }
}

/// The order of the items' slots. Each rank of a lane is a list of them, and so are the free ones.
struct Order {
    next: Vec<u32>,
    free: u32,
    lanes: Vec<BTreeMap<Rank, u32>>,
    named_lanes: HashMap<u64, usize, hash::Fast>,
    /// The lanes that hold something.
    turns: VecDeque<usize>,
    ranks: usize,
}

impl Order {
    fn new() -> Self {
        let lanes = vec![BTreeMap::new()];
        let named_lanes = HashMap::default();
        Order { next: Vec::new(), free: NONE, lanes, named_lanes, turns: VecDeque::new(), ranks: 0 }
    }

    fn bytes(&self) -> usize {
        const LANE: usize = 400;
        size_of_val(&self.next[..]) + self.ranks * 2 * size_of::<Rank>() + self.lanes.len() * LANE
    }

    /// Returns the slot for the item.
    fn push(&mut self, lane: Option<u64>, rank: Rank) -> Option<usize> {
        if self.free == NONE {
            self.next.try_reserve(1).ok()?;
            self.free = self.next.len() as u32;
            self.next.push(NONE);
        }
        let lane = lane.map_or(0, |name| self.lane(name));
        let slot = self.free as usize;
        if self.lanes[lane].is_empty() {
            self.turns.push_back(lane);
        }
        let next = self.lanes[lane].insert(rank, self.free);
        self.ranks += usize::from(next.is_none());
        self.free = std::mem::replace(&mut self.next[slot], next.unwrap_or(NONE));
        Some(slot)
    }

    fn pop(&mut self) -> Option<usize> {
        let lane = self.turns.pop_front()?;
        let mut best = self.lanes[lane].last_entry()?;
        let slot = *best.get();
        let next = std::mem::replace(&mut self.next[slot as usize], self.free);
        self.free = slot;
        if next == NONE {
            best.remove();
            self.ranks -= 1;
        } else {
            best.insert(next);
        }
        if !self.lanes[lane].is_empty() {
            self.turns.push_back(lane);
        }
        Some(slot as usize)
    }

    fn lane(&mut self, name: u64) -> usize {
        *self.named_lanes.entry(name).or_insert_with(|| {
            self.lanes.push(BTreeMap::new());
            self.lanes.len() - 1
        })
    }
}
