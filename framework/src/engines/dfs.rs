//! Depth-first search with branch and bound.
//!
//! It tries moves in their listed order, and cuts each state whose bound cannot beat the best
//! answer. If it finishes, it has proved its result. Its memory is the current line.

use super::depth_first::{Pass, Sink, sweep};
use super::table::TableOf;
use crate::model::{Model, MoveOf};
use crate::search::{Crew, Proof};

pub(super) fn search<M: Model>(crew: &mut Crew<M>, table: Option<&TableOf<M>>) {
    sweep(crew, &Pass::whole(crew.run.model, table));
    crew.run.conclude(Proof::ExhaustedInOrder);
}

/// Hands every answer to `sink`.
pub(crate) fn enumerate<M: Model>(crew: &mut Crew<M>, sink: Sink<MoveOf<M>>) {
    sweep(crew, &Pass { sink: Some(sink), ..Pass::whole(crew.run.model, None) });
}
