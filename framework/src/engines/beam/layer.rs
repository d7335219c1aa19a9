//! The layers of a beam: candidates that wait for their turn, and states that have had it.

use std::collections::BTreeMap;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::model::Model;
use crate::search::{Claim, Worker};
use crate::{Score, State};

/// The size of a queue's first block.
const FIRST_BYTES: usize = 1280;

/// Where a state is kept: its layer, and its place there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub layer: u32,
    pub index: u32,
}

/// A state that is not built until it has made the cut: a parent and a move.
pub(super) struct Candidate<Move> {
    pub guide: f64,
    /// The hash of its key.
    pub hash: Option<std::num::NonZeroU64>,
    pub parent: Place,
    pub mv: Move,
}

/// The candidates for one layer.
pub(super) struct Queue<Move> {
    pub candidates: Vec<Candidate<Move>>,
    pub width: usize,
    /// The guide that a newcomer must beat, once the queue has overflowed.
    pub bar: Option<f64>,
}

impl<Move> Queue<Move> {
    pub fn new(width: usize) -> Self {
        Queue { candidates: Vec::new(), width, bar: None }
    }

    /// Adds a candidate. Returns `false` if it had to drop some.
    #[inline]
    pub fn push(&mut self, candidate: Candidate<Move>) -> bool {
        // A small block may come from another thread's heap, and growing it would take that heap's lock.
        if self.candidates.capacity() == 0 {
            self.candidates.reserve(FIRST_BYTES.div_ceil(size_of::<Candidate<Move>>()));
        }
        self.candidates.push(candidate);
        self.candidates.len() < 2 * self.width + 8 || {
            self.trim();
            false
        }
    }

    /// Keeps the best `width` candidates, and of those with one hash only the best.
    pub fn trim(&mut self) {
        let candidates = &mut self.candidates;
        let mut seen: HashTable<(u64, usize)> = HashTable::with_capacity(candidates.len());
        let mut distinct = 0;
        for index in 0..candidates.len() {
            if let Some(hash) = candidates[index].hash.map(u64::from) {
                match seen.entry(hash, |&(known, _)| known == hash, |&(known, _)| known) {
                    Entry::Vacant(entry) => _ = entry.insert((hash, distinct)),
                    Entry::Occupied(entry) => {
                        let twin = entry.get().1;
                        if candidates[index].guide > candidates[twin].guide {
                            candidates.swap(index, twin);
                        }
                        continue;
                    }
                }
            }
            candidates.swap(index, distinct);
            distinct += 1;
        }
        candidates.truncate(distinct);
        if distinct >= self.width {
            let last = candidates
                .select_nth_unstable_by(self.width - 1, |a, b| b.guide.total_cmp(&a.guide));
            self.bar = Some(last.1.guide);
            candidates.truncate(self.width);
        }
    }
}

/// What one thread has gathered for the layers to come.
#[repr(align(128))]
pub(super) struct Harvest<Move> {
    pub queues: BTreeMap<u32, Queue<Move>>,
    pub moves: Vec<Move>,
    /// The best answer that is not yet handed in: its score, its parent and its last move.
    pub answer: Option<(Score, Place, Move)>,
    /// The furthest layer that the current one has reached, and the nodes that it took.
    pub reach: u32,
    pub nodes: u64,
    pub dropped: bool,
    pub out_of_memory: bool,
    /// The queues' memory when full, which grows with the largest move seen.
    pub slots: usize,
    pub move_bytes: usize,
    pub claim: Claim,
}

impl<Move> Harvest<Move> {
    pub fn new<M: Model>(worker: &Worker<M>) -> Self {
        Harvest {
            queues: BTreeMap::new(),
            moves: Vec::new(),
            answer: None,
            reach: 0,
            nodes: 0,
            dropped: false,
            out_of_memory: false,
            slots: 0,
            move_bytes: 0,
            claim: worker.run.budget.memory.claim(),
        }
    }

    pub fn take_queue(&mut self, progress: u32) -> Option<Queue<Move>> {
        let queue = self.queues.remove(&progress)?;
        self.slots -= queue.candidates.capacity();
        Some(queue)
    }
}

/// A layer that has been expanded.
pub(super) struct Layer<S: State> {
    /// How each of its states was reached; empty for the first layer.
    pub links: Vec<Candidate<S::Move>>,
    /// Kept while a candidate may still need its parent.
    pub states: States<S>,
}

/// States with their depths, and the memory that they take.
pub(super) struct States<S> {
    pub slots: Vec<Option<(S, u32)>>,
    pub claim: Option<Claim>,
}

impl<S> Default for States<S> {
    fn default() -> Self {
        States { slots: Vec::new(), claim: None }
    }
}

impl<S: State> Layer<S> {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.links[..]) + self.states.claim.as_ref().map_or(0, Claim::bytes)
    }
}
