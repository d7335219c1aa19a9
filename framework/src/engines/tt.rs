//! A transposition table on `iddfs` for least cost, and on `dfs` otherwise.
//!
//! A state enters the table once all its moves are searched, and then cuts the visits that it
//! dominates. So this proves what those engines prove. The table grows up to the memory limit, and
//! then gives up its deepest entries.

use super::table::Table;
use super::{dfs, iddfs};
use crate::Goal;
use crate::model::Model;
use crate::search::Crew;

pub(super) fn search<M: Model>(crew: &mut Crew<M>) {
    let model = crew.run.model;
    // A search that skips a repeat leaves that way on to the ancestor. If the ancestor were another
    // thread's and later in order, the entry could hide the first answer.
    if model.goal() == Goal::First && model.can_cycle() {
        crew.work_alone();
    }
    crew.leader().merging = true;
    let table = Table::new(crew.leader());
    let engine = if model.goal().minimises() { iddfs::search } else { dfs::search };
    engine(crew, Some(&table));
    table.dispose();
}
