use std::io::Read;
use std::path::Path;

use gridseek::{Error, Pruners, Puzzle, Rng, Setting, Settings};

use crate::exit::Result;
use crate::files;
use crate::instance::{Instance, erase};

type Made = std::result::Result<Box<dyn Instance>, Error>;

/// The puzzles that a command line knows. Their types end here.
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
    parse: fn(&mut dyn Read, &Settings) -> Made,
    pub generate: fn(&mut Rng, &Settings) -> Made,
}

impl Registry {
    /// No puzzles yet.
    pub fn new() -> Self {
        Registry::default()
    }

    /// Adds a puzzle, in place of any with the same name.
    pub fn with<P: Puzzle>(mut self) -> Self {
        self.kinds.retain(|kind| kind.name != P::NAME);
        self.kinds.push(Kind {
            name: P::NAME,
            about: P::ABOUT,
            pruners: <P::Pruners as Pruners<P::State>>::NAMES,
            settings: P::SETTINGS,
            generator_settings: P::GENERATOR_SETTINGS,
            parse: |text, settings| P::read(text, settings).map(erase),
            generate: |rng, settings| P::generate(rng, settings).map(erase),
        });
        self
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Kind> {
        let names = self.kinds.iter().map(|kind| kind.name);
        Ok(self
            .kinds
            .iter()
            .find(|kind| kind.name == name)
            .ok_or_else(|| Error::unknown("puzzle", name, names))?)
    }
}

impl Kind {
    pub fn read(&self, path: &Path, settings: &Settings) -> Result<Box<dyn Instance>> {
        files::read(path, |text| (self.parse)(text, settings))
    }
}
