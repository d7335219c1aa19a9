//! The limits of one search, and what all its threads have used of them.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::{Cancel, Limits, Pool, Stop};

/// In place of the excused time, while the clock stands still.
const STANDING_STILL: u64 = u64::MAX;

thread_local! {
    /// This thread's processor time when it last asked about the budget that began at this instant.
    static LAST_ASKED: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
}

pub(crate) struct Budget {
    limits: Limits,
    pub cancel: Cancel,
    pub memory: Arc<Pool>,
    start: Instant,
    /// The nanoseconds for which the clock has stood still.
    excused: AtomicU64,
    /// The processor time of the thread that began the search, at that moment.
    processor_at_start: Duration,
    /// Nanoseconds of processor time: of all other threads, and what counts against the limit.
    processor_of_others: AtomicU64,
    processor_charged: AtomicU64,
    nodes: AtomicU64,
    stop: OnceLock<Stop>,
}

impl Budget {
    /// Starts the clock.
    pub fn new(limits: Limits, cancel: Cancel, memory: Arc<Pool>) -> Arc<Self> {
        let start = Instant::now();
        let processor_at_start = ThreadTime::now().as_duration();
        if limits.processor_time.is_some() {
            LAST_ASKED.set(Some((start, processor_at_start)));
        }
        Arc::new(Budget {
            limits,
            cancel,
            memory,
            start,
            excused: 0.into(),
            processor_at_start,
            processor_of_others: 0.into(),
            processor_charged: 0.into(),
            nodes: 0.into(),
            stop: OnceLock::new(),
        })
    }

    /// A budget that shares nothing with others.
    pub fn of(limits: Limits) -> Arc<Self> {
        Budget::new(limits, Cancel::new(), Pool::new(limits.memory))
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    pub fn nodes_left(&self) -> u64 {
        self.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.nodes())
    }

    pub fn time_left(&self) -> Duration {
        self.limits.time.unwrap_or(Duration::MAX).saturating_sub(self.elapsed())
    }

    /// The time on the clock, which is without the excused time.
    pub fn elapsed(&self) -> Duration {
        self.elapsed_at(Instant::now())
    }

    fn elapsed_at(&self, now: Instant) -> Duration {
        (now - self.start).saturating_sub(self.excused())
    }

    pub fn excused(&self) -> Duration {
        Duration::from_nanos(self.excused.load(Relaxed))
    }

    /// Stops the clock for `work`.
    pub fn off_the_clock(&self, work: &mut dyn FnMut()) {
        let before = self.excused.swap(STANDING_STILL, Relaxed);
        let start = Instant::now();
        work();
        self.excused.store(before + start.elapsed().as_nanos() as u64, Relaxed);
    }

    /// The processor time of all threads. Only the thread that began the search may ask.
    pub fn processor_time(&self) -> Duration {
        let own = ThreadTime::now().as_duration().saturating_sub(self.processor_at_start);
        own + Duration::from_nanos(self.processor_of_others.load(Relaxed))
    }

    /// Runs `work` on a thread other than the one that began the search, and counts its time.
    pub fn on_another_thread(&self, work: &dyn Fn()) {
        let start = ThreadTime::now();
        work();
        self.processor_of_others.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    }

    /// Ends the search on every thread. The first reason stands.
    pub fn halt(&self, reason: Stop) {
        self.stop.get_or_init(|| reason);
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop.get().copied()
    }

    /// Ends the search if a limit has come. Returns why it has ended, if it has.
    pub fn check(&self, now: Instant) -> Option<Stop> {
        let is_late = self.limits.time.is_some_and(|time| self.elapsed_at(now) >= time);
        if self.cancel.is_cancelled() {
            self.halt(Stop::Interrupt);
        } else if self.nodes_left() == 0 {
            self.halt(Stop::Nodes);
        } else if is_late || self.is_out_of_processor_time() {
            self.halt(Stop::Time);
        }
        self.stop()
    }

    /// Charges what this thread has used since it last asked.
    fn is_out_of_processor_time(&self) -> bool {
        let Some(limit) = self.limits.processor_time else { return false };
        let now = ThreadTime::now().as_duration();
        let is_running = self.excused.load(Relaxed) != STANDING_STILL;
        if let Some((start, before)) = LAST_ASKED.replace(Some((self.start, now)))
            && start == self.start
            && is_running
        {
            self.processor_charged.fetch_add(now.saturating_sub(before).as_nanos() as u64, Relaxed);
        }
        Duration::from_nanos(self.processor_charged.load(Relaxed)) >= limit
    }
}
