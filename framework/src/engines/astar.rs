//! Best-first search.
//!
//! It always expands the open state with the best bound; the guide breaks ties. Once no open bound
//! beats its answer, that score is proved, though not its place in the order. It keeps every open
//! state, and stops when they fill the memory limit. It uses one thread.

use std::collections::BinaryHeap;
use std::sync::Arc;

use super::table::{Table, TableOf, Visit};
use crate::model::{Model, MoveOf};
use crate::search::{Claim, Crew, Merit, Proof, Worker, best_case, dispose};
use crate::{Move, Next, Objective, State, Weights};

struct Node<S: State> {
    /// Given up when the node is expanded.
    state: Option<S>,
    /// The parent's index and the move from it.
    link: Option<(u32, S::Move)>,
}

/// An open node, in the order of expansion: the greatest comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Open {
    bound: Merit,
    guide: i64,
    depth: u32,
    node: u32,
}

struct Frontier<M: Model> {
    nodes: Vec<Node<M::State>>,
    open: BinaryHeap<Open>,
    seen: TableOf<M>,
    heap_bytes: usize,
    claim: Claim,
}

pub(super) fn search<M: Model>(crew: &mut Crew<M>) {
    let worker = crew.leader();
    let (run, model) = (worker.run, worker.model);
    worker.merging = true;
    let mut frontier = Frontier {
        nodes: Vec::new(),
        open: BinaryHeap::new(),
        seen: Table::new(worker),
        heap_bytes: 0,
        claim: run.budget.memory.claim(),
    };
    frontier.add(worker, &model.problem().root, None, 0, run.ceiling());
    while worker.context.meter.running() {
        match frontier.open.pop().filter(|best| best.bound >= worker.window.floor) {
            Some(best) => {
                if best.bound < run.ceiling() {
                    run.lower_ceiling(best.bound);
                }
                frontier.expand(worker, best);
            }
            None => {
                run.conclude(Proof::Exhausted);
                break;
            }
        }
    }
    frontier.seen.dispose();
    dispose((frontier.nodes, frontier.open), frontier.claim.bytes());
}

impl<M: Model> Frontier<M> {
    fn expand(&mut self, worker: &mut Worker<M>, Open { bound, depth, node, .. }: Open) {
        let (model, rules) = (worker.model, worker.model.rules());
        let Some(mut state) = self.nodes[node as usize].state.take() else { return };
        self.heap_bytes = self.heap_bytes.saturating_sub(state.heap_bytes(rules));
        // To a later pass, only a strictly better visit counts: one that overtook this in the queue.
        if state
            .key(rules)
            .is_some_and(|key| self.seen.covers(&key, Visit::of(model, &state, depth, 1)))
        {
            return;
        }
        let last = self.nodes[node as usize].link.as_ref().map(|(_, mv)| mv.clone());
        let mut cursor = state.cursor(rules);
        while bound >= worker.window.floor && worker.context.meter.running() {
            let mv = match state.next(rules, &mut cursor, &mut worker.context) {
                Next::Move(mv) => mv,
                Next::Done => return,
                Next::Partial => return worker.note_partial(),
            };
            if !worker.admits(&state, depth, last.as_ref(), &mv) {
                continue;
            }
            let undo = state.apply(rules, &mv);
            let finding = worker.assess(&state, depth + 1);
            if let Some(score) = finding.answer {
                worker.offer(score, || self.line(node, &mv));
            }
            if finding.open {
                self.add(worker, &state, Some((node, mv.clone())), depth + 1, bound);
            }
            state.undo(rules, &mv, undo);
        }
    }

    /// Opens a state, unless one as good was opened before. It cannot beat its parent's bound.
    fn add(
        &mut self,
        worker: &mut Worker<M>,
        state: &M::State,
        link: Option<(u32, MoveOf<M>)>,
        depth: u32,
        parents_bound: Merit,
    ) {
        let (model, rules) = (worker.model, worker.model.rules());
        if state
            .key(rules)
            .is_some_and(|key| !self.seen.record(key, Visit::of(model, state, depth, 0)))
        {
            return;
        }
        self.heap_bytes +=
            state.heap_bytes(rules) + link.as_ref().map_or(0, |(_, mv)| mv.heap_bytes());
        let bytes = (self.nodes.len() + 1) * (size_of::<Node<M::State>>() + size_of::<Open>());
        let fits = self.claim.cover(bytes + self.heap_bytes);
        let Some(node) = u32::try_from(self.nodes.len()).ok().filter(|_| fits) else {
            return worker.out_of_memory();
        };
        let guide = model.objective().guide(rules, state, depth, &Weights::default());
        let bound = best_case(model, state, depth).min(parents_bound);
        self.open.push(Open { bound, guide: in_order(guide), depth, node });
        self.nodes.push(Node { state: Some(worker.copy(state)), link });
    }

    fn line(&self, mut node: u32, last: &MoveOf<M>) -> Arc<[MoveOf<M>]> {
        let mut line = vec![last.clone()];
        while let Some((parent, mv)) = &self.nodes[node as usize].link {
            line.push(mv.clone());
            node = *parent;
        }
        line.into_iter().rev().collect()
    }
}

/// An integer that sorts as the float does.
fn in_order(guide: f64) -> i64 {
    let bits = guide.to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
