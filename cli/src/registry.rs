use std::any::Any;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gridseek::engine::Profile;
use gridseek::{Collection, Engine, EngineFor, Engines, Error, Instances, Pruners, Puzzle, Rng};
use gridseek::{Goal, Search, Setting, Settings};
use indexmap::IndexMap;

use crate::exit::Result;
use crate::instance::{Instance, erase};
use crate::item::Entries;

pub const AUTO: &str = Engine::Auto.name();
pub const ABOUT_AUTO: &str = "A portfolio that gives its nodes to the engines that gain";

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
    /// Whether it grades its instances.
    pub has_examiner: bool,
    pub engines: Vec<Profile>,
    pub saved_answers: fn(&str) -> Option<Vec<Option<String>>>,
    pub maker: Box<dyn Maker>,
}

/// Makes a puzzle's instances, each with the list of its engines.
pub(crate) trait Maker: Any + Send + Sync {
    fn read<'a>(&self, path: &Path, text: Box<dyn Read + 'a>, settings: &Settings) -> Entries<'a>;

    /// A random instance, with the `answer` in this text if there is one.
    fn generate(
        &self,
        search: &Search,
        answer: Option<&str>,
        rng: &mut Rng,
        settings: &Settings,
    ) -> Generated;
}

impl<P: Puzzle> Maker for Arc<Engines<P>> {
    fn read<'a>(&self, path: &Path, text: Box<dyn Read + 'a>, settings: &Settings) -> Entries<'a> {
        let engines = self.clone();
        let entries = Instances::<P>::new(text, settings).of_file(path);
        Box::new(entries.map(move |entry| Ok(entry?.map(|puzzle| erase(puzzle, &engines)))))
    }

    fn generate(
        &self,
        search: &Search,
        answer: Option<&str>,
        rng: &mut Rng,
        settings: &Settings,
    ) -> Generated {
        let puzzle = match answer {
            Some(answer) => search.generate_from::<P>(answer, rng, settings)?,
            None => search.generate::<P>(rng, settings)?,
        };
        Ok(erase(puzzle, self))
    }
}

impl Registry {
    /// No puzzles yet.
    pub fn new() -> Self {
        Registry::default()
    }

    /// Adds a puzzle with [its engines](Puzzle::engines), in place of any with the same name.
    pub fn with<P: Puzzle>(self) -> Self {
        self.with_list(P::engines())
    }

    /// Adds an engine, in place of any with the same name, to the list of each puzzle in the tuple `P`.
    /// Puzzles that are missing are added too.
    ///
    /// An engine is compiled for each puzzle, which is why they must be named.
    pub fn with_engine<E, P: Puzzles<E>>(self) -> Self {
        P::equip(self)
    }

    fn with_list<P: Puzzle>(mut self, engines: Engines<P>) -> Self {
        let kind = Kind {
            name: P::NAME,
            about: P::ABOUT,
            pruners: <P::Pruners as Pruners<P::State>>::NAMES,
            settings: P::SETTINGS,
            generator_settings: P::GENERATOR_SETTINGS,
            collection: P::COLLECTION,
            has_examiner: P::EXAMINER.is_some(),
            engines: engines.profiles(),
            saved_answers: P::saved_answers,
            maker: Box::new(Arc::new(engines)),
        };
        match self.kinds.iter_mut().find(|other| other.name == P::NAME) {
            Some(other) => *other = kind,
            None => self.kinds.push(kind),
        }
        self
    }

    fn equip<E: EngineFor<P>, P: Puzzle>(self) -> Self {
        let list_of = |kind: &Kind| {
            let engines = (&*kind.maker as &dyn Any).downcast_ref::<Arc<Engines<P>>>()?;
            Some(Engines::clone(engines))
        };
        let engines = self.kinds.iter().find_map(list_of).unwrap_or_else(P::engines);
        self.with_list(engines.with::<E>())
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Kind> {
        let found = self.kinds.iter().find(|kind| kind.name == name);
        let names = self.kinds.iter().map(|kind| kind.name);
        Ok(found.ok_or_else(|| Error::unknown("puzzle", name, names))?)
    }

    /// The engines of all puzzles.
    pub(crate) fn engines(&self) -> impl Iterator<Item = &Profile> {
        let all = self.kinds.iter().flat_map(|kind| &kind.engines);
        all.map(|engine| (engine.name, engine)).collect::<IndexMap<_, _>>().into_values()
    }
}

impl Kind {
    /// Those of its engines, `auto` first.
    pub fn engine_names(&self) -> impl Iterator<Item = &'static str> {
        [AUTO].into_iter().chain(self.engines.iter().map(|engine| engine.name))
    }

    /// The engine of this name, by its name.
    pub fn engine(&self, name: &str) -> Result<&'static str> {
        let found = self.engine_names().find(|&known| known == name);
        Ok(found.ok_or_else(|| Error::unknown("engine", name, self.engine_names()))?)
    }

    /// The engines whose settings `engine` takes: itself, or for `auto` all.
    pub fn engines_within(&self, engine: &str) -> impl Iterator<Item = &Profile> {
        self.engines.iter().filter(move |profile| engine == AUTO || engine == profile.name)
    }

    /// Whether `engine` is meant for this goal.
    pub fn suits(&self, engine: &str, goal: Goal) -> bool {
        self.engines_within(engine).any(|profile| (profile.suits)(goal))
    }

    pub fn setting(&self, key: &str) -> Option<&'static Setting> {
        self.settings.iter().find(|setting| setting.name == key)
    }
}

/// A tuple of [`Puzzle`]s that the engine `E` can search: `(A,)`, `(A, B)` and so on. For more than
/// eight, call [`with_engine`](Registry::with_engine) again.
#[diagnostic::on_unimplemented(note = "one puzzle needs a tuple too: write `({Self},)`")]
pub trait Puzzles<E> {
    #[doc(hidden)]
    fn equip(registry: Registry) -> Registry;
}

macro_rules! tuples {
    () => {};
    ($First:ident $($Rest:ident)*) => {
        impl<Method, $First: Puzzle, $($Rest: Puzzle),*> Puzzles<Method> for ($First, $($Rest),*)
        where
            Method: EngineFor<$First> $(+ EngineFor<$Rest>)*,
        {
            fn equip(registry: Registry) -> Registry {
                registry.equip::<Method, $First>()$(.equip::<Method, $Rest>())*
            }
        }
        tuples!($($Rest)*);
    };
}
tuples!(A B C D E F G H);
