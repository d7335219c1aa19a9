//! One pass on many threads.
//!
//! Every slice of time, a thread puts its stack into a shared pool, and takes the deeper half of
//! the stack that comes first in order. That balances any tree, however lopsided, and keeps all
//! threads near the place where a single one would be, so little work is wasted beyond an answer.

use std::iter;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::order::Order;
use super::{Pass, Pause, Traversal};
use crate::engine::{Handle, Line, Model, MoveOf, Table, Team, Worker};
use crate::sync::lock;

const SLICE: Duration = Duration::from_millis(1);
/// The most nodes in a slice. Time ends it first, except under the conformance kit.
const SLICE_NODES: u64 = 1 << 22;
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
        let depth = (shallow > 0).then(|| self.line.len() + shallow - self.cursors.len())?;
        let mut position = self.position[..=depth].to_vec();
        position[depth] = position[depth].wrapping_add(1);
        let cursors = self.cursors.drain(..shallow).collect();
        Some(Branch { position, line: self.line[..depth].to_vec(), cursors })
    }
}

struct Work<Move, Cursor> {
    /// The first in order comes last.
    branches: Vec<Branch<Move, Cursor>>,
    /// The threads that hold a branch, and so may add more.
    busy: usize,
    /// The nodes until the threads must all return for a checkpoint.
    nodes_left: u64,
}

impl<Move, Cursor> Work<Move, Cursor> {
    fn add(&mut self, branch: Option<Branch<Move, Cursor>>) {
        if let Some(branch) = branch {
            let later = self.branches.partition_point(|other| other.position > branch.position);
            self.branches.insert(later, branch);
        }
    }
}

struct Pool<'p, M: Model, O: Order<M>> {
    pass: &'p Pass<'p, M>,
    order: &'p (dyn Fn() -> O + Sync),
    work: Mutex<Work<MoveOf<M>, O::Cursor>>,
    changed: Condvar,
}

impl<M: Model, O: Order<M>> Pool<'_, M, O> {
    /// Hands in what `nodes` nodes have left of a thread's last branch, and waits for its next one.
    fn trade(
        &self,
        worker: &mut Worker<M>,
        left: Option<Branch<MoveOf<M>, O::Cursor>>,
        nodes: u64,
    ) -> Option<Branch<MoveOf<M>, O::Cursor>> {
        let mut work = lock(&self.work);
        work.add(left);
        (work.busy, work.nodes_left) = (work.busy - 1, work.nodes_left.saturating_sub(nodes));
        loop {
            let goes_on = worker.meter().look() && work.nodes_left > 0;
            if goes_on && let Some(mut first) = work.branches.pop() {
                work.add(first.split());
                work.busy += 1;
                self.changed.notify_one();
                return Some(first);
            }
            if !goes_on || work.busy == 0 {
                self.changed.notify_all();
                return None;
            }
            let woken = self.changed.wait_timeout(work, 10 * SLICE);
            work = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn serve(&self, worker: &mut Worker<M>, mut table: Option<Handle<M>>) {
        let (mut left, mut nodes) = (None, 0);
        while let Some(branch) = self.trade(worker, left.take(), nodes) {
            let (start, nodes_before) = (Instant::now(), worker.meter().nodes());
            let mut traversal = Traversal::new(worker, self.pass, (self.order)());
            if O::IS_LISTED {
                worker.follow_order_from(&branch.position);
            }
            traversal.resume(worker, branch);
            // Where a state is slow to rebuild, slices lengthen so that it stays a small share.
            let until = start + SLICE + 50 * start.elapsed();
            let slice_nodes = worker.scaled(SLICE_NODES);
            worker.meter().set_alarm(slice_nodes, Some(until));
            match traversal.advance(worker, table.as_mut()) {
                Pause::Yielded => left = Some(traversal.suspend()),
                Pause::Finished | Pause::Stopped => traversal.dispose(),
            }
            worker.meter().set_alarm(u64::MAX, None);
            nodes = worker.meter().nodes() - nodes_before;
        }
    }
}

/// Makes one pass, until it is complete or the search stops. `order` makes each traversal's order.
pub(in crate::engines) fn sweep<M: Model, O: Order<M>>(
    team: &mut Team<M>,
    pass: &Pass<M>,
    mut table: Option<&mut Table<M>>,
    order: &(dyn Fn() -> O + Sync),
) {
    let (model, is_shared) = (team.model(), team.may_share());
    let slice_nodes = if is_shared { team.leader().scaled(SLICE_NODES) } else { u64::MAX };
    let mut traversal = Traversal::new(team.leader(), pass, order());
    if O::IS_LISTED {
        team.leader().follow_order_from(&[]);
    }
    loop {
        let nodes = team.until_checkpoint().min(slice_nodes);
        let (leader, until) = (team.leader(), is_shared.then(|| Instant::now() + SLICE / 4));
        leader.meter().set_alarm(nodes, until);
        let pause = traversal.advance(leader, table.as_mut().map(|it| it.handle()).as_mut());
        leader.meter().set_alarm(u64::MAX, None);
        if pause != Pause::Yielded || !team.checkpoint(|| traversal.line(model)) {
            return traversal.dispose();
        } else if traversal.depth() < MAX_SPLIT_DEPTH && team.muster() > 1 {
            break;
        }
    }

    let mut work = Work { branches: Vec::new(), busy: 0, nodes_left: 0 };
    work.add(Some(traversal.suspend()));
    let pool = Pool { pass, order, work: Mutex::new(work), changed: Condvar::new() };
    while !lock(&pool.work).branches.is_empty() && team.checkpoint(Line::new) {
        let mut work = lock(&pool.work);
        (work.busy, work.nodes_left) = (team.muster(), team.until_checkpoint());
        drop(work);
        let handles = table.as_mut().map(|table| table.handles(team)).unwrap_or_default();
        let handles = handles.into_iter().map(Some).chain(iter::repeat_with(|| None));
        team.share(handles, |worker, table| pool.serve(worker, table));
    }
}
