//! Depth-first search on an explicit stack, so that memory alone limits its depth.

use std::cmp::Ordering;
use std::sync::atomic::Ordering::Relaxed;

use super::Pass;
use super::ancestors::Ancestors;
use super::order::Order;
use super::split::Branch;
use crate::engine::{Handle, Line, Model, MoveOf, Node, Undo, Worker, dispose};
use crate::model::{Claim, Goal, Move, Objective, Score, State, Stop};

/// Why a traversal returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::engines) enum Pause {
    /// Nothing better is left in its part of the tree.
    Finished,
    /// Its time slice, its nodes or its order's allowance ran out. It can go on.
    Yielded,
    /// The search has stopped.
    Stopped,
}

/// Why the hot loop returned.
enum Event<S: State> {
    /// The limits are due a look, the stack is full, or the order is a slow one.
    Housekeeping,
    /// The moves of an inherited state have run out.
    Inherited,
    /// A move, played but not yet on the stack, has reached an answer or the depth of a split.
    Reached { mv: S::Move, undo: Undo<S>, answer: Option<Score>, open: bool },
}

/// One move of the current line, with what remains to be tried in the state before it.
struct Frame<S: State, Cursor> {
    mv: S::Move,
    undo: Undo<S>,
    cursor: Cursor,
}

pub(in crate::engines) struct Traversal<'p, M: Model, O: Order<M>> {
    pass: &'p Pass<'p, M>,
    order: O,
    node: Node<M::State>,
    cursor: O::Cursor,
    frames: Vec<Frame<M::State, O::Cursor>>,
    ancestors: Ancestors<<M::State as State>::Key>,
    /// The depth at which the tree is dealt out to parts; 0 if it is not. Above it, this part sees
    /// only some lines from each state, so the table is not used there.
    split_depth: u32,
    /// The states above this depth belong to other threads.
    base: usize,
    /// The rank of the current move in each inherited state: the root, and those that another
    /// traversal entered. Others may hold some of their moves, so they are never recorded as searched.
    ///
    /// Ranks only have to put branches in order, so they rise only when one is packed or left.
    ranks: Vec<u32>,
    /// The last line that was handed out, and how many moves it shares with the current one.
    line: Line<MoveOf<M>>,
    shared: usize,
    heap_bytes: usize,
    claim: Claim,
}

impl<'p, M: Model, O: Order<M>> Traversal<'p, M, O> {
    /// A traversal of the whole tree.
    pub fn new(worker: &mut Worker<M>, pass: &'p Pass<'p, M>, mut order: O) -> Self {
        let node = worker.root();
        let mut traversal = Traversal {
            pass,
            cursor: order.cursor(worker, &node, None),
            order,
            node,
            frames: Vec::new(),
            ancestors: Ancestors::new(),
            split_depth: pass
                .frontier
                .map(|it| it.0)
                .or(worker.split().map(|it| it.depth))
                .unwrap_or(0),
            base: 0,
            ranks: vec![0],
            line: Line::new(),
            shared: 0,
            heap_bytes: 0,
            claim: worker.claim(),
        };
        traversal.join_ancestors(worker);
        traversal
    }

    /// Searches until this part of the tree is done, or the meter's alarm rings.
    pub fn advance(&mut self, worker: &mut Worker<M>, mut table: Option<&mut Handle<M>>) -> Pause {
        let model = worker.model();
        let is_plain = O::IS_LISTED && !self.pass.skips_repeats && worker.is_plain(model);
        worker.catch_up();
        loop {
            if self.frames.len() == self.frames.capacity() {
                self.claim_memory(worker);
            }
            // If a helper's bound has passed the threshold, all that is left counts as cut off.
            let ceiling = worker.ceiling();
            if !worker.running() {
                return Pause::Stopped;
            } else if !worker.wants(ceiling) || self.pass.has_run_away.load(Relaxed) {
                return Pause::Finished;
            } else if worker.meter().has_rung() {
                return Pause::Yielded;
            }
            let event = if !O::IS_LISTED || !is_plain {
                self.descend::<false, false>(worker, model, table.as_deref_mut())
            } else if M::State::switch(model.rules()) {
                self.descend::<true, true>(worker, model, None)
            } else {
                self.descend::<true, false>(worker, model, None)
            };
            match event {
                Event::Housekeeping if self.order.is_spent() => return Pause::Yielded,
                Event::Housekeeping => {}
                Event::Inherited if self.depth() == self.base => return Pause::Finished,
                Event::Inherited => {
                    self.ranks.pop();
                    self.pop::<false>(worker);
                }
                Event::Reached { mv, undo, answer, open } => {
                    self.push(worker, mv, undo);
                    let is_own = self.is_own(worker);
                    if let Some(score) = answer.filter(|_| is_own || self.pass.sink.is_none()) {
                        self.found(worker, score);
                    }
                    if !open || !is_own && self.node.depth() == self.split_depth {
                        self.pop::<false>(worker);
                    }
                }
            }
        }
    }

    /// The hot loop: it tries moves until something rare happens, and leaves that to its caller.
    ///
    /// A `PLAIN` search needs no keys and records nothing. Its loop then calls no function, so the
    /// compiler keeps its variables in registers. It has a copy for each [`State::switch`].
    #[inline(never)]
    fn descend<'a, const PLAIN: bool, const SWITCH: bool>(
        &mut self,
        worker: &mut Worker<'a, M>,
        model: &'a M,
        mut table: Option<&mut Handle<M>>,
    ) -> Event<M::State> {
        // This always holds. Testing it lets the compiler drop the same tests from all that it inlines.
        let is_as_compiled = |worker: &mut Worker<'a, M>| {
            let is_plain = worker.is_plain(model);
            !PLAIN || is_plain && M::State::switch(model.rules()) == SWITCH
        };
        if !is_as_compiled(worker) {
            return Event::Housekeeping;
        }
        loop {
            if PLAIN && !is_as_compiled(worker) || self.frames.len() == self.frames.capacity() {
                return Event::Housekeeping;
            }
            // Points are won along the way, so the floor may have risen above this very state.
            let is_hopeless = model.goal() == Goal::MostPoints && worker.is_hopeless(&self.node);
            let last = self.frames.last().map(|frame| &frame.mv);
            let chosen = loop {
                if worker.meter().is_due() || self.order.is_spent() {
                    return Event::Housekeeping;
                } else if is_hopeless {
                    break None;
                }
                match self.order.next(worker, &mut self.node, last, &mut self.cursor) {
                    Some(mv) if O::IS_LISTED && !worker.admits_listed(&self.node, last, &mv) => {}
                    Some(mv) if !O::IS_LISTED && !worker.admits(&self.node, last, &mv) => {}
                    chosen => break chosen,
                }
            };
            let Some(mv) = chosen else {
                if self.frames.len() < self.ranks.len() {
                    return Event::Inherited;
                } else if !PLAIN
                    && let Some(table) = &mut table
                    && self.node.depth() >= self.split_depth
                {
                    record(table, worker, &self.node);
                }
                self.pop::<PLAIN>(worker);
                continue;
            };

            let undo = worker.play(&mut self.node, &mv);
            let finding = worker.assess(&self.node, Some(&mv));
            let is_worthwhile = match finding.open {
                true => PLAIN || self.is_new(worker, table.as_deref_mut()),
                false => finding.answer.is_some(),
            };
            if !is_worthwhile {
                worker.undo(&mut self.node, &mv, undo);
                continue;
            }
            if finding.answer.is_some() || self.node.depth() == self.split_depth {
                return Event::Reached { mv, undo, answer: finding.answer, open: finding.open };
            }
            // This spares the loop a call that would grow the stack.
            assert!(self.frames.len() != self.frames.capacity());
            self.push(worker, mv, undo);
            if !O::IS_LISTED {
                return Event::Housekeeping;
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, worker: &mut Worker<M>, mv: MoveOf<M>, undo: Undo<M::State>) {
        let bytes = mv.heap_bytes() + O::heap_bytes(&self.cursor);
        if bytes > 0 {
            self.heap_bytes += bytes;
            self.claim_memory(worker);
        }
        let child = self.order.cursor(worker, &self.node, Some((&self.cursor, &mv)));
        let cursor = std::mem::replace(&mut self.cursor, child);
        self.frames.push(Frame { mv, undo, cursor });
    }

    #[inline(always)]
    fn pop<const PLAIN: bool>(&mut self, worker: &Worker<M>) {
        if !PLAIN {
            self.ancestors.pop(self.node.depth());
        }
        let Some(Frame { mv, undo, cursor }) = self.frames.pop() else { return };
        worker.undo(&mut self.node, &mv, undo);
        self.heap_bytes -= mv.heap_bytes() + O::heap_bytes(&cursor);
        self.order.close(std::mem::replace(&mut self.cursor, cursor));
        if worker.model().goal() == Goal::MostPoints {
            self.shared = self.shared.min(self.frames.len());
        }
    }

    #[inline(never)]
    fn claim_memory(&mut self, worker: &mut Worker<M>) {
        let depth = self.frames.len();
        if depth >= self.pass.runaway_depth {
            self.pass.has_run_away.store(true, Relaxed);
        }
        let has_room =
            depth < self.frames.capacity() || self.frames.try_reserve_exact(depth / 8 + 32).is_ok();
        let frames = self.frames.capacity() * size_of::<Frame<M::State, O::Cursor>>();
        if !has_room || !self.claim.cover(frames + self.heap_bytes + self.ancestors.bytes()) {
            worker.stop(Stop::Memory);
        }
    }

    /// Whether the state just reached is neither covered by the table nor a repeat.
    #[inline(never)]
    fn is_new(&mut self, worker: &mut Worker<M>, table: Option<&mut Handle<M>>) -> bool {
        let table = table.filter(|_| self.node.depth() >= self.split_depth);
        !table.is_some_and(|table| table.covers(worker, &self.node)) && self.join_ancestors(worker)
    }

    /// Whether the current state belongs to this part. Those above the split belong to the first.
    fn is_own(&self, worker: &Worker<M>) -> bool {
        match (self.pass.frontier, worker.split(), self.node.depth().cmp(&self.split_depth)) {
            (Some((_, count)), _, Ordering::Equal) => {
                count();
                false
            }
            (_, Some(split), Ordering::Equal) => {
                split.owns(worker.model(), &self.node, || self.moves())
            }
            (_, Some(split), Ordering::Less) => split.part.number == 1,
            _ => true,
        }
    }

    fn moves(&self) -> Vec<MoveOf<M>> {
        self.frames.iter().map(|frame| frame.mv.clone()).collect()
    }

    /// Returns `false` if the current state is a repeat that is to be skipped.
    #[inline(always)]
    fn join_ancestors(&mut self, worker: &mut Worker<M>) -> bool {
        if !self.pass.skips_repeats {
            return true;
        }
        let (model, state, depth) = (worker.model(), self.node.state(), self.node.depth());
        let (rules, goal) = (model.rules(), model.goal());
        // A mirror image of an ancestor leads to no better answer, but to others. A pruner that reads
        // the previous move may have left only those.
        let is_exact = goal.is_ordered() || worker.is_plain(model) || self.pass.sink.is_some();
        let Some(key) = (if is_exact { state.exact_key(rules) } else { state.key(rules) }) else {
            return true;
        };
        let earned = goal.merit(model.objective().earned(rules, state, depth));
        let is_new = self.ancestors.push(key, earned, depth);
        self.claim_memory(worker);
        is_new
    }

    /// Deals with the answer at the end of the line.
    #[cold]
    fn found(&mut self, worker: &mut Worker<M>, score: Score) {
        let Some(sink) = self.pass.sink else {
            let model = worker.model();
            return worker.offer(score, || self.line(model));
        };
        if sink(&|| self.moves()).is_break() {
            worker.stop(Stop::Finished);
        }
    }

    /// The current line. For most points every step may be an answer, so it builds on the last one.
    pub fn line(&mut self, model: &M) -> Line<MoveOf<M>> {
        let shared = if model.goal() == Goal::MostPoints { self.shared } else { 0 };
        let rest = self.frames[shared..].iter();
        self.line = rest.fold(self.line.prefix(shared), |line, frame| line.then(frame.mv.clone()));
        self.shared = self.frames.len();
        self.line.clone()
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Ends the traversal, without a long pause for a deep stack.
    pub fn dispose(self) {
        dispose((self.frames, self.ancestors), self.claim.bytes());
    }

    /// Packs up the work that is left, for any thread to resume.
    pub(super) fn suspend(self) -> Branch<MoveOf<M>, O::Cursor> {
        let mut position = self.ranks;
        position.last_mut().into_iter().for_each(|rank| *rank = rank.wrapping_add(1));
        position.resize(self.frames.len() + 1, 0);
        let (line, mut cursors): (Vec<_>, Vec<_>) =
            self.frames.into_iter().map(|frame| (frame.mv, frame.cursor)).unzip();
        cursors.push(self.cursor);
        cursors.drain(..self.base);
        Branch { position, line, cursors }
    }

    /// Takes up the work of `branch` in place of the whole tree.
    pub(super) fn resume(&mut self, worker: &mut Worker<M>, branch: Branch<MoveOf<M>, O::Cursor>) {
        self.ranks = branch.position;
        self.base = self.ranks.len() - branch.cursors.len();
        let (mut line, mut cursors) = (branch.line.into_iter(), branch.cursors.into_iter());
        for depth in 0..self.ranks.len() {
            if depth >= self.base
                && let Some(cursor) = cursors.next()
            {
                self.cursor = cursor;
            }
            if let Some(mv) = line.next() {
                let undo = worker.play(&mut self.node, &mv);
                self.claim_memory(worker);
                self.push(worker, mv, undo);
                self.join_ancestors(worker);
            }
        }
    }
}

#[inline(never)]
fn record<M: Model>(table: &mut Handle<M>, worker: &mut Worker<M>, node: &Node<M::State>) {
    table.record(worker, node);
}
