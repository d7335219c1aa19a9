//! Nodes, and how a worker lists and plays their moves.

use super::{Line, Worker};
use crate::model::{Chain, Coverage, Model, Move, MoveOf, Next, Objective, Score, State, Weights};

/// A state in a search, which knows how many moves led to it. A [`Worker`] makes and changes it.
pub struct Node<S> {
    pub(super) state: S,
    pub(super) depth: u32,
    /// Its number in the graph, if the search is being recorded.
    pub(super) number: u32,
}

impl<S> Node<S> {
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
}

/// What [`Worker::undo`] needs to take a move back.
pub struct Undo<S: State> {
    undo: S::Undo,
    number: u32,
}

/// Hears of every move and every cut. The root has the number 0.
pub(crate) trait Recorder<S: State>: Sync {
    /// Notes that `mv` led from the node `from` to `state`, and returns that one's number.
    fn played(&self, from: u32, mv: &S::Move, state: &S, depth: u32) -> u32;

    /// Notes a cut: of `mv` from the node `at`, or else of that node.
    fn cut(&self, at: u32, mv: Option<&S::Move>, reason: &'static str);
}

type CursorOf<M> = <<M as Model>::State as State>::Cursor;

impl<M: Model> Worker<'_, M> {
    /// The node before any move.
    pub fn root(&mut self) -> Node<M::State> {
        let state = &self.model.problem().root;
        self.context.meter.scanned(state.heap_bytes(self.model.rules()) / 8);
        Node { state: state.clone(), depth: 0, number: 0 }
    }

    /// The node at the end of `line`, unless the search stops on the way.
    pub fn replay(&mut self, line: &Line<MoveOf<M>>) -> Option<Node<M::State>> {
        let mut node = self.root();
        for mv in line.moves() {
            self.play(&mut node, mv);
            self.context.meter.scanned(32 + mv.heap_bytes()).then_some(())?;
        }
        Some(node)
    }

    /// A copy of `node`, with the time that this takes reported.
    #[inline]
    pub fn copy(&mut self, node: &Node<M::State>) -> Node<M::State> {
        self.copy_over(None, node)
    }

    /// The same, in the memory of a `spare` node if there is one.
    #[inline]
    pub fn copy_over(
        &mut self,
        spare: Option<Node<M::State>>,
        node: &Node<M::State>,
    ) -> Node<M::State> {
        self.context.meter.scanned(self.heap_bytes(node) / 8);
        let state = match spare {
            Some(Node { mut state, .. }) => {
                state.clone_from(&node.state);
                state
            }
            None => node.state.clone(),
        };
        Node { state, ..*node }
    }

    /// The bytes that a copy of `node` owns on the heap.
    #[inline(always)]
    pub fn heap_bytes(&self, node: &Node<M::State>) -> usize {
        node.state.heap_bytes(self.model.rules())
    }

    /// The start of the move list of `node`.
    #[inline(always)]
    pub fn cursor(&mut self, node: &Node<M::State>) -> CursorOf<M> {
        self.cursor_after(node, None)
    }

    /// The same, where the move `last` has led to `node`: pruners may take off what undoes it.
    #[inline(always)]
    pub fn cursor_after(&mut self, node: &Node<M::State>, last: Option<&MoveOf<M>>) -> CursorOf<M> {
        let (model, rules) = (self.model, self.model.rules());
        let mut cursor = node.state.cursor(rules);
        if self.is_usual() {
            let moves_left = (self.window.horizon - node.depth).saturating_sub(1);
            model.problem().pruners.narrow(
                (rules, &node.state),
                &mut cursor,
                last,
                moves_left,
                &mut self.cuts,
            );
        }
        cursor
    }

    /// The next move of that list. If the list ends early, no exhaustion proves anything.
    #[inline(always)]
    pub fn next(&mut self, node: &Node<M::State>, cursor: &mut CursorOf<M>) -> Option<MoveOf<M>> {
        match node.state.next(self.model.rules(), cursor, &mut self.context) {
            Next::Move(mv) => Some(mv),
            Next::Done => None,
            Next::Partial => {
                self.context.meter.budget.note_partial();
                None
            }
        }
    }

    /// Appends the moves worth weighing, found with this `effort`. Unless that is all of them, the
    /// engine must not claim exhaustion, or must try the rest of the list too.
    pub fn propose(
        &mut self,
        node: &Node<M::State>,
        effort: usize,
        moves: &mut Vec<MoveOf<M>>,
    ) -> Coverage {
        self.context.effort = effort;
        node.state.propose(self.model.rules(), &mut self.context, moves)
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
        if self.switches.is_recording() {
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
        if self.switches.is_recording() {
            node.number = undo.number;
        }
    }

    /// How promising `node` is; higher is better.
    #[inline]
    pub fn guide(&self, node: &Node<M::State>, weights: &Weights) -> f64 {
        self.model.objective().guide(self.model.rules(), &node.state, node.depth, weights)
    }

    /// The cost paid or the points won, were play to end at `node`.
    #[inline(always)]
    pub fn score(&self, node: &Node<M::State>) -> Score {
        self.model.objective().score(self.model.rules(), &node.state, node.depth)
    }

    #[cold]
    #[inline(never)]
    fn record_move(&self, node: &mut Node<M::State>, mv: &MoveOf<M>) {
        if let Some(recorder) = self.run.recorder {
            node.number = recorder.played(node.number, mv, &node.state, node.depth);
        }
    }
}
