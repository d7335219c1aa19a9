//! The engine `window`: annealing that plays a few columns differently, while the rest of the line stands.
//!
//! The framework's `anneal` cannot do this here. A move is a place on the board, and any change shifts
//! the groups that later moves name. So this engine plays on a board of `tagged` cells.

mod sweep;
mod tagged;

use gridseek::engine::{Advance, EngineEntry, Lead, Member, Profile, Progress, Started};
use gridseek::engine::{Threads, Worker};
use gridseek::{Claim, Engine, Error, Problem, Settings, Stop};

use crate::board::Board;
use crate::objective::Points;
use sweep::Sweep;

type Game = Problem<Board, Points>;

pub struct Window;

/// Its nodes in `auto` for each of the lead's. A beam finds better lines for it to start from, and
/// playouts soon do not.
fn share(lead: &str) -> f64 {
    if lead == Engine::Beam.name() { 0.3 } else { 2.0 }
}

impl EngineEntry<Game> for Window {
    fn profile(&self) -> Profile {
        Profile {
            name: "window",
            about: "Annealing that plays a few columns again, for samegame",
            settings: &[],
            is_anytime: true,
            threads: Threads::Copies,
            splits: false,
            check_settings: |_| Ok(()),
            suits: |_| true,
            leads: |_| Lead::Never,
            joins: |_, lead| vec![Member::new(0.0, share(lead))],
        }
    }

    fn start<'a>(
        &self,
        _: &Settings,
        worker: &mut Worker<'a, Game>,
    ) -> Result<Started<'a, Game>, Error> {
        Ok(Box::new(Sweeps { current: None, claim: worker.claim() }))
    }
}

struct Sweeps {
    current: Option<Sweep>,
    claim: Claim,
}

impl Advance<Game> for Sweeps {
    fn advance(&mut self, worker: &mut Worker<Game>) -> Progress {
        let root = &worker.model().root;
        if let Some(sweep) = &mut self.current {
            sweep.step(worker);
        } else if self.claim.cover(Sweep::bytes(root)) {
            self.current = Some(Sweep::new(root));
        } else {
            worker.stop(Stop::Memory);
        }
        Progress::Paused
    }
}
