use std::io::Read;
use std::sync::Arc;

use gridseek::engine::SearchEngine;
use gridseek::{
    Collection, Error, Instances, Pruners, Puzzle, Rng, Search, Setting, Settings, engines,
};
use indexmap::IndexMap;

use crate::exit::Result;
use crate::instance::{Instance, erase};
use crate::item::Entries;
use crate::solver::Solver;

type Generated = std::result::Result<Arc<dyn Instance>, Error>;

/// The puzzles and engines that a command line knows. Their types end here.
#[derive(Default)]
pub struct Registry {
    pub(crate) kinds: Vec<Kind>,
}

/// A puzzle.
pub(crate) struct Kind {
    pub name: &'static str,
    pub about: &'static str,
    pub pruners: &'static [&'static str],
    pub settings: &'static [Setting],
    pub generator_settings: &'static [Setting],
    pub collection: Collection,
    /// Its engines, `auto` first.
    pub solvers: Vec<Solver>,
    pub read: for<'a> fn(Box<dyn Read + 'a>, &Settings) -> Entries<'a>,
    pub saved_answers: fn(&str) -> Option<Vec<Option<String>>>,
    pub generate: fn(&Search, &mut Rng, &Settings) -> Generated,
}

impl Registry {
    /// No puzzles yet.
    pub fn new() -> Self {
        Registry::default()
    }

    /// Adds a puzzle with the built-in engines, in place of any with the same name.
    pub fn with<P: Puzzle>(mut self) -> Self {
        self.kinds.retain(|kind| kind.name != P::NAME);
        self.kinds.push(Kind {
            name: P::NAME,
            about: P::ABOUT,
            pruners: <P::Pruners as Pruners<P::State>>::NAMES,
            settings: P::SETTINGS,
            generator_settings: P::GENERATOR_SETTINGS,
            collection: P::COLLECTION,
            solvers: vec![
                Solver::new::<P, engines::Auto>(),
                Solver::new::<P, engines::Dfs>(),
                Solver::new::<P, engines::Iddfs>(),
                Solver::new::<P, engines::Restart>(),
                Solver::new::<P, engines::Tt>(),
                Solver::new::<P, engines::Beam>(),
                Solver::new::<P, engines::Astar>(),
                Solver::new::<P, engines::Nmcs>(),
                Solver::new::<P, engines::Bfs>(),
                Solver::new::<P, engines::Explore>(),
                Solver::new::<P, engines::Improve>(),
                Solver::new::<P, engines::Nrpa>(),
            ],
            read: |text, settings| {
                Box::new(Instances::<P>::new(text, settings).map(|entry| Ok(entry?.map(erase))))
            },
            saved_answers: P::saved_answers,
            generate: |search, rng, settings| search.generate::<P>(rng, settings).map(erase),
        });
        self
    }

    /// Adds an engine, in place of any with the same name, for each puzzle in the tuple `P`. Puzzles
    /// that are missing are added too.
    ///
    /// An engine is compiled for each puzzle, which is why they must be named.
    pub fn with_engine<E: SearchEngine, P: Puzzles>(self) -> Self {
        P::equip::<E>(self)
    }

    fn equip<E: SearchEngine, P: Puzzle>(mut self) -> Self {
        let Some(kind) = self.kinds.iter_mut().find(|kind| kind.name == P::NAME) else {
            return self.with::<P>().equip::<E, P>();
        };
        kind.solvers.retain(|solver| solver.name != E::NAME);
        kind.solvers.push(Solver::new::<P, E>());
        self
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Kind> {
        let found = self.kinds.iter().find(|kind| kind.name == name);
        let names = self.kinds.iter().map(|kind| kind.name);
        Ok(found.ok_or_else(|| Error::unknown("puzzle", name, names))?)
    }

    /// The engines of all puzzles.
    pub(crate) fn solvers(&self) -> impl Iterator<Item = &Solver> {
        let all = self.kinds.iter().flat_map(|kind| &kind.solvers);
        all.map(|solver| (solver.name, solver)).collect::<IndexMap<_, _>>().into_values()
    }
}

impl Kind {
    pub fn solver(&self, name: &str) -> Result<Solver> {
        let found = self.solvers.iter().find(|solver| solver.name == name);
        let names = self.solvers.iter().map(|solver| solver.name);
        Ok(*found.ok_or_else(|| Error::unknown("engine", name, names))?)
    }

    pub fn setting(&self, key: &str) -> Option<&'static Setting> {
        self.settings.iter().find(|setting| setting.name == key)
    }
}

/// A tuple of one to eight [`Puzzle`]s: `(A,)`, `(A, B)` and so on.
#[diagnostic::on_unimplemented(note = "one puzzle needs a tuple too: write `({Self},)`")]
pub trait Puzzles {
    #[doc(hidden)]
    fn equip<Method: SearchEngine>(registry: Registry) -> Registry;
}

macro_rules! tuples {
    () => {};
    ($First:ident $($Rest:ident)*) => {
        impl<$First: Puzzle, $($Rest: Puzzle),*> Puzzles for ($First, $($Rest),*) {
            fn equip<Method: SearchEngine>(registry: Registry) -> Registry {
                registry.equip::<Method, $First>()$(.equip::<Method, $Rest>())*
            }
        }
        tuples!($($Rest)*);
    };
}
tuples!(A B C D E F G H);
