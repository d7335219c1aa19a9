//! One pass on many threads.
//!
//! Every slice of time, a thread puts its stack into a shared pool, and takes the deeper half of
//! the stack that comes first in order. That balances any tree, however lopsided, and keeps all
//! threads near the place where a single one would be, so little work is wasted beyond an answer.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::order::Listed;
use super::{Pass, Pause, Traversal};
use crate::State;
use crate::model::Model;
use crate::search::{Crew, Ranks, Worker, lock};

const SLICE: Duration = Duration::from_millis(1);

/// Work that is left: the untried moves of the deepest states on a line.
pub(super) struct Branch<S: State> {
    /// The ranks of the first line in it.
    pub position: Ranks,
    pub line: Vec<S::Move>,
    /// One for each of those states, the deepest last.
    pub cursors: Vec<S::Cursor>,
}

impl<S: State> Branch<S> {
    /// Splits off the shallower half, which comes later in order.
    fn split(&mut self) -> Option<Self> {
        let shallow = self.cursors.len() / 2;
        let depth = (shallow > 0).then(|| self.line.len() + shallow - self.cursors.len())?;
        let mut position = self.position[..=depth].to_vec();
        position[depth] = position[depth].wrapping_add(1);
        let cursors = self.cursors.drain(..shallow).collect();
        Some(Branch { position, line: self.line[..depth].to_vec(), cursors })
    }
}

struct Pool<S: State> {
    work: Mutex<Work<S>>,
    changed: Condvar,
}

struct Work<S: State> {
    branches: BTreeMap<Ranks, Branch<S>>,
    /// The threads that hold a branch, and so may add more.
    busy: usize,
}

impl<S: State> Work<S> {
    fn add(&mut self, branch: Option<Branch<S>>) {
        self.branches.extend(branch.map(|branch| (branch.position.clone(), branch)));
    }
}

impl<S: State> Pool<S> {
    /// Hands in what is left of a thread's last branch, and waits for its next one.
    fn trade<M: Model>(
        &self,
        worker: &mut Worker<M>,
        left: Option<Branch<S>>,
    ) -> Option<Branch<S>> {
        let mut work = lock(&self.work);
        work.add(left);
        work.busy -= 1;
        loop {
            let running = worker.context.meter.look();
            if running && let Some((_, mut first)) = work.branches.pop_first() {
                work.add(first.split());
                work.busy += 1;
                self.changed.notify_one();
                return Some(first);
            }
            if !running || work.busy == 0 {
                self.changed.notify_all();
                return None;
            }
            work = self
                .changed
                .wait_timeout(work, 10 * SLICE)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
    }

    fn serve<M: Model<State = S>>(&self, worker: &mut Worker<M>, pass: &Pass<M>) {
        let mut left = None;
        while let Some(branch) = self.trade(worker, left.take()) {
            let start = Instant::now();
            let mut traversal = Traversal::resume(worker, pass, branch);
            // Where a state is slow to rebuild, slices lengthen so that it stays a small share.
            let until = start + SLICE + 50 * start.elapsed().min(20 * SLICE);
            match traversal.advance(worker, Some(until)) {
                Pause::Yielded => left = Some(traversal.suspend()),
                Pause::Finished | Pause::Stopped => traversal.dispose(worker),
            }
        }
    }
}

/// Makes one pass in the order of the move lists, until it is complete or the search stops.
pub(crate) fn sweep<M: Model>(crew: &mut Crew<M>, pass: &Pass<M>) {
    let mut traversal = Traversal::new(crew.leader(), pass, Listed);
    loop {
        let until = (crew.threads() > 1).then(|| Instant::now() + SLICE / 4);
        if traversal.advance(crew.leader(), until) != Pause::Yielded {
            return traversal.dispose(crew.leader());
        }
        if crew.muster() > 1 {
            break;
        }
    }
    let mut work = Work { branches: BTreeMap::new(), busy: crew.muster() };
    work.add(Some(traversal.suspend()));
    let pool = Pool { work: Mutex::new(work), changed: Condvar::new() };
    crew.all(|worker| pool.serve(worker, pass));
}
