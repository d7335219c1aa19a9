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

pub(super) struct Shard<K> {
    pub entries: Vec<(K, Visit)>,
    /// Open addressing over a power of two of slots. A slot has an entry's place in the bits that an
    /// address takes, and the entry's hash in the rest.
    index: Vec<u32>,
    key_bytes: usize,
    pub claim: Claim,
}

impl<K: Hash> Shard<K> {
    pub fn new(claim: Claim) -> Self {
        Shard { entries: Vec::new(), index: Vec::new(), key_bytes: 0, claim }
    }

    #[inline(always)]
    pub fn find(&mut self, hash: u64, is_it: impl Fn(&(K, Visit)) -> bool) -> Option<&mut Visit> {
        let (mask, mut address) = (self.index.len().wrapping_sub(1), hash as usize);
        loop {
            let slot = *self.index.get(address & mask).filter(|&&slot| slot != FREE)?;
            let place = (slot ^ hash as u32 & !(mask as u32)) as usize;
            if self.entries.get(place).is_some_and(&is_it) {
                return Some(&mut self.entries[place].1);
            }
            address = address.wrapping_add(1);
        }
    }

    /// Adds an entry for a new key. Returns `false` if the limit or the system refuses the memory.
    #[inline(always)]
    pub fn insert(
        &mut self,
        hash: u64,
        entry: (K, Visit),
        rehash: impl Fn(&(K, Visit)) -> u64,
    ) -> bool {
        let key_bytes = hash::heap_bytes(&entry.0);
        if (self.is_full() || key_bytes > 0) && !self.make_room(key_bytes, rehash) {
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
    fn make_room(&mut self, key_bytes: usize, rehash: impl Fn(&(K, Visit)) -> u64) -> bool {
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
        let fits = (missing == 0
            || self.claim.grow_leaving(missing + self.key_bytes / 16, reserve))
            && SLOTS * room <= FREE as usize
            && self.entries.try_reserve_exact(room - held).is_ok()
            && self.index.try_reserve_exact(SLOTS * room - self.index.len()).is_ok();
        if fits && self.is_full() {
            self.reindex(SLOTS * room, rehash);
        }
        fits
    }

    fn reindex(&mut self, slots: usize, rehash: impl Fn(&(K, Visit)) -> u64) {
        self.index.clear();
        self.index.resize(slots, FREE);
        for (place, entry) in self.entries.iter().enumerate() {
            enter(&mut self.index, rehash(entry), place);
        }
    }

    /// Drops half of the entries: those of earlier passes, and then the deepest, which stand for the
    /// least work.
    #[cold]
    pub fn evict(&mut self, precedence: &Precedence, rehash: impl Fn(&(K, Visit)) -> u64) {
        let rank = |visit: &Visit| {
            u64::from(!precedence.shares_pass(visit.stamp)) << 32 | u64::from(visit.depth)
        };
        let (last, mut ties) = median(self.entries.iter().map(|(_, visit)| rank(visit)).collect());
        self.entries.retain(|(_, visit)| {
            let is_lucky = rank(visit) == last && ties > 0;
            ties -= usize::from(is_lucky);
            rank(visit) < last || is_lucky
        });
        self.key_bytes = self.entries.iter().map(|(key, _)| hash::heap_bytes(key)).sum();
        self.reindex(self.index.len(), rehash);
    }
}

/// A place is below half of the slots, so a used slot is never `FREE`.
#[inline(always)]
fn enter(index: &mut [u32], hash: u64, place: usize) {
    let (mask, mut address) = (index.len() - 1, hash as usize);
    while index[address & mask] != FREE {
        address = address.wrapping_add(1);
    }
    index[address & mask] = hash as u32 & !(mask as u32) | place as u32;
}

/// The rank that parts the lower half of `ranks` from the rest, and how many of that half have it.
fn median(mut ranks: Vec<u64>) -> (u64, usize) {
    let Some(half) = Some(ranks.len() / 2).filter(|&half| half > 0) else { return (0, 0) };
    let (lower, &mut median, _) = ranks.select_nth_unstable(half);
    (median, lower.iter().filter(|&&rank| rank == median).count())
}
