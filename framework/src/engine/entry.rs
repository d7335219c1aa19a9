//! An engine as an entry of a list, where its type is erased.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Facts, Lead, Member, Model, SearchEngine, Started, Threads, Worker};
use crate::error::Error;
use crate::model::Goal;
use crate::settings::{Setting, Settings};

/// What an engine says of itself, whatever the problem. [`SearchEngine`] explains each field.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the trait has them")]
pub struct Profile {
    pub name: &'static str,
    pub about: &'static str,
    pub settings: &'static [Setting],
    pub is_anytime: bool,
    pub threads: Threads,
    pub splits: bool,
    /// Fails if `new` would.
    pub check_settings: fn(&Settings) -> Result<(), Error>,
    pub suits: fn(Goal) -> bool,
    pub leads: fn(&Facts) -> Lead,
    pub joins: fn(&Facts, &str) -> Vec<Member>,
}

impl Profile {
    /// That of the engine `E`.
    pub const fn of<E: SearchEngine>() -> Self {
        Profile {
            name: E::NAME,
            about: E::ABOUT,
            settings: E::SETTINGS,
            is_anytime: E::ANYTIME,
            threads: E::THREADS,
            splits: E::SPLITS,
            check_settings: |settings| E::new(settings).map(drop),
            suits: E::suits,
            leads: E::leads,
            joins: E::joins,
        }
    }
}

/// An engine, compiled for problems of the type `M`.
///
/// Every [`SearchEngine`] is one, for any `M`. Implement this yourself for an engine that must know its
/// problem, as clause learning knows constraints.
pub trait EngineEntry<M: Model>: Send + Sync {
    /// What it says of itself.
    fn profile(&self) -> Profile;

    /// The reason why it cannot work on `problem` with these `settings`, if there is one.
    fn declines(&self, _settings: &Settings, _problem: &M) -> Option<String> {
        None
    }

    /// Sets up a search; see [`SearchEngine::start`].
    fn start<'a>(
        &self,
        settings: &Settings,
        worker: &mut Worker<'a, M>,
    ) -> Result<Started<'a, M>, Error>;
}

/// An engine that has its settings already.
impl<M: Model, E: SearchEngine> EngineEntry<M> for E {
    fn profile(&self) -> Profile {
        Profile::of::<E>()
    }

    fn declines(&self, _: &Settings, problem: &M) -> Option<String> {
        SearchEngine::declines(self, problem)
    }

    fn start<'a>(&self, _: &Settings, worker: &mut Worker<'a, M>) -> Result<Started<'a, M>, Error> {
        Ok(SearchEngine::start(self, worker))
    }
}

/// The entry that makes an `E` from the settings of each search.
pub(crate) struct FromSettings<E>(PhantomData<E>);

impl<E: SearchEngine> FromSettings<E> {
    pub const ENTRY: Self = FromSettings(PhantomData);
}

impl<M: Model, E: SearchEngine> EngineEntry<M> for FromSettings<E> {
    fn profile(&self) -> Profile {
        Profile::of::<E>()
    }

    fn declines(&self, settings: &Settings, problem: &M) -> Option<String> {
        match E::new(settings) {
            Ok(engine) => SearchEngine::declines(&engine, problem),
            Err(_) => None,
        }
    }

    fn start<'a>(
        &self,
        settings: &Settings,
        worker: &mut Worker<'a, M>,
    ) -> Result<Started<'a, M>, Error> {
        match E::new(settings) {
            Ok(engine) => Ok(SearchEngine::start(&engine, worker)),
            Err(error) => Err(error),
        }
    }
}

/// A list that any engine can be added to.
pub trait EngineList {
    /// Adds `E`, which takes its settings from each search.
    fn add<E: SearchEngine>(&mut self);
}

impl<M: Model> EngineList for Vec<&dyn EngineEntry<M>> {
    fn add<E: SearchEngine>(&mut self) {
        self.push(&FromSettings::<E>::ENTRY);
    }
}

impl<M: Model> EngineList for Vec<Arc<dyn EngineEntry<M>>> {
    fn add<E: SearchEngine>(&mut self) {
        self.push(Arc::new(FromSettings::<E>::ENTRY));
    }
}
