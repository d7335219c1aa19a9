//! Recording the searched graph. Workers report each move and each cut, whatever the engine.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use petgraph::graph::NodeIndex;

use super::{Execution, Method, Outcome, Search, SearchGraph};
use crate::engine::Recorder;
use crate::error::Error;
use crate::model::{Budget, Model, MoveOf, State, Stop};
use crate::sync::lock;

/// The number of a node beyond the edge of a full graph.
const BEYOND: u32 = u32::MAX;

type Recorded<M> = (Outcome<MoveOf<M>>, SearchGraph<MoveOf<M>>);

impl<E: Method> Search<E> {
    /// Like [`run`](Search::run), on one thread, and also returns the graph that was searched.
    /// The search stops once that has `size` nodes.
    pub fn record<M: Model>(&self, problem: &M, size: usize) -> Result<Recorded<M>, Error> {
        let (rules, budget) = (problem.rules(), self.options.budget());
        let root = problem.problem().root.key(rules).map(|key| ((key, 0), NodeIndex::new(0)));
        let notes =
            Mutex::new(Notes { graph: SearchGraph::new(size), nodes: root.into_iter().collect() });
        let is_exact = problem.length().is_exact();
        let notebook = Notebook::<M::State> { rules, is_exact, notes, budget: &budget };
        let mut execution = Execution::new(&self.options, problem, budget.clone(), None)?;
        execution.recorder = Some(&notebook);
        let outcome = execution.complete(problem, self.engine.on(problem))?;

        let mut graph = notebook.notes.into_inner().unwrap_or_else(PoisonError::into_inner).graph;
        if let (Some(moves), Some(score)) = (&outcome.moves, outcome.score) {
            graph.highlight(moves, score);
        }
        Ok((outcome, graph))
    }
}

struct Notes<S: State> {
    graph: SearchGraph<S::Move>,
    nodes: HashMap<(S::Key, u32), NodeIndex>,
}

struct Notebook<'a, S: State> {
    rules: &'a S::Rules,
    /// At an exact length, one position at two depths is two nodes.
    is_exact: bool,
    notes: Mutex<Notes<S>>,
    budget: &'a Budget,
}

impl<S: State> Notebook<'_, S> {
    fn stop_if_full(&self, graph: &SearchGraph<S::Move>) {
        if graph.has_overflowed() {
            self.budget.halt(Stop::Nodes);
        }
    }
}

impl<S: State> Recorder<S> for Notebook<'_, S> {
    fn played(&self, from: u32, mv: &S::Move, state: &S, depth: u32) -> u32 {
        if from == BEYOND {
            return BEYOND;
        }
        let Notes { graph, nodes } = &mut *lock(&self.notes);
        let key = state.key(self.rules).map(|key| (key, if self.is_exact { depth } else { 0 }));
        let twin = key.as_ref().and_then(|key| nodes.get(key).copied());
        let node = graph.play(from.into(), mv, twin, depth);
        nodes.extend(key.zip(node));
        self.stop_if_full(graph);
        node.map_or(BEYOND, |node| node.index() as u32)
    }

    fn cut(&self, at: u32, mv: Option<&S::Move>, reason: &'static str) {
        let graph = &mut lock(&self.notes).graph;
        match mv {
            _ if at == BEYOND => {}
            Some(mv) => graph.skip(at.into(), mv, reason),
            None => graph.cut(at.into(), reason),
        }
        self.stop_if_full(graph);
    }
}
