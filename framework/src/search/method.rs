//! What a search can be asked to run: a built-in engine by its name, or an engine itself.

use super::auto;
use crate::engine::{Model, SearchEngine, Team};
use crate::engines::{Astar, Beam, Bfs, Dfs, Iddfs, Nmcs, Restart, Tt};
use crate::model::{Engine, Tuning};

/// An [`Engine`], or a [`SearchEngine`].
pub trait Method: sealed::Dispatch {}

impl<T: sealed::Dispatch> Method for T {}

pub(super) mod sealed {
    use super::{Model, Team, Tuning};

    pub trait Dispatch: Sync {
        /// The name of the engine that runs, or leads.
        fn lead<M: Model>(&self, model: &M) -> &'static str;

        fn objection<M: Model>(&self, model: &M) -> Option<String>;

        fn dispatch<M: Model>(&self, team: &mut Team<M>, tuning: Tuning);
    }
}

impl<E: SearchEngine> sealed::Dispatch for E {
    fn lead<M: Model>(&self, _: &M) -> &'static str {
        E::NAME
    }

    fn objection<M: Model>(&self, model: &M) -> Option<String> {
        self.declines(model)
    }

    fn dispatch<M: Model>(&self, team: &mut Team<M>, _: Tuning) {
        self.search(team);
    }
}

impl sealed::Dispatch for Engine {
    fn lead<M: Model>(&self, model: &M) -> &'static str {
        model.problem().resolve(*self).name()
    }

    fn objection<M: Model>(&self, _: &M) -> Option<String> {
        None
    }

    fn dispatch<M: Model>(&self, team: &mut Team<M>, tuning: Tuning) {
        run(*self, team, tuning);
    }
}

pub(super) fn run<M: Model>(engine: Engine, team: &mut Team<M>, tuning: Tuning) {
    match engine {
        Engine::Auto | Engine::Custom => auto::search(team, tuning),
        Engine::Dfs => Dfs.search(team),
        Engine::Iddfs => Iddfs.search(team),
        Engine::Tt => Tt.search(team),
        Engine::Bfs => Bfs.search(team),
        Engine::Restart => tuned::<Restart>(tuning).search(team),
        Engine::Beam => tuned::<Beam>(tuning).search(team),
        Engine::Astar => tuned::<Astar>(tuning).search(team),
        Engine::Nmcs => tuned::<Nmcs>(tuning).search(team),
    }
}

fn tuned<E: SearchEngine>(tuning: Tuning) -> E {
    E::new(&tuning.to_settings()).expect("a tuning holds only values that are in range")
}
