//! One pass, on one thread or many.
//!
//! Every slice of time, a thread puts its stack back among the work that is left, and takes the deeper
//! half of the stack that comes first in order. That balances any tree, however lopsided, and keeps all
//! threads near the place where a single one would be, so little work is wasted beyond an answer.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::order::MoveOrder;
use super::traversal::Traversal;
use super::{Pass, Pause, Repeats};
use crate::engine::{Handle, Model, MoveOf, Table, Worker};
use crate::model::Goal;
use crate::sync::lock;

const SLICE: Duration = Duration::from_millis(1);
/// A slice lasts at least so many times as long as rebuilding its stack did.
const REBUILDS_A_SLICE: u32 = 50;
/// Handing over a deeper stack would cost more than it gains.
const MAX_SPLIT_DEPTH: usize = 2048;

/// Work that is left: the untried moves of the deepest states on a line.
pub(super) struct Branch<Move, Cursor> {
    /// The ranks of the first line in it.
    pub position: Vec<u32>,
    pub line: Vec<Move>,
    /// One for each of those states, the deepest last.
    pub cursors: Vec<Cursor>,
}

impl<Move: Clone, Cursor> Branch<Move, Cursor> {
    /// Splits off the shallower half, which comes later in order.
    fn split(&mut self) -> Option<Self> {
        let shallow = self.cursors.len() / 2;
        if shallow == 0 {
            return None;
        }
        let depth = self.line.len() + shallow - self.cursors.len();
        let mut position = self.position[..=depth].to_vec();
        position[depth] = position[depth].wrapping_add(1);
        let deep = self.cursors.split_off(shallow);
        let cursors = std::mem::replace(&mut self.cursors, deep);
        Some(Branch { position, line: self.line[..depth].to_vec(), cursors })
    }
}

/// What a thread takes on.
pub(super) enum Job<Move, Cursor> {
    WholeTree,
    /// One of this part's subtrees, by its number.
    Subtree(usize),
    Branch(Branch<Move, Cursor>),
}

/// The work that no thread holds.
struct Work<Move, Cursor> {
    /// The first in order comes last.
    jobs: Vec<Job<Move, Cursor>>,
    /// The subtrees that come after those.
    subtrees: std::ops::Range<usize>,
    /// The threads that hold a job, and so may add more.
    busy: usize,
    has_given_up: bool,
}

impl<Move: Clone, Cursor> Work<Move, Cursor> {
    fn add(&mut self, branch: Branch<Move, Cursor>) {
        let mut place = self.jobs.len();
        while place > 0
            && let Job::Branch(earlier) = &self.jobs[place - 1]
            && earlier.position <= branch.position
        {
            place -= 1;
        }
        self.jobs.insert(place, Job::Branch(branch));
    }

    fn take(&mut self) -> Option<Job<Move, Cursor>> {
        match self.jobs.pop() {
            None => self.subtrees.next().map(Job::Subtree),
            job => job,
        }
    }

    fn is_empty(&self) -> bool {
        self.jobs.is_empty() && self.subtrees.is_empty()
    }
}

pub(super) struct Sweep<M: Model, O: MoveOrder<M>> {
    /// The job that a single thread is in the middle of.
    current: Option<Traversal<M, O>>,
    shared: Shared<M, O>,
}

struct Shared<M: Model, O: MoveOrder<M>> {
    order: O,
    repeats: Repeats,
    work: Mutex<Work<MoveOf<M>, O::Cursor>>,
    changed: Condvar,
}

impl<M: Model, O: MoveOrder<M>> Sweep<M, O> {
    pub fn new(worker: &mut Worker<M>, order: O, repeats: Repeats) -> Self {
        if O::IS_LISTED {
            worker.follow_order_from(&[]);
        }
        let mut work = Work { jobs: Vec::new(), subtrees: 0..0, busy: 0, has_given_up: false };
        match worker.run.top.get() {
            Some(top) => work.subtrees = 0..top.subtrees.len(),
            None => work.jobs.push(Job::WholeTree),
        }
        let shared = Shared { order, repeats, work: Mutex::new(work), changed: Condvar::new() };
        Sweep { current: None, shared }
    }

    fn advance_together(&mut self, worker: &mut Worker<M>, table: Option<&mut Table<M>>) -> Pause {
        let shared = &self.shared;
        if let Some(traversal) = self.current.take() {
            lock(&shared.work).add(traversal.suspend());
        }
        lock(&shared.work).busy = worker.threads();
        match table {
            Some(table) => {
                let table = table.shared(worker);
                worker.share(&|worker, _| shared.serve(worker, Some(&mut table.handle())));
            }
            None => worker.share(&|worker, _| shared.serve(worker, None)),
        }
        let work = lock(&shared.work);
        if work.has_given_up {
            Pause::GaveUp
        } else if work.is_empty() {
            Pause::Finished
        } else {
            Pause::Yielded
        }
    }
}

impl<M: Model, O: MoveOrder<M>> Pass<M> for Sweep<M, O> {
    fn advance(&mut self, worker: &mut Worker<M>, table: Option<&mut Table<M>>) -> Pause {
        let is_deep = self.current.as_ref().is_some_and(|it| it.depth() >= MAX_SPLIT_DEPTH);
        if worker.threads() > 1 && self.shared.order.can_split() && !is_deep {
            return self.advance_together(worker, table);
        }
        let mut table = table.map(Table::handle);
        loop {
            let Some(traversal) = &mut self.current else {
                let Some(job) = lock(&self.shared.work).take() else { return Pause::Finished };
                self.current = self.shared.begin(worker, job);
                continue;
            };
            match traversal.advance(worker, table.as_mut()) {
                Pause::Finished => self.current = None,
                Pause::GaveUp => return Pause::GaveUp,
                Pause::Yielded => {
                    if worker.model().goal() == Goal::MostPoints {
                        worker.promise(&traversal.line(worker.model()));
                    }
                    return Pause::Yielded;
                }
            }
        }
    }
}

impl<M: Model, O: MoveOrder<M>> Shared<M, O> {
    /// The traversal for a job, unless it turns out to need none.
    #[inline(never)]
    fn begin(
        &self,
        worker: &mut Worker<M>,
        job: Job<MoveOf<M>, O::Cursor>,
    ) -> Option<Traversal<M, O>> {
        let mut traversal = Traversal::new(worker, self.order.fresh(), self.repeats);
        let is_open = match job {
            Job::WholeTree => true,
            Job::Subtree(number) => traversal.enter(worker, number),
            Job::Branch(branch) => {
                traversal.resume(worker, branch);
                true
            }
        };
        if is_open { Some(traversal) } else { None }
    }

    /// Does slice after slice of the work, until the turn is over or none is left.
    fn serve(&self, worker: &mut Worker<M>, mut table: Option<&mut Handle<M>>) {
        while let Some(job) = self.wait_for_job(worker) {
            let start = Instant::now();
            let Some(mut traversal) = self.begin(worker, job) else { continue };
            let until = start + SLICE + REBUILDS_A_SLICE * start.elapsed();
            let nodes = worker.schedule().slice;
            worker.meter().begin_slice(nodes, Some(until));
            let pause = traversal.advance(worker, table.as_deref_mut());
            worker.meter().end_slice();
            match pause {
                Pause::Yielded => lock(&self.work).add(traversal.suspend()),
                Pause::GaveUp => lock(&self.work).has_given_up = true,
                Pause::Finished => {}
            }
        }
    }

    /// Notes that this thread has ended its job, and takes the next.
    fn wait_for_job(&self, worker: &mut Worker<M>) -> Option<Job<MoveOf<M>, O::Cursor>> {
        let mut work = lock(&self.work);
        work.busy -= 1;
        loop {
            let goes_on = worker.meter().look() && worker.has_turn() && !work.has_given_up;
            if goes_on && let Some(mut job) = work.take() {
                if let Job::Branch(branch) = &mut job
                    && let Some(later_half) = branch.split()
                {
                    work.add(later_half);
                }
                work.busy += 1;
                self.changed.notify_one();
                return Some(job);
            }
            if !goes_on || work.busy == 0 {
                self.changed.notify_all();
                return None;
            }
            let woken = self.changed.wait_timeout(work, 10 * SLICE);
            work = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}
