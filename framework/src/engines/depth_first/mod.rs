//! The one traversal that `dfs`, `iddfs`, `tt` and `restart` share.

mod ancestors;
mod buffered;
mod frontier;
mod order;
mod split;
mod traversal;

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

pub(super) use buffered::{Buffered, Discrepancies};
pub(crate) use frontier::split_depth;
pub(super) use order::Listed;
pub(super) use split::sweep;
pub(super) use traversal::{Pause, Traversal};

use crate::engine::{Model, MoveOf, Worker};
use crate::model::{Goal, Weights};

/// Takes each answer of an enumeration; the argument builds its moves on demand.
pub(crate) type Sink<'a, Move> = &'a (dyn Fn(&dyn Fn() -> Vec<Move>) -> ControlFlow<()> + Sync);

/// What the threads of one pass over the tree share.
pub(super) struct Pass<'a, M: Model> {
    /// Whether to skip a state that is already on the current line.
    pub skips_repeats: bool,
    /// The depth at which a line is taken to go in circles, and whether that has ended the pass.
    pub runaway_depth: usize,
    pub has_run_away: AtomicBool,
    /// Where every answer goes, if the best one is not the point.
    pub sink: Option<Sink<'a, MoveOf<M>>>,
    /// A depth at which to stop and count the states, while a split is planned.
    pub frontier: Option<(u32, &'a (dyn Fn() + Sync))>,
}

impl<M: Model> Pass<'_, M> {
    pub fn new(model: &M) -> Self {
        let (skips_repeats, runaway_depth) = (model.can_cycle(), usize::MAX);
        Pass {
            skips_repeats,
            runaway_depth,
            has_run_away: false.into(),
            sink: None,
            frontier: None,
        }
    }
}

/// For most points, plays one game in the guide's order. An engine that goes by bounds alone would
/// seldom reach the end of one, and this also gives it an answer to cut by.
pub(super) fn open_with_a_game<M: Model>(worker: &mut Worker<M>) {
    if worker.model().goal() == Goal::MostPoints {
        let order = Buffered::varied(worker.scaled(256), Weights::default(), 0.0, 1);
        let pass = Pass::new(worker.model());
        let mut traversal = Traversal::new(worker, &pass, order);
        traversal.advance(worker, None);
        traversal.dispose();
    }
}
