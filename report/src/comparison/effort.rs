//! What runs are charged in: what limited them, and else the steadiest clock that is fair.

use crate::record::{Improvement, Record};
use crate::units;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Nodes,
    /// A busy machine does not skew it, but it gives no credit for threads.
    Processor,
    Clock,
}

impl Effort {
    pub fn of(records: &[Record]) -> Self {
        let is_in_nodes = records.iter().all(|run| run.limits.nodes.is_some());
        if is_in_nodes { Effort::Nodes } else { Effort::time_of(records) }
    }

    /// What their times are given in.
    pub fn time_of(records: &[Record]) -> Self {
        let suits_processor = |run: &Record| {
            run.cpu_seconds.is_some() && (run.threads == 1 || run.limits.cpu_seconds.is_some())
        };
        if records.iter().all(suits_processor) { Effort::Processor } else { Effort::Clock }
    }

    pub fn name(self) -> &'static str {
        match self {
            Effort::Nodes => "nodes",
            Effort::Processor => "processor time",
            Effort::Clock => "time",
        }
    }

    pub fn print(self, amount: f64) -> String {
        if self == Effort::Nodes { units::count(amount) } else { units::seconds(amount) }
    }

    /// The least amount that can be told from nothing.
    pub fn least(self) -> f64 {
        if self == Effort::Nodes { 1.0 } else { 1e-6 }
    }

    /// What a run spent, without building tables.
    pub fn spent(self, run: &Record) -> f64 {
        let amount = match (self, run.search_cpu_seconds()) {
            (Effort::Nodes, _) => run.nodes as f64,
            (Effort::Processor, Some(seconds)) => seconds,
            _ => run.search_seconds(),
        };
        amount.max(self.least())
    }

    /// What it had spent when it `found` an answer. Processor time is taken to run evenly.
    pub fn until(self, run: &Record, found: &Improvement) -> f64 {
        let amount = match self {
            Effort::Nodes => found.nodes as f64,
            _ => found.seconds * self.spent(run) / Effort::Clock.spent(run),
        };
        amount.max(self.least())
    }

    /// Whether two amounts are too near to rank: times within a twentieth, or a millisecond.
    pub fn are_level(self, a: f64, b: f64) -> bool {
        let noise = if self == Effort::Nodes { 0.0 } else { (0.05 * a.min(b)).max(0.001) };
        (a - b).abs() <= noise
    }
}
