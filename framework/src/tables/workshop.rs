use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use super::cache::Cache;
use super::store::Kept;
use super::{Abstraction, DistanceTable, Tables, fill};
use crate::error::Error;
use crate::model::{Budget, Claim, Meter, Pool};

/// A table that took longer to build is kept on disk.
const SLOW: Duration = Duration::from_secs(1);
/// The most states of a table that the conformance kit works out by brute force.
const MAX_CHECKED: usize = 1 << 21;

/// Fills a table on so many threads, and counts its states as it goes.
type Fill<'f> = &'f dyn Fn(usize, &AtomicU64) -> Option<Vec<u8>>;

/// Where a puzzle gets its tables, within the limits of one search.
pub struct Workshop<'t> {
    tables: &'t Tables,
    meter: Meter,
    threads: usize,
    /// For the tables handed out.
    claim: Claim,
    /// Under the conformance kit, the tables that were held against brute force.
    pub(crate) checked_tables: Option<usize>,
}

impl<'t> Workshop<'t> {
    pub(crate) fn new(tables: &'t Tables, budget: &Arc<Budget>, threads: usize) -> Self {
        let meter = Meter::new(budget);
        let claim = budget.memory.claim();
        Workshop { tables, meter, threads, claim, checked_tables: None }
    }

    pub(crate) fn run(&mut self, prepare: &mut dyn FnMut(&mut Self)) {
        if self.tables.is_impartial {
            self.meter.budget.clone().off_the_clock(&mut || prepare(self));
        } else {
            prepare(self);
        }
    }

    /// The limits, for other slow work. If it says to stop, return [`Error::Stopped`].
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }

    /// Holds so many `bytes` against the memory limit for as long as this stage is in use, for
    /// anything else that the plugin builds.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Error> {
        self.claim.grow(bytes).then_some(()).ok_or(Error::Stopped)
    }

    /// The table of `abstraction`: from memory, from the cache, or else filled on all threads.
    ///
    /// It fails with [`Error::Stopped`] at a limit. If that is the memory limit, the search goes on
    /// with the tables that it has.
    pub fn table<A: Abstraction>(&mut self, abstraction: &A) -> Result<DistanceTable, Error> {
        let budget = self.meter.budget.clone();
        let entries = fill::entries(abstraction);
        let fill = |threads, progress: &_| fill::fill(abstraction, &budget, threads, progress);
        // Filling takes three bits for each state.
        let bytes = 3 * abstraction.states().div_ceil(8);
        let distances = self.obtain(abstraction.identity(), entries, bytes, &fill);
        let distances = distances.ok_or(Error::Stopped)?;
        if let Some(checked) = &mut self.checked_tables
            && abstraction.states() <= MAX_CHECKED
        {
            *checked += 1;
            if *distances != fill::by_brute_force(abstraction) {
                let cause =
                    "a table differs from brute force: do two abstractions share an identity?";
                return Err(Error::Usage(cause.into()));
            }
        }
        Ok(DistanceTable { distances, pays_for: abstraction.pays_for() })
    }

    /// A table of so many `entries`, which `fill` can make with so many more `bytes`.
    fn obtain(
        &mut self,
        identity: Option<String>,
        entries: usize,
        bytes: usize,
        fill: Fill,
    ) -> Option<Arc<Vec<u8>>> {
        let Some(identity) = identity else {
            self.hold(entries).ok()?;
            let _room = self.meter.claim(bytes)?;
            return fill(self.threads, &AtomicU64::new(0)).map(Arc::new);
        };
        let mut kept = self.wait_for_turn()?;
        let known = kept.get(&identity);
        if let Some((distances, Some(_))) = known {
            return Some(distances.clone());
        }
        let claim = |pool: &Arc<Pool>, bytes| {
            let mut claim = pool.claim();
            claim.grow(bytes).then_some(claim)
        };
        // The room to build it is claimed in any case, or a cache could change a node count.
        let (held, _room, threads) = match &self.tables.reserve {
            Some((pool, threads)) => (Some(claim(pool, entries)?), claim(pool, bytes)?, *threads),
            None => {
                self.hold(entries).ok()?;
                (None, self.meter.claim(bytes)?, self.threads)
            }
        };
        if let Some((distances, _)) = known {
            return Some(distances.clone());
        }
        let distances = Arc::new(self.load_or_fill(&identity, entries, threads, fill)?);
        kept.insert(identity, (distances.clone(), held));
        Some(distances)
    }

    fn load_or_fill(
        &self,
        identity: &str,
        entries: usize,
        threads: usize,
        fill: Fill,
    ) -> Option<Vec<u8>> {
        let cache = self.tables.folder.as_deref().and_then(Cache::new);
        if let Some(distances) = cache.as_ref().and_then(|cache| cache.load(identity, entries)) {
            return Some(distances);
        }
        let start = Instant::now();
        let progress = &self.tables.shared.progress;
        let filled = fill(threads, progress);
        progress.store(0, Relaxed);
        if let (Some(cache), Some(distances)) = (cache, &filled)
            && start.elapsed() > SLOW
        {
            // A folder that cannot be written is no error.
            _ = cache.store(identity, distances);
        }
        filled
    }

    /// Waits, within the limits, until no other search is building a table.
    fn wait_for_turn(&mut self) -> Option<MutexGuard<'t, Kept>> {
        while self.meter.look() {
            match self.tables.shared.kept.try_lock() {
                Ok(kept) => return Some(kept),
                Err(TryLockError::Poisoned(kept)) => return Some(kept.into_inner()),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(200)),
            }
        }
        None
    }
}
