//! Nodes, and how a worker makes them and plays moves on them.

use super::{Line, Worker};
use crate::model::{
    Advice, Context, Coverage, Model, Move, MoveOf, Next, Objective, State, Stop, Survey, Weights,
};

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
        (self.depth, self.number) = (source.depth, source.number);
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

pub(super) type CursorOf<M> = <<M as Model>::State as State>::Cursor;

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
                self.context.meter.budget.note_partial();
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
            self.context.meter.budget.note_partial();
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

    /// What the plugin says of `node` in this `round`, if anything. Its moves go into `moves`, whose
    /// memory is used again. Like a sample, they stand for no move list.
    pub fn survey(
        &mut self,
        node: &Node<M::State>,
        round: usize,
        mut moves: Vec<Advice<MoveOf<M>>>,
    ) -> Option<Survey<MoveOf<M>>> {
        moves.clear();
        let mut survey = Survey { round, features: [0; 3], moves };
        node.state.survey(self.model.rules(), &mut self.context, &mut survey).then_some(survey)
    }

    /// Whether the plugin writes [`survey`](State::survey). It is asked with no time for any work.
    pub fn has_hints(&self) -> bool {
        let (problem, mut context) = (self.model.problem(), Context::detached(0));
        context.meter.halt(Stop::Interrupt);
        let mut survey = Survey { round: 0, features: [0; 3], moves: Vec::new() };
        problem.root.survey(&problem.rules, &mut context, &mut survey)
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

    /// How promising `node` is; higher is better.
    #[inline]
    pub fn guide(&self, node: &Node<M::State>, weights: &Weights) -> f64 {
        self.model.objective().guide(self.model.rules(), &node.state, node.depth, weights)
    }

    #[cold]
    #[inline(never)]
    fn record_move(&self, node: &mut Node<M::State>, mv: &MoveOf<M>) {
        if let Some(recorder) = self.run.recorder {
            node.number = recorder.played(node.number, mv, &node.state, node.depth);
        }
    }
}
