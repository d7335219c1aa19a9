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

impl SearchEngine for Tt {
    const NAME: &str = "tt";
    const ABOUT: &str = "A transposition table, on iddfs for least cost, else on dfs";

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Tt)
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        let mut table = Table::new(team);
        let engine = if team.model().goal().minimises() { iddfs::search } else { dfs::search };
        engine(team, Some(&mut table));
    }
}
