//! How a worker judges moves and states: by pruners, bounds, the length and the threshold.

use super::node::CursorOf;
use super::window::{Cost, Window};
use super::{Node, Worker};
use crate::model::{Arrival, Bound, Goal, Merit, Model, MoveOf, NO_MERIT, Objective};
use crate::model::{Pruner, Pruners, Question, Score, State, Step, Workspace};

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

impl<'a, M: Model> Worker<'a, M> {
    /// The start of the move list of `node`, without the moves that pruners narrow it by.
    #[inline(always)]
    pub fn cursor(&mut self, node: &Node<M::State>) -> CursorOf<M> {
        self.cursor_after(node, None)
    }

    /// The same, where the move `last` has led to `node`: pruners may take off what undoes it.
    #[inline(always)]
    pub fn cursor_after(&mut self, node: &Node<M::State>, last: Option<&MoveOf<M>>) -> CursorOf<M> {
        let (rules, state) = (self.model.rules(), &node.state);
        let mut cursor = state.cursor(rules);
        // A recorded graph shows each move that is skipped.
        if !self.is_recording {
            let previous = last.filter(|_| !self.role.is_merging && self.skips_returns());
            let moves_left = (self.window.horizon - node.depth).saturating_sub(1);
            let (cursor, cuts) = (&mut cursor, &mut self.cuts);
            let question = &mut Narrow { rules, state, cursor, previous, moves_left, cuts };
            self.model.problem().pruners.ask(self.pruners, question);
        }
        cursor
    }

    /// Whether [`Pruner::undoes`] holds. An answer may need the way back to use up an exact length
    /// or to win points. And without a key that way is no detour, so it is counted and may be first.
    #[inline(always)]
    fn skips_returns(&self) -> bool {
        let goal = self.model.goal();
        !self.model.length().is_exact()
            && goal != Goal::MostPoints
            && (goal == Goal::LeastCost || !self.run.keeps_returns)
    }

    /// Whether to play `mv` from `node`, which the move `last` led to. It counts the node.
    #[inline(always)]
    pub fn admits(
        &mut self,
        node: &Node<M::State>,
        last: Option<&MoveOf<M>>,
        mv: &MoveOf<M>,
    ) -> bool {
        self.admits_unless_narrowed(0, node, last, mv)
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
        let narrowed = if self.is_recording { 0 } else { M::Pruners::NARROW_ALL };
        self.admits_unless_narrowed(narrowed, node, last, mv)
    }

    #[inline(always)]
    fn admits_unless_narrowed(
        &mut self,
        narrowed: u8,
        node: &Node<M::State>,
        last: Option<&MoveOf<M>>,
        mv: &MoveOf<M>,
    ) -> bool {
        let (model, Node { state, depth, .. }) = (self.model, node);
        let (is_merging, skips_returns) = (self.role.is_merging, self.skips_returns());
        let (previous, moves_left) =
            (last.filter(|_| !is_merging), self.window.horizon - depth - 1);
        // Narrowing stands in for a question only if it was shown as much as the question is.
        let question = &mut Before {
            at: (model.rules(), state, depth + 1),
            step: Step { mv, previous, moves_left },
            asks_before: if is_merging || skips_returns { !narrowed } else { u8::MAX },
            last: last.filter(|_| skips_returns),
            asks_undoes: if is_merging { u8::MAX } else { !narrowed },
            cost: cost(model, state, *depth).map(|cost| cost.after(1)),
            window: &mut self.window,
        };
        if let Some(index) = model.problem().pruners.ask(self.pruners, question) {
            self.note_cut(node, Some(mv), Some(index));
            return false;
        }
        self.context.meter.count_node();
        if model.goal().is_scored()
            && let Some(bound) = model.objective().bound_after(model.rules(), state, mv, *depth)
            && !self.wants(model.goal().merit(bound))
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
        let arrival = Arrival::new(last, window.horizon - depth, workspace);
        let (at, cost) = ((rules, state, depth), cost(model, state, depth));
        let question = &mut After { at, arrival, cost, window };
        if let Some(index) = model.problem().pruners.ask(self.pruners, question) {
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

    /// Whether lines that can reach the merit `bound`, and no more, are worth following. If not,
    /// they count as cut off by the threshold.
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

    /// Whether it neither merges states nor records a graph. A hot loop that takes this worker's
    /// `model` as an argument, and tests this, compiles without those cases and reads the rules once.
    #[inline(always)]
    pub fn is_plain(&mut self, model: &'a M) -> bool {
        debug_assert!(std::ptr::eq(self.model, model));
        self.model = model;
        !self.is_recording && !self.role.is_merging
    }

    /// Counts a cut by the pruner of this index, or else by the bound.
    #[inline(always)]
    fn note_cut(&mut self, node: &Node<M::State>, mv: Option<&MoveOf<M>>, pruner: Option<usize>) {
        if let Some(index) = pruner {
            self.cuts[index] += 1;
        }
        if self.is_recording {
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

struct Narrow<'q, S: State> {
    rules: &'q S::Rules,
    state: &'q S,
    cursor: &'q mut S::Cursor,
    previous: Option<&'q S::Move>,
    moves_left: u32,
    cuts: &'q mut [u64],
}

impl<S: State> Question<S> for Narrow<'_, S> {
    #[inline(always)]
    fn put_to<P: Pruner<S>>(&mut self, index: usize, pruner: &P) -> bool {
        let Narrow { rules, state, previous, moves_left, .. } = *self;
        self.cuts[index] +=
            u64::from(pruner.narrow(rules, state, self.cursor, previous, moves_left));
        false
    }
}

struct Before<'q, S: State> {
    /// With the depth after the move.
    at: (&'q S::Rules, &'q S, u32),
    step: Step<'q, S::Move>,
    last: Option<&'q S::Move>,
    /// The pruners to ask each question, a bit each.
    asks_before: u8,
    asks_undoes: u8,
    cost: Option<Cost>,
    window: &'q mut Window,
}

impl<S: State> Question<S> for Before<'_, S> {
    #[inline(always)]
    fn put_to<P: Pruner<S>>(&mut self, index: usize, pruner: &P) -> bool {
        let ((rules, state, depth), step) = (self.at, &self.step);
        self.asks_undoes >> index & 1 == 1
            && self.last.is_some_and(|last| pruner.undoes(rules, last, step.mv))
            || self.asks_before >> index & 1 == 1
                && self.window.cuts(pruner.before(rules, state, step), depth, self.cost)
    }
}

struct After<'q, S: State> {
    at: (&'q S::Rules, &'q S, u32),
    arrival: Arrival<'q, S::Move>,
    cost: Option<Cost>,
    window: &'q mut Window,
}

impl<S: State> Question<S> for After<'_, S> {
    #[inline(always)]
    fn put_to<P: Pruner<S>>(&mut self, _: usize, pruner: &P) -> bool {
        let (rules, state, depth) = self.at;
        self.window.cuts(pruner.on_arrival(rules, state, &mut self.arrival), depth, self.cost)
    }
}

/// The cost so far, under a least-cost goal.
#[inline(always)]
fn cost<M: Model>(model: &M, state: &M::State, depth: u32) -> Option<Cost> {
    let (rules, objective) = (model.rules(), model.objective());
    model.goal().minimises().then(|| Cost {
        paid: objective.score(rules, state, depth),
        cheapest_move: objective.cheapest_move(rules),
    })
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
        Bound::Unknown => Some(cost(model, state, depth).map_or(0, |cost| -cost.paid)),
    }
}
