use std::time::Duration;

use super::Method;
use crate::error::Error;
use crate::model::{Cancel, Engine, Limits, Tuning};
use crate::tables::Tables;

/// How to search: an engine, limits, threads and a seed. One value serves any number of problems.
///
/// By default it has one thread, seed 0, every pruner on and no limit but memory. `restart`, `beam`
/// and `nmcs` may never finish on their own, so give them a time or node limit.
#[derive(Debug, Clone)]
pub struct Search<E = Engine> {
    pub(super) engine: E,
    pub(super) tuning: Tuning,
    pub(crate) threads: usize,
    pub(super) seed: u64,
    disabled: Vec<String>,
    pub(super) limits: Limits,
    pub(super) cancel: Cancel,
    pub(crate) tables: Option<Tables>,
    pub(super) is_eager: bool,
}

impl Search {
    /// A search with `engine` and the defaults.
    pub fn new(engine: Engine) -> Self {
        Search {
            engine,
            tuning: Tuning::default(),
            threads: 1,
            seed: 0,
            disabled: Vec::new(),
            limits: Limits::default(),
            cancel: Cancel::new(),
            tables: None,
            is_eager: false,
        }
    }
}

impl<E> Search<E> {
    /// The same search with another engine, which may be [your own](crate::engine::SearchEngine).
    pub fn with_engine<F: Method>(self, engine: F) -> Search<F> {
        let Search { tuning, threads, seed, disabled, limits, cancel, tables, is_eager, .. } = self;
        Search { engine, tuning, threads, seed, disabled, limits, cancel, tables, is_eager }
    }

    /// Sets all limits at once.
    pub fn limits(self, limits: Limits) -> Self {
        Search { limits, ..self }
    }

    /// Stops after this time.
    pub fn time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Stops after about this many nodes.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.limits.nodes = Some(nodes);
        self
    }

    /// Holds at most this many bytes.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.limits.memory = bytes;
        self
    }

    /// Uses up to this many threads, and at most 16 a core. With one, and no time limit, a seed fixes
    /// the whole run.
    pub fn threads(self, threads: usize) -> Self {
        Search { threads: threads.max(1), ..self }
    }

    /// Seeds the random numbers.
    pub fn seed(self, seed: u64) -> Self {
        Search { seed, ..self }
    }

    /// Sets the knobs of the built-in engines.
    pub fn tuning(self, tuning: Tuning) -> Self {
        Search { tuning, ..self }
    }

    /// Switches off the pruner of this name.
    pub fn without(mut self, pruner: &str) -> Self {
        self.disabled.push(pruner.into());
        self
    }

    /// Stops when `cancel` is thrown.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Search { cancel: cancel.clone(), ..self }
    }

    /// Shares distance tables with the other searches that hold `tables`. Without this, each
    /// [`solve`](Search::solve) builds its own.
    pub fn tables(self, tables: &Tables) -> Self {
        Search { tables: Some(tables.clone()), ..self }
    }

    /// The pruners among `names` that are on, a bit each.
    pub(super) fn enabled(&self, names: &[&str]) -> Result<u8, Error> {
        self.disabled.iter().try_fold(u8::MAX, |enabled, name| {
            let index = names.iter().position(|known| known == name);
            Ok(enabled & !(1 << index.ok_or_else(|| Error::unknown("pruner", name, names))?))
        })
    }

    /// Shares out even the least work, so that tests on small problems meet races.
    pub(crate) fn eager(self) -> Self {
        Search { is_eager: true, ..self }
    }
}
