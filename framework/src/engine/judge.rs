//! How a worker judges moves and states: by pruners, bounds, the length and the threshold.

use super::account::{Merit, NO_MERIT};
use super::{Node, Worker};
use crate::model::{Arrival, Bound, Chain, Goal, Model, MoveOf, Objective, Pruners};
use crate::model::{Score, Step, Workspace};

/// What a state turned out to be.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Finding {
    /// Its score, if it is an answer worth offering.
    pub answer: Option<Score>,
    /// Whether its moves are worth trying.
    pub open: bool,
    /// If it is open, the highest merit that an answer at or after it can have.
    pub bound: Merit,
}

impl<M: Model> Worker<'_, M> {
    /// Whether to play `mv` from `node`, which the move `last` led to. It counts the node.
    #[inline(always)]
    pub fn admits(
        &mut self,
        node: &Node<M::State>,
        last: Option<&MoveOf<M>>,
        mv: &MoveOf<M>,
    ) -> bool {
        self.admits_by(self.switches.pruners(), node, last, mv)
    }

    /// The same for a move from the list of [`cursor_after`](Worker::cursor_after), without asking
    /// again the pruners that have narrowed it.
    #[inline(always)]
    pub fn admits_listed(
        &mut self,
        node: &Node<M::State>,
        last: Option<&MoveOf<M>>,
        mv: &MoveOf<M>,
    ) -> bool {
        let done = if self.is_usual() { M::Pruners::NARROW_ALL } else { 0 };
        self.admits_by(self.switches.pruners() & !done, node, last, mv)
    }

    /// `pruners` has a bit for each pruner to ask.
    #[inline(always)]
    fn admits_by(
        &mut self,
        pruners: u8,
        node: &Node<M::State>,
        last: Option<&MoveOf<M>>,
        mv: &MoveOf<M>,
    ) -> bool {
        let (model, window, Node { state, depth, .. }) = (self.model, &mut self.window, node);
        let previous = last.filter(|_| !self.role.is_merging);
        let step = Step { mv, previous, moves_left: window.horizon - depth - 1 };
        let paid = paid(model, state, *depth).map(|paid| paid + 1);
        let cuts = |verdict| window.cuts(verdict, depth + 1, paid);
        let at = (model.rules(), state);
        if let Some(index) = model.problem().pruners.before(pruners, at, &step, last, cuts) {
            self.note_cut(node, Some(mv), Some(index));
            return false;
        }
        self.context.meter.count_node();
        if model.goal().is_scored()
            && let Some(bound) = model.objective().bound_after(model.rules(), state, mv, *depth)
            && !window.admits(model.goal().merit(bound))
        {
            self.note_cut(node, Some(mv), None);
            return false;
        }
        true
    }

    /// Judges `node`, which the move `last` has just led to.
    #[inline(always)]
    pub fn assess(&mut self, node: &Node<M::State>, last: Option<&MoveOf<M>>) -> Finding {
        const CUT: Finding = Finding { answer: None, open: false, bound: NO_MERIT };
        let (model, window, state, depth) = (self.model, &mut self.window, &node.state, node.depth);
        let (rules, goal, workspace) = (model.rules(), model.goal(), &mut self.context.workspace);
        let (moves_left, paid) = (window.horizon - depth, paid(model, state, depth));
        let cuts = |verdict| window.cuts(verdict, depth, paid);
        let (arrival, enabled) =
            (&mut Arrival::new(last, moves_left, workspace), self.switches.pruners());
        if let Some(index) = model.problem().pruners.after(enabled, (rules, state), arrival, cuts) {
            self.note_cut(node, None, Some(index));
            return CUT;
        }
        let Some(bound) = best_case(model, state, depth, workspace).filter(|&at| window.admits(at))
        else {
            self.note_cut(node, None, None);
            return CUT;
        };
        if depth < model.length().fewest() || !model.objective().is_answer(rules, state) {
            return Finding { answer: None, open: window.reaches(depth + 1), bound };
        }
        let score = model.objective().score(rules, state, depth);
        Finding {
            answer: window.admits(goal.merit(score)).then_some(score),
            open: goal == Goal::MostPoints && window.reaches(depth + 1),
            bound,
        }
    }

    /// Whether a line that can reach the merit `bound` and no more is worth following.
    #[inline(always)]
    pub fn wants(&mut self, bound: Merit) -> bool {
        self.window.admits(bound)
    }

    /// Whether better answers have overtaken the bound of `node` since it was judged open.
    #[inline(always)]
    pub fn is_hopeless(&mut self, node: &Node<M::State>) -> bool {
        self.window.floor != NO_MERIT
            && !best_case(self.model, &node.state, node.depth, &mut self.context.workspace)
                .is_some_and(|bound| self.window.admits(bound))
    }

    /// Counts a cut by the pruner of this index, or else by the bound.
    #[inline(always)]
    fn note_cut(&mut self, node: &Node<M::State>, mv: Option<&MoveOf<M>>, pruner: Option<usize>) {
        if let Some(index) = pruner {
            self.cuts[index] += 1;
        }
        if self.switches.is_recording() {
            self.record_cut(node.number, mv, pruner);
        }
    }

    #[cold]
    #[inline(never)]
    fn record_cut(&self, at: u32, mv: Option<&MoveOf<M>>, pruner: Option<usize>) {
        if let Some(recorder) = self.run.recorder {
            recorder.cut(at, mv, pruner.map_or("bound", |index| M::Pruners::NAMES[index]));
        }
    }
}

/// The cost so far, under a least-cost goal.
#[inline(always)]
fn paid<M: Model>(model: &M, state: &M::State, depth: u32) -> Option<Score> {
    model.goal().minimises().then(|| model.objective().score(model.rules(), state, depth))
}

/// The highest merit that an answer at or after `state` can have; `None` at a dead end.
#[inline(always)]
pub(crate) fn best_case<M: Model>(
    model: &M,
    state: &M::State,
    depth: u32,
    workspace: &mut Workspace,
) -> Option<Merit> {
    let goal = model.goal();
    match model.objective().estimate(model.rules(), state, depth, workspace) {
        Bound::DeadEnd => None,
        Bound::Score(bound) => Some(goal.merit(bound)),
        Bound::Unknown if goal == Goal::MostPoints => Some(Merit::MAX),
        Bound::Unknown => Some(paid(model, state, depth).map_or(0, |paid| -paid)),
    }
}
