//! How a worker judges moves and states: by pruners, bounds, the length and the threshold.

use super::node::CursorOf;
use super::window::{Cost, Window};
use super::{Node, Worker};
use crate::model::{Arrival, Bound, Goal, Merit, Model, MoveOf, NO_MERIT, Objective};
use crate::model::{Pruner, PrunerSet, Pruners, Question, Score, State, Step, Workspace};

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
    pub(crate) fn cursor_after(
        &mut self,
        node: &Node<M::State>,
        last: Option<&MoveOf<M>>,
    ) -> CursorOf<M> {
        let rules = self.model.rules();
        let mut cursor = node.state.cursor(rules);
        // A recorded graph shows each move that is skipped.
        if !self.is_recording {
            let shows_last = !self.role.is_merging && self.skips_returns();
            let question = &mut Narrow {
                rules,
                state: &node.state,
                cursor: &mut cursor,
                previous: if shows_last { last } else { None },
                moves_left: (self.window.horizon - node.depth).saturating_sub(1),
                cuts: &mut self.cuts,
            };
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
        self.admits_unless_narrowed(PrunerSet::NONE, node, last, mv)
    }

    /// The same for a move from the list of `cursor_after`, without asking
    /// again the pruners that have narrowed it.
    #[inline(always)]
    pub(super) fn admits_listed(
        &mut self,
        node: &Node<M::State>,
        last: Option<&MoveOf<M>>,
        mv: &MoveOf<M>,
    ) -> bool {
        let narrowed = if self.is_recording { PrunerSet::NONE } else { M::Pruners::NARROW_ALL };
        self.admits_unless_narrowed(narrowed, node, last, mv)
    }

    #[inline(always)]
    fn admits_unless_narrowed(
        &mut self,
        narrowed: PrunerSet,
        node: &Node<M::State>,
        last: Option<&MoveOf<M>>,
        mv: &MoveOf<M>,
    ) -> bool {
        let model = self.model;
        let Node { state, depth, .. } = node;
        let is_merging = self.role.is_merging;
        let skips_returns = self.skips_returns();
        // Narrowing stands in for a question only if it was shown as much as the question is.
        let not_narrowed = PrunerSet::ALL.without(narrowed);
        let question = &mut Before {
            rules: model.rules(),
            state,
            depth: depth + 1,
            step: Step {
                mv,
                previous: if is_merging { None } else { last },
                moves_left: self.window.horizon - depth - 1,
            },
            asks_before: if is_merging || skips_returns { not_narrowed } else { PrunerSet::ALL },
            last: if skips_returns { last } else { None },
            asks_undoes: if is_merging { PrunerSet::ALL } else { not_narrowed },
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
        let model = self.model;
        let rules = model.rules();
        let goal = model.goal();
        let state = &node.state;
        let depth = node.depth;
        let window = &mut self.window;
        let workspace = &mut self.context.workspace;
        let arrival = Arrival::new(last, window.horizon - depth, workspace);
        let cost = cost(model, state, depth);
        let question = &mut After { rules, state, depth, arrival, cost, window };
        if let Some(index) = model.problem().pruners.ask(self.pruners, question) {
            self.note_cut(node, None, Some(index));
            return CUT;
        }
        let bound = match best_case(model, state, depth, workspace) {
            Some(bound) if window.admits(bound) => bound,
            _ => {
                self.note_cut(node, None, None);
                return CUT;
            }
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
        if self.window.floor == NO_MERIT {
            return false;
        }
        match best_case(self.model, &node.state, node.depth, &mut self.context.workspace) {
            Some(bound) => !self.window.admits(bound),
            None => true,
        }
    }

    /// Whether it neither merges states nor records a graph. A hot loop that takes this worker's
    /// `model` as an argument, and tests this, compiles without those cases and reads the rules once.
    #[inline(always)]
    pub(super) fn is_plain(&mut self, model: &'a M) -> bool {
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
    rules: &'q S::Rules,
    state: &'q S,
    /// The depth after the move.
    depth: u32,
    step: Step<'q, S::Move>,
    last: Option<&'q S::Move>,
    /// The pruners to ask each question.
    asks_before: PrunerSet,
    asks_undoes: PrunerSet,
    cost: Option<Cost>,
    window: &'q mut Window,
}

impl<S: State> Question<S> for Before<'_, S> {
    #[inline(always)]
    fn put_to<P: Pruner<S>>(&mut self, index: usize, pruner: &P) -> bool {
        if self.asks_undoes.contains(index)
            && let Some(last) = self.last
            && pruner.undoes(self.rules, last, self.step.mv)
        {
            return true;
        }
        if !self.asks_before.contains(index) {
            return false;
        }
        let verdict = pruner.before(self.rules, self.state, &self.step);
        self.window.cuts(verdict, self.depth, self.cost)
    }
}

struct After<'q, S: State> {
    rules: &'q S::Rules,
    state: &'q S,
    depth: u32,
    arrival: Arrival<'q, S::Move>,
    cost: Option<Cost>,
    window: &'q mut Window,
}

impl<S: State> Question<S> for After<'_, S> {
    #[inline(always)]
    fn put_to<P: Pruner<S>>(&mut self, _: usize, pruner: &P) -> bool {
        let verdict = pruner.on_arrival(self.rules, self.state, &mut self.arrival);
        self.window.cuts(verdict, self.depth, self.cost)
    }
}

/// The cost so far, under a least-cost goal.
#[inline(always)]
fn cost<M: Model>(model: &M, state: &M::State, depth: u32) -> Option<Cost> {
    if !model.goal().minimises() {
        return None;
    }
    let paid = model.objective().score(model.rules(), state, depth);
    Some(Cost { paid, cheapest_move: model.objective().cheapest_move(model.rules()) })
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
