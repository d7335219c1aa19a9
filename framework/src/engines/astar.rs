use std::collections::BTreeMap;

use super::graph::{Child, Graph, Open, Place, Queue};
use super::has_cheap_nodes;
use crate::engine::{Advance, Facts, Lead, Member, Merit, Model, Progress, SearchEngine, Seen};
use crate::engine::{Started, Table, Threads, Worker, dispose};
use crate::error::Error;
use crate::model::{Goal, Objective, Stop, Weights};
use crate::settings::{Setting, Settings};

/// Threads share batches of at most this many states each, and at most this share of those so far.
const BATCH: usize = 512;
const BATCH_SHARE: usize = 64;

const GREEDY: &[(&str, &str)] = &[("weight", "inf")];
const DOUBLE: &[(&str, &str)] = &[("weight", "2")];
const EXACT: &[(&str, &str)] = &[("weight", "1")];

/// Best-first search: A*, with a weight if you like.
///
/// It expands the open state with the best bound; the guide breaks ties. For least cost, a weight
/// above 1 multiplies the estimate of the cost to come, which brings an answer soon and better ones
/// after it. At an infinite weight it is greedy, and serves the [families](Objective::family) in
/// turn. Once no open bound beats its answer, that score is proved, though not its place in the
/// order. It keeps every open state, and stops when they fill the memory limit.
#[derive(Debug, Clone)]
pub struct Astar {
    weight: f64,
}

impl SearchEngine for Astar {
    const NAME: &str = "astar";
    const ABOUT: &str = "Best first, within the memory limit";
    const SETTINGS: &[Setting] =
        &[Setting::new("weight", "the factor on the estimate, from 1 (the default) to inf")];
    const THREADS: Threads = Threads::Shared;

    fn new(settings: &Settings) -> Result<Self, Error> {
        let weight = settings.number("weight", 1.0..=f64::INFINITY)?.unwrap_or(1.0);
        Ok(Astar { weight })
    }

    fn suits(goal: Goal) -> bool {
        goal != Goal::MostPoints
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        let weight = if worker.model().goal().minimises() { self.weight } else { 1.0 };
        let table = Table::new(worker);
        let (graph, root) = Graph::new(worker, table);
        let mut frontier = Frontier::new(weight > 1.0);
        frontier.add(Child { open: root, seen: Seen::New, place: Place::default() });
        let best = worker.best();
        Box::new(BestFirst { weight, graph, frontier, batch: Vec::new(), expanded: 0, best })
    }

    fn leads(facts: &Facts) -> Lead {
        if facts.goal == Goal::LeastCost && facts.has_key { Lead::Fair } else { Lead::Never }
    }

    /// Greedy search is for a first answer, and a weight of 2 for better ones. The backward problem
    /// may be far easier to prove, and on a crowded board to answer too.
    fn joins(facts: &Facts, lead: &str) -> Vec<Member> {
        let mut members = Vec::new();
        if facts.has_key && facts.goal != Goal::MostPoints {
            members.push(Member::new(1.0 / 6.0, 1.0 / 3.0).with(EXACT).backward().proving());
        }
        if facts.has_key && facts.goal == Goal::LeastCost && facts.has_bound {
            // With a survey, `explore` is far ahead of greedy search from the root.
            let greedy = if facts.has_survey {
                1.0 / 16.0
            } else if has_cheap_nodes(facts, lead) {
                1.0 / 4.0
            } else {
                2.0
            };
            let weighted = if has_cheap_nodes(facts, lead) { 1.0 / 2048.0 } else { 1.0 / 16.0 };
            members.extend([
                Member::new(greedy, 0.0).with(GREEDY),
                Member::new(4.0, 0.0).with(GREEDY).backward(),
                Member::new(0.0, weighted).with(DOUBLE),
                Member::new(0.0, weighted).with(DOUBLE).backward(),
            ]);
        }
        members
    }
}

struct BestFirst<'a, M: Model> {
    weight: f64,
    graph: Graph<'a, M>,
    frontier: Frontier<M::State>,
    batch: Vec<Open<M::State>>,
    expanded: usize,
    /// The best answer when the deferred states were last recalled.
    best: Option<Merit>,
}

impl<M: Model> Advance<M> for BestFirst<'_, M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        while worker.has_turn() && self.graph.finish_opening(worker) {
            if worker.best() != self.best {
                self.best = worker.best();
                self.frontier.recall_deferred();
            }
            if !self.take_batch(worker) {
                worker.exhausted();
                return Progress::Finished;
            }
            self.expanded += self.batch.len();
            let weight = self.weight;
            let placer = &|worker: &mut Worker<M>, open: &_| place(worker, open, weight);
            let add = |child| self.frontier.add(child);
            self.graph.expand(worker, &mut self.batch, Some(placer), add);
            self.graph.claim_memory(worker, self.frontier.bytes());
        }
        Progress::Paused
    }
}

impl<M: Model> BestFirst<'_, M> {
    /// Takes the next states to expand. Returns `false` if none is left that is worth it.
    fn take_batch(&mut self, worker: &mut Worker<M>) -> bool {
        self.batch.clear();
        let next = self.frontier.pop();
        if !self.frontier.is_whole {
            worker.stop(Stop::Memory);
        }
        let Some((first, bound)) = next else { return false };
        if !worker.wants(bound) {
            return false;
        }
        worker.rule_out_above(bound);
        self.batch.push(first);
        let most = self.graph.batch_size(BATCH) * worker.threads();
        let size = most.min(self.expanded / BATCH_SHARE);
        if Graph::is_worth_sharing(worker, size) {
            while self.batch.len() <= size + 1
                && let Some((open, _)) = self.frontier.pop()
            {
                self.batch.push(open);
            }
        }
        true
    }
}

impl<M: Model> Drop for BestFirst<'_, M> {
    fn drop(&mut self) {
        let frontier = std::mem::replace(&mut self.frontier, Frontier::new(false));
        dispose(frontier, self.graph.claim.bytes());
    }
}

/// The place of a new state in the queue.
fn place<M: Model>(worker: &mut Worker<M>, open: &Open<M::State>, weight: f64) -> Place {
    let Open { node, bound, .. } = open;
    let guide = in_order(worker.guide(node, &Weights::default()));
    let depth = node.depth();
    if weight == 1.0 {
        return Place { lane: None, rank: (*bound, guide, depth) };
    }
    let model = worker.model();
    let paid = model.objective().score(model.rules(), node.state(), depth);
    let to_come = -bound - paid;
    if weight.is_finite() {
        let weighted = in_order(-paid as f64 - weight * to_come as f64);
        return Place { lane: None, rank: (weighted, guide, depth) };
    }
    let family = model.objective().family(model.rules(), node.state());
    Place { lane: family, rank: (-to_come, guide, !depth) }
}

/// The open states.
struct Frontier<S> {
    queue: Queue<Open<S>>,
    /// Under a weight, a position that is reached more cheaply waits here for the next answer:
    /// reopening it at once would search the same region again and again.
    deferred: Vec<Child<S>>,
    /// Under a weight, how many open states have each bound.
    bounds: Option<Bounds>,
    /// Whether the system has found memory for every deferred state that was recalled.
    is_whole: bool,
}

impl<S> Frontier<S> {
    fn new(is_weighted: bool) -> Self {
        let bounds = if is_weighted { Some(Bounds::default()) } else { None };
        Frontier { queue: Queue::new(), deferred: Vec::new(), bounds, is_whole: true }
    }

    /// Returns `false` if the system refuses the memory.
    #[inline]
    fn add(&mut self, child: Child<S>) -> bool {
        if let Some(bounds) = &mut self.bounds {
            bounds.add(child.open.bound);
        }
        if self.bounds.is_none() || child.seen == Seen::New {
            return self.queue.push(child.place, child.open);
        }
        let has_room = self.deferred.try_reserve(1).is_ok();
        if has_room {
            self.deferred.push(child);
        }
        has_room
    }

    /// The next state, and the best bound among it and those that are left.
    fn pop(&mut self) -> Option<(Open<S>, Merit)> {
        if self.queue.is_empty() {
            self.recall_deferred();
        }
        let open = self.queue.pop()?;
        let best = match &mut self.bounds {
            Some(bounds) => bounds.remove(open.bound),
            None => open.bound,
        };
        Some((open, best))
    }

    fn recall_deferred(&mut self) {
        for child in self.deferred.drain(..) {
            self.is_whole &= self.queue.push(child.place, child.open);
        }
    }

    fn bytes(&self) -> usize {
        self.queue.bytes() + size_of_val(&self.deferred[..])
    }
}

#[derive(Default)]
struct Bounds(BTreeMap<Merit, usize>);

impl Bounds {
    fn add(&mut self, bound: Merit) {
        *self.0.entry(bound).or_default() += 1;
    }

    /// Returns the best one, this one included.
    fn remove(&mut self, bound: Merit) -> Merit {
        let best = self.0.last_key_value().map_or(bound, |(&best, _)| best);
        if *self.0.entry(bound).and_modify(|count| *count -= 1).or_default() == 0 {
            self.0.remove(&bound);
        }
        best
    }
}

/// An integer that sorts as the float does.
fn in_order(number: f64) -> i64 {
    let bits = number.to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
