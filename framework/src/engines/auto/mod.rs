//! `auto`: a lead engine, and members that take turns at its checkpoints. Who they are is in `table`,
//! and how the nodes are shared in `portfolio`.
//!
//! Every schedule here counts nodes and never reads a limit, so more time only adds to a run.

mod portfolio;
mod table;

use portfolio::Portfolio;
use table::Facts;

use super::{Astar, Beam, Bfs, Dfs, Explore, Iddfs, Improve, Nmcs, Nrpa, Restart, Tt};
use crate::engine::{Line, Model, SearchEngine, Team};
use crate::error::Error;
use crate::model::{Bound, Engine, Goal, Objective, State, Stop, Workspace};
use crate::settings::{Setting, Settings};

/// If no two lines meet within so many nodes, a table is not worth its cost.
const TABLE_TRIAL: u64 = 1 << 13;

/// A portfolio of the built-in engines. Its settings are theirs, and go to the one that leads.
#[derive(Debug, Clone)]
pub struct Auto {
    beam: Beam,
    nmcs: Nmcs,
    nrpa: Nrpa,
    restart: Restart,
    astar: Astar,
}

impl SearchEngine for Auto {
    const NAME: &str = "auto";
    const ABOUT: &str = "A portfolio that gives its nodes to the engines that gain";
    const SETTINGS: &[Setting] = {
        let (beam, nmcs, nrpa) = (Beam::SETTINGS, Nmcs::SETTINGS, Nrpa::SETTINGS);
        &[beam[0], beam[1], beam[2], nmcs[0], nrpa[0], Restart::SETTINGS[0], Astar::SETTINGS[0]]
    };
    const SPLITS: bool = true;

    fn new(settings: &Settings) -> Result<Self, Error> {
        let (beam, nmcs, nrpa) = (Beam::new(settings)?, Nmcs::new(settings)?, Nrpa::new(settings)?);
        Ok(Auto {
            beam,
            nmcs,
            nrpa,
            restart: Restart::new(settings)?,
            astar: Astar::new(settings)?,
        })
    }

    fn name<M: Model>(&self, problem: &M) -> &'static str {
        Auto::lead(problem).name()
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        let (model, mut lead) = (team.model(), Auto::lead(team.model()));
        if team.leader().split().is_some() {
            lead = if matches!(lead, Engine::Dfs | Engine::Iddfs) { lead } else { Engine::Tt };
            return self.lead_on(lead, team);
        }
        let has_key = model.problem().root.key(model.rules()).is_some();
        if lead == Engine::Dfs && has_key && model.problem().recommended == Engine::Auto {
            let (nodes, mut has_paid) = (team.leader().scaled(TABLE_TRIAL), false);
            team.turn(Tt::NAME, nodes, &mut |team| has_paid = Tt::search_and_tell(team));
            lead = if has_paid { Engine::Tt } else { lead };
        }
        // Only the lead could prove an answer first in order.
        if model.goal().is_ordered() || !team.leader().meter().look() {
            return self.lead_on(lead, team);
        }
        let (facts, engines) = (Facts::of(team, lead), self.clone());
        team.with_members(move |team, roster| {
            let mut portfolio = Portfolio::new(team, facts, engines.clone(), roster);
            let due = portfolio.help(team, 0, &Line::new());
            team.at_checkpoints(due, move |team, nodes, line| portfolio.help(team, nodes, line));
            engines.lead_on(lead, team);
        });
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
            Engine::Explore => Explore.search(team),
            Engine::Improve => Improve.search(team),
            Engine::Nrpa => self.nrpa.search(team),
            _ => self.search(team),
        }
    }

    /// Runs the lead. If it keeps every state and those fill the memory, `tt` carries on.
    fn lead_on<M: Model>(&self, lead: Engine, team: &mut Team<M>) {
        let mut stop = self.take_turn(lead, team);
        if stop == Some(Stop::Memory) && matches!(lead, Engine::Bfs | Engine::Astar) {
            stop = self.take_turn(Engine::Tt, team);
        }
        if stop == Some(Stop::Memory) {
            team.leader().stop(Stop::Memory);
        }
    }

    fn take_turn<M: Model>(&self, engine: Engine, team: &mut Team<M>) -> Option<Stop> {
        let goes_on = team.leader().meter().look();
        goes_on
            .then(|| team.turn(engine.name(), u64::MAX, &mut |team| self.run(engine, team)).end)?
    }
}
