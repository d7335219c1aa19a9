use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use super::store::Kept;
use super::{Abstraction, DistanceTable, Tables, cache, fill};
use crate::error::Error;
use crate::model::{Budget, Claim, Meter, Pool};

/// A table that took longer to build is kept on disk.
const SLOW: Duration = Duration::from_secs(1);
/// The most states of a table that the conformance kit works out by brute force.
const MAX_CHECKED: usize = 1 << 21;

/// Where a puzzle gets its tables, within the limits of one search.
pub struct Workshop<'t> {
    tables: &'t Tables,
    meter: Meter,
    threads: usize,
    /// For the tables handed out.
    claim: Claim,
    pub(crate) is_checking: bool,
}

impl<'t> Workshop<'t> {
    pub(crate) fn new(tables: &'t Tables, budget: &Arc<Budget>, threads: usize) -> Self {
        let (meter, claim) = (Meter::new(budget.clone()), budget.memory.claim());
        Workshop { tables, meter, threads, claim, is_checking: false }
    }

    pub(crate) fn run<T>(&mut self, prepare: impl FnOnce(&mut Self) -> T) -> T {
        let budget = self.meter.budget.clone();
        if self.tables.is_off_the_clock {
            budget.off_the_clock(|| prepare(self))
        } else {
            prepare(self)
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
        let (budget, entries) = (self.meter.budget.clone(), fill::entries(abstraction));
        let fill = |threads, progress: &_| fill::fill(abstraction, &budget, threads, progress);
        let sizes = (entries, 3 * abstraction.states().div_ceil(8));
        let distances = self.obtain(abstraction.identity(), sizes, &fill).ok_or(Error::Stopped)?;
        if self.is_checking
            && abstraction.states() <= MAX_CHECKED
            && *distances != fill::by_brute_force(abstraction)
        {
            let cause = "a table differs from brute force: do two abstractions share an identity?";
            return Err(Error::Usage(cause.into()));
        }
        Ok(DistanceTable { distances, pays_for: abstraction.pays_for() })
    }

    /// A table of so many `entries`, which `fill` can make with so many more `bytes`.
    fn obtain(
        &mut self,
        identity: Option<String>,
        (entries, bytes): (usize, usize),
        fill: &dyn Fn(usize, &AtomicU64) -> Option<Vec<u8>>,
    ) -> Option<Arc<Vec<u8>>> {
        let (tables, own) = (self.tables, self.meter.budget.memory.clone());
        let reserve = tables.reserve.as_ref().filter(|_| identity.is_some());
        let (pool, threads) = reserve.map_or((&own, self.threads), |(pool, all)| (pool, *all));
        let claim = |pool: &Arc<Pool>, bytes| {
            let mut claim = pool.claim();
            claim.grow(bytes).then_some(claim)
        };
        let mut kept = if identity.is_some() { Some(self.wait_for_turn()?) } else { None };
        let known = kept.as_ref().zip(identity.as_ref()).and_then(|(kept, name)| kept.get(name));
        if let Some((distances, Some(_))) = known {
            return Some(distances.clone());
        }
        // The room to build it is claimed in any case, or a cache could change a node count.
        let held = match reserve {
            Some(_) => Some(claim(pool, entries)?),
            None => self.claim.grow(entries).then_some(None)?,
        };
        let _room = claim(pool, bytes)?;
        if let Some((distances, _)) = known {
            return Some(distances.clone());
        }
        let (Some(kept), Some(identity)) = (&mut kept, identity) else {
            return fill(threads, &AtomicU64::new(0)).map(Arc::new);
        };
        let cached = tables.folder.as_ref().and_then(|at| cache::load(at, &identity, entries));
        let distances = Arc::new(cached.or_else(|| {
            let (start, filled) = (Instant::now(), fill(threads, &tables.shared.progress));
            tables.shared.progress.store(0, Relaxed);
            if let Some(folder) = tables.folder.as_ref().filter(|_| start.elapsed() > SLOW) {
                _ = cache::store(folder, &identity, filled.as_ref()?);
            }
            filled
        })?);
        kept.insert(identity, (distances.clone(), held));
        Some(distances)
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
