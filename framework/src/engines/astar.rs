use std::collections::BTreeMap;

use super::depth_first::open_with_a_game;
use super::graph::{Graph, NODES_A_STATE, Open, Queue, Rank};
use crate::engine::{Line, Merit, Model, SearchEngine, Seen, Table, Team, Worker};
use crate::error::Error;
use crate::model::{Objective, Stop, Weights};
use crate::settings::{Setting, Settings};

/// Threads share batches of at most this many states each, and at most this share of those so far.
const BATCH: usize = 512;
const BATCH_SHARE: usize = 64;
/// The batches between checkpoints.
const STRIDE: u64 = 16;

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

impl Astar {
    /// A* with this weight, from 1 up to infinity.
    pub fn weighted(weight: f64) -> Self {
        Astar { weight }
    }

    /// The lane and the rank of a new state.
    #[inline]
    fn place<M: Model>(&self, worker: &Worker<M>, open: &Open<M::State>) -> Place {
        let (model, Open { node, bound, .. }) = (worker.model(), open);
        let (guide, depth) = (in_order(worker.guide(node, &Weights::default())), node.depth());
        if !self.is_weighted(model) {
            return (None, (*bound, guide, depth));
        }
        let paid = model.objective().score(model.rules(), node.state(), depth);
        let to_come = -bound - paid;
        if self.weight.is_finite() {
            (None, (in_order(-paid as f64 - self.weight * to_come as f64), guide, depth))
        } else {
            (model.objective().family(model.rules(), node.state()), (-to_come, guide, !depth))
        }
    }

    fn is_weighted(&self, model: &impl Model) -> bool {
        model.goal().minimises() && self.weight > 1.0
    }
}

type Place = (Option<u64>, Rank);

/// The open states.
struct Frontier<S> {
    queue: Queue<Open<S>>,
    /// Under a weight, a position that is reached more cheaply waits here for the next answer:
    /// reopening it at once would search the same region again and again.
    deferred: Vec<(Place, Open<S>)>,
    /// Under a weight, how many open states have each bound.
    bounds: Option<Bounds>,
    /// Whether the system has found memory for every deferred state that was recalled.
    is_whole: bool,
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

impl<S> Frontier<S> {
    #[inline]
    fn add(&mut self, open: Open<S>, seen: Seen, place: Place) -> bool {
        let Some(bounds) = &mut self.bounds else { return self.queue.push(place.0, place.1, open) };
        bounds.add(open.bound);
        if seen == Seen::New {
            return self.queue.push(place.0, place.1, open);
        }
        self.deferred.try_reserve(1).map(|()| self.deferred.push((place, open))).is_ok()
    }

    /// The next state, and the best bound among it and those that are left.
    #[inline]
    fn pop(&mut self) -> Option<(Open<S>, Merit)> {
        let open = self.queue.pop().or_else(|| {
            self.recall_deferred();
            self.queue.pop()
        })?;
        let best = self.bounds.as_mut().map_or(open.bound, |bounds| bounds.remove(open.bound));
        Some((open, best))
    }

    fn recall_deferred(&mut self) {
        for ((lane, rank), open) in self.deferred.drain(..) {
            self.is_whole &= self.queue.push(lane, rank, open);
        }
    }

    fn bytes(&self) -> usize {
        self.queue.bytes() + size_of_val(&self.deferred[..])
    }
}

impl SearchEngine for Astar {
    const NAME: &str = "astar";
    const ABOUT: &str = "Best first, within the memory limit";
    const SETTINGS: &[Setting] =
        &[Setting::new("weight", "the factor on the estimate, from 1 (the default) to inf")];

    fn new(settings: &Settings) -> Result<Self, Error> {
        let weight = settings.number("weight", 1.0..=f64::INFINITY)?.unwrap_or(1.0);
        Ok(Astar { weight })
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        open_with_a_game(team.leader());
        let table = Table::new(team);
        let (mut graph, root) = Graph::new(team, table);
        let batch_size = graph.batch_size(team, &root, BATCH);
        let bounds = self.is_weighted(team.model()).then(Bounds::default);
        let mut frontier =
            Frontier { queue: Queue::new(), deferred: Vec::new(), bounds, is_whole: true };
        frontier.add(root, Seen::New, Place::default());
        let (mut batch, mut expanded, mut best) = (Vec::new(), 0, team.leader().best());
        let stride = team.leader().scaled(STRIDE);
        for round in 1_u64.. {
            let worker = team.leader();
            worker.catch_up();
            let next = frontier.pop();
            if !frontier.is_whole {
                worker.stop(Stop::Memory);
            }
            let Some((first, bound)) = next.filter(|&(_, bound)| worker.wants(bound)) else {
                team.exhausted();
                break;
            };
            worker.rule_out_above(bound);
            batch.clear();
            batch.push(first);
            let share = (expanded / BATCH_SHARE).min(batch_size);
            if team.is_worth_sharing(share as u64 * NODES_A_STATE) {
                batch.extend((0..=share).map_while(|_| frontier.pop()).map(|(open, _)| open));
            }
            expanded += batch.len();
            let best_before = team.leader().best();
            let place = |worker: &Worker<M>, open: &_| self.place(worker, open);
            graph.expand(team, &mut batch, place, |open, seen, at| frontier.add(open, seen, at));
            graph.claim_memory(team.leader(), frontier.bytes());
            if std::mem::replace(&mut best, best_before) != best_before {
                frontier.recall_deferred();
            }
            let is_checkpoint = round.is_multiple_of(stride);
            if !(if is_checkpoint { team.checkpoint(Line::new) } else { team.leader().running() }) {
                break;
            }
        }
        graph.dispose(frontier);
    }
}

/// An integer that sorts as the float does.
fn in_order(number: f64) -> i64 {
    let bits = number.to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
