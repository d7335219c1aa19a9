//! The clock and the node count. Engines and plugins read neither directly.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::memory::{Claim, Pool};
use super::{Cancel, Limits, Stop};

/// The limits of one search, or of one engine's turn in it, and what has been used of them.
pub(crate) struct Budget {
    start: Instant,
    time: Duration,
    /// The nanoseconds for which the clock has stood still; all ones while it does.
    excused: AtomicU64,
    /// The limit on processor time, and the nanoseconds used.
    processor: Option<(Duration, AtomicU64)>,
    node_limit: u64,
    nodes: AtomicU64,
    cancel: Cancel,
    stop: OnceLock<Stop>,
    /// Whether some move list ended early.
    partial: AtomicBool,
    /// The search on whose behalf this one runs.
    outer: Option<Arc<Budget>>,
    pub memory: Arc<Pool>,
}

impl Budget {
    pub fn new(limits: Limits, cancel: Cancel) -> Arc<Self> {
        Budget::with(limits, cancel, Pool::new(limits.memory), None)
    }

    /// A budget within this one that may hold only `memory`.
    pub fn holding(self: &Arc<Self>, memory: Arc<Pool>) -> Arc<Self> {
        Budget::with(Limits::default(), Cancel::new(), memory, Some(self.clone()))
    }

    /// A budget within this one. It shares the memory, adds to the nodes, and stops with it.
    pub fn within(self: &Arc<Self>, limits: Limits, cancel: Cancel) -> Arc<Self> {
        Budget::with(limits, cancel, self.memory.clone(), Some(self.clone()))
    }

    pub fn with(
        limits: Limits,
        cancel: Cancel,
        memory: Arc<Pool>,
        outer: Option<Arc<Budget>>,
    ) -> Arc<Self> {
        Arc::new(Budget {
            start: Instant::now(),
            time: limits.time.unwrap_or(Duration::MAX),
            excused: 0.into(),
            processor: limits.processor_time.map(|limit| (limit, 0.into())),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            nodes: 0.into(),
            cancel,
            stop: OnceLock::new(),
            partial: false.into(),
            outer,
            memory,
        })
    }

    /// This budget, and those that it lies within.
    fn outwards(&self) -> impl Iterator<Item = &Budget> {
        std::iter::successors(Some(self), |budget| budget.outer.as_deref())
    }

    pub fn outer(&self) -> Option<&Arc<Budget>> {
        self.outer.as_ref()
    }

    pub fn nodes_left(&self) -> u64 {
        let left = |budget: &Budget| budget.node_limit.saturating_sub(budget.nodes());
        self.outwards().map(left).fold(u64::MAX, u64::min)
    }

    #[cold]
    pub fn note_partial(&self) {
        self.partial.store(true, Relaxed);
    }

    /// Whether no limit has stopped the search, and no move list has ended early.
    pub fn is_whole(&self) -> bool {
        !self.partial.load(Relaxed) && self.stop().is_none()
    }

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
    pub fn off_the_clock<T>(&self, work: impl FnOnce() -> T) -> T {
        let (before, start) = (self.excused.swap(u64::MAX, Relaxed), Instant::now());
        let result = work();
        self.excused.store(before + start.elapsed().as_nanos() as u64, Relaxed);
        result
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Ends the search on every thread. The first reason stands.
    pub fn halt(&self, reason: Stop) {
        self.stop.get_or_init(|| reason);
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop.get().copied()
    }

    /// Adds what this thread has used since it last asked.
    fn is_out_of_processor_time(&self) -> bool {
        thread_local!(static LAST: Cell<Option<(Instant, ThreadTime)>> = const { Cell::new(None) });
        let Some((limit, used)) = &self.processor else { return false };
        let (now, is_excused) = (ThreadTime::now(), self.excused.load(Relaxed) == u64::MAX);
        let last = LAST.replace(Some((self.start, now))).filter(|last| last.0 == self.start);
        let more = last
            .filter(|_| !is_excused)
            .map_or(0, |last| now.duration_since(last.1).as_nanos() as u64);
        Duration::from_nanos(used.fetch_add(more, Relaxed) + more) >= *limit
    }

    fn check(&self, now: Instant) -> Option<Stop> {
        if self.cancel.is_cancelled() {
            self.halt(Stop::Interrupt);
        } else if self.nodes() >= self.node_limit {
            self.halt(Stop::Nodes);
        } else if self.elapsed_at(now) >= self.time || self.is_out_of_processor_time() {
            self.halt(Stop::Time);
        } else if self.outer.as_ref().is_some_and(|outer| outer.check(now).is_some()) {
            self.halt(Stop::Interrupt);
        }
        self.stop()
    }
}

const NO_ALARM: (u64, Option<Instant>) = (u64::MAX, None);

/// One thread's view of the limits.
///
/// It reads the clock only now and then, so reporting work costs an addition and a comparison.
pub struct Meter {
    /// The nodes that this thread has counted, and how many of them the budget knows of.
    nodes: u64,
    reported: u64,
    /// The count at which to look at the limits again; 0 once the search must stop.
    due: u64,
    /// A count that no look may pass unseen, and a time.
    alarm: (u64, Option<Instant>),
    /// Another count that no look may pass unseen: the end of a portfolio member's turn.
    pub(crate) turn_end: u64,
    interval: u64,
    looked_at: Instant,
    pub(crate) budget: Arc<Budget>,
}

impl Meter {
    /// The interval adapts so that looks come about this far apart.
    const PERIOD: Duration = Duration::from_micros(200);
    const MAX_INTERVAL: u64 = 4096;

    pub(crate) fn new(budget: Arc<Budget>) -> Self {
        let looked_at = budget.start;
        Meter {
            nodes: 0,
            reported: 0,
            due: 0,
            alarm: NO_ALARM,
            turn_end: u64::MAX,
            interval: 1,
            looked_at,
            budget,
        }
    }

    /// A meter outside any search, with no limit.
    pub fn unlimited() -> Self {
        Meter::new(Budget::new(Limits { memory: usize::MAX, ..Limits::default() }, Cancel::new()))
    }

    /// Counts `steps` of a plugin's own search as nodes. Returns `false` if the search must stop.
    #[inline]
    #[must_use]
    pub fn work(&mut self, steps: u64) -> bool {
        self.nodes += steps;
        self.running()
    }

    /// Reports a pass over about `cells` cells, which takes time but is no search step.
    /// Returns `false` if the search must stop.
    #[inline]
    pub fn scanned(&mut self, cells: usize) -> bool {
        self.due = self.due.saturating_sub(cells as u64 / 32);
        self.running()
    }

    /// Holds `bytes` against the memory limit, or returns `None` if they do not fit.
    pub fn claim(&self, bytes: usize) -> Option<Claim> {
        let mut claim = self.budget.memory.claim();
        claim.grow(bytes).then_some(claim)
    }

    /// Like [`claim`](Meter::claim), for memory without which the search cannot go on: if it does
    /// not fit, the search stops at its memory limit.
    pub fn require(&mut self, bytes: usize) -> Option<Claim> {
        self.claim(bytes).or_else(|| {
            self.halt(Stop::Memory);
            None
        })
    }

    /// Counts the `nodes` of an inner search, which has reported them as it went.
    pub(crate) fn absorb(&mut self, nodes: u64) {
        self.nodes += nodes;
        self.reported += nodes;
        self.look();
    }

    /// Goes on under another budget.
    pub(crate) fn switch_to(&mut self, budget: &Arc<Budget>) {
        self.report();
        (self.budget, self.due, self.alarm) = (budget.clone(), 0, NO_ALARM);
    }

    /// Sets an alarm, which rings after exactly so many more `nodes`, or at the first look after
    /// `time`. Once it has rung by nodes, a look is due at every node.
    pub fn set_alarm(&mut self, nodes: u64, time: Option<Instant>) {
        self.alarm = (self.nodes.saturating_add(nodes), time);
        self.due = self.due.min(self.alarm.0);
    }

    /// Whether that alarm has rung.
    pub fn has_rung(&self) -> bool {
        self.nodes >= self.alarm.0 || self.alarm.1.is_some_and(|time| self.looked_at >= time)
    }

    /// The nodes that this thread has counted.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    #[inline(always)]
    pub(crate) fn count_node(&mut self) {
        self.nodes += 1;
    }

    /// Whether it is time to look at the limits. A hot loop can test this, and leave the look to its
    /// caller.
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.nodes >= self.due
    }

    #[inline(always)]
    pub(crate) fn running(&mut self) -> bool {
        !self.is_due() || self.look()
    }

    /// Looks at the limits now, and returns whether the search goes on. With one thread, a node limit
    /// stops it at the same node every time.
    #[cold]
    pub fn look(&mut self) -> bool {
        self.report();
        let now = Instant::now();
        let since = now - std::mem::replace(&mut self.looked_at, now);
        self.interval = match since.as_nanos() / Self::PERIOD.as_nanos() {
            0 => (self.interval * 2).min(Self::MAX_INTERVAL),
            periods => (self.interval / periods as u64).max(1),
        };
        let running = self.budget.check(now).is_none();
        let due = self.nodes + self.interval.min(self.budget.nodes_left());
        self.due = if running { due.min(self.alarm.0).min(self.turn_end) } else { 0 };
        running
    }

    /// Adds this thread's latest nodes to the shared count, and to those of any outer searches.
    pub(crate) fn report(&mut self) {
        for budget in self.budget.outwards() {
            budget.nodes.fetch_add(self.nodes - self.reported, Relaxed);
        }
        self.reported = self.nodes;
    }

    /// Ends the search on every thread, this one at once.
    pub(crate) fn halt(&mut self, reason: Stop) {
        self.budget.halt(reason);
        self.due = 0;
    }
}
