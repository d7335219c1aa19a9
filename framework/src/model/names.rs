use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// The name of a built-in search method. Each runs on any problem.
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
    /// In an outcome: an engine of your own, which `engine_name` names. It is not in
    /// [`ALL`](Engine::ALL), and asking for it is asking for `Auto`.
    Custom,
}

impl Engine {
    /// Every built-in engine, `Auto` first.
    pub const ALL: &'static [Engine] = {
        use Engine::*;
        &[Auto, Dfs, Iddfs, Restart, Tt, Beam, Astar, Nmcs, Bfs]
    };

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        self.description().0
    }

    /// The method, in one line.
    pub const fn about(self) -> &'static str {
        self.description().1
    }

    const fn description(self) -> (&'static str, &'static str) {
        match self {
            Engine::Auto => ("auto", "A portfolio, led by what suits the puzzle and the goal"),
            Engine::Dfs => ("dfs", "Depth first, with branch and bound"),
            Engine::Iddfs => ("iddfs", "Iterative deepening; IDA* for least cost"),
            Engine::Restart => ("restart", "Randomised depth first on a Luby schedule"),
            Engine::Tt => ("tt", "A transposition table, on iddfs for least cost, else on dfs"),
            Engine::Beam => ("beam", "Beam search that widens and restarts while time remains"),
            Engine::Astar => ("astar", "Best first, within the memory limit"),
            Engine::Nmcs => ("nmcs", "Nested Monte Carlo search"),
            Engine::Bfs => ("bfs", "Breadth first, within the memory limit"),
            Engine::Custom => ("custom", "An engine that is not built in"),
        }
    }

    /// Whether it goes on trying until a limit stops it, so that it needs one.
    pub const fn is_anytime(self) -> bool {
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
