use crate::engine::{Advance, DepthFirst, Facts, Lead, Member, Model, Order, Pause, Progress};
use crate::engine::{SearchEngine, Started, Table, Threads, Worker};
use crate::error::Error;
use crate::model::Goal;
use crate::settings::Settings;

/// Depth-first search with branch and bound.
///
/// It tries moves in their listed order, or for most points in the guide's, and cuts each state
/// whose bound cannot beat the best answer. If it finishes, it has proved its result. Its memory is
/// the current line.
#[derive(Debug, Clone, Default)]
pub struct Dfs;

impl SearchEngine for Dfs {
    const NAME: &str = "dfs";
    const ABOUT: &str = "Depth first, with branch and bound";
    const THREADS: Threads = Threads::Shared;
    const SPLITS: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Dfs)
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        Box::new(OnePass::new(worker, None))
    }

    fn leads(facts: &Facts) -> Lead {
        if facts.goal.is_scored() || facts.can_cycle { Lead::Never } else { Lead::Fair }
    }

    /// Without keys, deepening repeats much that one pass with a good answer would cut.
    fn joins(facts: &Facts, _: &str) -> Vec<Member> {
        let suits = facts.goal == Goal::LeastCost && !facts.has_key && facts.is_finite;
        if suits { vec![Member::new(2.0, 1.0).proving()] } else { Vec::new() }
    }
}

/// One pass over the whole tree.
pub(super) struct OnePass<'a, M: Model> {
    pass: DepthFirst<'a, M>,
    table: Option<Table<M>>,
    /// The node count by which the table must have cut something.
    trial_end: Option<u64>,
}

impl<'a, M: Model> OnePass<'a, M> {
    pub fn new(worker: &mut Worker<'a, M>, table: Option<Table<M>>) -> Self {
        let model = worker.model();
        let pass = if model.goal() == Goal::MostPoints {
            DepthFirst::in_order(worker, Order::guided())
        } else {
            DepthFirst::listed(worker)
        };
        let can_do_without_table = !model.goal().is_scored() && !model.can_cycle();
        let mut trial_end = None;
        if table.is_some() && can_do_without_table {
            trial_end = Some(worker.meter().nodes() + worker.schedule().table_trial);
        }
        OnePass { pass, table, trial_end }
    }
}

impl<M: Model> Advance<M> for OnePass<'_, M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        let nodes = worker.meter().nodes();
        let has_paid = self.table.as_ref().is_some_and(Table::has_paid);
        let pause = match self.trial_end {
            Some(end) if !has_paid && nodes >= end => {
                self.trial_end = None;
                return Progress::GivesWay;
            }
            Some(end) if !has_paid => {
                self.pass.advance_for(worker, self.table.as_mut(), end - nodes)
            }
            _ => self.pass.advance(worker, self.table.as_mut()),
        };
        if pause == Pause::Yielded {
            return Progress::Paused;
        }
        worker.exhausted();
        Progress::Finished
    }
}
