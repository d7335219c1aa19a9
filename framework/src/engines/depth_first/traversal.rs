//! Depth-first search on an explicit stack, so that memory alone limits its depth.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::Pass;
use super::ancestors::Ancestors;
use super::order::{Listed, Order};
use super::split::Branch;
use crate::engines::table::Visit;
use crate::model::{Model, MoveOf};
use crate::search::{Claim, Finding, Ranks, Worker, best_case, dispose, lock};
use crate::{Goal, Move, Next, Score, State, Stop};

/// Why a traversal returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pause {
    /// Nothing better is left in its part of the tree.
    Finished,
    /// Its time slice or its order's allowance ran out. It can go on.
    Yielded,
    /// The search has stopped.
    Stopped,
}

/// Why the hot loop returned.
enum Event {
    /// The limits are due a look, the stack is full or empty, or the order is spent.
    Housekeeping,
    /// The moves of an inherited state have run out.
    Inherited,
    /// The line ends in an answer, from which play may go on.
    Answer { score: Score, open: bool },
}

/// One move of the current line, with what remains to be tried in the state before it.
struct Frame<S: State, Cursor> {
    mv: S::Move,
    undo: S::Undo,
    cursor: Cursor,
    /// How many of its siblings were entered, itself included.
    rank: u32,
}

/// An answer that is not yet copied out: the first `shared` moves of the current line, then
/// `tail` backwards.
struct Held<Move> {
    score: Score,
    shared: usize,
    tail: Vec<Move>,
}

pub(crate) struct Traversal<'p, M: Model, O: Order<M::State>> {
    pass: &'p Pass<'p, M>,
    order: O,
    state: M::State,
    cursor: O::Cursor,
    rank: u32,
    frames: Vec<Frame<M::State, O::Cursor>>,
    ancestors: Ancestors<<M::State as State>::Key>,
    /// Whether keys are needed, for the table or the ancestors.
    remembers: bool,
    /// The states above this depth belong to other threads.
    base: u32,
    /// The states down to this depth were entered by another traversal, which may have handed
    /// some of their moves to others. So they are never recorded as searched.
    inherited: u32,
    held: Option<Held<MoveOf<M>>>,
    /// The revision of the best answer that the floor reflects.
    revision: u64,
    move_bytes: usize,
    claim: Claim,
}

impl<'p, M: Model, O: Order<M::State>> Traversal<'p, M, O> {
    /// A traversal of the whole tree.
    pub fn new(worker: &mut Worker<M>, pass: &'p Pass<'p, M>, order: O) -> Self {
        let state = worker.copy(&worker.model.problem().root);
        (worker.window.floor, worker.window.cap) = (pass.floor, pass.cap);
        let mut traversal = Traversal {
            pass,
            cursor: order.cursor(worker.model.rules(), &state),
            order,
            state,
            rank: 0,
            frames: Vec::new(),
            ancestors: Ancestors::new(),
            remembers: pass.skip_repeats || pass.table.is_some(),
            base: 0,
            inherited: 0,
            held: None,
            revision: 0,
            move_bytes: 0,
            claim: worker.run.budget.memory.claim(),
        };
        traversal.join_ancestors(worker.model, 0);
        traversal
    }

    /// Searches until this part of the tree is done, or `until` has passed.
    pub fn advance(&mut self, worker: &mut Worker<M>, until: Option<Instant>) -> Pause {
        let pause =
            if self.catch_up(worker) { self.search(worker, until) } else { Pause::Finished };
        self.offer_held(worker);
        pause
    }

    fn search(&mut self, worker: &mut Worker<M>, until: Option<Instant>) -> Pause {
        let model = worker.model;
        loop {
            if self.frames.len() == self.frames.capacity() {
                self.claim_memory(worker);
            }
            if worker.context.meter.is_due()
                && let Some(pause) = self.check_in(worker, until)
            {
                return pause;
            }
            let is_usual = worker.enabled == u8::MAX && !self.frames.is_empty();
            let event = match (self.remembers, is_usual) {
                (true, true) => self.run::<true, true>(worker),
                (true, false) => self.run::<true, false>(worker),
                (false, true) => self.run::<false, true>(worker),
                (false, false) => self.run::<false, false>(worker),
            };
            match event {
                Event::Housekeeping if self.order.is_spent() => return Pause::Yielded,
                Event::Housekeeping => {}
                Event::Inherited if self.inherited == self.base => return Pause::Finished,
                Event::Inherited => {
                    self.inherited -= 1;
                    self.pop::<true>(model);
                }
                Event::Answer { score, .. } if !self.found(worker, score) => {
                    return Pause::Finished;
                }
                Event::Answer { open: false, .. } => self.pop::<true>(model),
                Event::Answer { open: true, .. } => {}
            }
        }
    }

    /// The hot loop. It leaves all that is rare to its caller: without keys it then calls nothing, and
    /// the compiler can keep its variables in registers. The `USUAL` copy, for below the root with
    /// every pruner on, tests for neither.
    #[inline(never)]
    fn run<const KEYS: bool, const USUAL: bool>(&mut self, worker: &mut Worker<M>) -> Event {
        if USUAL {
            // No change, but now the compiler knows it.
            worker.enabled = u8::MAX;
        }
        let model = worker.model;
        let rules = model.rules();
        loop {
            if self.frames.len() == self.frames.capacity()
                || self.order.is_spent()
                || USUAL && self.frames.is_empty()
            {
                return Event::Housekeeping;
            }
            let depth = self.frames.len() as u32;
            // Points are won along the way, so the floor may have risen above this very state.
            let hopeless = model.goal() == Goal::MostPoints
                && best_case(model, &self.state, depth) < worker.window.floor;
            let last = self.frames.last().map(|frame| &frame.mv);
            let chosen = loop {
                if worker.context.meter.is_due() {
                    return Event::Housekeeping;
                } else if hopeless {
                    break None;
                }
                match self.order.next(rules, &self.state, &mut self.cursor, &mut worker.context) {
                    Next::Move(mv) if worker.admits(&self.state, depth, last, &mv) => {
                        break Some(mv);
                    }
                    Next::Move(_) => {}
                    Next::Done => break None,
                    Next::Partial => {
                        worker.note_partial();
                        break None;
                    }
                }
            };
            let Some(mv) = chosen else {
                if depth <= self.inherited {
                    return Event::Inherited;
                } else if KEYS {
                    self.record_searched(model, depth);
                }
                self.pop::<KEYS>(model);
                continue;
            };

            let undo = self.state.apply(rules, &mv);
            let Finding { answer, open } = worker.assess(&self.state, depth + 1);
            if if open { KEYS && !self.is_new(worker, depth + 1) } else { answer.is_none() } {
                self.state.undo(rules, &mv, undo);
                continue;
            }
            self.push(worker, mv, undo);
            if let Some(score) = answer {
                return Event::Answer { score, open };
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, worker: &mut Worker<M>, mv: MoveOf<M>, undo: <M::State as State>::Undo) {
        if mv.heap_bytes() > 0 {
            self.move_bytes += mv.heap_bytes();
            self.claim_memory(worker);
        }
        let child = self.order.cursor(worker.model.rules(), &self.state);
        let cursor = std::mem::replace(&mut self.cursor, child);
        let rank = std::mem::take(&mut self.rank).wrapping_add(1);
        self.frames.push(Frame { mv, undo, cursor, rank });
    }

    #[inline(always)]
    fn pop<const KEYS: bool>(&mut self, model: &M) {
        if KEYS {
            self.ancestors.pop(self.frames.len() as u32);
        }
        let Some(Frame { mv, undo, cursor, rank }) = self.frames.pop() else { return };
        self.state.undo(model.rules(), &mv, undo);
        self.order.close(std::mem::replace(&mut self.cursor, cursor));
        self.rank = rank;
        self.move_bytes -= mv.heap_bytes();
        if model.goal() == Goal::MostPoints
            && let Some(held) = self.held.as_mut().filter(|held| held.shared > self.frames.len())
        {
            held.shared -= 1;
            held.tail.push(mv);
        }
    }

    #[inline(never)]
    fn claim_memory(&mut self, worker: &mut Worker<M>) {
        if self.frames.len() == self.frames.capacity() {
            self.frames.reserve_exact(self.frames.len() / 8 + 32);
        }
        let frames = self.frames.capacity() * size_of::<Frame<M::State, O::Cursor>>();
        if !self.claim.cover(frames + self.move_bytes + self.ancestors.bytes()) {
            worker.out_of_memory();
        }
    }

    /// Whether the state just reached is neither dominated in the table nor a repeat.
    #[inline(never)]
    fn is_new(&mut self, worker: &mut Worker<M>, depth: u32) -> bool {
        let model = worker.model;
        let visit = Visit::of(model, &self.state, depth, self.pass.number);
        let Some(key) = self.state.key(model.rules()) else { return true };
        if self.pass.table.is_some_and(|table| table.covers(&key, visit)) {
            return false;
        }
        !self.pass.skip_repeats || {
            let is_new = self.ancestors.push(key, visit);
            self.claim_memory(worker);
            is_new
        }
    }

    fn join_ancestors(&mut self, model: &M, depth: u32) {
        if self.pass.skip_repeats
            && let Some(key) = self.state.key(model.rules())
        {
            self.ancestors.push(key, Visit::of(model, &self.state, depth, self.pass.number));
        }
    }

    #[inline(never)]
    fn record_searched(&self, model: &M, depth: u32) {
        if let Some(table) = self.pass.table
            && let Some(key) = self.state.key(model.rules())
        {
            table.record(key, Visit::of(model, &self.state, depth, self.pass.number));
        }
    }

    /// Deals with the answer at the end of the line. Returns `false` if no later one can matter.
    #[cold]
    fn found(&mut self, worker: &mut Worker<M>, score: Score) -> bool {
        let line = || self.frames.iter().map(|frame| frame.mv.clone());
        let goal = worker.model.goal();
        if let Some(sink) = self.pass.sink {
            if sink(&|| line().collect()).is_break() {
                worker.context.meter.halt(Stop::Finished);
            }
        } else if goal.is_ordered() && O::IS_LISTED {
            worker.context.meter.report();
            let ranks = self.frames.iter().map(|frame| frame.rank).collect();
            worker.run.offer(score, Some(ranks), || line().collect());
            return self.catch_up(worker);
        } else {
            self.held = Some(Held { score, shared: self.frames.len(), tail: Vec::new() });
            worker.hold(score);
            if goal != Goal::MostPoints || worker.should_offer(score, self.frames.len()) {
                self.offer_held(worker);
            }
        }
        true
    }

    fn offer_held(&mut self, worker: &mut Worker<M>) {
        if let Some(Held { score, shared, tail }) = self.held.take() {
            let shared = self.frames[..shared].iter().map(|frame| frame.mv.clone());
            worker.offer(score, || shared.chain(tail.into_iter().rev()).collect());
        }
    }

    /// Looks at the limits and at the other threads' answers.
    #[cold]
    fn check_in(&mut self, worker: &mut Worker<M>, until: Option<Instant>) -> Option<Pause> {
        /// Handing over a deeper stack would cost more than it gains.
        const MAX_SPLIT_DEPTH: usize = 2048;
        if !worker.context.meter.look() {
            return Some(Pause::Stopped);
        }
        if self.held.as_ref().is_some_and(|held| worker.should_offer(held.score, held.shared)) {
            self.offer_held(worker);
        }
        if !self.catch_up(worker) {
            return Some(Pause::Finished);
        }
        let late = until.is_some_and(|until| worker.context.meter.looked_at() >= until);
        (late && self.frames.len() < MAX_SPLIT_DEPTH).then_some(Pause::Yielded)
    }

    /// Lifts the floor to beat the best answer; to tie it, if that one comes later in an order that
    /// matters. Returns `false` if no answer can reach the floor.
    fn catch_up(&mut self, worker: &mut Worker<M>) -> bool {
        let run = worker.run;
        let revision = run.revision.load(Relaxed);
        if revision != self.revision
            && let Some(best) = &*lock(&run.best)
        {
            let wins_ties = best.ranks.as_ref().is_some_and(|ranks| self.position() < *ranks);
            let floor = run.best_merit().saturating_add((!wins_ties).into());
            worker.window.floor = worker.window.floor.max(floor);
            self.revision = revision;
        }
        worker.window.floor <= run.ceiling()
    }

    /// The ranks of the next line that this traversal will enter.
    fn position(&self) -> Ranks {
        self.frames.iter().map(|frame| frame.rank).chain([self.rank.wrapping_add(1)]).collect()
    }

    /// Ends the traversal. If the search has stopped, a deep stack does not hold up its caller.
    pub fn dispose(self, worker: &Worker<M>) {
        if worker.run.budget.stop().is_some() {
            dispose((self.frames, self.ancestors), self.claim.bytes());
        }
    }
}

impl<'p, M: Model> Traversal<'p, M, Listed> {
    /// Packs up the work that is left, for any thread to resume.
    pub(super) fn suspend(self) -> Branch<M::State> {
        let position = self.position();
        let (line, mut cursors): (Vec<_>, Vec<_>) =
            self.frames.into_iter().map(|frame| (frame.mv, frame.cursor)).unzip();
        cursors.push(self.cursor);
        cursors.drain(..self.base as usize);
        Branch { position, line, cursors }
    }

    pub(super) fn resume(
        worker: &mut Worker<M>,
        pass: &'p Pass<'p, M>,
        branch: Branch<M::State>,
    ) -> Self {
        let mut this = Traversal::new(worker, pass, Listed);
        this.inherited = branch.line.len() as u32;
        this.base = this.inherited + 1 - branch.cursors.len() as u32;
        let (mut line, mut cursors) = (branch.line.into_iter(), branch.cursors.into_iter());
        for (depth, rank) in (0..).zip(branch.position) {
            this.rank = rank.wrapping_sub(1);
            if depth >= this.base
                && let Some(cursor) = cursors.next()
            {
                this.cursor = cursor;
            }
            if let Some(mv) = line.next() {
                let undo = this.state.apply(worker.model.rules(), &mv);
                this.claim_memory(worker);
                this.push(worker, mv, undo);
                this.join_ancestors(worker.model, depth + 1);
            }
        }
        this
    }
}
