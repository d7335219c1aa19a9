use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::engine::{Part, Schedule};
use crate::error::Error;
use crate::model::{Budget, Cancel, Engine, Limits, Pool, PrunerSet, Way, await_disposals};
use crate::settings::Settings;
use crate::tables::Tables;

pub(crate) const AUTO: &str = Engine::Auto.name();

/// The engine that was asked for.
#[derive(Debug, Clone)]
pub(crate) struct Selection {
    /// A name in the list, or [`AUTO`].
    pub engine: &'static str,
    /// By keys that are written `ENGINE.KEY`.
    pub settings: Settings,
}

impl Selection {
    pub fn of(engine: &'static str) -> Self {
        Selection { engine, settings: Settings::new() }
    }
}

/// All of a search but its engine.
#[derive(Debug, Clone, Default)]
pub(crate) struct Options {
    pub threads: usize,
    pub allowance: Option<Arc<AtomicUsize>>,
    pub seed: u64,
    pub disabled: Vec<String>,
    pub limits: Limits,
    pub pool: Option<Arc<Pool>>,
    pub is_content_with_any: bool,
    pub way: Option<Way>,
    pub part: Option<Part>,
    pub cancel: Cancel,
    pub tables: Option<Tables>,
    pub schedule: Schedule,
}

impl Options {
    /// The pruners among `names` that are on.
    pub fn pruners(&self, names: &[&str]) -> Result<PrunerSet, Error> {
        let mut disabled = PrunerSet::NONE;
        for name in &self.disabled {
            let Some(index) = names.iter().position(|known| known == name) else {
                return Err(Error::unknown("pruner", name, names));
            };
            disabled = disabled.with(index, true);
        }
        Ok(PrunerSet::ALL.without(disabled))
    }

    /// Starts the clock.
    pub fn budget(&self) -> Arc<Budget> {
        await_disposals();
        let memory = Pool::within(self.pool.clone(), self.limits.memory);
        Budget::new(self.limits, self.cancel.clone(), memory)
    }

    pub(super) fn threads_by_now(&self) -> usize {
        let allowed = self.allowance.as_ref().map_or(0, |allowance| allowance.load(Relaxed));
        self.threads.max(allowed)
    }
}
