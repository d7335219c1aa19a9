//! One thread's clock and node count. Engines and plugins read neither directly.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::{Budget, Cancel, Claim, Limits, Pool, Stop};

/// Looks at the limits come about this far apart.
const PERIOD: Duration = Duration::from_micros(200);
/// The most nodes between two looks.
const MAX_INTERVAL: u64 = 4096;
/// Scanning so many cells takes about as long as a node.
const CELLS_A_NODE: u64 = 32;

/// How long a search runs before it returns to the driver: until the first of these comes.
#[derive(Debug, Clone)]
pub(crate) struct Turn {
    /// For each thread.
    pub nodes: u64,
    pub until: Option<Instant>,
    /// Threads that share this switch end their turns together.
    pub end: Option<Cancel>,
}

/// A node count and a time, of which the first to come ends something.
#[derive(Clone, Copy)]
struct Deadline {
    nodes: u64,
    time: Option<Instant>,
}

impl Deadline {
    const NEVER: Deadline = Deadline { nodes: u64::MAX, time: None };

    fn has_come(self, nodes: u64, now: Instant) -> bool {
        nodes >= self.nodes || self.time.is_some_and(|time| now >= time)
    }
}

/// What has gone wrong in one engine's search, on any of its threads.
#[derive(Default)]
struct Setbacks {
    stop: OnceLock<Stop>,
    /// Whether some move list ended early.
    is_partial: AtomicBool,
}

/// One thread's view of the limits.
///
/// It reads the clock only now and then, so reporting work costs an addition and a comparison.
pub struct Meter {
    /// The nodes that this thread has counted, and how many of them the budget knows of.
    nodes: u64,
    reported: u64,
    /// The count at which to look at the limits again; 0 once the search must stop.
    due: u64,
    /// The same for a loop that can pause; 0 also once it should.
    pause_due: u64,
    interval: u64,
    looked_at: Instant,
    turn: Deadline,
    turn_end: Option<Cancel>,
    is_turn_over: bool,
    /// A part of the turn, after which an engine wants to do something else.
    slice: Deadline,
    is_slice_over: bool,
    setbacks: Arc<Setbacks>,
    pub(crate) budget: Arc<Budget>,
    pub(crate) memory: Arc<Pool>,
}

impl Meter {
    pub(crate) fn new(budget: &Arc<Budget>) -> Self {
        Meter {
            nodes: 0,
            reported: 0,
            due: 0,
            pause_due: 0,
            interval: 1,
            looked_at: Instant::now(),
            turn: Deadline::NEVER,
            turn_end: None,
            is_turn_over: false,
            slice: Deadline::NEVER,
            is_slice_over: false,
            setbacks: Arc::default(),
            budget: budget.clone(),
            memory: budget.memory.clone(),
        }
    }

    /// A meter for another thread of the same engine.
    pub(crate) fn for_helper(&self) -> Self {
        let setbacks = self.setbacks.clone();
        let memory = self.memory.clone();
        Meter { setbacks, memory, ..Meter::new(&self.budget) }
    }

    /// A meter outside any search, with no limit.
    pub fn unlimited() -> Self {
        Meter::new(&Budget::of(Limits { memory: usize::MAX, ..Limits::default() }))
    }

    /// A meter that allows no work at all.
    pub(crate) fn stopped() -> Self {
        let mut meter = Meter::unlimited();
        meter.halt(Stop::Interrupt);
        meter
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
        self.due = self.due.saturating_sub(cells as u64 / CELLS_A_NODE);
        self.running()
    }

    /// Holds `bytes` against the memory limit, or returns `None` if they do not fit.
    pub fn claim(&self, bytes: usize) -> Option<Claim> {
        let mut claim = self.memory.claim();
        claim.grow(bytes).then_some(claim)
    }

    /// Like [`claim`](Meter::claim), for memory without which the search cannot go on: if it does
    /// not fit, the search stops at its memory limit.
    pub fn require(&mut self, bytes: usize) -> Option<Claim> {
        let claim = self.claim(bytes);
        if claim.is_none() {
            self.halt(Stop::Memory);
        }
        claim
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

    #[inline(always)]
    pub(crate) fn is_due(&self) -> bool {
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
        let periods = ((now - self.looked_at).as_nanos() / PERIOD.as_nanos()) as u64;
        if let Some(interval) = self.interval.checked_div(periods) {
            self.interval = interval.max(1);
        } else if self.is_due() {
            self.interval = (2 * self.interval).min(MAX_INTERVAL);
        }
        self.looked_at = now;
        self.note_deadlines(now);

        self.budget.check(now);
        let is_running = self.stop().is_none();
        let next_look = self.nodes + self.interval.min(self.budget.nodes_left());
        self.due = if is_running { next_look } else { 0 };
        let next_pause = self.due.min(self.turn.nodes).min(self.slice.nodes);
        self.pause_due = if self.must_pause() { 0 } else { next_pause };
        is_running
    }

    fn note_deadlines(&mut self, now: Instant) {
        self.is_turn_over |= self.turn.has_come(self.nodes, now);
        self.is_slice_over |= self.slice.has_come(self.nodes, now);
        if let Some(end) = &self.turn_end {
            if self.is_turn_over {
                end.cancel();
            }
            self.is_turn_over = end.is_cancelled();
        }
    }

    /// Whether it may be time to pause. A hot loop tests this, and leaves the look to its caller.
    #[inline(always)]
    pub(crate) fn may_have_to_pause(&self) -> bool {
        self.nodes >= self.pause_due
    }

    /// Whether the last look found the turn or the slice over.
    #[inline]
    pub(crate) fn must_pause(&self) -> bool {
        self.is_turn_over || self.is_slice_over
    }

    pub(crate) fn begin_turn(&mut self, turn: &Turn) {
        self.turn = Deadline { nodes: self.nodes.saturating_add(turn.nodes), time: turn.until };
        self.turn_end = turn.end.clone();
        self.is_turn_over = false;
        // The wait for this turn says nothing about the speed of its nodes.
        self.looked_at = Instant::now();
        self.look();
    }

    /// What is left of the turn.
    pub(crate) fn rest_of_turn(&self) -> Turn {
        let nodes = self.turn.nodes.saturating_sub(self.nodes);
        Turn { nodes, until: self.turn.time, end: self.turn_end.clone() }
    }

    /// Asks for a pause after so many more `nodes`, or at the first look after `time`.
    pub(crate) fn begin_slice(&mut self, nodes: u64, time: Option<Instant>) {
        self.slice = Deadline { nodes: self.nodes.saturating_add(nodes), time };
        self.pause_due = self.pause_due.min(self.slice.nodes);
    }

    pub(crate) fn end_slice(&mut self) {
        self.slice = Deadline::NEVER;
        self.is_slice_over = false;
    }

    /// Adds this thread's latest nodes to the shared count.
    pub(crate) fn report(&mut self) {
        self.budget.add_nodes(self.nodes - self.reported);
        self.reported = self.nodes;
    }

    /// Hands its nodes, and any reason to stop, to the whole search.
    pub(crate) fn pass_on(&mut self) {
        self.report();
        if let Some(stop) = self.stop() {
            self.budget.halt(stop);
        }
    }

    /// Ends this engine's search on every thread, this one at once. The first reason stands.
    pub(crate) fn halt(&mut self, reason: Stop) {
        self.setbacks.stop.get_or_init(|| reason);
        self.due = 0;
        self.pause_due = 0;
    }

    /// Why the whole search has ended, or else this engine's.
    pub(crate) fn stop(&self) -> Option<Stop> {
        self.budget.stop().or(self.setbacks.stop.get().copied())
    }

    #[cold]
    pub(crate) fn note_partial(&self) {
        self.setbacks.is_partial.store(true, Relaxed);
    }

    /// Whether no limit has stopped this engine, and none of its move lists has ended early.
    pub(crate) fn is_whole(&self) -> bool {
        !self.setbacks.is_partial.load(Relaxed) && self.stop().is_none()
    }
}
