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
    graph: StableDiGraph<Node, Edge<M>>,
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

struct Edge<M> {
    moves: Vec<M>,
    on_answer: bool,
}

impl<M: Clone + PartialEq> SearchGraph<M> {
    /// A graph of the root alone, with room for `size` nodes.
    pub(super) fn new(size: usize) -> Self {
        let mut graph = StableDiGraph::new();
        graph.add_node(Node { label: Some("root".into()), ..Node::default() });
        SearchGraph { graph, size, overflowed: false }
    }

    /// Whether a node did not fit. From then on the graph stays as it is.
    pub(super) fn has_overflowed(&self) -> bool {
        self.overflowed
    }

    /// Notes a move that was played, to the node `twin` if its key is known, and returns its end.
    pub(super) fn play(
        &mut self,
        from: NodeIndex,
        mv: &M,
        twin: Option<NodeIndex>,
        depth: u32,
    ) -> Option<NodeIndex> {
        let known = self.edge(from, mv).filter(|_| !self.overflowed);
        if let Some((_, to)) = known.filter(|&(_, to)| self.graph[to].label.is_some()) {
            return Some(to);
        }
        let to = match twin.filter(|_| !self.overflowed) {
            Some(twin) => twin,
            None => self.add(Node { label: Some(format!("depth {depth}")), ..Node::default() })?,
        };
        // An earlier pass may have skipped this move, or cut the state before it.
        if let Some((edge, stub)) = known {
            self.graph[edge].moves.retain(|skipped| skipped != mv);
            if self.graph[edge].moves.is_empty() {
                self.graph.remove_node(stub);
            }
        }
        self.graph[from].cut = None;
        self.graph.add_edge(from, to, Edge { moves: vec![mv.clone()], on_answer: false });
        Some(to)
    }

    /// Notes a move that was not played.
    pub(super) fn skip(&mut self, from: NodeIndex, mv: &M, reason: &'static str) {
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
            self.graph[edge].moves.push(mv.clone());
        } else if let Some(stub) = self.add(Node { cut: Some(reason), ..Node::default() }) {
            self.graph.add_edge(from, stub, Edge { moves: vec![mv.clone()], on_answer: false });
        }
    }

    /// Notes a state that was cut, unless another visit went on from it.
    pub(super) fn cut(&mut self, node: NodeIndex, reason: &'static str) {
        if !self.overflowed && self.graph.edges(node).next().is_none() {
            self.graph[node].cut = Some(reason);
        }
    }

    /// Marks an answer, if all of it is in the graph.
    pub(super) fn highlight(&mut self, moves: &[M], score: Score) {
        let mut end = NodeIndex::new(0);
        let step = |mv| {
            let (edge, to) =
                self.edge(end, mv).filter(|&(_, to)| self.graph[to].label.is_some())?;
            Some((std::mem::replace(&mut end, to), edge))
        };
        let Some(steps) = moves.iter().map(step).collect::<Option<Vec<_>>>() else { return };
        for (from, edge) in steps {
            (self.graph[from].on_answer, self.graph[edge].on_answer) = (true, true);
        }
        self.graph[end] =
            Node { label: Some(format!("answer: {score}")), cut: None, on_answer: true };
    }

    fn edge(&self, from: NodeIndex, mv: &M) -> Option<(EdgeIndex, NodeIndex)> {
        self.graph
            .edges(from)
            .find(|edge| edge.weight().moves.contains(mv))
            .map(|edge| (edge.id(), edge.target()))
    }

    fn add(&mut self, node: Node) -> Option<NodeIndex> {
        self.overflowed |= self.graph.node_count() >= self.size;
        (!self.overflowed).then(|| self.graph.add_node(node))
    }

    /// The graph in Graphviz's DOT language, with `label` naming the moves.
    pub fn to_dot(&self, label: impl Fn(&M) -> String) -> String {
        self.lay_out(&label)
    }

    fn lay_out(&self, label: &dyn Fn(&M) -> String) -> String {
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
        let edge = |_, edge: EdgeReference<Edge<M>>| {
            let Edge { moves, on_answer } = edge.weight();
            let more = (moves.len() > NAMED).then(|| format!("and {} more", moves.len() - NAMED));
            let lines = moves.iter().take(NAMED).map(label).chain(more);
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

impl<M> fmt::Display for Edge<M> {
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
