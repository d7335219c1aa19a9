//! Filling a table: breadth first, backwards from the goals, a bit a state.
//!
//! Each layer is swept in the order of the states' numbers, which keeps memory accesses close.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::{Abstraction, DistanceTable};
use crate::model::{Budget, Meter};
use crate::sync::STACK_BYTES;

/// The words of a layer that a thread takes at a time. A layer of one such block starts no thread.
const BLOCK: usize = 1 << 12;

struct Bits(Vec<AtomicU64>);

impl Bits {
    /// Sets a bit, and returns whether it was clear.
    #[inline(always)]
    fn set(&self, index: usize) -> bool {
        let word = &self.0[index / 64];
        let bit = 1 << (index % 64);
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    }
}

fn filled<T>(length: usize, value: impl FnMut() -> T) -> Option<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(length).ok()?;
    values.resize_with(length, value);
    Some(values)
}

pub(super) fn entries<A: Abstraction>(abstraction: &A) -> usize {
    abstraction.states().div_ceil(abstraction.states_an_entry())
}

/// The distances, or `None` if a limit comes first. It adds each state to `progress`.
pub(super) fn fill<A: Abstraction>(
    abstraction: &A,
    budget: &Arc<Budget>,
    threads: usize,
    progress: &AtomicU64,
) -> Option<Vec<u8>> {
    let words = abstraction.states().div_ceil(64);
    let mut meter = Meter::new(budget);
    let mut bits = || meter.look().then(|| filled(words, || AtomicU64::new(0)).map(Bits))?;
    let done = bits()?;
    let mut layer = bits()?;
    let mut next = bits()?;
    let distances = filled(entries(abstraction), || AtomicU8::new(DistanceTable::UNREACHABLE))?;
    for goal in abstraction.goals() {
        _ = layer.set(goal);
    }

    for distance in (0..DistanceTable::UNREACHABLE).chain(std::iter::repeat(u8::MAX - 1)) {
        let blocks = AtomicUsize::new(0);
        let before = progress.load(Relaxed);
        let sweep = || {
            let mut meter = Meter::new(budget);
            let mut stack = Vec::new();
            while let first = BLOCK * blocks.fetch_add(1, Relaxed)
                && first < words
                && meter.look()
            {
                let mut count = 0;
                for word in
                    (first..words.min(first + BLOCK)).filter(|&at| layer.0[at].load(Relaxed) != 0)
                {
                    let reached = layer.0[word].swap(0, Relaxed);
                    let mut new = reached & !done.0[word].fetch_or(reached, Relaxed);
                    while new != 0 {
                        stack.push(64 * word + new.trailing_zeros() as usize);
                        new &= new - 1;
                    }
                    while let Some(state) = stack.pop()
                        && meter.scanned(32)
                    {
                        let entry = &distances[state / abstraction.states_an_entry()];
                        entry.store(entry.load(Relaxed).min(distance), Relaxed);
                        count += 1;
                        abstraction.predecessors(state, |before, is_paid| {
                            if is_paid {
                                next.set(before);
                            } else if done.set(before) {
                                stack.push(before);
                            }
                        });
                    }
                }
                progress.fetch_add(count, Relaxed);
            }
        };
        on_threads(threads.min(words.div_ceil(BLOCK)), budget, &sweep);
        if budget.stop().is_some() {
            return None;
        } else if progress.load(Relaxed) == before {
            break;
        }
        std::mem::swap(&mut layer, &mut next);
    }
    Some(distances.into_iter().map(AtomicU8::into_inner).collect())
}

/// Runs `work` on this thread, and on as many more as the system allows.
fn on_threads(threads: usize, budget: &Budget, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..threads {
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            _ = thread.spawn_scoped(scope, || budget.on_another_thread(work));
        }
        work();
    });
}

/// The same distances by the plainest method, for the conformance kit.
pub(super) fn by_brute_force<A: Abstraction>(abstraction: &A) -> Vec<u8> {
    let mut costs = vec![u32::MAX; abstraction.states()];
    let mut queue: std::collections::VecDeque<_> = abstraction.goals().into();
    for &goal in queue.iter() {
        costs[goal] = 0;
    }
    while let Some(state) = queue.pop_front() {
        abstraction.predecessors(state, |before, is_paid| {
            if costs[state] + u32::from(is_paid) < costs[before] {
                costs[before] = costs[state] + u32::from(is_paid);
                queue.push_back(before);
            }
        });
    }
    let least = |costs: &[u32]| costs.iter().copied().min().filter(|&cost| cost != u32::MAX);
    let byte =
        |cost: Option<u32>| cost.map_or(DistanceTable::UNREACHABLE, |cost| cost.min(254) as u8);
    costs.chunks(abstraction.states_an_entry()).map(least).map(byte).collect()
}
