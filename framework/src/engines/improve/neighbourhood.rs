//! The states around the best answer's line, as a graph.

use std::collections::{HashMap, VecDeque};

use super::ways::Ways;
use crate::engine::{Line, Model, MoveOf, Node, Worker, dispose};
use crate::engines::steps::{admits, assess, extend, list, play};
use crate::hash;
use crate::model::{Claim, Move, Objective, State};

/// The most moves of one state that are looked at.
pub(super) const MAX_MOVES: usize = 1 << 16;
/// About what the graph itself takes for a state or a move.
const ENTRY_BYTES: usize = 24;

/// A state, and its number in the graph.
pub(super) struct Visit<S> {
    pub node: Node<S>,
    pub number: usize,
}

impl<S: State> Visit<S> {
    pub fn root<M: Model<State = S>>(worker: &mut Worker<M>) -> Self {
        Visit { node: worker.root(), number: 0 }
    }
}

/// Why a neighbourhood grew no further.
#[derive(PartialEq, Eq)]
pub(super) enum Growth {
    /// A wider round would add more.
    Open,
    Complete,
    Limited,
}

pub(super) struct Neighbourhood<M: Model> {
    ways: Ways,
    /// By their numbers in the graph. The first are the line's.
    moves: Vec<MoveOf<M>>,
    line_length: usize,
    numbers: HashMap<<M::State as State>::Key, usize, hash::Fast>,
    /// The states to expand, the nearest first, each with the number of the move that led to it.
    waiting: VecDeque<(Visit<M::State>, usize)>,
    expansions_left: u64,
    bytes: usize,
    claim: Claim,
}

impl<M: Model> Neighbourhood<M> {
    /// The states of the line alone. It can [grow](Neighbourhood::grow) by `width` states for each.
    pub fn of_best_line(worker: &mut Worker<M>, width: u64) -> Self {
        let line = worker.best_line();
        let mut around = Neighbourhood {
            ways: Ways::default(),
            moves: Vec::new(),
            line_length: 0,
            numbers: HashMap::default(),
            waiting: VecDeque::new(),
            expansions_left: width.saturating_mul(line.len() as u64),
            bytes: 0,
            claim: worker.claim(),
        };
        let mut visit = Visit::root(worker);
        around.number(worker, &visit.node);
        for mv in line.to_vec() {
            if !worker.meter().work(1) {
                break;
            }
            let next = around.step(worker, &visit, mv);
            around.waiting.push_back((visit, around.line_length.wrapping_sub(1)));
            around.line_length += 1;
            visit = next;
        }
        around
    }

    pub fn line(&self) -> &[MoveOf<M>] {
        &self.moves[..self.line_length]
    }

    fn number(&mut self, worker: &mut Worker<M>, node: &Node<M::State>) -> usize {
        let model = worker.model();
        let key = node.state().exact_key(model.rules());
        if let Some(key) = &key
            && let Some(&known) = self.numbers.get(key)
        {
            return known;
        }
        let number = self.ways.add_state(model.objective().is_answer(model.rules(), node.state()));
        // Growing lists and maps hold their entries up to three times.
        self.bytes += 3 * (size_of::<Node<M::State>>() + size_of_val(&key) + ENTRY_BYTES);
        self.bytes += 2 * node.heap_bytes(model.rules());
        if let Some(key) = key {
            self.numbers.insert(key, number);
        }
        number
    }

    /// Adds the edge of a move. Returns the state that it leads to.
    #[inline(never)]
    pub fn step(
        &mut self,
        worker: &mut Worker<M>,
        from: &Visit<M::State>,
        mv: MoveOf<M>,
    ) -> Visit<M::State> {
        let model = worker.model();
        let paid = |node: &Node<M::State>| {
            model.objective().earned(model.rules(), node.state(), node.depth())
        };
        let mut node = worker.copy(&from.node);
        play(worker, &mut node, &mv);
        let number = self.number(worker, &node);
        self.ways.add_move(from.number, number, paid(&node) - paid(&from.node));
        self.bytes += 2 * (size_of::<MoveOf<M>>() + ENTRY_BYTES) + mv.heap_bytes();
        self.moves.push(mv);
        Visit { node, number }
    }

    /// Whether the limits let the graph grow on.
    pub fn has_room(&mut self, worker: &mut Worker<M>) -> bool {
        worker.running() && self.claim.cover(self.bytes)
    }

    /// Expands the nearest states. Returns `None` if the turn is over first.
    pub fn grow(&mut self, worker: &mut Worker<M>) -> Option<Growth> {
        let mut moves = Vec::new();
        while worker.has_turn() {
            if self.expansions_left == 0 {
                return Some(Growth::Open);
            }
            self.expansions_left -= 1;
            let Some((visit, last)) = self.waiting.pop_front() else {
                return Some(Growth::Complete);
            };
            if assess(worker, &visit.node, self.moves.get(last)).open {
                list(worker, &visit.node, &mut moves, MAX_MOVES);
            }
            for mv in moves.drain(..) {
                if !self.has_room(worker) {
                    return Some(Growth::Limited);
                }
                if admits(worker, &visit.node, None, &mv) {
                    let known = self.ways.states();
                    let next = self.step(worker, &visit, mv);
                    if next.number >= known {
                        self.waiting.push_back((next, self.moves.len() - 1));
                    }
                }
            }
        }
        None
    }

    /// Plays the cheapest way to an answer, if that beats the line. Each move is looked up in its list
    /// and the result judged, since costs need not add up, and a key may fold symmetries.
    pub fn offer_cheapest(&self, worker: &mut Worker<M>) {
        if !worker.meter().scanned(64 * self.moves.len()) {
            return;
        }
        let Some(shortcut) = self.ways.shortcut(self.line_length) else { return };
        let mut node = worker.root();
        let mut line = Vec::new();
        let mut listed = Vec::new();
        for number in shortcut {
            listed.clear();
            list(worker, &node, &mut listed, MAX_MOVES);
            let Some(mv) = listed.iter().find(|&mv| *mv == self.moves[number]) else { return };
            let finding = extend(worker, &mut node, &mut line, mv.clone());
            if let Some(score) = finding.answer {
                worker.offer(score, || Line::new().then_all(&line));
            }
            if !finding.open || !worker.meter().work(1) {
                return;
            }
        }
    }
}

impl<M: Model> Drop for Neighbourhood<M> {
    fn drop(&mut self) {
        let garbage = (std::mem::take(&mut self.numbers), std::mem::take(&mut self.waiting));
        dispose(garbage, self.claim.bytes());
    }
}
