//! An engine with its settings and the puzzle's, each key given to its owner.

use std::collections::BTreeSet;

use gridseek::{Error, Setting, Settings, Way};
pub use gridseek_report::Texts;

use crate::exit::Result;
use crate::registry::{AUTO, Kind};

/// The key that every puzzle with a backward problem takes.
pub const DIRECTION: Setting = Setting::new(
    "direction",
    "forward or backward, for a puzzle with a backward problem (default: forward; both for auto)",
);

#[derive(Clone, Default)]
pub struct Setup {
    pub engine: &'static str,
    /// The settings as they were typed.
    pub given: Texts,
    pub of_puzzle: Settings,
    /// By keys that are written `ENGINE.KEY`.
    pub of_engines: Settings,
    pub way: Option<Way>,
    /// The puzzle's settings that change the problem and are not the default.
    pub problem: Texts,
    /// The settings that tell this run from others on the same problem.
    pub variant: Texts,
}

/// An engine's name, and one of its keys.
type EngineKey = (&'static str, &'static str);

/// The keys that `engine` takes. `auto`'s are those of all engines.
fn engine_keys(kind: &Kind, engine: &str) -> Vec<EngineKey> {
    let mut keys = Vec::new();
    for profile in kind.engines_within(engine) {
        keys.extend(profile.settings.iter().map(|setting| (profile.name, setting.name)));
    }
    keys
}

/// The engines' keys that `key` may stand for. One without the engine's name goes to the puzzle first.
fn meanings(kind: &Kind, engine: &str, key: &str) -> Vec<EngineKey> {
    if kind.setting(key).is_some() {
        return Vec::new();
    }
    let mut keys = engine_keys(kind, engine);
    keys.retain(|&(owner, name)| key == name || key.split_once('.') == Some((owner, name)));
    keys
}

/// Whether the puzzle or `engine` takes `key`.
pub fn takes(kind: &Kind, engine: &str, key: &str) -> bool {
    key == DIRECTION.name || kind.setting(key).is_some() || !meanings(kind, engine, key).is_empty()
}

/// The error for a key that neither the puzzle nor any of `engines` takes.
pub fn unknown(kind: &Kind, engines: &[&str], key: &str) -> Error {
    let of_engines = engines.iter().flat_map(|engine| engine_keys(kind, engine));
    let of_puzzle = kind.settings.iter().map(|setting| setting.name.to_owned());
    let known = of_engines.map(|(engine, name)| format!("{engine}.{name}")).chain(of_puzzle);
    Error::unknown("setting", key, BTreeSet::from_iter(known))
}

impl Setup {
    /// Takes the `common` settings, and on top of them those that are this run's `own` in a comparison.
    pub fn new(
        kind: &Kind,
        engine: &'static str,
        common: &[(String, String)],
        own: &[(String, String)],
    ) -> Result<Self> {
        let mut setup = Setup { engine, ..Setup::default() };
        for (key, value) in common {
            setup.set(kind, key, value)?;
        }
        for (key, value) in own {
            setup.set(kind, key, value)?;
            if kind.setting(key).is_some() {
                setup.variant.insert(key.clone(), value.clone());
            }
        }
        Ok(setup)
    }

    pub fn is_auto(&self) -> bool {
        self.engine == AUTO
    }

    fn set(&mut self, kind: &Kind, key: &str, value: &str) -> Result<()> {
        self.given.insert(key.into(), value.into());
        if let Some(setting) = kind.setting(key) {
            self.of_puzzle = self.of_puzzle.clone().with(key, value);
            let texts = if setting.is_method { &mut self.variant } else { &mut self.problem };
            if setting.default == Some(value) {
                texts.remove(key);
            } else {
                texts.insert(key.into(), value.into());
            }
        } else if key == DIRECTION.name {
            let ways = [("forward", Way::Forward), ("backward", Way::Backward)];
            self.way = Some(Settings::new().with(key, value).choice(DIRECTION.name, &ways)?);
            self.variant.insert(key.into(), value.into());
        } else {
            self.set_for_engine(kind, key, value)?;
        }
        Ok(())
    }

    fn set_for_engine(&mut self, kind: &Kind, key: &str, value: &str) -> Result<()> {
        let [(engine, name)] = meanings(kind, self.engine, key)[..] else {
            return Err(unknown(kind, &[self.engine], key).into());
        };
        for profile in kind.engines_within(engine) {
            (profile.check_settings)(&Settings::new().with(name, value))?;
        }
        let full_key = format!("{engine}.{name}");
        self.of_engines = self.of_engines.clone().with(&full_key, value);
        let is_plain = meanings(kind, self.engine, name).len() == 1;
        self.variant.insert(if is_plain { name.into() } else { full_key }, value.into());
        Ok(())
    }
}
