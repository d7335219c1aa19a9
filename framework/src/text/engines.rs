//! A puzzle's list of engines, and the one way from a puzzle to its search.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::{ProblemOf, Puzzle, PuzzleMove, staged};
use crate::driver::{AUTO, Lineup, Options, Selection};
use crate::engine::{EngineEntry, EngineList, FromSettings, Profile, SearchEngine};
use crate::engines;
use crate::error::Error;
use crate::model::{Engine, Meter, Model};
use crate::search::{Listed, Outcome, Request, Staged, counters, execute};
use crate::settings::Settings;

type Entry<M> = Arc<dyn EngineEntry<M>>;
type Launch<P> =
    fn(&Engines<P>, &P, Request<PuzzleMove<P>>) -> Result<Outcome<PuzzleMove<P>>, Error>;

/// The engines that are compiled for a puzzle. Any of them can be chosen, and can lead or join `auto`.
///
/// Each takes time to compile, so a plugin may [name](Puzzle::engines) just those that it wants:
///
/// ```
/// use gridseek::engines::{Beam, Dfs};
/// use gridseek::{Engines, Puzzle};
///
/// fn engines<MyPuzzle: Puzzle>() -> Engines<MyPuzzle> {
///     Engines::none().with::<Dfs>().with::<Beam>()
/// }
/// ```
pub struct Engines<P: Puzzle> {
    entries: Vec<Entry<ProblemOf<P>>>,
    /// The same for the [compact](Puzzle::compact) problem, whose type has no name here.
    compact_entries: Vec<Arc<dyn Any + Send + Sync>>,
    /// Through this, all code that is generic in the problem is compiled where the list is made.
    launch: Launch<P>,
}

/// An engine that can go into the list of the puzzle `P`. Every [`SearchEngine`] can.
pub trait EngineFor<P: Puzzle> {
    /// Adds it.
    fn add_to(engines: Engines<P>) -> Engines<P>;
}

impl<P: Puzzle, E: SearchEngine> EngineFor<P> for E {
    fn add_to(mut engines: Engines<P>) -> Engines<P> {
        engines.add::<E>();
        engines
    }
}

impl<P: Puzzle> EngineList for Engines<P> {
    fn add<E: SearchEngine>(&mut self) {
        let entry = Arc::new(FromSettings::<E>::ENTRY);
        self.add_both(entry.clone(), entry, P::compact);
    }
}

impl<P: Puzzle> Engines<P> {
    /// An empty list.
    pub fn none() -> Self {
        Engines { entries: Vec::new(), compact_entries: Vec::new(), launch }
    }

    /// A list of these `entries`. Puzzles with one type of problem can take them from one function,
    /// and then share a compiled copy of each engine. They do not serve a [compact](Puzzle::compact) problem.
    pub fn of(entries: Vec<Arc<dyn EngineEntry<ProblemOf<P>>>>) -> Self {
        Engines { entries, ..Engines::none() }
    }

    /// All built-in engines.
    pub fn built_in() -> Self {
        let mut list = Engines::none();
        engines::add_built_in(&mut list);
        list
    }

    /// Adds an engine, in place of any with the same name.
    pub fn with<E: EngineFor<P>>(self) -> Self {
        E::add_to(self)
    }

    /// Adds an engine that works on this puzzle's [problem](Puzzle::problem) alone.
    pub fn with_entry(mut self, entry: impl EngineEntry<ProblemOf<P>> + 'static) -> Self {
        insert(&mut self.entries, Arc::new(entry));
        self
    }

    /// Adds an engine for the plain problem, and for those that `_make` makes.
    fn add_both<M: Model + 'static>(
        &mut self,
        plain: Entry<ProblemOf<P>>,
        compact: Entry<M>,
        _make: fn(&P) -> Option<Staged<'_, M>>,
    ) {
        insert(&mut self.entries, plain);
        self.compact_entries.push(Arc::new(compact));
    }

    /// What each engine says of itself.
    pub fn profiles(&self) -> Vec<Profile> {
        self.entries.iter().map(|entry| entry.profile()).collect()
    }

    pub(crate) fn entries(&self) -> Vec<&dyn EngineEntry<ProblemOf<P>>> {
        let mut entries = Vec::new();
        for entry in &self.entries {
            entries.push(&**entry);
        }
        entries
    }

    pub(crate) fn compact_entries<M: Model + 'static>(&self) -> Vec<&dyn EngineEntry<M>> {
        let mut entries = Vec::new();
        for entry in &self.compact_entries {
            if let Some(entry) = entry.downcast_ref::<Entry<M>>() {
                let name = entry.profile().name;
                entries.retain(|other: &&dyn EngineEntry<M>| other.profile().name != name);
                entries.push(&**entry);
            }
        }
        entries
    }
}

impl<P: Puzzle> Clone for Engines<P> {
    fn clone(&self) -> Self {
        let entries = self.entries.clone();
        Engines { entries, compact_entries: self.compact_entries.clone(), launch: self.launch }
    }
}

fn insert<M: Model>(entries: &mut Vec<Entry<M>>, entry: Entry<M>) {
    let name = entry.profile().name;
    if let Some(place) = entries.iter().position(|other| other.profile().name == name) {
        entries.remove(place);
    }
    entries.push(entry);
}

/// Makes the problem, in its compact form if there is one, and searches it as the `request` says.
fn launch<P: Puzzle>(
    engines: &Engines<P>,
    puzzle: &P,
    request: Request<PuzzleMove<P>>,
) -> Result<Outcome<PuzzleMove<P>>, Error> {
    let is_count = request.sink.is_some();
    if let Some(staged) = puzzle.compact() {
        let entries = if is_count { counters().into() } else { engines.compact_entries() };
        return execute(&staged.problem, Some(&staged), &entries, request);
    }
    let mut meter = Meter::new(&request.budget);
    let staged = staged(puzzle, &mut meter);
    meter.pass_on();
    let entries = if is_count { counters().into() } else { engines.entries() };
    execute(&staged.problem, Some(&staged), &entries, request)
}

/// An engine from a puzzle's list, or `auto` over that list, with settings.
pub struct Choice<P: Puzzle> {
    engines: Arc<Engines<P>>,
    pub(super) selection: Selection,
}

impl<P: Puzzle> Choice<P> {
    /// The engine of this `name`. The keys of its `settings` are written `ENGINE.KEY`.
    pub fn new(engines: &Arc<Engines<P>>, name: &str, settings: &Settings) -> Result<Self, Error> {
        let selection = select(&engines.profiles(), name, settings)?;
        Ok(Choice { engines: engines.clone(), selection })
    }

    /// The engine that leads on this instance.
    pub fn lead(&self, puzzle: &P) -> Result<Profile, Error> {
        let lead = |problem: &dyn crate::driver::Problem| {
            Ok(Lineup::new(problem, &self.selection, &Options::default())?.lead().profile)
        };
        if let Some(staged) = puzzle.compact() {
            return lead(&Listed::new(&staged.problem, &self.engines.compact_entries()));
        }
        // The lead does not depend on the slow part of making a problem.
        lead(&Listed::new(&puzzle.problem_within(&mut Meter::stopped()), &self.engines.entries()))
    }

    #[inline(always)]
    pub(crate) fn launch(
        &self,
        puzzle: &P,
        request: Request<PuzzleMove<P>>,
    ) -> Result<Outcome<PuzzleMove<P>>, Error> {
        (self.engines.launch)(&self.engines, puzzle, request)
    }
}

fn select(profiles: &[Profile], name: &str, settings: &Settings) -> Result<Selection, Error> {
    let names = || [AUTO].into_iter().chain(profiles.iter().map(|profile| profile.name));
    let Some(engine) = names().find(|&known| known == name) else {
        return Err(Error::unknown("engine", name, names()));
    };
    for profile in profiles {
        let own = settings.of_engine(profile.name);
        own.allow_only(profile.settings)?;
        (profile.check_settings)(&own)?;
    }
    Ok(Selection { engine, settings: settings.clone() })
}

impl<P: Puzzle> From<Engine> for Choice<P> {
    fn from(engine: Engine) -> Self {
        Choice { engines: P::engines().into(), selection: Selection::of(engine.name()) }
    }
}

/// An engine with its settings, in a list of its own.
impl<P: Puzzle, E: SearchEngine> From<E> for Choice<P> {
    fn from(engine: E) -> Self {
        let engine = Arc::new(engine);
        let mut engines = Engines::none();
        engines.add_both(engine.clone(), engine, P::compact);
        Choice { engines: engines.into(), selection: Selection::of(E::NAME) }
    }
}

impl<P: Puzzle> Clone for Choice<P> {
    fn clone(&self) -> Self {
        Choice { engines: self.engines.clone(), selection: self.selection.clone() }
    }
}

impl<P: Puzzle> fmt::Debug for Choice<P> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.selection.fmt(f)
    }
}
