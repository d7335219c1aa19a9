use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use crate::driver::Options;
use crate::engine::{Part, most_threads};
use crate::model::{Cancel, Engine, Limits, Pool, Way};
use crate::tables::Tables;

/// How to search: an engine, limits, threads and a seed. One value serves any number of problems.
///
/// By default it has one thread, seed 0, every pruner on and no limit but memory. The
/// [anytime](crate::engine::SearchEngine::ANYTIME) engines may never finish on their own, so give them a time or node limit.
#[derive(Debug, Clone)]
pub struct Search<E = Engine> {
    pub(crate) engine: E,
    pub(crate) options: Options,
}

impl<E> Search<E> {
    /// A search with the defaults. `engine` is the name of a built-in one, or any
    /// [`SearchEngine`](crate::engine::SearchEngine) with its settings, or a [`Choice`](crate::Choice)
    /// from a puzzle's list.
    pub fn new(engine: E) -> Self {
        Search { engine, options: Options { threads: 1, ..Options::default() } }
    }

    /// The same search with another engine.
    pub fn with_engine<F>(self, engine: F) -> Search<F> {
        Search { engine, options: self.options }
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    /// Sets all limits at once.
    pub fn limits(self, limits: Limits) -> Self {
        self.with(|it| it.limits = limits)
    }

    /// Stops after this time.
    pub fn time(self, time: Duration) -> Self {
        self.with(|it| it.limits.time = Some(time))
    }

    /// Stops after about this many nodes.
    pub fn nodes(self, nodes: u64) -> Self {
        self.with(|it| it.limits.nodes = Some(nodes))
    }

    /// Holds at most this many bytes.
    pub fn memory(self, bytes: usize) -> Self {
        self.with(|it| it.limits.memory = bytes)
    }

    /// Uses up to this many threads, and at most 16 a core. With one, and no time limit, a seed fixes
    /// the whole run.
    pub fn threads(self, threads: usize) -> Self {
        self.with(|it| it.threads = most_threads(threads))
    }

    /// Takes on more threads whenever another thread raises `allowance`, as other searches end.
    pub fn threads_up_to(self, allowance: &Arc<AtomicUsize>) -> Self {
        self.with(|it| it.allowance = Some(allowance.clone()))
    }

    /// Draws its memory from `pool` too, which other searches may share.
    pub fn pool(self, pool: &Arc<Pool>) -> Self {
        self.with(|it| it.pool = Some(pool.clone()))
    }

    /// Stops at the first answer.
    pub fn any(self) -> Self {
        self.with(|it| it.is_content_with_any = true)
    }

    /// Searches only this way. Otherwise `auto` goes both ways, and any other engine forward.
    pub fn way(self, way: Way) -> Self {
        self.with(|it| it.way = Some(way))
    }

    /// Covers only this part of the tree. The outcome then proves nothing; see [`PartResult`](crate::PartResult).
    pub fn part(self, part: Part) -> Self {
        self.with(|it| it.part = Some(part))
    }

    /// Seeds the random numbers.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|it| it.seed = seed)
    }

    /// Switches off the pruner of this name.
    pub fn without(self, pruner: &str) -> Self {
        self.with(|it| it.disabled.push(pruner.into()))
    }

    /// Stops when `cancel` is thrown.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        self.with(|it| it.cancel = cancel.clone())
    }

    /// Shares distance tables with the other searches that hold `tables`. Without this, each
    /// [`solve`](Search::solve) builds its own.
    pub fn tables(self, tables: &Tables) -> Self {
        self.with(|it| it.tables = Some(tables.clone()))
    }
}
