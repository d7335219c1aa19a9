mod detours;
mod neighbourhood;

use neighbourhood::{Growth, Neighbourhood};

use super::{Beam, Explore};
use crate::engine::{Model, SearchEngine, Team, Worker};
use crate::error::Error;
use crate::model::{Goal, State, Stop};
use crate::settings::Settings;

/// The states that the first round expands, for each one on the line.
const FIRST_WIDTH: u64 = 2;

/// Searches the states around the best answer for a better one, in rounds that widen.
///
/// For least cost it gathers the states that lie nearest to the answer's line, and takes the cheapest
/// way through them (Nakhost and Müller, 2010). If moves tell their [`places`](crate::Move::places),
/// it also tries other routes for one piece at a time. That needs keys, and one thread.
///
/// For most points it runs beams from states on the line, the latest first. Without an answer whose
/// moves are known, it first finds one. It proves nothing.
#[derive(Debug, Clone, Default)]
pub struct Improve;

impl SearchEngine for Improve {
    const NAME: &str = "improve";
    const ABOUT: &str = "Searches around the best answer for a better one";
    const ANYTIME: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Improve)
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        if team.model().goal() == Goal::MostPoints {
            return Beam::around_best_line().search(team);
        }
        team.merge_states();
        Explore::until_an_answer(team.leader());
        let root = &team.model().problem().root;
        if team.leader().best_line().is_empty() || root.key(team.model().rules()).is_none() {
            return Explore.search(team);
        }
        team.keep_worse_lines();
        let (worker, mut width) = (team.leader(), FIRST_WIDTH);
        while worker.begin_attempt() {
            let (before, reach) = (worker.best(), width / (2 * FIRST_WIDTH));
            for start in detours::pieces(worker) {
                if !worker.running() {
                    return;
                }
                search_among(worker, |around, worker| around.reroute(worker, start, reach));
            }
            if worker.best() > before {
                continue;
            }
            match search_among(worker, |around, worker| around.grow(worker, width)) {
                _ if worker.best() > before => {}
                Growth::Open => width = width.saturating_mul(2),
                Growth::Limited if width == FIRST_WIDTH && worker.running() => {
                    return worker.stop(Stop::Memory);
                }
                Growth::Limited | Growth::Complete => return,
            }
        }
    }
}

/// Offers the cheapest answer among the states of the best line and those that `gather` adds.
fn search_among<M: Model, T>(
    worker: &mut Worker<M>,
    gather: impl FnOnce(&mut Neighbourhood<M>, &mut Worker<M>) -> T,
) -> T {
    let mut around = Neighbourhood::of_best_line(worker);
    let gathered = gather(&mut around, worker);
    around.offer_cheapest(worker);
    around.dispose();
    gathered
}
