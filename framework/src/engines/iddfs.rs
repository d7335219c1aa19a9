use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::depth_first::{Buffered, Listed, Pass, sweep};
use super::dfs;
use crate::engine::{Model, SearchEngine, Table, Team, Threshold};
use crate::error::Error;
use crate::model::{Goal, Length, Repeats, State, Weights};
use crate::settings::Settings;

/// Where play repeats rarely, only so many passes suggest that it goes in circles with no answer.
const PASSES_WITHOUT_SKIPPING: u32 = 24;

/// Iterative deepening: depth-first passes under a threshold that grows.
///
/// For least cost this is IDA*: the threshold starts at the root's bound and rises to the least
/// cost that the last pass cut off, so the first answer is the best. For most points it is on the
/// discrepancies from the guide's order, so that every pass plays whole games. For any answer it is
/// on the number of moves. A pass that cuts nothing off proves the result. Its memory is the
/// current line.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Iddfs;

impl SearchEngine for Iddfs {
    super::described_as!(Iddfs);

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
    if matches!(model.length(), Length::Exactly(_)) || goal == Goal::First {
        return dfs::search(team, table);
    }
    let mut threshold = if goal.minimises() {
        Threshold::Merit(team.leader().ceiling())
    } else {
        Threshold::Moves(1)
    };
    let mut goes_in_circles = M::State::REPEATS == Repeats::Often || goal.is_ordered();
    for number in 1.. {
        let pass = Pass { skips_repeats: model.can_cycle() && goes_in_circles, ..Pass::new(model) };
        team.begin_pass(Some(threshold));
        sweep(team, &pass, table.as_deref_mut(), &|| Listed);
        let has_run_away = pass.has_run_away.into_inner();
        goes_in_circles |= has_run_away || number >= PASSES_WITHOUT_SKIPPING;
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
    let repeats = |credit: u32| 256_usize.unbounded_shr(credit.saturating_mul(5)).max(1);
    for credit in credits.flat_map(|credit| std::iter::repeat_n(credit, repeats(credit))) {
        if !team.leader().begin_attempt() {
            return;
        }
        let is_short = AtomicBool::new(false);
        sweep(team, &pass, None, &|| Buffered::limited(weights, credit, &is_short));
        if !is_short.load(Relaxed) {
            team.exhausted();
            return;
        }
        weights = Weights::default().redrawn(team.leader().rng(), 0.5);
    }
}
