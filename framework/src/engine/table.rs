//! The table of states: full keys, within the memory limit, for one thread or all.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::precedence::Precedence;
use super::shard::{Shard, Visit, hash_of};
use super::{Node, Worker};
use crate::model::{Goal, KeyOf, Length, Model, Objective, State, Stop, dispose};
use crate::sync::{lock, unlocked};

/// So many shards that threads seldom meet, and that growing one is never a long pause.
const SHARDS: usize = 256;
/// Until it is shared or has this many entries, a table is one shard. Dealing them out takes some
/// tens of milliseconds.
const SMALL: usize = 1 << 19;

#[repr(align(64))]
struct Padded<K>(Mutex<Shard<K>>);

/// A transposition table. An entry records a visit to a position, and covers only the later visits
/// that it dominates, so no proof is lost by skipping those. A state without a key is never covered.
pub struct Table<M: Model> {
    shards: Vec<Padded<KeyOf<M>>>,
    may_forget: bool,
    has_paid: AtomicBool,
}

/// A [`Table`] that is ready for several threads.
pub struct SharedTable<'t, M: Model>(&'t Table<M>);

impl<M: Model> SharedTable<'_, M> {
    /// The handle for one of them.
    pub fn handle(&self) -> Handle<'_, M> {
        Handle(Access::Shared(self.0))
    }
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
    /// A table that gives up its deepest entries when the memory limit is near. From now on pruners are
    /// not shown the previous move, since another line may reach the same state.
    pub fn new(worker: &mut Worker<M>) -> Self {
        worker.role.is_merging = true;
        let shards = vec![Padded(Mutex::new(Shard::new(worker.claim())))];
        Table { shards, may_forget: true, has_paid: false.into() }
    }

    /// A table that forgets nothing, and stops the search when the memory limit is near.
    pub fn lossless(worker: &mut Worker<M>) -> Self {
        let mut table = Table::new(worker);
        table.may_forget = false;
        table
    }

    /// Whether it has yet [covered](Handle::covers) a visit.
    pub fn has_paid(&self) -> bool {
        self.has_paid.load(Relaxed)
    }

    /// The handle for one thread alone.
    pub fn handle(&mut self) -> Handle<'_, M> {
        Handle(Access::Own(self))
    }

    /// Makes it ready for the threads of a [shared job](Worker::share).
    pub fn shared(&mut self, worker: &mut Worker<M>) -> SharedTable<'_, M> {
        self.spread(worker);
        SharedTable(self)
    }

    /// Deals the entries of the single shard out to many.
    #[cold]
    fn spread(&mut self, worker: &mut Worker<M>) {
        if self.shards.len() > 1 {
            return;
        }
        // Its claim stands until all its entries are dealt out.
        let Shard { entries, claim: _claim, .. } =
            std::mem::replace(&mut *lock(&self.shards[0].0), Shard::new(worker.claim()));
        for _ in 1..SHARDS {
            self.shards.push(Padded(Mutex::new(Shard::new(worker.claim()))));
        }
        let is_exact = worker.model.length().is_exact();
        for entry in entries {
            let hash = hash_of(&entry.0, entry.1, is_exact);
            let fits = lock(self.shard(hash)).insert(hash, entry, is_exact);
            if !fits && !self.may_forget {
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
    fn shard(&self, hash: u64) -> &Mutex<Shard<KeyOf<M>>> {
        &self.shards[self.index(hash)].0
    }
}

impl<M: Model> Drop for Table<M> {
    fn drop(&mut self) {
        let mut bytes = 0;
        for shard in &self.shards {
            bytes += lock(&shard.0).claim.bytes();
        }
        dispose(std::mem::take(&mut self.shards), bytes);
    }
}

impl<M: Model> Handle<'_, M> {
    /// Whether a recorded visit dominates this one.
    #[inline]
    pub fn covers(&mut self, worker: &Worker<M>, node: &Node<M::State>) -> bool {
        let Some((old, new)) = self.known(worker, node) else { return false };
        let is_covered = dominates(worker.model, &worker.role.precedence, old, new);
        if is_covered && !self.table().has_paid() {
            self.table().has_paid.store(true, Relaxed);
        }
        is_covered
    }

    /// Whether a recorded visit dominates this one and has earned more, so is not this one itself.
    #[inline]
    pub fn outdoes(&mut self, worker: &Worker<M>, node: &Node<M::State>) -> bool {
        let Some((old, new)) = self.known(worker, node) else { return false };
        old.earned > new.earned && dominates(worker.model, &worker.role.precedence, old, new)
    }

    /// Records this visit, unless it is covered. The engine must search on from it, or have done so.
    #[inline(never)]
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
        let is_exact = model.length().is_exact();
        let hash = hash_of(&key, visit, is_exact);
        let may_forget = self.table().may_forget;
        let (seen, size) = self.with_shard(
            hash,
            #[inline(always)]
            |shard| {
                if let Some(known) = shard.find(hash, &key, visit, is_exact) {
                    if dominates(model, &worker.role.precedence, *known, visit) {
                        return (Seen::Covered, 0);
                    }
                    if is_wanted(worker) {
                        *known = visit;
                    }
                    return (Seen::Worse, 0);
                }
                if is_wanted(worker) && !shard.insert(hash, (key, visit), is_exact) {
                    if may_forget {
                        shard.evict(&worker.role.precedence, is_exact)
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
        let is_exact = worker.model.length().is_exact();
        let hash = hash_of(&key, visit, is_exact);
        let known = self.with_shard(hash, |shard| shard.find(hash, &key, visit, is_exact).copied());
        Some((known?, visit))
    }

    #[inline(always)]
    fn table(&self) -> &Table<M> {
        match &self.0 {
            Access::Own(table) => table,
            Access::Shared(table) => table,
        }
    }

    #[inline(always)]
    fn with_shard<R>(&mut self, hash: u64, work: impl FnOnce(&mut Shard<KeyOf<M>>) -> R) -> R {
        let mut guard;
        work(match &mut self.0 {
            Access::Own(table) => {
                let index = table.index(hash);
                unlocked(&mut table.shards[index].0)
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
fn entry<M: Model>(worker: &Worker<M>, node: &Node<M::State>) -> Option<(KeyOf<M>, Visit)> {
    let model = worker.model;
    let Node { state, depth, .. } = node;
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
