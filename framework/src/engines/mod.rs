//! The engines. Each holds only its method: limits, counts and proofs are kept in `search`.

mod astar;
mod beam;
mod depth_first;
mod dfs;
mod iddfs;
mod nmcs;
mod restart;
mod table;
mod tt;
mod tuning;

use std::fmt;
use std::str::FromStr;

pub(crate) use depth_first::Sink;
pub(crate) use dfs::enumerate;
pub use tuning::Tuning;

use crate::Error;
use crate::model::Model;
use crate::search::Crew;

/// A search method. Any engine runs on any problem.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// What the plugin recommends for the instance.
    #[default]
    Auto,
    /// Depth first, with branch and bound.
    Dfs,
    /// Iterative deepening: IDA* for least cost, otherwise on the number of moves.
    Iddfs,
    /// Randomised depth first on a Luby schedule.
    Restart,
    /// A transposition table, on `Iddfs` for least cost and otherwise on `Dfs`.
    Tt,
    /// Beam search that widens and restarts while time remains.
    Beam,
    /// Best first, within the memory limit.
    Astar,
    /// Nested Monte Carlo search.
    Nmcs,
}

impl Engine {
    /// Every engine, `Auto` first.
    pub const ALL: &'static [Engine] = {
        use Engine::*;
        &[Auto, Dfs, Iddfs, Restart, Tt, Beam, Astar, Nmcs]
    };

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        self.description().0
    }

    /// The method, in one line.
    pub fn about(self) -> &'static str {
        self.description().1
    }

    fn description(self) -> (&'static str, &'static str) {
        match self {
            Engine::Auto => ("auto", "What the puzzle recommends for the instance"),
            Engine::Dfs => ("dfs", "Depth first, with branch and bound"),
            Engine::Iddfs => ("iddfs", "Iterative deepening; IDA* for least cost"),
            Engine::Restart => ("restart", "Randomised depth first on a Luby schedule"),
            Engine::Tt => ("tt", "A transposition table, on iddfs for least cost, else on dfs"),
            Engine::Beam => ("beam", "Beam search that widens and restarts while time remains"),
            Engine::Astar => ("astar", "Best first, within the memory limit"),
            Engine::Nmcs => ("nmcs", "Nested Monte Carlo search"),
        }
    }

    /// Whether it goes on trying until a limit stops it, so that it needs one.
    pub fn is_anytime(self) -> bool {
        matches!(self, Engine::Restart | Engine::Beam | Engine::Nmcs)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let engine = Engine::ALL.iter().find(|engine| engine.name() == name);
        engine.copied().ok_or_else(|| Error::unknown("engine", name, Engine::ALL))
    }
}

/// Searches below a root that is already judged and open.
pub(crate) fn run<M: Model>(engine: Engine, crew: &mut Crew<M>) {
    match engine {
        Engine::Auto | Engine::Dfs => dfs::search(crew, None),
        Engine::Iddfs => iddfs::search(crew, None),
        Engine::Restart => restart::search(crew),
        Engine::Tt => tt::search(crew),
        Engine::Beam => beam::search(crew),
        Engine::Astar => astar::search(crew),
        Engine::Nmcs => nmcs::search(crew),
    }
}
