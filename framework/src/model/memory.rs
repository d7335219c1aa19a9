//! The account of memory held against the limit.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use crate::sync::lock;

/// A limit on memory, and what is held against it. Searches that run side by side can
/// [share one](crate::Search::pool).
#[derive(Debug)]
pub struct Pool {
    limit: usize,
    held: AtomicUsize,
    peak: AtomicUsize,
    /// The pool that this one draws on.
    outer: Option<Arc<Pool>>,
}

impl Pool {
    /// An empty pool of so many `bytes`.
    pub fn new(bytes: usize) -> Arc<Self> {
        Pool::within(None, bytes)
    }

    pub(crate) fn within(outer: Option<Arc<Pool>>, limit: usize) -> Arc<Self> {
        Arc::new(Pool { limit, held: 0.into(), peak: 0.into(), outer })
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }

    pub(crate) fn claim(self: &Arc<Self>) -> Claim {
        Claim { pool: self.clone(), bytes: 0 }
    }

    fn take(&self, bytes: usize, reserve: usize) -> bool {
        let room = self.limit.saturating_sub(reserve);
        let add = |held: usize| held.checked_add(bytes).filter(|&held| held <= room);
        let Ok(before) = self.held.fetch_update(Relaxed, Relaxed, add) else { return false };
        if let Some(outer) = &self.outer
            && !outer.take(bytes, reserve)
        {
            self.held.fetch_sub(bytes, Relaxed);
            return false;
        }
        self.peak.fetch_max(before + bytes, Relaxed);
        true
    }

    fn give_back(&self, bytes: usize) {
        self.held.fetch_sub(bytes, Relaxed);
        if let Some(outer) = &self.outer {
            outer.give_back(bytes);
        }
    }
}

/// Bytes held against the memory limit until this is dropped. Keep it beside what it pays for.
#[derive(Debug)]
pub struct Claim {
    pool: Arc<Pool>,
    bytes: usize,
}

impl Claim {
    /// Holds `bytes` more, or returns `false` and holds the same if the limit forbids it.
    #[must_use]
    pub fn grow(&mut self, bytes: usize) -> bool {
        self.grow_leaving(bytes, 0)
    }

    /// Like `grow`, but leaves `reserve` bytes of the limit to others.
    pub(crate) fn grow_leaving(&mut self, bytes: usize, reserve: usize) -> bool {
        let fits = self.pool.take(bytes, reserve);
        self.bytes += if fits { bytes } else { 0 };
        fits
    }

    /// Holds at least `bytes` in all. It grows in steps, so that most calls touch nothing shared.
    #[inline]
    #[must_use]
    pub fn cover(&mut self, bytes: usize) -> bool {
        bytes <= self.bytes || self.grow_to(bytes)
    }

    fn grow_to(&mut self, bytes: usize) -> bool {
        let missing = bytes - self.bytes;
        self.grow(missing + bytes / 16) || self.grow(missing)
    }

    /// The bytes held.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The memory limit.
    pub fn limit(&self) -> usize {
        self.pool.limit
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.pool.give_back(self.bytes);
        }
    }
}

static DISPOSALS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Drops a structure of about `bytes` bytes. Millions of small allocations take longer to free than
/// a search may overrun its time, so a large structure is freed on a thread of its own.
pub fn dispose(garbage: impl Send + 'static, bytes: usize) {
    if bytes > 16 << 20 {
        dispose_aside(Box::new(garbage));
    }
}

fn dispose_aside(garbage: Box<dyn Send>) {
    if let Ok(disposal) = thread::Builder::new().spawn(move || drop(garbage)) {
        let mut disposals = lock(&DISPOSALS);
        disposals.retain(|earlier| !earlier.is_finished());
        disposals.push(disposal);
    }
}

/// Whether some memory is still being freed.
pub(crate) fn is_disposing() -> bool {
    lock(&DISPOSALS).iter().any(|disposal| !disposal.is_finished())
}

/// Waits until earlier searches' memory is free, so that the next one starts cold and within its limit.
pub(crate) fn await_disposals() {
    let pending = std::mem::take(&mut *lock(&DISPOSALS));
    for disposal in pending {
        // A panic in a plugin's destructor has been reported on its own thread.
        let _ = disposal.join();
    }
}
