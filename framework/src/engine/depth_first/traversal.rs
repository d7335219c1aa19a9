//! Depth-first search on an explicit stack, so that memory alone limits its depth.

use super::ancestors::Ancestors;
use super::order::MoveOrder;
use super::sweep::Branch;
use super::{Pause, Repeats};
use crate::engine::{Handle, Line, Model, MoveOf, Node, Undo, Worker, dispose};
use crate::model::{Claim, Goal, KeyOf, Move, Objective, Score, State, Stop};

/// Why the hot loop returned.
enum Event<S: State> {
    /// The limits are due a look, the stack is full, or the order is a slow one.
    Housekeeping,
    /// The moves of an inherited state have run out.
    Inherited,
    /// A move, played but not yet on the stack, has reached an answer.
    Answer { mv: S::Move, undo: Undo<S>, score: Score, open: bool },
}

/// One move of the current line, with what remains to be tried in the state before it.
struct Frame<S: State, Cursor> {
    mv: S::Move,
    undo: Undo<S>,
    cursor: Cursor,
}

pub(super) struct Traversal<M: Model, O: MoveOrder<M>> {
    order: O,
    repeats: Repeats,
    node: Node<M::State>,
    cursor: O::Cursor,
    stack: Stack<Frame<M::State, O::Cursor>, KeyOf<M>>,
    /// The states above this depth belong to other threads or parts.
    base: usize,
    /// The rank of the current move in each inherited state: the root, and those that another
    /// traversal entered. Others may hold some of their moves, so they are never recorded as searched.
    ///
    /// Ranks only have to put branches in order, so they rise only when one is packed or left.
    ranks: Vec<u32>,
    /// The last line that was handed out, and how many moves it shares with the current one.
    line: Line<MoveOf<M>>,
    shared: usize,
    has_run_away: bool,
}

/// What grows with the depth.
struct Stack<F: Send + 'static, K: Send + 'static> {
    frames: Vec<F>,
    ancestors: Ancestors<K>,
    /// What the frames own on the heap.
    heap_bytes: usize,
    claim: Claim,
}

impl<F: Send + 'static, K: Send + 'static> Drop for Stack<F, K> {
    fn drop(&mut self) {
        let frames = std::mem::take(&mut self.frames);
        let ancestors = std::mem::replace(&mut self.ancestors, Ancestors::new());
        dispose((frames, ancestors), self.claim.bytes());
    }
}

impl<M: Model, O: MoveOrder<M>> Traversal<M, O> {
    /// A traversal of the whole tree.
    pub fn new(worker: &mut Worker<M>, mut order: O, repeats: Repeats) -> Self {
        let node = worker.root();
        let ancestors = Ancestors::new();
        let mut traversal = Traversal {
            cursor: order.cursor(worker, &node, None),
            order,
            repeats,
            node,
            stack: Stack { frames: Vec::new(), ancestors, heap_bytes: 0, claim: worker.claim() },
            base: 0,
            ranks: vec![0],
            line: Line::new(),
            shared: 0,
            has_run_away: false,
        };
        traversal.join_ancestors(worker);
        traversal
    }

    /// Searches until its share of the tree is done, or the turn is over.
    pub fn advance(&mut self, worker: &mut Worker<M>, mut table: Option<&mut Handle<M>>) -> Pause {
        let model = worker.model();
        let is_plain = self.repeats != Repeats::Skipped && worker.is_plain(model);
        loop {
            if self.is_stack_full() {
                self.claim_memory(worker);
            }
            if !worker.has_turn() {
                return Pause::Yielded;
            }
            if self.has_run_away {
                return Pause::GaveUp;
            }
            // If a member's bound has passed the threshold, all that is left counts as cut off.
            if !worker.wants(worker.run.common.account.ceiling()) {
                return Pause::Finished;
            }
            let event = if !O::IS_LISTED || !is_plain {
                self.descend::<false, false>(worker, model, table.as_deref_mut())
            } else if M::State::switch(model.rules()) {
                self.descend::<true, true>(worker, model, None)
            } else {
                self.descend::<true, false>(worker, model, None)
            };
            match event {
                Event::Housekeeping if self.order.is_spent() => return Pause::GaveUp,
                Event::Housekeeping => {}
                Event::Inherited if self.depth() == self.base => return Pause::Finished,
                Event::Inherited => {
                    self.ranks.pop();
                    self.step_back(worker);
                }
                Event::Answer { mv, undo, score, open } => {
                    self.step_on(worker, mv, undo);
                    self.found(worker, score);
                    if !open {
                        self.step_back(worker);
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
            if PLAIN && !is_as_compiled(worker) || self.is_stack_full() {
                return Event::Housekeeping;
            }
            // Points are won along the way, so the floor may have risen above this very state.
            let is_hopeless = model.goal() == Goal::MostPoints && worker.is_hopeless(&self.node);
            let last = self.stack.frames.last().map(|frame| &frame.mv);
            let chosen = loop {
                if worker.meter().may_have_to_pause() || self.order.is_spent() {
                    return Event::Housekeeping;
                }
                if is_hopeless {
                    break None;
                }
                let Some(mv) = self.order.next(worker, &mut self.node, last, &mut self.cursor)
                else {
                    break None;
                };
                let is_admitted = if O::IS_LISTED {
                    worker.admits_listed(&self.node, last, &mv)
                } else {
                    worker.admits(&self.node, last, &mv)
                };
                if is_admitted {
                    break Some(mv);
                }
            };
            let Some(mv) = chosen else {
                if self.depth() < self.ranks.len() {
                    return Event::Inherited;
                }
                if !PLAIN && let Some(table) = &mut table {
                    table.record(worker, &self.node);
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
            if let Some(score) = finding.answer {
                return Event::Answer { mv, undo, score, open: finding.open };
            }
            // This spares the loop a call that would grow the stack.
            assert!(!self.is_stack_full());
            self.push(worker, mv, undo);
            if !O::IS_LISTED {
                return Event::Housekeeping;
            }
        }
    }

    #[inline(always)]
    fn is_stack_full(&self) -> bool {
        self.stack.frames.len() == self.stack.frames.capacity()
    }

    #[inline(always)]
    fn push(&mut self, worker: &mut Worker<M>, mv: MoveOf<M>, undo: Undo<M::State>) {
        let bytes = mv.heap_bytes() + O::heap_bytes(&self.cursor);
        if bytes > 0 {
            self.stack.heap_bytes += bytes;
            self.claim_memory(worker);
        }
        let child = self.order.cursor(worker, &self.node, Some((&self.cursor, &mv)));
        let cursor = std::mem::replace(&mut self.cursor, child);
        self.stack.frames.push(Frame { mv, undo, cursor });
    }

    #[inline(always)]
    fn pop<const PLAIN: bool>(&mut self, worker: &Worker<M>) {
        if !PLAIN {
            self.stack.ancestors.pop(self.node.depth());
        }
        let Some(Frame { mv, undo, cursor }) = self.stack.frames.pop() else { return };
        worker.undo(&mut self.node, &mv, undo);
        self.stack.heap_bytes -= mv.heap_bytes() + O::heap_bytes(&cursor);
        self.order.close(std::mem::replace(&mut self.cursor, cursor));
        if worker.model().goal() == Goal::MostPoints {
            self.shared = self.shared.min(self.depth());
        }
    }

    /// `push` and `pop` outside the hot loop, where one copy of each will do.
    #[inline(never)]
    fn step_on(&mut self, worker: &mut Worker<M>, mv: MoveOf<M>, undo: Undo<M::State>) {
        if self.is_stack_full() {
            self.claim_memory(worker);
        }
        self.push(worker, mv, undo);
    }

    #[inline(never)]
    fn step_back(&mut self, worker: &Worker<M>) {
        self.pop::<false>(worker);
    }

    #[inline(never)]
    fn claim_memory(&mut self, worker: &mut Worker<M>) {
        let depth = self.depth();
        if let Repeats::GivesUpAt(longest) = self.repeats {
            self.has_run_away |= depth >= longest;
        }
        let Stack { frames, ancestors, heap_bytes, claim } = &mut self.stack;
        let has_room =
            depth < frames.capacity() || frames.try_reserve_exact(depth / 8 + 32).is_ok();
        let frame_bytes = frames.capacity() * size_of::<Frame<M::State, O::Cursor>>();
        if !has_room || !claim.cover(frame_bytes + *heap_bytes + ancestors.bytes()) {
            worker.stop(Stop::Memory);
        }
    }

    /// Whether the state just reached is neither covered by the table nor a repeat.
    #[inline(never)]
    fn is_new(&mut self, worker: &mut Worker<M>, table: Option<&mut Handle<M>>) -> bool {
        if let Some(table) = table
            && table.covers(worker, &self.node)
        {
            return false;
        }
        self.repeats != Repeats::Skipped || self.join_ancestors(worker)
    }

    /// Returns `false` if the current state is a repeat that is to be skipped.
    #[inline(never)]
    fn join_ancestors(&mut self, worker: &mut Worker<M>) -> bool {
        if self.repeats != Repeats::Skipped {
            return true;
        }
        let model = worker.model();
        let rules = model.rules();
        let state = self.node.state();
        // A mirror image of an ancestor leads to no better answer, but to others. A pruner that reads
        // the previous move may have left only those.
        let is_exact = model.goal().is_ordered() || !worker.role.is_merging;
        let key = if is_exact { state.exact_key(rules) } else { state.key(rules) };
        let Some(key) = key else { return true };
        let depth = self.node.depth();
        let earned = model.goal().merit(model.objective().earned(rules, state, depth));
        let is_new = self.stack.ancestors.push(key, earned, depth);
        self.claim_memory(worker);
        is_new
    }

    /// Deals with the answer at the end of the line.
    #[cold]
    #[inline(never)]
    fn found(&mut self, worker: &mut Worker<M>, score: Score) {
        let Some(sink) = worker.run.sink else {
            let model = worker.model();
            return worker.offer(score, || self.line(model));
        };
        if sink.take(&|| self.moves()).is_break() {
            worker.stop(Stop::Finished);
        }
    }

    fn moves(&self) -> Vec<MoveOf<M>> {
        let mut moves = Vec::with_capacity(self.depth());
        for frame in &self.stack.frames {
            moves.push(frame.mv.clone());
        }
        moves
    }

    /// The current line. For most points every step may be an answer, so it builds on the last one.
    pub fn line(&mut self, model: &M) -> Line<MoveOf<M>> {
        let shared = if model.goal() == Goal::MostPoints { self.shared } else { 0 };
        self.line = self.line.prefix(shared);
        for frame in &self.stack.frames[shared..] {
            self.line = self.line.then(frame.mv.clone());
        }
        self.shared = self.depth();
        self.line.clone()
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.stack.frames.len()
    }

    /// Packs up the work that is left, for any thread to resume.
    pub fn suspend(mut self) -> Branch<MoveOf<M>, O::Cursor> {
        let mut position = self.ranks;
        let inherited = position.len() - 1;
        position[inherited] = position[inherited].wrapping_add(1);
        position.resize(self.stack.frames.len() + 1, 0);
        let mut branch = Branch { position, line: Vec::new(), cursors: vec![self.cursor] };
        while let Some(frame) = self.stack.frames.pop() {
            branch.line.push(frame.mv);
            if self.stack.frames.len() >= self.base {
                branch.cursors.push(frame.cursor);
            }
        }
        branch.line.reverse();
        branch.cursors.reverse();
        branch
    }

    /// Takes up the work of `branch` in place of the whole tree.
    pub fn resume(&mut self, worker: &mut Worker<M>, mut branch: Branch<MoveOf<M>, O::Cursor>) {
        if O::IS_LISTED {
            worker.follow_order_from(&branch.position);
        }
        self.ranks = branch.position;
        self.base = self.ranks.len() - branch.cursors.len();
        branch.line.reverse();
        branch.cursors.reverse();
        loop {
            if self.depth() >= self.base
                && let Some(cursor) = branch.cursors.pop()
            {
                self.cursor = cursor;
            }
            let Some(mv) = branch.line.pop() else { return };
            self.replay(worker, mv);
        }
    }

    /// Takes up this part's subtree of that `number` in place of the whole tree. Returns whether it is
    /// worth a search within this pass's threshold.
    pub fn enter(&mut self, worker: &mut Worker<M>, number: usize) -> bool {
        let Some(top) = worker.run.top.get() else { return false };
        let subtree = &top.subtrees[number];
        self.base = subtree.line.len();
        self.ranks = vec![0; self.base + 1];
        self.ranks[0] = number as u32;
        if O::IS_LISTED {
            worker.follow_order_from(&self.ranks);
        }
        for mv in subtree.line.to_vec() {
            self.replay(worker, mv.clone());
            let finding = worker.assess(&self.node, Some(&mv));
            if let Some(score) = finding.answer
                && self.depth() == self.base
            {
                self.found(worker, score);
            }
            if !finding.open {
                return false;
            }
        }
        !subtree.is_leaf
    }

    #[inline(never)]
    fn replay(&mut self, worker: &mut Worker<M>, mv: MoveOf<M>) {
        let undo = worker.play(&mut self.node, &mv);
        self.step_on(worker, mv, undo);
        self.join_ancestors(worker);
    }
}
