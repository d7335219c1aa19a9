//! The transposition table: full keys, bounded size, shared by all threads.
//!
//! An entry records a visit to a position, and cuts only a later visit that it dominates. Losing
//! an entry costs time and never a proof.

use std::hash::Hash;
use std::sync::Mutex;

use hashbrown::HashTable;

use crate::model::Model;
use crate::search::{Claim, Merit, Worker, dispose, lock};
use crate::{Length, Objective, State, hash};

/// So many shards that threads seldom meet, and that growing one is never a long pause.
const SHARDS: usize = 256;

pub(crate) type TableOf<M> = Table<<<M as Model>::State as State>::Key>;

/// How a position was reached.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Visit {
    pub earned: Merit,
    pub depth: u32,
    /// The pass of iterative deepening.
    pub pass: u32,
}

impl Visit {
    #[inline]
    pub fn of<M: Model>(model: &M, state: &M::State, depth: u32, pass: u32) -> Self {
        let earned = model.objective().earned(model.rules(), state, depth);
        Visit { earned: model.goal().merit(earned), depth, pass }
    }

    /// Whether all that can follow `later` can follow this visit too, and score as well.
    ///
    /// An earlier pass stopped short of this one, so it only shows that a dearer line is not the best.
    #[inline]
    fn dominates(self, later: Visit, length: Length) -> bool {
        let has_the_moves = length == Length::Unlimited || self.depth <= later.depth;
        has_the_moves
            && (self.earned > later.earned
                || self.earned == later.earned && self.pass == later.pass)
    }
}

pub(crate) struct Table<K> {
    shards: Box<[Padded<Mutex<Shard<K>>>]>,
    length: Length,
}

#[repr(align(64))]
struct Padded<T>(T);

struct Shard<K> {
    entries: HashTable<(K, Visit)>,
    key_bytes: usize,
    claim: Claim,
}

impl<K: Eq + Hash + Send + 'static> Table<K> {
    pub fn new<M: Model>(worker: &Worker<M>) -> Self {
        let claim = || worker.run.budget.memory.claim();
        let shard = |_| {
            Padded(Mutex::new(Shard { entries: HashTable::new(), key_bytes: 0, claim: claim() }))
        };
        Table { shards: (0..SHARDS).map(shard).collect(), length: worker.run.model.length() }
    }

    /// Whether a recorded visit to `key` dominates this one.
    #[inline]
    pub fn covers(&self, key: &K, visit: Visit) -> bool {
        let hash = self.hash(key, visit);
        let shard = lock(self.shard(hash));
        let entry = shard.entries.find(hash, |entry| self.matches(entry, key, visit));
        entry.is_some_and(|(_, known)| known.dominates(visit, self.length))
    }

    /// Records a visit and returns `true`, unless a recorded one dominates it.
    #[inline]
    pub fn record(&self, key: K, visit: Visit) -> bool {
        let hash = self.hash(&key, visit);
        let shard = &mut *lock(self.shard(hash));
        if let Some((_, known)) =
            shard.entries.find_mut(hash, |entry| self.matches(entry, &key, visit))
        {
            let is_new = !known.dominates(visit, self.length);
            if is_new {
                *known = visit;
            }
            return is_new;
        }
        let key_bytes = hash::heap_bytes(&key);
        let rehash = |(key, visit): &(K, Visit)| self.hash(key, *visit);
        if shard.make_room(key_bytes) {
            shard.key_bytes += key_bytes;
            shard.entries.insert_unique(hash, (key, visit), rehash);
        } else {
            shard.evict(rehash);
        }
        true
    }

    /// Frees the table without holding up the caller.
    pub fn dispose(self) {
        let bytes = self.shards.iter().map(|shard| lock(&shard.0).claim.bytes()).sum();
        dispose(self, bytes);
    }

    /// At an exact length, a position with other moves left is another problem altogether.
    #[inline]
    fn stage(&self, visit: Visit) -> u32 {
        if matches!(self.length, Length::Exactly(_)) { visit.depth } else { 0 }
    }

    #[inline]
    fn matches(&self, (known_key, known): &(K, Visit), key: &K, visit: Visit) -> bool {
        known_key == key && self.stage(*known) == self.stage(visit)
    }

    #[inline]
    fn hash(&self, key: &K, visit: Visit) -> u64 {
        hash::mix(hash::of(key), self.stage(visit).into())
    }

    /// A shard's own table reads the lowest bits and the highest seven.
    #[inline]
    fn shard(&self, hash: u64) -> &Mutex<Shard<K>> {
        &self.shards[(hash >> 40) as usize % SHARDS].0
    }
}

impl<K: Hash> Shard<K> {
    /// Claims the memory for one more entry, leaving an eighth of the limit to the search itself.
    #[inline]
    fn make_room(&mut self, key_bytes: usize) -> bool {
        let mut slots = self.entries.allocation_size();
        if self.entries.len() == self.entries.capacity() {
            slots = (2 * slots).max(4 * size_of::<(K, Visit)>() + 32);
        }
        // The allocator seldom reuses all of the smaller tables that a shard has outgrown.
        let needed = slots + slots / 4 + self.key_bytes + key_bytes;
        let missing = needed.saturating_sub(self.claim.bytes());
        missing == 0
            || self.claim.grow_leaving(missing + self.key_bytes / 16, self.claim.limit() / 8)
    }

    /// Drops the deeper half of the entries, which stand for the least work.
    #[cold]
    fn evict(&mut self, rehash: impl Fn(&(K, Visit)) -> u64) {
        let mut kept: Vec<_> = self.entries.drain().collect();
        let half = kept.len() / 2;
        if half > 0 {
            kept.select_nth_unstable_by_key(half, |(_, visit)| {
                (std::cmp::Reverse(visit.pass), visit.depth)
            });
        }
        kept.truncate(half);
        self.key_bytes = kept.iter().map(|(key, _)| hash::heap_bytes(key)).sum();
        for entry in kept {
            self.entries.insert_unique(rehash(&entry), entry, &rehash);
        }
    }
}
