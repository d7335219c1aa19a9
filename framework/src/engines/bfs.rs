use super::graph::{Graph, Open};
use crate::engine::{Advance, Facts, Lead, Merit, Model, Progress, SearchEngine, Started, Table};
use crate::engine::{Threads, Worker, dispose};
use crate::error::Error;
use crate::model::Goal;
use crate::settings::Settings;

/// The most states that one thread expands between two chances to pause.
const BATCH: usize = 1024;

/// Breadth-first search.
///
/// It expands the positions in the order of their distance from the root, each once, unless a
/// longer line reaches one with a better score. It keeps the key of each, but whole states only for
/// two layers, and stops when they fill the memory limit. Threads share each large layer. When no
/// state is left that could beat its answer, that score is proved, though not its place in the order.
#[derive(Debug, Clone, Default)]
pub struct Bfs;

impl SearchEngine for Bfs {
    const NAME: &str = "bfs";
    const ABOUT: &str = "Breadth first, within the memory limit";
    const THREADS: Threads = Threads::Shared;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Bfs)
    }

    fn suits(goal: Goal) -> bool {
        goal != Goal::MostPoints
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        let table = Table::lossless(worker);
        let (graph, root) = Graph::new(worker, table);
        let layer = vec![root];
        Box::new(Layers { graph, layer, expanded: 0, next: Vec::new(), next_bound: Merit::MIN })
    }

    fn leads(facts: &Facts) -> Lead {
        let is_blind = facts.has_key && !facts.has_bound && facts.counts_moves;
        if facts.goal == Goal::LeastCost && is_blind { Lead::Good } else { Lead::Never }
    }
}

struct Layers<'a, M: Model> {
    graph: Graph<'a, M>,
    /// The states at one distance, and how many of them are expanded.
    layer: Vec<Open<M::State>>,
    expanded: usize,
    /// Their children, and the best bound among those.
    next: Vec<Open<M::State>>,
    next_bound: Merit,
}

impl<M: Model> Advance<M> for Layers<'_, M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        while worker.has_turn() && self.graph.finish_opening(worker) {
            if self.expanded == self.layer.len() {
                if self.next.is_empty() {
                    worker.exhausted();
                    return Progress::Finished;
                }
                worker.rule_out_above(self.next_bound);
                self.layer.clear();
                std::mem::swap(&mut self.layer, &mut self.next);
                self.expanded = 0;
                self.next_bound = Merit::MIN;
            }
            let size = self.graph.batch_size(BATCH) * worker.threads();
            let end = self.layer.len().min(self.expanded + size);
            self.graph.expand(worker, &mut self.layer[self.expanded..end], None, |child| {
                self.next_bound = self.next_bound.max(child.open.bound);
                let has_room = self.next.try_reserve(1).is_ok();
                if has_room {
                    self.next.push(child.open);
                }
                has_room
            });
            self.expanded = end;
            let open_bytes = size_of_val(&self.layer[..]) + size_of_val(&self.next[..]);
            self.graph.claim_memory(worker, open_bytes);
        }
        Progress::Paused
    }
}

impl<M: Model> Drop for Layers<'_, M> {
    fn drop(&mut self) {
        let layers = (std::mem::take(&mut self.layer), std::mem::take(&mut self.next));
        dispose(layers, self.graph.claim.bytes());
    }
}
