//! The table of states: full keys, within the memory limit, for one thread or all.

use std::sync::{Mutex, PoisonError};

use super::precedence::Precedence;
use super::shard::{Shard, Visit};
use super::{Node, Team, Worker};
use crate::hash;
use crate::model::{Goal, Length, Model, Objective, State, Stop, dispose};
use crate::sync::lock;

/// So many shards that threads seldom meet, and that growing one is never a long pause.
const SHARDS: usize = 256;
/// Until it is shared or has this many entries, a table is one shard. Dealing them out takes some
/// tens of milliseconds.
const SMALL: usize = 1 << 19;

type Key<M> = <<M as Model>::State as State>::Key;

#[repr(align(64))]
struct Padded<K>(Mutex<Shard<K>>);

/// A transposition table. An entry records a visit to a position, and covers only the later visits
/// that it dominates, so no proof is lost by skipping those. A state without a key is never covered.
pub struct Table<M: Model> {
    shards: Vec<Padded<Key<M>>>,
    may_forget: bool,
    has_paid: bool,
}

/// One thread's access to a [`Table`]. The only handle takes no lock.
pub struct Handle<'t, M: Model>(Access<'t, M>);

enum Access<'t, M: Model> {
    Own(&'t mut Table<M>),
    Shared(&'t Table<M>),
}

/// What a table knew of a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seen {
    /// Nothing.
    New,
    /// A visit that does not dominate this one.
    Worse,
    /// A visit that does.
    Covered,
}

impl<M: Model> Table<M> {
    /// A table that gives up its deepest entries when the memory limit is near.
    pub fn new(team: &mut Team<M>) -> Self {
        team.merge_states();
        Table::for_worker(team.leader())
    }

    /// A table that forgets nothing, and stops the search when the memory limit is near.
    pub fn lossless(team: &mut Team<M>) -> Self {
        let mut table = Table::new(team);
        table.may_forget = false;
        table
    }

    /// Like [`new`](Table::new), for one thread of a team that [merges states](Team::merge_states).
    pub fn for_worker(worker: &mut Worker<M>) -> Self {
        worker.role.is_merging = true;
        Table {
            shards: vec![Padded(Mutex::new(Shard::new(worker.claim())))],
            may_forget: true,
            has_paid: false,
        }
    }

    /// Whether it has yet covered a visit on the thread that has it alone.
    pub fn has_paid(&self) -> bool {
        self.has_paid
    }

    /// The handle for one thread alone.
    pub fn handle(&mut self) -> Handle<'_, M> {
        Handle(Access::Own(self))
    }

    /// A handle for each thread at work in `team`.
    pub fn handles(&mut self, team: &mut Team<M>) -> Vec<Handle<'_, M>> {
        let threads = team.muster();
        if threads == 1 {
            return vec![self.handle()];
        }
        self.spread(team.leader());
        let table = &*self;
        (0..threads).map(|_| Handle(Access::Shared(table))).collect()
    }

    /// Deals the entries of the single shard out to many.
    #[cold]
    fn spread(&mut self, worker: &mut Worker<M>) {
        let [Padded(single)] = &mut self.shards[..] else { return };
        // Its claim stands until all its entries are dealt out.
        let Shard { entries, claim: _claim, .. } =
            std::mem::replace(&mut *lock(single), Shard::new(worker.claim()));
        self.shards = (0..SHARDS).map(|_| Padded(Mutex::new(Shard::new(worker.claim())))).collect();
        let model = worker.model;
        for entry in entries {
            let hash = hash_of(model, &entry.0, entry.1);
            let rehash = |(key, visit): &(_, _)| hash_of(model, key, *visit);
            if !lock(self.shard(hash)).insert(hash, entry, rehash) && !self.may_forget {
                worker.stop(Stop::Memory);
            }
        }
    }

    /// A shard's own index reads the lower half of the hash.
    #[inline(always)]
    fn index(&self, hash: u64) -> usize {
        (hash >> 40) as usize & (self.shards.len() - 1)
    }

    #[inline(always)]
    fn shard(&self, hash: u64) -> &Mutex<Shard<Key<M>>> {
        &self.shards[self.index(hash)].0
    }
}

impl<M: Model> Drop for Table<M> {
    fn drop(&mut self) {
        let bytes = self.shards.iter().map(|shard| lock(&shard.0).claim.bytes()).sum();
        dispose(std::mem::take(&mut self.shards), bytes);
    }
}

impl<M: Model> Handle<'_, M> {
    /// Whether a recorded visit dominates this one.
    #[inline]
    pub fn covers(&mut self, worker: &Worker<M>, node: &Node<M::State>) -> bool {
        let (model, precedence) = (worker.model, &worker.role.precedence);
        let known = self.known(worker, node);
        let is_covered = known.is_some_and(|(old, new)| dominates(model, precedence, old, new));
        if let Access::Own(table) = &mut self.0 {
            table.has_paid |= is_covered;
        }
        is_covered
    }

    /// Whether a recorded visit dominates this one and has earned more, so is not this one itself.
    #[inline]
    pub fn outdoes(&mut self, worker: &Worker<M>, node: &Node<M::State>) -> bool {
        let (model, precedence) = (worker.model, &worker.role.precedence);
        let known = self.known(worker, node);
        known.is_some_and(|(old, new)| {
            old.earned > new.earned && dominates(model, precedence, old, new)
        })
    }

    /// Records this visit, unless it is covered. The engine must search on from it, or have done so.
    #[inline]
    pub fn record(&mut self, worker: &mut Worker<M>, node: &Node<M::State>) -> Seen {
        self.record_if(worker, node, |_| true)
    }

    /// The same in one look-up, but only if `is_wanted`, which is not asked of a covered visit.
    #[inline(always)]
    pub fn record_if(
        &mut self,
        worker: &mut Worker<M>,
        node: &Node<M::State>,
        is_wanted: impl FnOnce(&mut Worker<M>) -> bool,
    ) -> Seen {
        let model = worker.model;
        let Some((key, visit)) = entry(worker, node) else {
            is_wanted(worker);
            return Seen::New;
        };
        let (hash, may_forget) = (hash_of(model, &key, visit), self.table().may_forget);
        let (seen, size) = self.with_shard(
            hash,
            #[inline(always)]
            |shard| {
                let is_twin = |entry: &_| matches(model, entry, &key, visit);
                if let Some(known) = shard.find(hash, is_twin) {
                    if dominates(model, &worker.role.precedence, *known, visit) {
                        return (Seen::Covered, 0);
                    } else if is_wanted(worker) {
                        *known = visit;
                    }
                    return (Seen::Worse, 0);
                }
                let rehash = |(key, visit): &(_, _)| hash_of(model, key, *visit);
                if is_wanted(worker) && !shard.insert(hash, (key, visit), rehash) {
                    if may_forget {
                        shard.evict(&worker.role.precedence, rehash)
                    } else {
                        worker.stop(Stop::Memory)
                    }
                }
                (Seen::New, shard.entries.len())
            },
        );
        if size == SMALL
            && let Access::Own(table) = &mut self.0
        {
            table.spread(worker);
        }
        seen
    }

    /// The recorded visit to the position of `node`, and this one.
    #[inline(always)]
    fn known(&mut self, worker: &Worker<M>, node: &Node<M::State>) -> Option<(Visit, Visit)> {
        let (key, visit) = entry(worker, node)?;
        let hash = hash_of(worker.model, &key, visit);
        self.with_shard(hash, |shard| {
            let is_twin = |entry: &_| matches(worker.model, entry, &key, visit);
            Some((*shard.find(hash, is_twin)?, visit))
        })
    }

    #[inline(always)]
    fn table(&self) -> &Table<M> {
        match &self.0 {
            Access::Own(table) => table,
            Access::Shared(table) => table,
        }
    }

    #[inline(always)]
    fn with_shard<R>(&mut self, hash: u64, work: impl FnOnce(&mut Shard<Key<M>>) -> R) -> R {
        let mut guard;
        work(match &mut self.0 {
            Access::Own(table) => {
                let index = table.index(hash);
                table.shards[index].0.get_mut().unwrap_or_else(PoisonError::into_inner)
            }
            Access::Shared(table) => {
                guard = lock(table.shard(hash));
                &mut guard
            }
        })
    }
}

/// Where lines can repeat and order matters, a mirror image may have other lines ahead of it.
#[inline(always)]
fn entry<M: Model>(worker: &Worker<M>, node: &Node<M::State>) -> Option<(Key<M>, Visit)> {
    let (model, Node { state, depth, .. }) = (worker.model, node);
    let is_exact = model.goal().is_ordered() && model.can_cycle();
    let key = if is_exact { state.exact_key(model.rules()) } else { state.key(model.rules()) }?;
    let earned = model.goal().merit(model.objective().earned(model.rules(), state, *depth));
    Some((key, Visit { earned, depth: *depth, stamp: worker.role.precedence.own }))
}

/// Whether nothing is lost by skipping the visit `later`, given the visit `known`.
#[inline(always)]
fn dominates<M: Model>(model: &M, precedence: &Precedence, known: Visit, later: Visit) -> bool {
    let has_the_moves = model.length() == Length::Unlimited || known.depth <= later.depth;
    has_the_moves
        && known.earned >= later.earned
        && match model.goal() {
            // A finished visit found no answer, and skipped no way on.
            Goal::First if !model.can_cycle() => precedence.shares_pass(known.stamp),
            // Having paid less need not end in less, so only an earlier line may stand in.
            Goal::First | Goal::FirstLeastCost => precedence.follows(known.stamp),
            // An earlier pass stopped short, so it only shows that a poorer line is not needed.
            _ => precedence.shares_pass(known.stamp) || known.earned > later.earned,
        }
}

/// At an exact length, a position with other moves left is another problem altogether.
#[inline(always)]
fn stage<M: Model>(model: &M, visit: Visit) -> u32 {
    if model.length().is_exact() { visit.depth } else { 0 }
}

#[inline(always)]
fn matches<M: Model>(model: &M, known: &(Key<M>, Visit), key: &Key<M>, visit: Visit) -> bool {
    known.0 == *key && stage(model, known.1) == stage(model, visit)
}

#[inline(always)]
fn hash_of<M: Model>(model: &M, key: &Key<M>, visit: Visit) -> u64 {
    hash::mix(hash::quick(key), stage(model, visit).into())
}
