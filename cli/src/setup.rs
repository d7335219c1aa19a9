//! An engine with its settings and the puzzle's, each key given to its owner.

use std::collections::BTreeMap;

use gridseek::{Error, Setting, Settings, Way};

use crate::exit::{Result, say};
use crate::instance::Instance;
use crate::registry::Kind;
use crate::solver::Solver;

/// The key that every puzzle with a backward problem takes.
pub const DIRECTION: Setting = Setting::new(
    "direction",
    "forward or backward, for a puzzle with a backward problem (default: forward; both for auto)",
);

pub type Texts = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Setup {
    pub solver: Solver,
    /// The settings as they were typed.
    pub given: Texts,
    pub of_puzzle: Settings,
    /// By their keys without the engine's name.
    pub of_engine: Settings,
    pub way: Option<Way>,
    /// The puzzle's settings that change the problem and are not the default.
    pub problem: Texts,
    /// The settings that tell this run from others on the same problem.
    pub variant: Texts,
}

/// The keys that `solver` takes, each with its engine's name. `auto`'s are those of its members.
fn engine_keys<'a>(
    kind: &'a Kind,
    solver: &'a Solver,
) -> impl Iterator<Item = (&'static str, &'static str)> + 'a {
    solver.settings.iter().map(|setting| {
        let mut members = kind.solvers.iter().filter(|other| solver.is_auto() && !other.is_auto());
        let owner = members.find(|member| member.settings.contains(setting)).unwrap_or(solver);
        (owner.name, setting.name)
    })
}

/// The engine's key that `key` stands for. One without the engine's name goes to the puzzle first.
fn engine_key(kind: &Kind, solver: &Solver, key: &str) -> Option<(&'static str, &'static str)> {
    let is_meant =
        |&(engine, name): &(&str, &str)| key == name || key.split_once('.') == Some((engine, name));
    engine_keys(kind, solver).find(is_meant).filter(|_| kind.setting(key).is_none())
}

/// Whether the puzzle or `solver` takes `key`.
pub fn takes(kind: &Kind, solver: &Solver, key: &str) -> bool {
    key == DIRECTION.name || kind.setting(key).is_some() || engine_key(kind, solver, key).is_some()
}

/// The error for a key that neither the puzzle nor any of `solvers` takes.
pub fn unknown(kind: &Kind, solvers: &[Solver], key: &str) -> Error {
    let of_engines = solvers.iter().flat_map(|solver| engine_keys(kind, solver));
    let of_puzzle = kind.settings.iter().map(|setting| setting.name.to_owned());
    let known = of_engines.map(|(engine, name)| format!("{engine}.{name}")).chain(of_puzzle);
    Error::unknown("setting", key, known.collect::<std::collections::BTreeSet<_>>())
}

impl Setup {
    /// Takes the `common` settings, and on top of them those that are this run's `own` in a comparison.
    pub fn new(
        kind: &Kind,
        solver: Solver,
        common: &[(String, String)],
        own: &[(String, String)],
    ) -> Result<Self> {
        let (mut given, mut problem, mut variant) = (Texts::new(), Texts::new(), Texts::new());
        let (mut of_puzzle, mut of_engine, mut way) = (Settings::new(), Settings::new(), None);
        for (number, (key, value)) in common.iter().chain(own).enumerate() {
            given.insert(key.clone(), value.clone());
            if let Some(setting) = kind.setting(key) {
                of_puzzle = of_puzzle.with(key, value);
                let is_default = setting.default == Some(value);
                let into = if setting.is_method { &mut variant } else { &mut problem };
                _ = if is_default {
                    into.remove(key)
                } else {
                    into.insert(key.clone(), value.clone())
                };
                if number >= common.len() {
                    variant.insert(key.clone(), value.clone());
                }
            } else if key == DIRECTION.name {
                let ways = [("forward", Way::Forward), ("backward", Way::Backward)];
                way = Some(Settings::new().with(key, value).choice(DIRECTION.name, &ways)?);
                variant.insert(key.clone(), value.clone());
            } else {
                let (engine, name) =
                    engine_key(kind, &solver, key).ok_or_else(|| unknown(kind, &[solver], key))?;
                of_engine = of_engine.with(name, value);
                let shown = kind.setting(name).map_or(name.into(), |_| format!("{engine}.{name}"));
                variant.insert(shown, value.clone());
            }
        }
        (solver.check_settings)(&of_engine)?;
        Ok(Setup { solver, given, of_puzzle, of_engine, way, problem, variant })
    }

    /// Warns of settings for an engine that does not lead `auto` on `instance`.
    pub fn warn_of_idle_settings(&self, kind: &Kind, instance: &dyn Instance) {
        let keys = self.given.keys().filter(|_| self.solver.is_auto());
        for (engine, name) in keys.filter_map(|key| engine_key(kind, &self.solver, key)) {
            let lead = instance.lead();
            if lead.name() != engine {
                say(format_args!(
                    "warning: {lead} leads auto here, so {engine}.{name} has no effect; add -e {engine}"
                ));
            }
        }
    }
}
