//! Everything that determines one run.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use gridseek::tables::Tables;
use gridseek::{Cancel, Engine, Inquiry, Limits, Part, Pool, Search};

use crate::setup::Setup;

#[derive(Clone)]
pub struct Job {
    pub setup: Arc<Setup>,
    pub disabled: Vec<String>,
    pub limits: Limits,
    pub threads: usize,
    pub seed: u64,
    pub tables: Tables,
    pub cancel: Cancel,
    /// `--any` and `--part`.
    pub any: bool,
    pub part: Option<Part>,
    /// `--unique` or `--forced`.
    pub inquiry: Option<Inquiry>,
    /// Among searches that run side by side: their memory, and the threads that this one may take on.
    pub shared: Option<(Arc<Pool>, Arc<AtomicUsize>)>,
}

impl Job {
    /// All of it but the engine, which the instance puts in from its puzzle's list.
    pub fn search(&self) -> Search {
        let mut search = Search::new(Engine::Auto).limits(self.limits).threads(self.threads);
        search = search.seed(self.seed).tables(&self.tables).cancel_with(&self.cancel);
        if let Some(part) = self.part {
            search = search.part(part);
        }
        if let Some(way) = self.setup.way {
            search = search.way(way);
        }
        if let Some((pool, allowance)) = &self.shared {
            search = search.pool(pool).threads_up_to(allowance);
        }
        if self.any {
            search = search.any();
        }
        for pruner in &self.disabled {
            search = search.without(pruner);
        }
        search
    }

    pub fn has_limit(&self) -> bool {
        let Limits { time, processor_time, nodes, .. } = self.limits;
        time.is_some() || processor_time.is_some() || nodes.is_some()
    }
}
