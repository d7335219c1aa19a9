use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::depth_first::{Buffered, Discrepancies, Listed, Pass, sweep};
use super::dfs;
use crate::engine::{Model, SearchEngine, Table, Team, Threshold};
use crate::error::Error;
use crate::model::{Goal, Repeats, State, Weights};
use crate::settings::Settings;

/// Where play repeats rarely, only so many passes suggest that it goes in circles with no answer.
const PASSES_WITHOUT_SKIPPING: u64 = 24;
/// So does a line of this length.
const RUNAWAY_DEPTH: u64 = 4096;
/// How often the pass without discrepancies is repeated. Each discrepancy divides that by 32.
const REPEATS: u64 = 256;
/// Within so many nodes of reaching a state, and as many for each unit of credit, discrepancies
/// there are free. That settles the end of a game, where the guide is least to be trusted (Harvey's
/// bounded backtracking).
const FREE_NODES: u64 = 1 << 14;

/// Iterative deepening: depth-first passes under a threshold that grows.
///
/// For least cost this is IDA*: the threshold starts at the root's bound and rises to the least
/// cost that the last pass cut off, so the first answer is the best. For most points it is on the
/// discrepancies from the guide's order, so that every pass plays whole games. For any answer it is
/// on the number of moves. A pass that cuts nothing off proves the result. Its memory is the
/// current line.
#[derive(Debug, Clone, Default)]
pub struct Iddfs;

impl SearchEngine for Iddfs {
    const NAME: &str = "iddfs";
    const ABOUT: &str = "Iterative deepening; IDA* for least cost";
    const SPLITS: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Iddfs)
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        if team.model().goal() == Goal::MostPoints {
            deepen_on_discrepancies(team);
        } else {
            search(team, None);
        }
    }
}

pub(super) fn search<M: Model>(team: &mut Team<M>, mut table: Option<&mut Table<M>>) {
    let (model, goal) = (team.model(), team.model().goal());
    // There is nothing to deepen at an exact length, and the first answer need not be a short one.
    if model.length().is_exact() || goal == Goal::First {
        return dfs::search(team, table);
    }
    let mut threshold = if goal.minimises() {
        Threshold::Merit(team.leader().ceiling())
    } else {
        Threshold::Moves(1)
    };
    let mut goes_in_circles =
        M::State::repeats(model.rules()) == Repeats::Often || goal.is_ordered();
    let [patience, depth] =
        [PASSES_WITHOUT_SKIPPING, RUNAWAY_DEPTH].map(|it| team.leader().scaled(it));
    for number in 1.. {
        let mut pass = Pass::new(model);
        if pass.skips_repeats && !goes_in_circles {
            (pass.skips_repeats, pass.runaway_depth) = (false, depth as usize);
        }
        team.begin_pass(Some(threshold));
        sweep(team, &pass, table.as_deref_mut(), &|| Listed);
        let has_run_away = pass.has_run_away.into_inner();
        goes_in_circles |= has_run_away || number >= patience;
        if !has_run_away {
            let Some(next) = team.exhausted() else { return };
            threshold = next;
        }
    }
}

/// Limited discrepancy search (Harvey and Ginsberg, 1995), where the guide's `n`-th choice
/// counts as `n - 1` discrepancies. A discrepancy often just plays the same moves in another order,
/// so the cheap first passes are repeated with the guide's weights drawn anew.
fn deepen_on_discrepancies<M: Model>(team: &mut Team<M>) {
    let (pass, mut weights) = (Pass::new(team.model()), Weights::default());
    let credits =
        std::iter::successors(Some(0_u32), |&credit| Some(credit.saturating_add(1 + credit / 2)));
    let [repeats, free_nodes] = [REPEATS, FREE_NODES].map(|it| team.leader().scaled(it));
    let repeats = |credit: u32| repeats.unbounded_shr(credit.saturating_mul(5)).max(1) as usize;
    for credit in credits.flat_map(|credit| std::iter::repeat_n(credit, repeats(credit))) {
        if !team.leader().begin_attempt() {
            return;
        }
        let is_short = AtomicBool::new(false);
        let free_nodes = free_nodes * (1 + u64::from(credit));
        let limit = Discrepancies { credit, free_nodes, is_short: &is_short };
        sweep(team, &pass, None, &|| Buffered::limited(weights, limit));
        if !is_short.load(Relaxed) {
            team.exhausted();
            return;
        }
        weights = Weights::default().redrawn(team.leader().rng(), 0.5);
    }
}
