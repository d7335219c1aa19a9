//! Nodes, and how a worker makes them and plays moves on them.

use super::{Visited, Worker};
use crate::hash;
use crate::model::{Bound, Coverage, Model, MoveOf, Next, Objective, State, Survey, Weights};

/// A state in a search, which knows how many moves led to it. A [`Worker`] makes and changes it.
pub struct Node<S> {
    pub(super) state: S,
    pub(super) depth: u32,
    /// Its number in the graph, if the search is being recorded.
    pub(super) number: u32,
}

impl<S: State> Node<S> {
    /// The position.
    #[inline(always)]
    pub fn state(&self) -> &S {
        &self.state
    }

    /// The number of moves from the root.
    #[inline(always)]
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The bytes that a copy owns on the heap.
    #[inline(always)]
    pub fn heap_bytes(&self, rules: &S::Rules) -> usize {
        self.state.heap_bytes(rules)
    }
}

impl<S: Clone> Clone for Node<S> {
    #[inline]
    fn clone(&self) -> Self {
        Node { state: self.state.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.state.clone_from(&source.state);
        self.depth = source.depth;
        self.number = source.number;
    }
}

/// What [`Worker::undo`] needs to take a move back.
pub struct Undo<S: State> {
    undo: S::Undo,
    number: u32,
}

pub(super) type CursorOf<M> = <<M as Model>::State as State>::Cursor;

impl<M: Model> Worker<'_, M> {
    /// The node before any move.
    pub fn root(&mut self) -> Node<M::State> {
        let state = &self.model.problem().root;
        self.context.meter.scanned(state.heap_bytes(self.model.rules()) / 8);
        let mut root = Node { state: state.clone(), depth: 0, number: 0 };
        if let Some(recorder) = self.run.recorder {
            root.number = recorder.root(self.visited(&root));
        }
        root
    }

    /// A copy of `node`, with the time that this takes reported.
    #[inline]
    pub fn copy(&mut self, node: &Node<M::State>) -> Node<M::State> {
        self.context.meter.scanned(node.heap_bytes(self.model.rules()) / 8);
        node.clone()
    }

    /// The next move of a [`cursor`](Worker::cursor). If the list ends early, no exhaustion proves anything.
    #[inline(always)]
    pub fn next(&mut self, node: &Node<M::State>, cursor: &mut CursorOf<M>) -> Option<MoveOf<M>> {
        match node.state.next(self.model.rules(), cursor, &mut self.context) {
            Next::Move(mv) => Some(mv),
            Next::Done => None,
            Next::Partial => {
                self.context.meter.note_partial();
                None
            }
        }
    }

    /// Appends the moves worth weighing, found with this `effort`. Unless those are all that
    /// matter, no exhaustion proves anything.
    pub fn propose(
        &mut self,
        node: &Node<M::State>,
        effort: usize,
        moves: &mut Vec<MoveOf<M>>,
    ) -> Coverage {
        let coverage = self.suggest(node, effort, moves);
        if coverage == Coverage::Partial {
            self.context.meter.note_partial();
        }
        coverage
    }

    /// The same moves, as a hint of what to try first. Like a [`sample`](Worker::sample), it stands
    /// for no move list: unless it is complete, go through the list too before you report exhaustion.
    pub fn suggest(
        &mut self,
        node: &Node<M::State>,
        effort: usize,
        moves: &mut Vec<MoveOf<M>>,
    ) -> Coverage {
        self.context.effort = effort;
        node.state.propose(self.model.rules(), &mut self.context, moves)
    }

    /// Has the plugin fill in a `survey` of `node`, and returns whether it does. Like a sample, its
    /// moves stand for no move list.
    pub fn survey(&mut self, node: &Node<M::State>, survey: &mut Survey<MoveOf<M>>) -> bool {
        node.state.survey(self.model.rules(), &mut self.context, survey)
    }

    /// A move by the playout policy.
    pub fn sample(&mut self, node: &Node<M::State>) -> Option<MoveOf<M>> {
        node.state.sample(self.model.rules(), &mut self.context)
    }

    /// Plays a move on `node`.
    #[inline(always)]
    pub fn play(&mut self, node: &mut Node<M::State>, mv: &MoveOf<M>) -> Undo<M::State> {
        let mut undo = Undo { undo: node.state.apply(self.model.rules(), mv), number: 0 };
        node.depth += 1;
        if self.is_recording {
            undo.number = node.number;
            self.record_move(node, mv);
        }
        undo
    }

    /// Takes back the last move.
    #[inline(always)]
    pub fn undo(&self, node: &mut Node<M::State>, mv: &MoveOf<M>, undo: Undo<M::State>) {
        node.state.undo(self.model.rules(), mv, undo.undo);
        node.depth -= 1;
        if self.is_recording {
            node.number = undo.number;
        }
    }

    /// How promising `node` is; higher is better. Without a guide of the plugin's, that is the points
    /// earned, or under a least-cost goal the bound.
    #[inline]
    pub fn guide(&mut self, node: &Node<M::State>, weights: &Weights) -> f64 {
        let Node { state, depth, .. } = node;
        let rules = self.model.rules();
        let objective = self.model.objective();
        let guide = objective.guide(rules, state, *depth, weights);
        if !guide.is_nan() {
            return guide;
        }
        let goal = self.model.goal();
        if goal.minimises() {
            match objective.estimate(rules, state, *depth, &mut self.context.workspace) {
                Bound::Score(bound) => return -bound as f64,
                Bound::DeadEnd => return f64::MIN,
                Bound::Unknown => {}
            }
        }
        goal.merit(objective.earned(rules, state, *depth)) as f64
    }

    #[cold]
    #[inline(never)]
    fn record_move(&self, node: &mut Node<M::State>, mv: &MoveOf<M>) {
        if let Some(recorder) = self.run.recorder {
            node.number = recorder.played(node.number, mv, self.visited(node));
        }
    }

    /// At an exact length, one position at two depths is two states of the graph.
    #[cold]
    fn visited(&self, node: &Node<M::State>) -> Visited {
        let stage = if self.model.length().is_exact() { node.depth } else { 0 };
        let key = node.state.key(self.model.rules());
        let key = key.map(|key| hash::thorough(&(key, stage)));
        Visited { key, depth: node.depth, way: self.role.way }
    }
}
