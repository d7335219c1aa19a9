//! The states around the best answer's line, as a graph.

use std::collections::{HashMap, VecDeque};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::engine::{Line, Model, MoveOf, Node, Worker, dispose};
use crate::hash;
use crate::model::{Claim, Move, Objective, Score, State};

/// A state, and its number in the graph.
pub(super) struct Visit<S> {
    pub node: Node<S>,
    pub number: NodeIndex,
}

impl<S: State> Visit<S> {
    pub fn root<M: Model<State = S>>(worker: &mut Worker<M>) -> Self {
        Visit { node: worker.root(), number: 0.into() }
    }
}

/// Why a neighbourhood grew no further.
pub(super) enum Growth {
    /// A wider round would add more.
    Open,
    Complete,
    Limited,
}

pub(super) struct Neighbourhood<M: Model> {
    /// A node says whether it is an answer. An edge holds the cost of a move, and has the move's place
    /// in `moves` as its index. The first moves are the line's.
    graph: DiGraph<bool, Score>,
    moves: Vec<MoveOf<M>>,
    line_length: usize,
    numbers: HashMap<<M::State as State>::Key, NodeIndex, hash::Fast>,
    /// The states to expand, the nearest first, each with the place of the move that led to it.
    waiting: VecDeque<(Visit<M::State>, usize)>,
    bytes: usize,
    claim: Claim,
}

impl<M: Model> Neighbourhood<M> {
    pub fn of_best_line(worker: &mut Worker<M>) -> Self {
        let (graph, moves, numbers, waiting) = Default::default();
        let claim = worker.claim();
        let mut around = Self { graph, moves, line_length: 0, numbers, waiting, bytes: 0, claim };
        let (mut visit, line) = (Visit::root(worker), worker.best_line());
        around.number(worker, &visit.node);
        for mv in line.moves() {
            if !worker.meter().work(1) || !worker.running() {
                break;
            }
            let next = around.step(worker, &visit, mv.clone());
            around.waiting.push_back((visit, around.line_length.wrapping_sub(1)));
            (visit, around.line_length) = (next, around.line_length + 1);
        }
        around
    }

    pub fn line(&self) -> &[MoveOf<M>] {
        &self.moves[..self.line_length]
    }

    fn number(&mut self, worker: &mut Worker<M>, node: &Node<M::State>) -> NodeIndex {
        let (model, state) = (worker.model(), node.state());
        let key = state.exact_key(model.rules());
        if let Some(&known) = key.as_ref().and_then(|key| self.numbers.get(key)) {
            return known;
        }
        let number = self.graph.add_node(model.objective().is_answer(model.rules(), state));
        self.bytes +=
            3 * (size_of::<Node<M::State>>() + size_of::<<M::State as State>::Key>() + 24);
        self.bytes += 2 * node.heap_bytes(model.rules());
        self.numbers.extend(key.map(|key| (key, number)));
        number
    }

    /// Adds the edge of a move. Returns the state that it leads to.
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
        worker.play(&mut node, &mv);
        let number = self.number(worker, &node);
        self.graph.add_edge(from.number, number, (paid(&node) - paid(&from.node)).max(0));
        self.bytes += 2 * (size_of::<MoveOf<M>>() + 24) + mv.heap_bytes();
        self.moves.push(mv);
        Visit { node, number }
    }

    /// Whether the limits let the graph grow on.
    pub fn has_room(&mut self, worker: &mut Worker<M>) -> bool {
        worker.running() && self.claim.cover(self.bytes)
    }

    /// Expands `width` states for each on the line.
    pub fn grow(&mut self, worker: &mut Worker<M>, width: u64) -> Growth {
        for _ in 0..width.saturating_mul(self.waiting.len() as u64) {
            let Some((visit, last)) = self.waiting.pop_front() else { return Growth::Complete };
            let is_open = worker.assess(&visit.node, self.moves.get(last)).open;
            let mut cursor = worker.cursor(&visit.node);
            while is_open && let Some(mv) = worker.next(&visit.node, &mut cursor) {
                if !self.has_room(worker) {
                    return Growth::Limited;
                } else if worker.admits(&visit.node, None, &mv) {
                    let known = self.graph.node_count();
                    let next = self.step(worker, &visit, mv);
                    if next.number.index() >= known {
                        self.waiting.push_back((next, self.moves.len() - 1));
                    }
                }
            }
        }
        Growth::Open
    }

    /// Plays the cheapest way to an answer, if that beats the line. Each move is looked up in its list
    /// and the result judged, since costs need not add up, and a key may fold symmetries.
    pub fn offer_cheapest(&self, worker: &mut Worker<M>) -> Option<()> {
        worker.meter().scanned(64 * self.moves.len()).then_some(())?;
        let (mut node, mut line) = (worker.root(), Line::new());
        for place in self.shortcut()? {
            let (wanted, mut cursor) = (&self.moves[place], worker.cursor(&node));
            let mv =
                std::iter::from_fn(|| worker.next(&node, &mut cursor)).find(|mv| mv == wanted)?;
            worker.play(&mut node, &mv);
            let finding = worker.assess(&node, Some(&mv));
            line = line.then(mv);
            finding.answer.inspect(|&score| worker.offer(score, || line.clone()));
            (finding.open && worker.meter().work(1)).then_some(())?;
        }
        Some(())
    }

    /// The edges of the cheapest way to an answer, if it costs less than the line.
    fn shortcut(&self) -> Option<Vec<usize>> {
        let graph = &self.graph;
        let (cost, nodes) =
            petgraph::algo::astar(graph, 0.into(), |at| graph[at], |edge| *edge.weight(), |_| 0)?;
        (cost < graph.edge_weights().take(self.line_length).sum()).then_some(())?;
        let cheapest = |pair: &[NodeIndex]| {
            graph.edges_connecting(pair[0], pair[1]).min_by_key(|edge| *edge.weight())
        };
        nodes.windows(2).map(|pair| Some(cheapest(pair)?.id().index())).collect()
    }

    pub fn dispose(self) {
        dispose((self.numbers, self.waiting), self.claim.bytes());
    }
}
