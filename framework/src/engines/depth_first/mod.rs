//! The one traversal that `dfs`, `iddfs`, `tt` and `restart` share.

mod ancestors;
mod order;
mod split;
mod traversal;

use std::ops::ControlFlow;

pub(crate) use order::Shuffled;
pub(crate) use split::sweep;
pub(crate) use traversal::{Pause, Traversal};

use super::table::TableOf;
use crate::model::{Model, MoveOf};
use crate::search::{Merit, NO_MERIT};

/// Takes each answer of an enumeration; the argument builds its moves on demand.
pub(crate) type Sink<'a, Move> = &'a (dyn Fn(&dyn Fn() -> Vec<Move>) -> ControlFlow<()> + Sync);

/// What one pass over the tree looks for, and what it remembers.
pub(crate) struct Pass<'a, M: Model> {
    pub number: u32,
    /// The lowest merit and the most moves of interest.
    pub floor: Merit,
    pub cap: u32,
    /// Whether to skip a state that is already on the current line.
    pub skip_repeats: bool,
    pub table: Option<&'a TableOf<M>>,
    /// Where every answer goes, if the best one is not the point.
    pub sink: Option<Sink<'a, MoveOf<M>>>,
}

impl<'a, M: Model> Pass<'a, M> {
    /// A pass over the whole tree.
    pub fn whole(model: &M, table: Option<&'a TableOf<M>>) -> Self {
        let (cap, skip_repeats) = (model.length().most(), model.can_cycle());
        Pass { number: 0, floor: NO_MERIT, cap, skip_repeats, table, sink: None }
    }
}
