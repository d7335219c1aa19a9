use super::{dfs, iddfs};
use crate::engine::{Model, SearchEngine, Table, Team};
use crate::error::Error;
use crate::settings::Settings;

/// A transposition table on [`Iddfs`](super::Iddfs) for least cost, and on [`Dfs`](super::Dfs)
/// otherwise.
///
/// A state enters the table once all its moves are searched, and then cuts the visits that it
/// dominates. So this proves what those engines prove. The table grows up to the memory limit, and
/// then gives up its deepest entries.
#[derive(Debug, Clone, Default)]
pub struct Tt;

impl Tt {
    /// Searches like `tt`, and returns whether the table has saved anything.
    pub fn search_and_tell<M: Model>(team: &mut Team<M>) -> bool {
        let mut table = Table::new(team);
        let engine = if team.model().goal().minimises() { iddfs::search } else { dfs::search };
        engine(team, Some(&mut table));
        table.has_paid() || team.muster() > 1
    }
}

impl SearchEngine for Tt {
    const NAME: &str = "tt";
    const ABOUT: &str = "A transposition table, on iddfs for least cost, else on dfs";
    const SPLITS: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Tt)
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        Tt::search_and_tell(team);
    }
}
