//! `auto`: a lead engine, and helpers that take short turns at its checkpoints.
//!
//! Every schedule here counts nodes and never reads a limit, so more time only adds to a run.

use super::{Astar, Beam, Bfs, Dfs, Iddfs, Nmcs, Restart, Tt};
use crate::engine::{Line, Model, MoveOf, SearchEngine, Team};
use crate::error::Error;
use crate::model::{Bound, Engine, Goal, Objective, State, Stop, Workspace};
use crate::settings::{Setting, Settings};

/// A portfolio of the built-in engines. Its settings are theirs, and go to the one that leads.
#[derive(Debug, Clone)]
pub struct Auto {
    beam: Beam,
    nmcs: Nmcs,
    restart: Restart,
    astar: Astar,
}

impl SearchEngine for Auto {
    const NAME: &str = "auto";
    const ABOUT: &str = "A portfolio, led by what suits the puzzle and the goal";
    const SETTINGS: &[Setting] = {
        let (beam, nmcs) = (Beam::SETTINGS, Nmcs::SETTINGS);
        &[beam[0], beam[1], beam[2], nmcs[0], Restart::SETTINGS[0], Astar::SETTINGS[0]]
    };

    fn new(settings: &Settings) -> Result<Self, Error> {
        let (beam, nmcs) = (Beam::new(settings)?, Nmcs::new(settings)?);
        Ok(Auto { beam, nmcs, restart: Restart::new(settings)?, astar: Astar::new(settings)? })
    }

    fn name<M: Model>(&self, problem: &M) -> &'static str {
        Auto::lead(problem).name()
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        let lead = Auto::lead(team.model());
        match team.model().goal() {
            Goal::MostPoints => {
                let mut helpers = ForPoints::open(team, lead);
                team.at_checkpoints(helpers.due(), move |team, nodes, line| {
                    helpers.help(team, nodes, line)
                });
            }
            Goal::LeastCost => {
                let mut helpers = ForCost { turns: 0, weight: 3.0 };
                let due = team.leader().scaled(ForCost::FIRST);
                team.at_checkpoints(due, move |team, nodes, _| helpers.help(team, nodes));
            }
            // The first answer is the end of the search, and only the lead could prove it first.
            _ => return self.run(lead, team),
        }
        let mut stop = team.turn(lead.name(), u64::MAX, &mut |team| self.run(lead, team)).0;
        let keeps_every_state = matches!(lead, Engine::Bfs | Engine::Astar);
        if stop == Stop::Memory && keeps_every_state && team.leader().meter().look() {
            stop = team.turn(Tt::NAME, u64::MAX, &mut |team| Tt.search(team)).0;
        }
        if stop == Stop::Memory {
            team.leader().stop(stop);
        }
    }
}

impl Auto {
    /// The engine that leads on this problem: the plugin's choice, or else one that suits the goal.
    pub fn lead<M: Model>(model: &M) -> Engine {
        let (rules, root, objective) = (model.rules(), &model.problem().root, model.objective());
        let counts_moves =
            || objective.score(rules, root, 1) == objective.score(rules, root, 0) + 1;
        let estimate = || objective.estimate(rules, root, 0, &mut Workspace::new());
        match model.goal() {
            _ if model.problem().recommended != Engine::Auto => model.problem().recommended,
            Goal::MostPoints => Engine::Beam,
            Goal::Any | Goal::First if !model.can_cycle() => Engine::Dfs,
            Goal::LeastCost if root.key(rules).is_none() => Engine::Iddfs,
            Goal::LeastCost if estimate() == Bound::Unknown && counts_moves() => Engine::Bfs,
            Goal::LeastCost => Engine::Astar,
            _ => Engine::Tt,
        }
    }

    /// Runs the built-in engine of this name.
    pub fn run<M: Model>(&self, engine: Engine, team: &mut Team<M>) {
        match engine {
            Engine::Dfs => Dfs.search(team),
            Engine::Iddfs => Iddfs.search(team),
            Engine::Restart => self.restart.search(team),
            Engine::Tt => Tt.search(team),
            Engine::Beam => self.beam.search(team),
            Engine::Astar => self.astar.search(team),
            Engine::Nmcs => self.nmcs.search(team),
            Engine::Bfs => Bfs.search(team),
            _ => self.search(team),
        }
    }
}

/// Gives a helper a turn of so many `nodes`, and returns why that ended.
fn turn<M: Model, E: SearchEngine>(team: &mut Team<M>, helper: E, nodes: u64) -> Stop {
    let nodes = team.leader().scaled(nodes);
    team.turn(E::NAME, nodes, &mut |team| helper.search(team)).0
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
        let proof_due = if lead == Engine::Tt { u64::MAX } else { team.leader().scaled(1 << 13) };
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
            turn(team, Tt, self.proof_nodes);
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
        let pause = team.leader().scaled((cost + line.len() as u64).max(64));
        self.playout_due = nodes.saturating_add(pause * self.patience);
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
        self.turns += 1;
        if best.is_none() {
            if turn(team, Astar::for_one_answer(f64::INFINITY), allowance) != Stop::Finished {
                turn(team, Beam::without_restarts(), allowance / 4);
            }
        } else if self.turns.is_multiple_of(3) {
            if turn(team, Astar::for_one_answer(self.weight), allowance) == Stop::Finished {
                self.weight = 1.0 + (self.weight - 1.0) / 2.0;
            }
        } else {
            turn(team, Beam::without_restarts(), allowance);
        }
        nodes.saturating_mul(2)
    }
}
