use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// The name of a built-in search method, with its default settings.
///
/// The methods themselves are in [`engines`](crate::engines).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// A portfolio, led by what the plugin recommends or the goal suggests.
    #[default]
    Auto,
    /// Depth first, with branch and bound.
    Dfs,
    /// Iterative deepening: IDA* for least cost, on discrepancies for most points, else on moves.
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
    /// Breadth first, within the memory limit.
    Bfs,
    /// Feature-space search, for a first answer.
    Explore,
    /// Searches around the best answer for a better one.
    Improve,
    /// Nested rollout policy adaptation.
    Nrpa,
    /// Simulated annealing on the best line, for most points.
    Anneal,
}

impl Engine {
    /// Every built-in engine, `Auto` first.
    pub const ALL: &'static [Engine] = {
        use Engine::*;
        &[Auto, Dfs, Iddfs, Restart, Tt, Beam, Astar, Nmcs, Bfs, Explore, Improve, Nrpa, Anneal]
    };

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Engine::Auto => "auto",
            Engine::Dfs => "dfs",
            Engine::Iddfs => "iddfs",
            Engine::Restart => "restart",
            Engine::Tt => "tt",
            Engine::Beam => "beam",
            Engine::Astar => "astar",
            Engine::Nmcs => "nmcs",
            Engine::Bfs => "bfs",
            Engine::Explore => "explore",
            Engine::Improve => "improve",
            Engine::Nrpa => "nrpa",
            Engine::Anneal => "anneal",
        }
    }
}

impl From<Engine> for &'static str {
    fn from(engine: Engine) -> Self {
        engine.name()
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
