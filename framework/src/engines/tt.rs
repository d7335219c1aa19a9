use super::dfs::OnePass;
use super::{Astar, iddfs, share_in_a_game};
use crate::engine::{Facts, Lead, Member, Model, SearchEngine, Started, Table, Threads, Worker};
use crate::error::Error;
use crate::model::Goal;
use crate::settings::Settings;

/// A transposition table on [`Iddfs`](super::Iddfs) for least cost, and on [`Dfs`](super::Dfs)
/// otherwise.
///
/// A state enters the table once all its moves are searched, and then cuts the visits that it
/// dominates. So this proves what those engines prove. The table grows up to the memory limit, and
/// then gives up its deepest entries.
#[derive(Debug, Clone, Default)]
pub struct Tt;

impl SearchEngine for Tt {
    const NAME: &str = "tt";
    const ABOUT: &str = "A transposition table, on iddfs for least cost, else on dfs";
    const THREADS: Threads = Threads::Shared;
    const SPLITS: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Tt)
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        let table = Some(Table::new(worker));
        if worker.model().goal().minimises() {
            iddfs::deepen(worker, table)
        } else {
            Box::new(OnePass::new(worker, table))
        }
    }

    fn leads(facts: &Facts) -> Lead {
        match facts.goal {
            Goal::LeastCost | Goal::MostPoints => Lead::Fallback,
            Goal::Any | Goal::First if !facts.has_key && !facts.can_cycle => Lead::Never,
            _ => Lead::Good,
        }
    }

    /// It is there for a proof that is cheap, or that `astar` has no memory for.
    fn joins(facts: &Facts, lead: &str) -> Vec<Member> {
        match facts.goal {
            Goal::MostPoints => {
                let share = share_in_a_game(facts, lead);
                vec![Member::new(share, share).proving()]
            }
            Goal::LeastCost if facts.has_bound && lead == Astar::NAME => {
                vec![Member::new(1.0 / 16.0, 1.0 / 16.0).proving()]
            }
            _ => Vec::new(),
        }
    }
}
