//! The one depth-first traversal. `dfs`, `iddfs`, `tt`, `restart` and counting all go by it.

mod ancestors;
mod buffered;
mod order;
mod sweep;
mod traversal;

use buffered::Buffered;
pub use buffered::{Discrepancies, Order};
use order::Listed;
use sweep::Sweep;

use super::{Model, Table, Worker};

/// Why a pass has returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    /// The turn is over, or a limit has come. It can go on.
    Yielded,
    /// Nothing better is left within its threshold.
    Finished,
    /// It has left lines out: its order's allowance is spent, or a line has gone in circles.
    GaveUp,
}

/// How a pass keeps a line from going in circles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Repeats {
    /// No line can.
    Impossible,
    /// It skips a state that is already on the current line.
    Skipped,
    /// It spends nothing on looking, and gives up if a line gets this long.
    GivesUpAt(usize),
}

impl Repeats {
    fn of(model: &impl Model) -> Self {
        if model.can_cycle() { Repeats::Skipped } else { Repeats::Impossible }
    }
}

/// One depth-first pass over the tree, which can pause. Its memory is the current line.
///
/// It offers each better answer, uses the threads of each turn, and covers just one
/// [part](crate::Search::part) if it is asked to. Only such a pass can prove an answer first in order.
pub struct DepthFirst<'a, M: Model>(Box<dyn Pass<M> + 'a>);

/// A pass in any order, so that only the orders in use are compiled.
trait Pass<M: Model>: Send {
    fn advance(&mut self, worker: &mut Worker<M>, table: Option<&mut Table<M>>) -> Pause;
}

impl<'a, M: Model + 'a> DepthFirst<'a, M> {
    /// A pass in the order of the move lists.
    pub fn listed(worker: &mut Worker<M>) -> Self {
        DepthFirst(Box::new(Sweep::new(worker, Listed, Repeats::of(worker.model()))))
    }

    /// The same, but it does not look for repeats. It gives up if a line gets to so many `moves`.
    pub fn listed_unless_longer(worker: &mut Worker<M>, moves: usize) -> Self {
        DepthFirst(Box::new(Sweep::new(worker, Listed, Repeats::GivesUpAt(moves))))
    }

    /// A pass that tries some moves of each state first, and then the rest of its list.
    pub fn in_order(worker: &mut Worker<M>, order: Order) -> Self {
        DepthFirst(Box::new(Sweep::new(worker, Buffered::new(order), Repeats::of(worker.model()))))
    }
}

impl<M: Model> DepthFirst<'_, M> {
    /// Searches until the pass or the turn is over. A state enters the `table` once all its moves are
    /// searched, and then cuts the visits that it dominates.
    #[inline(always)]
    pub fn advance(&mut self, worker: &mut Worker<M>, table: Option<&mut Table<M>>) -> Pause {
        self.0.advance(worker, table)
    }

    /// The same, but it keeps to one thread, and pauses after so many `nodes` at the latest.
    pub fn advance_for(
        &mut self,
        worker: &mut Worker<M>,
        table: Option<&mut Table<M>>,
        nodes: u64,
    ) -> Pause {
        let threads = std::mem::replace(&mut worker.threads, 1);
        worker.meter().begin_slice(nodes, None);
        let pause = self.advance(worker, table);
        worker.meter().end_slice();
        worker.threads = threads;
        pause
    }
}
