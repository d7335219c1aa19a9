//! Recording the searched graph. The problem is wrapped in one that takes notes, so that a search
//! without a recording carries no trace of this.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use petgraph::graph::NodeIndex;

use super::{Budget, Outcome, Search, SearchGraph, Stop, lock};
use crate::model::{Chain, Model, Reason};
use crate::{Context, Coverage, Error, Goal, Length, Next, Objective, Problem, Pruners};
use crate::{Repeats, Score, State, Step, Verdict, Weights};

type Recorded<S> = (Outcome<<S as State>::Move>, SearchGraph<<S as State>::Move>);

impl Search {
    /// Like [`run`](Search::run), on one thread, and also returns the graph that was searched.
    /// The search stops once that has `size` nodes.
    pub fn record<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: Problem<S, O, P>,
        size: usize,
    ) -> Result<Recorded<S>, Error> {
        let Problem { rules, root, objective, pruners, advice } = problem;
        let exact = matches!(objective.length(&rules), Length::Exactly(_));
        let root_key = root.key(&rules).map(|key| ((key, 0), SearchGraph::<S::Move>::root()));
        let notes = Mutex::new(Notes {
            graph: SearchGraph::new(size),
            nodes: root_key.into_iter().collect(),
        });
        let budget = self.fresh_budget();
        let recording = Recording(Problem {
            rules: Noting { rules, exact, notes, budget: budget.clone() },
            root: Noted { state: root, node: Some(SearchGraph::<S::Move>::root()), depth: 0 },
            objective: Through(objective),
            pruners: Through(pruners),
            advice,
        });
        let outcome = self.clone().threads(1).execute(&recording, budget, &|_, _| {})?;

        let mut graph =
            recording.0.rules.notes.into_inner().unwrap_or_else(PoisonError::into_inner).graph;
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

/// The rules, with a notebook.
struct Noting<S: State> {
    rules: S::Rules,
    /// At an exact length, one position at two depths is two nodes.
    exact: bool,
    notes: Mutex<Notes<S>>,
    budget: Arc<Budget>,
}

impl<S: State> Noting<S> {
    /// Notes that `mv` led from `parent` to the state `at`, and returns that state's node.
    fn played(&self, parent: NodeIndex, mv: &S::Move, at: &Noted<S>) -> Option<NodeIndex> {
        let Notes { graph, nodes } = &mut *lock(&self.notes);
        let key = at.state.key(&self.rules).map(|key| (key, if self.exact { at.depth } else { 0 }));
        let twin = key.as_ref().and_then(|key| nodes.get(key).copied());
        let node = graph.play(parent, mv, twin, at.depth);
        nodes.extend(key.zip(node));
        self.stop_if_full(graph);
        node
    }

    fn stop_if_full(&self, graph: &SearchGraph<S::Move>) {
        if graph.has_overflowed() {
            self.budget.halt(Stop::Nodes);
        }
    }
}

/// A state that knows its node.
#[derive(Clone)]
struct Noted<S> {
    state: S,
    /// `None` beyond the edge of a full graph.
    node: Option<NodeIndex>,
    depth: u32,
}

impl<S: State> State for Noted<S> {
    type Rules = Noting<S>;
    type Scratch = S::Scratch;
    type Move = S::Move;
    type Cursor = S::Cursor;
    type Undo = (S::Undo, Option<NodeIndex>);
    type Key = S::Key;

    const REPEATS: Repeats = S::REPEATS;

    fn apply(&mut self, noting: &Noting<S>, mv: &S::Move) -> Self::Undo {
        let (undo, parent) = (self.state.apply(&noting.rules, mv), self.node);
        self.depth += 1;
        self.node = parent.and_then(|parent| noting.played(parent, mv, self));
        (undo, parent)
    }
    fn undo(&mut self, noting: &Noting<S>, mv: &S::Move, (undo, parent): Self::Undo) {
        self.state.undo(&noting.rules, mv, undo);
        (self.node, self.depth) = (parent, self.depth - 1);
    }
    fn cursor(&self, noting: &Noting<S>) -> S::Cursor {
        self.state.cursor(&noting.rules)
    }
    fn next(
        &self,
        noting: &Noting<S>,
        cursor: &mut S::Cursor,
        context: &mut Context<S::Scratch>,
    ) -> Next<S::Move> {
        self.state.next(&noting.rules, cursor, context)
    }
    fn key(&self, noting: &Noting<S>) -> Option<S::Key> {
        self.state.key(&noting.rules)
    }
    fn propose(
        &self,
        noting: &Noting<S>,
        context: &mut Context<S::Scratch>,
        moves: &mut Vec<S::Move>,
    ) -> Coverage {
        self.state.propose(&noting.rules, context, moves)
    }
    fn sample(&self, noting: &Noting<S>, context: &mut Context<S::Scratch>) -> Option<S::Move> {
        self.state.sample(&noting.rules, context)
    }
    fn heap_bytes(&self, noting: &Noting<S>) -> usize {
        self.state.heap_bytes(&noting.rules)
    }
}

/// An objective or pruners that look through a [`Noted`] state at the real one.
struct Through<T>(T);

impl<S: State, O: Objective<S>> Objective<Noted<S>> for Through<O> {
    fn goal(&self) -> Goal {
        self.0.goal()
    }
    fn is_answer(&self, noting: &Noting<S>, at: &Noted<S>) -> bool {
        self.0.is_answer(&noting.rules, &at.state)
    }
    fn length(&self, noting: &Noting<S>) -> Length {
        self.0.length(&noting.rules)
    }
    fn score(&self, noting: &Noting<S>, at: &Noted<S>, moves: u32) -> Score {
        self.0.score(&noting.rules, &at.state, moves)
    }
    fn earned(&self, noting: &Noting<S>, at: &Noted<S>, moves: u32) -> Score {
        self.0.earned(&noting.rules, &at.state, moves)
    }
    fn bound(&self, noting: &Noting<S>, at: &Noted<S>, moves: u32) -> Option<Score> {
        self.0.bound(&noting.rules, &at.state, moves)
    }
    fn bound_after(
        &self,
        noting: &Noting<S>,
        at: &Noted<S>,
        mv: &S::Move,
        moves: u32,
    ) -> Option<Score> {
        self.0.bound_after(&noting.rules, &at.state, mv, moves)
    }
    fn guide(&self, noting: &Noting<S>, at: &Noted<S>, moves: u32, weights: &Weights) -> f64 {
        self.0.guide(&noting.rules, &at.state, moves, weights)
    }
    fn progress(&self, noting: &Noting<S>, at: &Noted<S>, moves: u32) -> u32 {
        self.0.progress(&noting.rules, &at.state, moves)
    }
    fn layer_width(&self, noting: &Noting<S>, progress: u32, width: usize) -> usize {
        self.0.layer_width(&noting.rules, progress, width)
    }
}

impl<S: State, P: Pruners<S>> Pruners<Noted<S>> for Through<P> {
    const NAMES: &'static [&'static str] = P::NAMES;
}

impl<S: State, P: Pruners<S>> Chain<Noted<S>> for Through<P> {
    const DROP_ANSWERS: &'static [bool] = P::DROP_ANSWERS;

    fn before(
        &self,
        enabled: u8,
        (noting, at): (&Noting<S>, &Noted<S>),
        step: &Step<S::Move>,
        last: Option<&S::Move>,
        cuts: impl FnMut(Verdict) -> bool,
    ) -> Option<usize> {
        self.0.before(enabled, (&noting.rules, &at.state), step, last, cuts)
    }

    fn after(
        &self,
        enabled: u8,
        (noting, at): (&Noting<S>, &Noted<S>),
        moves_left: u32,
        cuts: impl FnMut(Verdict) -> bool,
    ) -> Option<usize> {
        self.0.after(enabled, (&noting.rules, &at.state), moves_left, cuts)
    }
}

struct Recording<S: State, O, P>(Problem<Noted<S>, Through<O>, Through<P>>);

impl<S: State, O: Objective<S>, P: Pruners<S>> Model for Recording<S, O, P> {
    type State = Noted<S>;
    type Objective = Through<O>;
    type Pruners = Through<P>;

    fn problem(&self) -> &Problem<Noted<S>, Through<O>, Through<P>> {
        &self.0
    }

    fn note_cut(&self, at: &Noted<S>, mv: Option<&S::Move>, reason: Reason) {
        let name = match reason {
            Reason::Pruner(index) => P::NAMES[index],
            Reason::Bound => "bound",
        };
        let graph = &mut lock(&self.0.rules.notes).graph;
        match (at.node, mv) {
            (Some(node), Some(mv)) => graph.skip(node, mv, name),
            (Some(node), None) => graph.cut(node, name),
            (None, _) => {}
        }
        self.0.rules.stop_if_full(graph);
    }
}
