//! `auto`: a lead engine, and helpers that take short turns at its checkpoints.
//!
//! Every schedule here counts nodes and never reads a limit, so more time only adds to a run.

use super::method;
use crate::engine::{Line, Model, MoveOf, SearchEngine, Team};
use crate::engines::{Astar, Nmcs};
use crate::model::{Engine, Goal, Stop, Tuning};

pub(super) fn search<M: Model>(team: &mut Team<M>, tuning: Tuning) {
    let lead = team.model().problem().resolve(Engine::Auto);
    match team.model().goal() {
        Goal::MostPoints => {
            let mut helpers = ForPoints::open(team, lead);
            team.at_checkpoints(helpers.due(), move |team, nodes, line| {
                helpers.help(team, nodes, line)
            });
        }
        Goal::LeastCost => {
            let mut helpers = ForCost { turns: 0, weight: 3.0 };
            team.at_checkpoints(ForCost::FIRST, move |team, nodes, _| helpers.help(team, nodes));
        }
        // The first answer is the end of the search, and only the lead could prove it first.
        _ => return method::run(lead, team, tuning),
    }
    let mut stop = turn(team, lead, u64::MAX, tuning).0;
    if stop == Stop::Memory && matches!(lead, Engine::Bfs | Engine::Astar) && team.leader().look() {
        stop = turn(team, Engine::Tt, u64::MAX, tuning).0;
    }
    if stop == Stop::Memory {
        team.leader().stop(stop);
    }
}

fn turn<M: Model>(team: &mut Team<M>, engine: Engine, nodes: u64, tuning: Tuning) -> (Stop, u64) {
    team.turn(engine.name(), nodes, &mut |team| method::run(engine, team, tuning))
}

/// For most points: playouts finish the lead's best lines, and `tt` tries for a proof.
struct ForPoints {
    playout_due: u64,
    /// The lead's nodes for each of a playout's. It doubles whenever a playout gains nothing.
    patience: u64,
    proof_due: u64,
    proof_nodes: u64,
}

impl ForPoints {
    const MOST_PATIENCE: u64 = 1 << 10;

    /// Plays one whole game before the lead starts.
    fn open<M: Model>(team: &mut Team<M>, lead: Engine) -> Self {
        let proof_due = if lead == Engine::Tt { u64::MAX } else { 1 << 13 };
        let mut helpers =
            ForPoints { playout_due: 0, patience: 1, proof_due, proof_nodes: 1 << 12 };
        helpers.play_out(team, 0, &Line::new());
        helpers
    }

    fn due(&self) -> u64 {
        self.playout_due.min(self.proof_due)
    }

    fn help<M: Model>(&mut self, team: &mut Team<M>, nodes: u64, line: &Line<MoveOf<M>>) -> u64 {
        if nodes >= self.playout_due {
            self.play_out(team, nodes, line);
        }
        if nodes >= self.proof_due {
            turn(team, Engine::Tt, self.proof_nodes, Tuning::new());
            // Its share shrinks from turn to turn: what it has not proved soon, it seldom proves.
            (self.proof_due, self.proof_nodes) =
                (nodes.saturating_mul(4), self.proof_nodes * 5 / 2);
        }
        self.due()
    }

    fn play_out<M: Model>(&mut self, team: &mut Team<M>, nodes: u64, line: &Line<MoveOf<M>>) {
        let before = team.leader().best();
        let (_, cost) = team.turn(Nmcs::NAME, u64::MAX, &mut |team| Nmcs::play_out(team, line));
        let has_gained = team.leader().best() > before;
        self.patience = if has_gained { 2 } else { (2 * self.patience).min(Self::MOST_PATIENCE) };
        self.playout_due = nodes.saturating_add((cost + line.len() as u64).max(64) * self.patience);
    }
}

/// For least cost: quick engines find some answer, and then better ones, while the lead works on
/// the proof.
struct ForCost {
    turns: u32,
    /// For the next turn of weighted A*.
    weight: f64,
}

impl ForCost {
    /// The lead's nodes before the first turn, and those from which helpers get their full share.
    const FIRST: u64 = 1 << 16;
    const GROWN: u64 = 1 << 21;

    fn help<M: Model>(&mut self, team: &mut Team<M>, nodes: u64) -> u64 {
        let (best, ceiling) = (team.leader().best(), team.leader().ceiling());
        // The wider the gap between answer and bound, the further off the proof. A helper's node can
        // cost as much as twenty of the lead's, so a narrow gap gets very few.
        let gap = best.map(|best| (ceiling - best) as f64 / best.unsigned_abs().max(1) as f64);
        let share = gap.map_or(1.0, |gap| (2.0 * gap).powi(6).clamp(1.0 / 256.0, 1.0) / 4.0);
        let ramp = (nodes as f64 / Self::GROWN as f64).min(1.0);
        let allowance = (nodes as f64 * share * ramp) as u64;
        let mut find_one = |weight, nodes| {
            team.turn(Astar::NAME, nodes, &mut |team| Astar::for_one_answer(weight).search(team)).0
        };
        self.turns += 1;
        if best.is_none() {
            if find_one(f64::INFINITY, allowance) != Stop::Finished {
                turn(team, Engine::Beam, allowance / 4, Tuning::new().restarts(0));
            }
        } else if self.turns.is_multiple_of(3) {
            if find_one(self.weight, allowance) == Stop::Finished {
                self.weight = 1.0 + (self.weight - 1.0) / 2.0;
            }
        } else {
            turn(team, Engine::Beam, allowance, Tuning::new().restarts(0));
        }
        nodes.saturating_mul(2)
    }
}
