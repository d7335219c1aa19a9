//! Working through a stream of items on many threads, with the results delivered in order.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use gridseek::Cancel;

use crate::exit::Result;

/// The most items that are read and not yet delivered, so that memory does not grow with the stream.
const WINDOW: usize = 2048;
/// The longest that a result waits for its delivery, and that one spell of reading takes.
const TICK: Duration = Duration::from_millis(2);
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

struct Queue<T, R> {
    waiting: VecDeque<(usize, T)>,
    done: BTreeMap<usize, R>,
    is_closed: bool,
}

struct Pool<T, R> {
    queue: Mutex<Queue<T, R>>,
    has_work: Condvar,
    needs_work: Condvar,
}

/// Calls `work` on each of `items`, on so many `runners`, and hands `deliver` the results, some at a
/// time. It reads no further after a bad item or once `cancel` is thrown, which it does itself if a
/// delivery fails.
pub fn run<T: Send, R: Send>(
    mut items: impl Iterator<Item = Result<T>>,
    runners: usize,
    cancel: &Cancel,
    work: &(dyn Fn(T) -> R + Sync),
    deliver: &mut dyn FnMut(Vec<R>) -> Result<()>,
) -> Result<()> {
    let queue = Queue { waiting: VecDeque::new(), done: BTreeMap::new(), is_closed: false };
    let pool =
        Pool { queue: Mutex::new(queue), has_work: Condvar::new(), needs_work: Condvar::new() };
    thread::scope(|scope| {
        let start = |_| {
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, || pool.serve(work, cancel)).ok()
        };
        let started = (0..runners).filter(|_| runners > 1).map_while(start).count();
        scopeguard::defer! {
            pool.lock().is_closed = true;
            pool.has_work.notify_all();
        }
        if started > 0 {
            return pool.manage(&mut items, started, cancel, deliver);
        }
        let mut items = std::iter::from_fn(|| (!cancel.is_cancelled()).then(|| items.next())?);
        items.try_for_each(|item| deliver(vec![work(item?)]))
    })
}

impl<T, R> Pool<T, R> {
    fn lock(&self) -> MutexGuard<'_, Queue<T, R>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, work: &dyn Fn(T) -> R, cancel: &Cancel) {
        scopeguard::defer_on_unwind! {
            self.lock().is_closed = true;
            cancel.cancel();
        }
        let mut queue = self.lock();
        while !queue.is_closed {
            let Some((number, item)) = queue.waiting.pop_front() else {
                self.needs_work.notify_one();
                queue = self.has_work.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(queue);
            let result = work(item);
            queue = self.lock();
            queue.done.insert(number, result);
        }
    }

    fn manage(
        &self,
        items: &mut dyn Iterator<Item = Result<T>>,
        runners: usize,
        cancel: &Cancel,
        deliver: &mut dyn FnMut(Vec<R>) -> Result<()>,
    ) -> Result<()> {
        // `ending` is how the stream ended, once it has. `pace` is the items taken in the last round.
        let (mut read, mut delivered, mut ending, mut pace) = (0, 0, None, 0);
        while ending.is_none() || delivered < read {
            let (start, mut fresh, stock) = (Instant::now(), Vec::new(), self.lock().waiting.len());
            let wanted =
                (2 * runners + 3 * pace).saturating_sub(stock).min(WINDOW + delivered - read);
            while ending.is_none() && fresh.len() < wanted && start.elapsed() < TICK {
                match items.next() {
                    Some(Ok(item)) => fresh.push((read + fresh.len(), item)),
                    other => ending = Some(other.transpose().map(drop)),
                }
            }
            let (mut queue, stocked) = (self.lock(), stock + fresh.len());
            let is_behind = ending.is_none() && fresh.len() < wanted;
            read += fresh.len();
            queue.waiting.extend(fresh);
            if cancel.is_cancelled() {
                read -= std::mem::take(&mut queue.waiting).len();
                ending.get_or_insert(Ok(()));
            }
            self.has_work.notify_all();
            let rest = if is_behind { Duration::ZERO } else { TICK };
            queue =
                self.needs_work.wait_timeout(queue, rest).unwrap_or_else(PoisonError::into_inner).0;
            if queue.is_closed {
                break;
            }
            pace = stocked.saturating_sub(queue.waiting.len());
            let results: Vec<R> =
                (delivered..).map_while(|next| queue.done.remove(&next)).collect();
            drop(queue);
            delivered += results.len();
            if !results.is_empty() {
                deliver(results).inspect_err(|_| cancel.cancel())?;
            }
        }
        ending.unwrap_or(Ok(()))
    }
}
