//! The numbers of answers below the positions that a count has searched.
//!
//! When the memory is full, the entries that save the least work give way.

use std::hash::Hash;

use hashbrown::HashTable;

use crate::hash;
use crate::model::{Claim, dispose};

/// So many that one of them can grow or be weeded in a short pause, and with little memory to spare.
const SHARDS: usize = 256;
/// A count is not worth waiting for once it has forgotten so many times what the table holds, and so
/// many entries in all.
const HOPELESS_TURNOVER: u64 = 64;
const HOPELESS_ENTRIES: u64 = 1 << 26;
/// Unless one look-up in so many finds an entry, the table matters little.
const USEFUL_RATE: u64 = 8;

/// What lies below a position.
#[derive(Clone, Copy)]
pub(super) struct Below {
    pub count: u64,
    /// The nodes that it would take with no table. Those that it did take say less, since they were few
    /// only thanks to entries that may go.
    pub work: f32,
}

struct Entry<K> {
    key: K,
    count: u64,
    depth: u32,
    work: f32,
}

pub(super) struct Memo<K: Send + 'static> {
    shards: Vec<HashTable<Entry<K>>>,
    /// What the shards and their keys hold.
    bytes: usize,
    claim: Claim,
    hits: u64,
    inserted: u64,
    forgotten: u64,
}

fn hash_of<K: Hash>(key: &K, depth: u32) -> u64 {
    hash::of(&(key, depth))
}

/// A table's own hashing reads the lowest bits and the highest.
fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

impl<K: Eq + Hash + Send + 'static> Memo<K> {
    pub fn new(claim: Claim) -> Self {
        let shards = (0..SHARDS).map(|_| HashTable::new()).collect();
        Memo { shards, bytes: 0, claim, hits: 0, inserted: 0, forgotten: 0 }
    }

    pub fn get(&mut self, key: &K, depth: u32) -> Option<Below> {
        let hash = hash_of(key, depth);
        let entry = self.shards[shard_of(hash)]
            .find(hash, |entry| entry.depth == depth && entry.key == *key)?;
        self.hits += 1;
        Some(Below { count: entry.count, work: entry.work })
    }

    pub fn insert(&mut self, key: K, depth: u32, Below { count, work }: Below) {
        let hash = hash_of(&key, depth);
        let key_bytes = hash::heap_bytes(&key);
        self.inserted += 1;
        if !self.make_room(shard_of(hash), key_bytes) {
            self.forgotten += 1;
            return self.weed(shard_of(hash));
        }
        let entry = Entry { key, count, depth, work };
        self.shards[shard_of(hash)]
            .insert_unique(hash, entry, |entry| hash_of(&entry.key, entry.depth));
    }

    /// Whether the count relies on the table, and forgets so much that it searches the same again and again.
    pub fn is_thrashing(&self) -> bool {
        let held = self.inserted - self.forgotten;
        let is_needed = USEFUL_RATE * self.hits > self.inserted;
        self.forgotten > HOPELESS_ENTRIES.max(HOPELESS_TURNOVER * held) && is_needed
    }

    /// Claims the memory for one more entry, if that leaves an eighth of the limit to the search itself.
    fn make_room(&mut self, shard: usize, key_bytes: usize) -> bool {
        let table = &mut self.shards[shard];
        let before = table.allocation_size();
        let is_full = table.len() == table.capacity();
        if !is_full && key_bytes == 0 {
            return true;
        }
        let growth = if is_full { 2 * before + 4 * size_of::<Entry<K>>() + 32 } else { 0 };
        let needed = self.bytes + growth + key_bytes;
        let fits = needed <= self.claim.limit() / 8 * 7
            && self.claim.cover(needed)
            && table.try_reserve(1, |entry| hash_of(&entry.key, entry.depth)).is_ok();
        if fits {
            self.bytes += table.allocation_size() - before + key_bytes;
        }
        fits
    }

    /// Drops the quarter of a shard's entries that save the least work.
    fn weed(&mut self, shard: usize) {
        let table = &mut self.shards[shard];
        let mut entries = Vec::from_iter(table.drain());
        let dropped = entries.len().div_ceil(4);
        if dropped < entries.len() {
            entries.select_nth_unstable_by(dropped, |one, other| one.work.total_cmp(&other.work));
        }
        self.forgotten += dropped as u64;
        for (place, entry) in entries.into_iter().enumerate() {
            if place < dropped {
                self.bytes -= hash::heap_bytes(&entry.key);
            } else {
                table.insert_unique(hash_of(&entry.key, entry.depth), entry, |entry| {
                    hash_of(&entry.key, entry.depth)
                });
            }
        }
    }
}

impl<K: Send + 'static> Drop for Memo<K> {
    fn drop(&mut self) {
        dispose(std::mem::take(&mut self.shards), self.bytes);
    }
}
