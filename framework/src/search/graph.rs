//! The searched graph, and its DOT form.

use std::fmt;

use petgraph::dot::{Config, Dot};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::stable_graph::{EdgeReference, StableDiGraph};
use petgraph::visit::EdgeRef;

use crate::model::Score;

/// The states and moves that a search met, with equal keys merged.
///
/// The moves that one pruner skipped from one state share an edge, to a node with the pruner's name.
pub struct SearchGraph<M> {
    pub(super) graph: Graph,
    /// By their numbers in the graph.
    pub(super) moves: Vec<M>,
}

impl<M> SearchGraph<M> {
    /// The graph in Graphviz's DOT language, with `label` naming the moves.
    pub fn to_dot(&self, label: impl Fn(&M) -> String) -> String {
        self.graph.to_dot(&|number| label(&self.moves[number]))
    }
}

/// The same with numbers for moves, so that it is compiled once.
pub(super) struct Graph {
    graph: StableDiGraph<Node, Edge>,
    size: usize,
    overflowed: bool,
}

#[derive(Default)]
struct Node {
    /// `None` at the end of moves that were never played.
    label: Option<String>,
    cut: Option<&'static str>,
    on_answer: bool,
}

struct Edge {
    moves: Vec<usize>,
    on_answer: bool,
}

impl Graph {
    /// A graph of the root alone, with room for `size` nodes.
    pub(super) fn new(size: usize) -> Self {
        let mut graph = StableDiGraph::new();
        graph.add_node(Node { label: Some("root".into()), ..Node::default() });
        Graph { graph, size, overflowed: false }
    }

    /// Adds the root of the backward problem.
    pub(super) fn add_backward_root(&mut self) -> Option<NodeIndex> {
        self.add(Node { label: Some("end".into()), ..Node::default() })
    }

    /// The moves that are known from a node.
    pub(super) fn moves_from(&self, node: NodeIndex) -> Vec<usize> {
        self.graph.edges(node).flat_map(|edge| &edge.weight().moves).copied().collect()
    }

    /// Where a move leads that was played.
    pub(super) fn after(&self, from: NodeIndex, mv: usize) -> Option<NodeIndex> {
        self.edge(from, mv).map(|(_, to)| to).filter(|&to| self.graph[to].label.is_some())
    }

    /// Whether a node did not fit. From then on the graph stays as it is.
    pub(super) fn has_overflowed(&self) -> bool {
        self.overflowed
    }

    /// Notes a move that was played, to the node `twin` if its key is known, and returns its end.
    pub(super) fn play(
        &mut self,
        from: NodeIndex,
        mv: usize,
        twin: Option<NodeIndex>,
        depth: u32,
    ) -> Option<NodeIndex> {
        if self.overflowed {
            return None;
        }
        if let Some(to) = self.after(from, mv) {
            return Some(to);
        }
        let known = self.edge(from, mv);
        let to = match twin {
            Some(twin) => twin,
            None => self.add(Node { label: Some(format!("depth {depth}")), ..Node::default() })?,
        };
        // An earlier pass may have skipped this move, or cut the state before it.
        if let Some((edge, stub)) = known {
            self.graph[edge].moves.retain(|skipped| *skipped != mv);
            if self.graph[edge].moves.is_empty() {
                self.graph.remove_node(stub);
            }
        }
        self.graph[from].cut = None;
        self.graph.add_edge(from, to, Edge { moves: vec![mv], on_answer: false });
        Some(to)
    }

    /// Notes a move that was not played.
    pub(super) fn skip(&mut self, from: NodeIndex, mv: usize, reason: &'static str) {
        if self.overflowed || self.edge(from, mv).is_some() {
            return;
        }
        let is_stub = |node: &Node| node.label.is_none() && node.cut == Some(reason);
        let shared = self
            .graph
            .edges(from)
            .find(|edge| is_stub(&self.graph[edge.target()]))
            .map(|edge| edge.id());
        if let Some(edge) = shared {
            self.graph[edge].moves.push(mv);
        } else if let Some(stub) = self.add(Node { cut: Some(reason), ..Node::default() }) {
            self.graph.add_edge(from, stub, Edge { moves: vec![mv], on_answer: false });
        }
    }

    /// Notes a state that was cut, unless another visit went on from it.
    pub(super) fn cut(&mut self, node: NodeIndex, reason: &'static str) {
        if !self.overflowed && self.graph.edges(node).next().is_none() {
            self.graph[node].cut = Some(reason);
        }
    }

    /// Marks the answer that these moves from the root lead to.
    pub(super) fn highlight(&mut self, moves: &[usize], score: Score) {
        let mut end = NodeIndex::new(0);
        for &mv in moves {
            let Some((edge, to)) = self.edge(end, mv) else { return };
            self.graph[end].on_answer = true;
            self.graph[edge].on_answer = true;
            end = to;
        }
        self.graph[end] =
            Node { label: Some(format!("answer: {score}")), cut: None, on_answer: true };
    }

    fn edge(&self, from: NodeIndex, mv: usize) -> Option<(EdgeIndex, NodeIndex)> {
        self.graph
            .edges(from)
            .find(|edge| edge.weight().moves.contains(&mv))
            .map(|edge| (edge.id(), edge.target()))
    }

    fn add(&mut self, node: Node) -> Option<NodeIndex> {
        self.overflowed |= self.graph.node_count() >= self.size;
        (!self.overflowed).then(|| self.graph.add_node(node))
    }

    fn to_dot(&self, label: &dyn Fn(usize) -> String) -> String {
        const ANSWER: &str = r##"color = "#0072b2" fontcolor = "#0072b2" penwidth = 3 "##;
        const CUT: &str = r##"color = "#d55e00" fontcolor = "#a34700" style = dashed "##;
        const NAMED: usize = 3;
        let style = |on_answer, is_cut| {
            if on_answer {
                ANSWER
            } else if is_cut {
                CUT
            } else {
                ""
            }
        };
        let edge = |_, edge: EdgeReference<Edge>| {
            let Edge { moves, on_answer } = edge.weight();
            let more = (moves.len() > NAMED).then(|| format!("and {} more", moves.len() - NAMED));
            let lines = moves.iter().take(NAMED).map(|&mv| label(mv)).chain(more);
            format!(
                "label = {} {}",
                quoted(lines),
                style(*on_answer, self.graph[edge.target()].label.is_none())
            )
        };
        let node = |_, (_, node): (_, &Node)| {
            let lines = node.label.clone().into_iter().chain(node.cut.map(String::from));
            let shape = if node.label.is_some() { "box" } else { "plain" };
            format!(
                "label = {} shape = {shape} {}",
                quoted(lines),
                style(node.on_answer, node.cut.is_some())
            )
        };
        let config = [Config::NodeNoLabel, Config::EdgeNoLabel, Config::GraphContentOnly];
        let body = Dot::with_attr_getters(&self.graph, &config, &edge, &node);
        format!("digraph search {{\n    rankdir = LR\n{body}}}\n")
    }
}

// `Dot` asks for these even when it prints no label of its own.
impl fmt::Display for Node {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

/// A DOT string in which nothing of `lines` is read as markup, an entity or an escape.
fn quoted(lines: impl Iterator<Item = String>) -> String {
    let escape = |line: String| {
        let line = line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
        line.replace(char::is_control, " ")
    };
    format!("\"{}\"", lines.map(escape).collect::<Vec<_>>().join(r"\n"))
}
