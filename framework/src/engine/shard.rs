//! One part of a table of states: its entries, and the memory that they take.

use std::hash::Hash;

use hashbrown::HashTable;

use super::Merit;
use super::order::Standing;
use crate::hash;
use crate::model::Claim;

/// How a position was reached.
#[derive(Debug, Clone, Copy)]
pub(super) struct Visit {
    pub earned: Merit,
    pub depth: u32,
    pub stamp: u32,
}

pub(super) struct Shard<K> {
    pub entries: HashTable<(K, Visit)>,
    key_bytes: usize,
    pub claim: Claim,
}

impl<K: Hash> Shard<K> {
    pub fn new(claim: Claim) -> Self {
        Shard { entries: HashTable::new(), key_bytes: 0, claim }
    }

    /// Adds an entry for a new key. Returns `false` if the limit or the system refuses the memory.
    #[inline]
    pub fn insert(
        &mut self,
        hash: u64,
        entry: (K, Visit),
        rehash: impl Fn(&(K, Visit)) -> u64,
    ) -> bool {
        let key_bytes = hash::heap_bytes(&entry.0);
        let is_full = self.entries.len() == self.entries.capacity();
        if (is_full || key_bytes > 0) && !self.make_room(key_bytes, &rehash) {
            return false;
        }
        self.key_bytes += key_bytes;
        self.entries.insert_unique(hash, entry, rehash);
        true
    }

    /// Claims the memory for one more entry, leaving an eighth of the limit to the search itself.
    fn make_room(&mut self, key_bytes: usize, rehash: impl Fn(&(K, Visit)) -> u64) -> bool {
        // Small tables grow fourfold, since rehashing them is much of a short search.
        let (held, is_full) = (self.entries.len(), self.entries.len() == self.entries.capacity());
        let is_small = held < 1 << 13 && self.claim.limit() >= 1 << 28;
        let factor = if !is_full {
            1
        } else if is_small {
            4
        } else {
            2
        };
        let slots = (factor * self.entries.allocation_size()).max(4 * size_of::<(K, Visit)>() + 32);
        // The allocator seldom reuses all of the smaller tables that a shard has outgrown.
        let needed = slots + slots / 4 + self.key_bytes + key_bytes;
        let missing = needed.saturating_sub(self.claim.bytes());
        let reserve = self.claim.limit() / 8;
        (missing == 0 || self.claim.grow_leaving(missing + self.key_bytes / 16, reserve))
            && self.entries.try_reserve(((factor - 1) * held).max(1), rehash).is_ok()
    }

    /// Drops half of the entries: those of earlier passes, and then the deepest, which stand for the
    /// least work.
    #[cold]
    pub fn evict(&mut self, standing: &Standing, rehash: impl Fn(&(K, Visit)) -> u64) {
        let rank = |visit: &Visit| {
            u64::from(!standing.shares_pass(visit.stamp)) << 32 | u64::from(visit.depth)
        };
        let (half, mut kept) = (self.entries.len() / 2, Vec::new());
        let (last, mut ties) = median(self.entries.iter().map(|(_, visit)| rank(visit)).collect());
        let has_room = kept.try_reserve_exact(half).is_ok();
        for entry in self.entries.drain().filter(|_| has_room) {
            if rank(&entry.1) < last || rank(&entry.1) == last && ties > 0 {
                ties -= usize::from(rank(&entry.1) == last);
                kept.push(entry);
            }
        }
        self.key_bytes = kept.iter().map(|(key, _)| hash::heap_bytes(key)).sum();
        for entry in kept {
            self.entries.insert_unique(rehash(&entry), entry, &rehash);
        }
    }
}

/// The rank that parts the lower half of `ranks` from the rest, and how many of that half have it.
fn median(mut ranks: Vec<u64>) -> (u64, usize) {
    let Some(half) = Some(ranks.len() / 2).filter(|&half| half > 0) else { return (0, 0) };
    let (lower, &mut median, _) = ranks.select_nth_unstable(half);
    (median, lower.iter().filter(|&&rank| rank == median).count())
}
