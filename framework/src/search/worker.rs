//! One thread of a search. Every engine judges moves and states through it, so that pruners,
//! bounds, lengths and counts mean the same in all of them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::run::{Merit, NO_MERIT, Run};
use super::{Meter, Stop};
use crate::model::{Chain, MAX_PRUNERS, Model, MoveOf, Reason};
use crate::{Context, Goal, Objective, Rng, Score, State, Step, Verdict};

/// Which lines are worth following now, and the nearest of those that were not.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Window {
    /// The lowest merit of interest.
    pub floor: Merit,
    /// The most moves of interest, and the most that the objective allows.
    pub cap: u32,
    pub horizon: u32,
    /// The best merit that the floor has cut off.
    pub next_floor: Merit,
    /// The fewest moves that the cap has cut off.
    pub next_cap: u32,
}

impl Window {
    pub fn new(horizon: u32) -> Self {
        Window { floor: NO_MERIT, cap: horizon, horizon, next_floor: NO_MERIT, next_cap: u32::MAX }
    }

    #[inline(always)]
    fn admits(&mut self, merit: Merit) -> bool {
        merit >= self.floor || {
            self.next_floor = self.next_floor.max(merit);
            false
        }
    }

    #[inline(always)]
    fn reaches(&mut self, moves: u32) -> bool {
        moves <= self.cap || {
            if moves <= self.horizon {
                self.next_cap = self.next_cap.min(moves);
            }
            false
        }
    }

    /// Applies a pruner's verdict on a state `depth` moves deep, with at least `paid` in costs.
    /// What a pruner needs counts toward the next floor or cap, so it never ends deepening.
    #[inline(always)]
    fn cuts(&mut self, verdict: Verdict, depth: u32, paid: Option<Score>) -> bool {
        match verdict {
            Verdict::Keep => false,
            Verdict::Cut => true,
            Verdict::Needs(more) => {
                !self.reaches(depth.saturating_add(more))
                    || paid.is_some_and(|paid| !self.admits(-paid - Score::from(more)))
            }
        }
    }
}

/// What a state turned out to be.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Finding {
    /// Its score, if it is an answer that reaches the floor.
    pub answer: Option<Score>,
    /// Whether its moves are worth trying.
    pub open: bool,
}

/// Aligned so that no two threads' counters share a cache line.
#[repr(align(128))]
pub(crate) struct Worker<'a, M: Model> {
    pub run: &'a Run<'a, M>,
    pub model: &'a M,
    pub context: Context<<M::State as State>::Scratch>,
    pub window: Window,
    /// Whether the engine merges states, and so must hide the previous move from pruners.
    pub merging: bool,
    pub cuts: [u64; MAX_PRUNERS],
    /// A bit for each pruner that is on.
    pub enabled: u8,
    offered_at: Instant,
    /// The node count at which the last attempt began.
    attempted_at: Option<u64>,
}

impl<'a, M: Model> Worker<'a, M> {
    pub fn new(run: &'a Run<'a, M>, seed: u64) -> Self {
        let meter = Meter::new(run.budget.clone());
        Worker {
            run,
            model: run.model,
            offered_at: meter.looked_at(),
            attempted_at: None,
            context: Context::new(Rng::new(seed), meter),
            window: Window::new(run.model.length().most()),
            merging: false,
            cuts: [0; MAX_PRUNERS],
            enabled: run.enabled,
        }
    }

    /// Whether to play `mv` from `state`, which `last` led to in `depth` moves. Counts the node.
    #[inline(always)]
    pub fn admits(
        &mut self,
        state: &M::State,
        depth: u32,
        last: Option<&MoveOf<M>>,
        mv: &MoveOf<M>,
    ) -> bool {
        let (model, window) = (self.model, &mut self.window);
        let previous = last.filter(|_| !self.merging);
        let step = Step { mv, previous, moves_left: window.horizon - depth - 1 };
        let paid = paid(model, state, depth).map(|paid| paid + 1);
        let cuts = |verdict| window.cuts(verdict, depth + 1, paid);
        let at = (model.rules(), state);
        if let Some(index) = model.problem().pruners.before(self.enabled, at, &step, last, cuts) {
            self.cuts[index] += 1;
            model.note_cut(state, Some(mv), Reason::Pruner(index));
            return false;
        }
        self.context.meter.count_node();
        if model.goal().is_scored()
            && let Some(bound) = model.objective().bound_after(model.rules(), state, mv, depth)
            && !window.admits(model.goal().merit(bound))
        {
            model.note_cut(state, Some(mv), Reason::Bound);
            return false;
        }
        true
    }

    /// Judges a state that is `depth` moves deep.
    #[inline(always)]
    pub fn assess(&mut self, state: &M::State, depth: u32) -> Finding {
        const CUT: Finding = Finding { answer: None, open: false };
        let (model, window) = (self.model, &mut self.window);
        let (rules, goal) = (model.rules(), model.goal());
        let (moves_left, paid) = (window.horizon - depth, paid(model, state, depth));
        let cuts = |verdict| window.cuts(verdict, depth, paid);
        if let Some(index) =
            model.problem().pruners.after(self.enabled, (rules, state), moves_left, cuts)
        {
            self.cuts[index] += 1;
            model.note_cut(state, None, Reason::Pruner(index));
            return CUT;
        }
        if !window.admits(best_case(model, state, depth)) {
            model.note_cut(state, None, Reason::Bound);
            return CUT;
        }
        if depth < model.length().fewest() || !model.objective().is_answer(rules, state) {
            return Finding { answer: None, open: window.reaches(depth + 1) };
        }
        let score = model.objective().score(rules, state, depth);
        Finding {
            answer: window.admits(goal.merit(score)).then_some(score),
            open: goal == Goal::MostPoints && window.reaches(depth + 1),
        }
    }

    /// Hands in an answer whose place in the order is unknown, and raises the floor above it.
    pub fn offer(&mut self, score: Score, moves: impl FnOnce() -> Arc<[MoveOf<M>]>) {
        self.context.meter.report();
        self.run.offer(score, None, moves);
        self.raise_floor();
        self.context.meter.look();
        self.offered_at = self.context.meter.looked_at();
    }

    /// Whether to hand in an answer of `length` moves now. Copying a long line at every step of a
    /// dive would take quadratic time, so it waits until the copy is a small share of the work.
    pub fn should_offer(&self, score: Score, length: usize) -> bool {
        let waited = self.context.meter.looked_at() - self.offered_at;
        length <= 64
            || waited >= Duration::from_micros(2 * length as u64)
            || self.model.goal().merit(score) >= self.run.ceiling()
    }

    /// Lifts the floor above an answer that is found and not yet handed in.
    pub fn hold(&mut self, score: Score) {
        self.window.floor = self.model.goal().merit(score).saturating_add(1);
    }

    /// Lifts the floor above the best answer of any thread.
    pub fn raise_floor(&mut self) {
        let best = self.run.best_merit();
        if best != NO_MERIT {
            self.window.floor = self.window.floor.max(best.saturating_add(1));
        }
    }

    /// Says whether an engine that tries again and again may do so once more. An attempt in which
    /// every move was skipped counts as a node, or a node limit would never come.
    pub fn begin_attempt(&mut self) -> bool {
        let meter = &mut self.context.meter;
        if self.attempted_at == Some(meter.nodes()) {
            meter.count_node();
        }
        self.attempted_at = Some(meter.nodes());
        meter.look()
    }

    /// Gives up the proof, because a move list ended early.
    #[cold]
    pub fn note_partial(&self) {
        self.run.partial.store(true, Relaxed);
    }

    #[cold]
    pub fn out_of_memory(&mut self) {
        self.context.meter.halt(Stop::Memory);
    }

    /// A clone of `state`, with the time that this takes reported.
    pub fn copy(&mut self, state: &M::State) -> M::State {
        self.copy_over(None, state)
    }

    /// The same, in the memory of a `spare` state if there is one.
    pub fn copy_over(&mut self, spare: Option<M::State>, state: &M::State) -> M::State {
        self.context.meter.scanned(state.heap_bytes(self.model.rules()) / 8);
        let Some(mut copy) = spare else { return state.clone() };
        copy.clone_from(state);
        copy
    }
}

/// The cost so far, under a least-cost goal.
#[inline(always)]
fn paid<M: Model>(model: &M, state: &M::State, depth: u32) -> Option<Score> {
    model.goal().minimises().then(|| model.objective().score(model.rules(), state, depth))
}

/// The highest merit that an answer at or after `state` can have.
#[inline(always)]
pub(crate) fn best_case<M: Model>(model: &M, state: &M::State, depth: u32) -> Merit {
    if !model.goal().is_scored() {
        return 0;
    }
    let bound = model.objective().bound(model.rules(), state, depth);
    bound
        .or_else(|| paid(model, state, depth))
        .map_or(Merit::MAX, |bound| model.goal().merit(bound))
}
