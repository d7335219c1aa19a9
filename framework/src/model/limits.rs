use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// When a search must stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The time for the search itself.
    pub time: Option<Duration>,
    /// The processor time of all its threads together.
    pub processor_time: Option<Duration>,
    /// The nodes; with several threads, about this many.
    pub nodes: Option<u64>,
    /// The bytes for tables, beams, queues and the search stack, claimed only as needed.
    pub memory: usize,
}

impl Default for Limits {
    /// No limit but 512 MiB of memory.
    fn default() -> Self {
        Limits { time: None, processor_time: None, nodes: None, memory: 512 << 20 }
    }
}

/// Why a search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The engine had nothing more to do.
    Finished,
    /// The limit on time, or on processor time.
    Time,
    /// The node limit.
    Nodes,
    /// The memory limit.
    Memory,
    /// It was cancelled.
    Interrupt,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A switch that stops searches from outside. Its clones are the same switch.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that is not yet thrown.
    pub fn new() -> Self {
        Cancel::default()
    }

    /// Makes every search that holds this switch return its best answer so far.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the switch was thrown.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl From<Arc<AtomicBool>> for Cancel {
    /// Watches a flag that something else sets, such as a signal handler.
    fn from(flag: Arc<AtomicBool>) -> Self {
        Cancel(flag)
    }
}
