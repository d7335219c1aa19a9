//! What a search can be asked to run: an engine, or the name of a built-in one.

use crate::engine::{Model, SearchEngine, Team};
use crate::engines::Auto;
use crate::model::Engine;
use crate::settings::Settings;

/// A [`SearchEngine`], or an [`Engine`] that names one.
pub trait Method: Sync {
    #[doc(hidden)]
    fn on<'e, M: Model>(&'e self, model: &M) -> Compiled<'e, M>;
}

/// An engine on one problem, with its type erased. What runs it is then compiled only once.
pub struct Compiled<'e, M: Model> {
    pub(crate) name: &'static str,
    pub(super) is_auto: bool,
    pub(super) splits: bool,
    pub(super) objection: Option<String>,
    pub(super) search: Run<'e, M>,
}

type Run<'e, M> = Box<dyn Fn(&mut Team<M>) + 'e>;

impl<E: SearchEngine> Method for E {
    fn on<'e, M: Model>(&'e self, model: &M) -> Compiled<'e, M> {
        let search = Box::new(move |team: &mut Team<M>| self.search(team));
        Compiled {
            name: self.name(model),
            is_auto: E::NAME == Auto::NAME,
            splits: E::SPLITS,
            objection: self.declines(model),
            search,
        }
    }
}

impl Method for Engine {
    fn on<'e, M: Model>(&'e self, model: &M) -> Compiled<'e, M> {
        let engines = Auto::new(&Settings::new()).expect("every setting has a default");
        let name = if *self == Engine::Auto { engines.name(model) } else { self.name() };
        let splits = matches!(self, Engine::Auto | Engine::Dfs | Engine::Iddfs | Engine::Tt);
        let search = Box::new(move |team: &mut Team<M>| engines.run(*self, team));
        Compiled { name, is_auto: *self == Engine::Auto, splits, objection: None, search }
    }
}
