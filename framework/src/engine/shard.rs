//! One part of a table of states: its entries, and the memory that they take.
//!
//! The entries lie in the order in which they came, and a search mostly meets recent ones again. So
//! those share cache lines and pages, and only the small index is read at random.

use std::hash::Hash;

use super::precedence::Precedence;
use crate::hash;
use crate::model::{Claim, Merit};

const FREE: u32 = u32::MAX;
/// The slots of the index for each entry that there is room for.
const SLOTS: usize = 2;

/// How a position was reached.
#[derive(Debug, Clone, Copy)]
pub(super) struct Visit {
    pub earned: Merit,
    pub depth: u32,
    pub stamp: u32,
}

impl Visit {
    /// Where the length `is_exact`, a position with other moves left is another problem altogether.
    #[inline(always)]
    fn stage(self, is_exact: bool) -> u32 {
        if is_exact { self.depth } else { 0 }
    }

    /// Entries of earlier passes give way first, and then the deepest, which stand for the least work.
    fn dispensability(self, precedence: &Precedence) -> u64 {
        u64::from(!precedence.shares_pass(self.stamp)) << 32 | u64::from(self.depth)
    }
}

#[inline(always)]
pub(super) fn hash_of(key: &impl Hash, visit: Visit, is_exact: bool) -> u64 {
    hash::mix(hash::quick(key), visit.stage(is_exact).into())
}

pub(super) struct Shard<K> {
    pub entries: Vec<(K, Visit)>,
    /// Open addressing over a power of two of slots. A slot has an entry's place in the bits that an
    /// address takes, and the entry's hash in the rest.
    index: Vec<u32>,
    key_bytes: usize,
    pub claim: Claim,
}

impl<K: Eq + Hash> Shard<K> {
    pub fn new(claim: Claim) -> Self {
        Shard { entries: Vec::new(), index: Vec::new(), key_bytes: 0, claim }
    }

    /// The recorded visit to the position of this one.
    #[inline(always)]
    pub fn find(&mut self, hash: u64, key: &K, visit: Visit, is_exact: bool) -> Option<&mut Visit> {
        let mask = self.index.len().wrapping_sub(1);
        let mut address = hash as usize;
        loop {
            let slot = *self.index.get(address & mask)?;
            if slot == FREE {
                return None;
            }
            // Under another hash, this lies beyond the entries.
            let place = (slot ^ hash as u32 & !(mask as u32)) as usize;
            if let Some((known, earlier)) = self.entries.get(place)
                && known == key
                && earlier.stage(is_exact) == visit.stage(is_exact)
            {
                return Some(&mut self.entries[place].1);
            }
            address = address.wrapping_add(1);
        }
    }

    /// Adds an entry for a new key. Returns `false` if the limit or the system refuses the memory.
    #[inline(always)]
    pub fn insert(&mut self, hash: u64, entry: (K, Visit), is_exact: bool) -> bool {
        let key_bytes = hash::heap_bytes(&entry.0);
        let needs_room = self.is_full() || key_bytes > 0;
        if needs_room && !self.make_room(key_bytes, is_exact) {
            return false;
        }
        self.key_bytes += key_bytes;
        enter(&mut self.index, hash, self.entries.len());
        self.entries.push(entry);
        true
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        SLOTS * self.entries.len() == self.index.len()
    }

    /// Claims the memory for one more entry, leaving an eighth of the limit to the search itself.
    fn make_room(&mut self, key_bytes: usize, is_exact: bool) -> bool {
        // Small tables grow fourfold, since indexing them anew is much of a short search.
        let held = self.entries.len();
        let room = match self.is_full() {
            false => self.index.len() / SLOTS,
            true if held < 1 << 13 && self.claim.limit() >= 1 << 28 => (4 * held).max(16),
            true => (2 * held).max(4),
        };
        // The allocator seldom reuses all of the smaller blocks that a shard has outgrown.
        let bytes = room * (size_of::<(K, Visit)>() + SLOTS * size_of::<u32>());
        let needed = bytes + bytes / 4 + self.key_bytes + key_bytes;
        let missing = needed.saturating_sub(self.claim.bytes());
        let reserve = self.claim.limit() / 8;
        if missing > 0 && !self.claim.grow_leaving(missing + self.key_bytes / 16, reserve) {
            return false;
        }
        let fits = SLOTS * room <= FREE as usize
            && self.entries.try_reserve_exact(room - held).is_ok()
            && self.index.try_reserve_exact(SLOTS * room - self.index.len()).is_ok();
        if fits && self.is_full() {
            self.reindex(SLOTS * room, is_exact);
        }
        fits
    }

    fn reindex(&mut self, slots: usize, is_exact: bool) {
        self.index.clear();
        self.index.resize(slots, FREE);
        for (place, (key, visit)) in self.entries.iter().enumerate() {
            enter(&mut self.index, hash_of(key, *visit, is_exact), place);
        }
    }

    /// Drops the more dispensable half of the entries.
    #[cold]
    pub fn evict(&mut self, precedence: &Precedence, is_exact: bool) {
        let mut ranks = Vec::with_capacity(self.entries.len());
        for (_, visit) in &self.entries {
            ranks.push(visit.dispensability(precedence));
        }
        let (last, mut ties) = median(ranks);
        let mut kept = 0;
        self.key_bytes = 0;
        for place in 0..self.entries.len() {
            let (key, visit) = &self.entries[place];
            let rank = visit.dispensability(precedence);
            let is_lucky = rank == last && ties > 0;
            ties -= usize::from(is_lucky);
            if rank < last || is_lucky {
                self.key_bytes += hash::heap_bytes(key);
                self.entries.swap(kept, place);
                kept += 1;
            }
        }
        self.entries.truncate(kept);
        self.reindex(self.index.len(), is_exact);
    }
}

/// A place is below half of the slots, so a used slot is never `FREE`.
#[inline(always)]
fn enter(index: &mut [u32], hash: u64, place: usize) {
    let mask = index.len() - 1;
    let mut address = hash as usize;
    while index[address & mask] != FREE {
        address = address.wrapping_add(1);
    }
    index[address & mask] = hash as u32 & !(mask as u32) | place as u32;
}

/// The rank that parts the lower half of `ranks` from the rest, and how many of that half have it.
fn median(mut ranks: Vec<u64>) -> (u64, usize) {
    let half = ranks.len() / 2;
    if half == 0 {
        return (0, 0);
    }
    let (lower, &mut median, _) = ranks.select_nth_unstable(half);
    (median, lower.iter().filter(|&&rank| rank == median).count())
}
