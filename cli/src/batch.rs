//! Working through a stream of tasks on many threads, with the results delivered in order.
//!
//! The caller's thread reads, runners work, and a manager delivers. The manager also ends the turn of
//! a task that holds up others, and deals idle threads out to the last ones.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use gridseek::Cancel;

use crate::exit::{Failure, Result};

/// The most tasks that are read and not yet delivered, so that memory does not grow with the stream.
const WINDOW: usize = 1 << 14;
/// The most that wait for their first turn, for each runner.
const STOCK: usize = 64;
/// The longest that a result waits for its delivery.
const TICK: Duration = Duration::from_millis(2);
/// A task starts anew with each turn. Since turns grow by this factor, at most a third is wasted.
const GROWTH: u32 = 4;
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// One spell of work on a task.
#[derive(Clone)]
pub struct Turn {
    /// Thrown at the end of the turn, or of the whole run.
    pub cancel: Cancel,
    /// The threads that it may use by now.
    pub threads: Arc<AtomicUsize>,
    /// Whether no other task runs beside it.
    pub is_alone: bool,
}

pub enum Step<T, R> {
    Done(R),
    /// Its turn has ended. Once the run is cancelled it gets one more, in which it must be done.
    SetAside(T),
    /// It must have the machine to itself.
    Crowded(T),
}

impl<T, R> Step<T, R> {
    /// The same step, with any result converted.
    pub fn map<Other>(self, convert: impl FnOnce(R) -> Other) -> Step<T, Other> {
        match self {
            Step::Done(result) => Step::Done(convert(result)),
            Step::SetAside(task) => Step::SetAside(task),
            Step::Crowded(task) => Step::Crowded(task),
        }
    }
}

pub struct Batch<'a, T, R> {
    pub threads: usize,
    /// The length of a first turn, if tasks take turns.
    pub first_turn: Option<Duration>,
    /// Whether the runners are waiting for something that all need, so that turns should not run out.
    pub is_held_up: &'a (dyn Fn() -> bool + Sync),
    pub cancel: &'a Cancel,
    pub work: &'a (dyn Fn(T, &Turn) -> Step<T, R> + Sync),
}

struct Task<T> {
    number: usize,
    content: T,
    length: Option<Duration>,
    is_alone: bool,
}

struct Running {
    turn: Turn,
    length: Option<Duration>,
    start: Instant,
}

struct Queue<T, R> {
    fresh: VecDeque<Task<T>>,
    set_aside: VecDeque<Task<T>>,
    running: BTreeMap<usize, Running>,
    done: BTreeMap<usize, R>,
    delivered: usize,
    idle_runners: usize,
    is_all_read: bool,
    is_closed: bool,
}

struct Crew<'a, T, R> {
    batch: Batch<'a, T, R>,
    queue: Mutex<Queue<T, R>>,
    /// What runners, the reader and the manager wait for.
    has_work: Condvar,
    has_room: Condvar,
    is_over: Condvar,
}

type Deliver<'d, R> = &'d mut (dyn FnMut(Vec<R>) -> Result<()> + Send);

impl<T: Send, R: Send> Batch<'_, T, R> {
    /// Works on each of `tasks`, and hands `deliver` the results, some at a time. It reads no further
    /// after an error or once the run is cancelled, which it does itself if a delivery fails.
    pub fn run(self, tasks: impl Iterator<Item = Result<T>>, deliver: Deliver<R>) -> Result<()> {
        let queue = Queue {
            fresh: VecDeque::new(),
            set_aside: VecDeque::new(),
            running: BTreeMap::new(),
            done: BTreeMap::new(),
            delivered: 0,
            idle_runners: 0,
            is_all_read: false,
            is_closed: false,
        };
        let crew = Crew {
            batch: self,
            queue: queue.into(),
            has_work: Condvar::new(),
            has_room: Condvar::new(),
            is_over: Condvar::new(),
        };
        thread::scope(|scope| {
            let manager = thread::Builder::new().spawn_scoped(scope, || crew.manage(deliver));
            let manager = manager.map_err(|error| Failure::at("cannot start a thread", error))?;
            let read = crew.read(tasks, scope);
            manager.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(read)
        })
    }
}

impl<T, R> Queue<T, R> {
    fn is_anyone_waiting(&self) -> bool {
        !self.fresh.is_empty() || !self.set_aside.is_empty()
    }

    fn take(&mut self) -> Option<Task<T>> {
        let waiting = if self.fresh.is_empty() { &mut self.set_aside } else { &mut self.fresh };
        let must_wait =
            |next: &Task<T>| self.running.values().any(|it| it.turn.is_alone || next.is_alone);
        if must_wait(waiting.front()?) { None } else { waiting.pop_front() }
    }
}

impl<T: Send, R: Send> Crew<'_, T, R> {
    fn lock(&self) -> MutexGuard<'_, Queue<T, R>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn close(&self) {
        let mut queue = self.lock();
        queue.is_closed = true;
        for running in queue.running.values() {
            running.turn.cancel.cancel();
        }
        self.has_work.notify_all();
        self.has_room.notify_all();
    }

    fn read<'s>(
        &'s self,
        tasks: impl Iterator<Item = Result<T>>,
        scope: &'s Scope<'s, '_>,
    ) -> Result<()> {
        scopeguard::defer! {
            self.lock().is_all_read = true;
            self.is_over.notify_one();
        }
        let Batch { threads, cancel, first_turn: length, .. } = self.batch;
        for (number, content) in tasks.enumerate() {
            if cancel.is_cancelled() {
                break;
            }
            let task = Task { number, content: content?, length, is_alone: false };
            if number < threads {
                let runner = thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, || self.serve());
                // One runner is enough to go on with.
                if number == 0
                    && let Err(why) = runner
                {
                    return Err(Failure::at("cannot start a thread", why));
                }
            }
            let mut queue = self.lock();
            queue.fresh.push_back(task);
            if queue.idle_runners > 0 {
                self.has_work.notify_one();
            }
            while (queue.fresh.len() >= STOCK * threads || number >= queue.delivered + WINDOW)
                && !queue.is_closed
            {
                queue = self.has_room.wait(queue).unwrap_or_else(PoisonError::into_inner);
            }
        }
        Ok(())
    }

    fn serve(&self) {
        scopeguard::defer_on_unwind! {
            self.batch.cancel.cancel();
            self.close();
        }
        let mut queue = self.lock();
        while !queue.is_closed {
            let Some(Task { number, content, length, is_alone }) = queue.take() else {
                queue.idle_runners += 1;
                self.has_room.notify_one();
                self.is_over.notify_one();
                queue = self.has_work.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.idle_runners -= 1;
                continue;
            };
            let turn = Turn { cancel: Cancel::new(), threads: Arc::new(1.into()), is_alone };
            queue
                .running
                .insert(number, Running { turn: turn.clone(), length, start: Instant::now() });
            drop(queue);
            let step = (self.batch.work)(content, &turn);
            queue = self.lock();
            queue.running.remove(&number);
            let length = length.map(|length| length.saturating_mul(GROWTH));
            match step {
                Step::Done(result) => _ = queue.done.insert(number, result),
                Step::SetAside(content) => {
                    queue.set_aside.push_back(Task { number, content, length, is_alone })
                }
                Step::Crowded(content) => {
                    queue.set_aside.push_back(Task { number, content, length, is_alone: true })
                }
            }
            if is_alone {
                self.has_work.notify_all();
            }
        }
    }

    fn manage(&self, deliver: Deliver<R>) -> Result<()> {
        scopeguard::defer! { self.close(); }
        loop {
            let mut queue = self.lock();
            let is_drained = |it: &Queue<T, R>| {
                it.is_all_read && it.running.is_empty() && !it.is_anyone_waiting()
            };
            if !is_drained(&queue) {
                queue = self
                    .is_over
                    .wait_timeout(queue, TICK)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
            }
            self.oversee(&mut queue);
            let results =
                Vec::from_iter((queue.delivered..).map_while(|next| queue.done.remove(&next)));
            queue.delivered += results.len();
            let is_last = queue.is_closed || is_drained(&queue);
            drop(queue);
            self.has_room.notify_one();
            if !results.is_empty() {
                deliver(results).inspect_err(|_| self.batch.cancel.cancel())?;
            }
            if is_last {
                return Ok(());
            }
        }
    }

    fn oversee(&self, queue: &mut Queue<T, R>) {
        let Batch { threads, cancel, is_held_up, .. } = self.batch;
        if cancel.is_cancelled() {
            queue.fresh.clear();
        }
        let is_wanted = queue.is_anyone_waiting();
        let count = queue.running.len();
        for (place, Running { turn, length, start }) in queue.running.values_mut().enumerate() {
            if is_held_up() {
                *start = Instant::now();
            }
            if cancel.is_cancelled()
                || is_wanted && length.is_some_and(|length| start.elapsed() > length)
            {
                turn.cancel.cancel();
            } else if turn.is_alone || queue.is_all_read && !is_wanted {
                turn.threads.fetch_max((threads + place) / count, Relaxed);
            }
        }
    }
}
