use super::depth_first::{Buffered, Listed, Pass, sweep};
use crate::engine::{Model, SearchEngine, Table, Team};
use crate::error::Error;
use crate::model::Goal;
use crate::settings::Settings;

/// Depth-first search with branch and bound.
///
/// It tries moves in their listed order, or for most points in the guide's, and cuts each state
/// whose bound cannot beat the best answer. If it finishes, it has proved its result. Its memory is
/// the current line.
#[derive(Debug, Clone, Default)]
pub struct Dfs;

impl SearchEngine for Dfs {
    const NAME: &str = "dfs";
    const ABOUT: &str = "Depth first, with branch and bound";
    const SPLITS: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Dfs)
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        search(team, None);
    }
}

pub(super) fn search<M: Model>(team: &mut Team<M>, table: Option<&mut Table<M>>) {
    let pass = Pass::new(team.model());
    if team.model().goal() == Goal::MostPoints {
        sweep(team, &pass, table, &Buffered::guided);
    } else {
        sweep(team, &pass, table, &|| Listed);
    }
    team.exhausted();
}
