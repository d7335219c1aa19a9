//! Everything that determines one run.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use gridseek::tables::Tables;
use gridseek::{Cancel, Engine, Error, Inquiry, Limits, Part, Pool, Search};

use crate::instance::Instance;
use crate::setup::Setup;
use crate::solver::{Observer, Solution};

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
    /// A solver puts its own engine into this. A count reads only whether it may merge states.
    pub fn search(&self) -> Search {
        let engine: Engine = self.setup.solver.name.parse().unwrap_or_default();
        let mut search = Search::new(engine).limits(self.limits).threads(self.threads);
        search = search.seed(self.seed).tables(&self.tables).cancel_with(&self.cancel);
        search = self.part.into_iter().fold(search, Search::part);
        search = self.setup.way.into_iter().fold(search, Search::way);
        if let Some((pool, allowance)) = &self.shared {
            search = search.pool(pool).threads_up_to(allowance);
        }
        search = if self.any { search.any() } else { search };
        self.disabled.iter().fold(search, |search, name| search.without(name))
    }

    /// Searches for an answer that beats `start`.
    pub fn solve(
        &self,
        instance: &dyn Instance,
        start: Option<&str>,
        observer: Observer,
    ) -> Result<Solution, Error> {
        if let Some(inquiry) = self.inquiry {
            return Ok(Solution::of_inquiry(inquiry, instance.examine(&self.search(), inquiry)?));
        }
        (self.setup.solver.solve)(instance, self.search(), &self.setup.of_engine, start, observer)
    }

    pub fn has_limit(&self) -> bool {
        let Limits { time, processor_time, nodes, .. } = self.limits;
        time.is_some() || processor_time.is_some() || nodes.is_some()
    }
}
