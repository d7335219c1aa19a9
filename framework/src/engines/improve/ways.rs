//! The ways between the states of a neighbourhood. It knows only numbers, so it is compiled once.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::model::Score;

/// A node says whether it is an answer, and an edge holds the cost of a move. Both are numbered in
/// the order in which they came, and the root is the first node.
#[derive(Default)]
pub(super) struct Ways(DiGraph<bool, Score>);

impl Ways {
    pub fn states(&self) -> usize {
        self.0.node_count()
    }

    pub fn add_state(&mut self, is_answer: bool) -> usize {
        self.0.add_node(is_answer).index()
    }

    pub fn add_move(&mut self, from: usize, to: usize, cost: Score) {
        self.0.add_edge(NodeIndex::new(from), NodeIndex::new(to), cost.max(0));
    }

    /// The moves of the cheapest way to an answer, if it costs less than the first so many `moves` do.
    pub fn shortcut(&self, moves: usize) -> Option<Vec<usize>> {
        let graph = &self.0;
        let (cost, nodes) =
            petgraph::algo::astar(graph, 0.into(), |at| graph[at], |edge| *edge.weight(), |_| 0)?;
        if cost >= graph.edge_weights().take(moves).sum() {
            return None;
        }
        let cheapest = |pair: &[NodeIndex]| {
            graph.edges_connecting(pair[0], pair[1]).min_by_key(|edge| *edge.weight())
        };
        nodes.windows(2).map(|pair| Some(cheapest(pair)?.id().index())).collect()
    }
}
