//! Recording the searched graph. Workers report each move and each cut, whatever the engine.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use petgraph::graph::NodeIndex;

use super::graph::Graph;
use super::{Outcome, SearchGraph};
use crate::engine::{Recorder, Visited};
use crate::model::{Budget, Move, Stop, Way};
use crate::sync::lock;

/// The number of a node beyond the edge of a full graph.
const BEYOND: u32 = u32::MAX;

pub(crate) struct Notebook<M>(Mutex<(Notes, Vec<M>)>);

/// All but the moves, which it knows by their numbers.
struct Notes {
    graph: Graph,
    /// By whether they are of the backward problem, and by their keys.
    twins: HashMap<(bool, u128), NodeIndex>,
    backward_root: Option<NodeIndex>,
    budget: Arc<Budget>,
}

impl Notes {
    fn root(&mut self, root: &Visited) -> u32 {
        if root.way == Way::Backward && self.backward_root.is_none() {
            self.backward_root = self.graph.add_backward_root();
        }
        let node = if root.way == Way::Backward { self.backward_root } else { Some(0.into()) };
        self.name(root, node)
    }

    fn played(&mut self, from: u32, mv: usize, to: &Visited) -> u32 {
        let key = to.key.map(|key| (to.way == Way::Backward, key));
        let twin = key.and_then(|key| self.twins.get(&key).copied());
        let node = self.graph.play(from.into(), mv, twin, to.depth);
        self.name(to, node)
    }

    /// Notes the node of a state, if it has one, and returns its number.
    fn name(&mut self, state: &Visited, node: Option<NodeIndex>) -> u32 {
        self.stop_if_full();
        let Some(node) = node else { return BEYOND };
        if let Some(key) = state.key {
            self.twins.insert((state.way == Way::Backward, key), node);
        }
        node.index() as u32
    }

    fn stop_if_full(&self) {
        if self.graph.has_overflowed() {
            self.budget.halt(Stop::Nodes);
        }
    }
}

impl<M: Move> Notebook<M> {
    /// A notebook that stops the search of this `budget` once the graph has `size` nodes.
    pub fn new(size: usize, budget: &Arc<Budget>) -> Self {
        let graph = Graph::new(size);
        let notes =
            Notes { graph, twins: HashMap::new(), backward_root: None, budget: budget.clone() };
        Notebook(Mutex::new((notes, Vec::new())))
    }

    /// The graph, with the answer marked if all of it is there.
    pub fn finish(self, outcome: &Outcome<M>) -> SearchGraph<M> {
        let (Notes { graph, .. }, moves) =
            self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut recorded = SearchGraph { graph, moves };
        if let (Some(line), Some(score)) = (&outcome.moves, outcome.score)
            && let Some(numbers) = recorded.follow(line)
        {
            recorded.graph.highlight(&numbers, score);
        }
        recorded
    }
}

impl<M: Move> SearchGraph<M> {
    /// The numbers of a line's moves, if it was played within the graph.
    fn follow(&self, line: &[M]) -> Option<Vec<usize>> {
        let mut node = NodeIndex::new(0);
        let mut numbers = Vec::new();
        for mv in line {
            let number = find(&self.graph, &self.moves, node, mv)?;
            node = self.graph.after(node, number)?;
            numbers.push(number);
        }
        Some(numbers)
    }
}

/// The number of a move that is known from the node `from`.
fn find<M: Move>(graph: &Graph, moves: &[M], from: NodeIndex, mv: &M) -> Option<usize> {
    graph.moves_from(from).into_iter().find(|&number| moves[number] == *mv)
}

/// The same for any move.
fn number<M: Move>(graph: &Graph, moves: &mut Vec<M>, from: u32, mv: &M) -> usize {
    find(graph, moves, from.into(), mv).unwrap_or_else(|| {
        moves.push(mv.clone());
        moves.len() - 1
    })
}

impl<M: Move> Recorder<M> for Notebook<M> {
    fn root(&self, root: Visited) -> u32 {
        lock(&self.0).0.root(&root)
    }

    fn played(&self, from: u32, mv: &M, to: Visited) -> u32 {
        if from == BEYOND {
            return BEYOND;
        }
        let (notes, moves) = &mut *lock(&self.0);
        let mv = number(&notes.graph, moves, from, mv);
        notes.played(from, mv, &to)
    }

    fn cut(&self, at: u32, mv: Option<&M>, reason: &'static str) {
        if at == BEYOND {
            return;
        }
        let (notes, moves) = &mut *lock(&self.0);
        match mv {
            Some(mv) => {
                let mv = number(&notes.graph, moves, at, mv);
                notes.graph.skip(at.into(), mv, reason);
            }
            None => notes.graph.cut(at.into(), reason),
        }
        notes.stop_if_full();
    }
}
