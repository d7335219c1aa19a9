use super::Engine;
use crate::error::Error;
use crate::settings::{Setting, Settings};

/// The built-in engines' knobs. What is not set comes from the problem, and then from the engine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tuning {
    width: Option<usize>,
    restarts: Option<usize>,
    kin: Option<u32>,
    level: Option<u32>,
    unit: Option<u64>,
    /// The bits of an `f64`, which would not be `Eq`.
    weight: Option<u64>,
}

const SETTINGS: &[Setting] = &[
    Setting::new("width", "a fixed beam width; by default it doubles each round"),
    Setting::new("restarts", "beams with new weights after each one from the root"),
    Setting::new("kin", "the most states of one family in a layer (default 2)"),
    Setting::new("level", "a fixed nesting level; by default it rises to 3"),
    Setting::new("unit", "moves tried in the shortest run (default 256)"),
    Setting::new("weight", "the factor on the estimate, from 1 (the default) to inf"),
];

impl Tuning {
    /// The widest beam that can be asked for. The memory limit usually comes first.
    pub const MAX_WIDTH: usize = 1 << 28;
    const MAX_LEVEL: u32 = 9;

    /// Nothing set.
    pub fn new() -> Self {
        Tuning::default()
    }

    /// `beam`: keeps this width instead of widening.
    pub fn width(self, width: usize) -> Self {
        Tuning { width: Some(width.clamp(1, Self::MAX_WIDTH)), ..self }
    }

    /// `beam`: the beams with new weights that follow each one from the root.
    pub fn restarts(self, restarts: usize) -> Self {
        Tuning { restarts: Some(restarts), ..self }
    }

    /// `beam`: the most states of one [family](super::Objective::family) in a layer.
    pub fn kin(self, kin: u32) -> Self {
        Tuning { kin: Some(kin.max(1)), ..self }
    }

    /// `nmcs`: keeps this level, up to 9, instead of rising to 3.
    pub fn level(self, level: u32) -> Self {
        Tuning { level: Some(level.min(Self::MAX_LEVEL)), ..self }
    }

    /// `restart`: the moves tried in a run of Luby length 1.
    pub fn unit(self, unit: u64) -> Self {
        Tuning { unit: Some(unit.max(1)), ..self }
    }

    /// `astar`: the factor on the estimate of the cost to come, from 1 to infinity.
    pub fn weight(self, weight: f64) -> Self {
        Tuning { weight: Some(weight.max(1.0).to_bits()), ..self }
    }

    /// The keys that `engine` reads; for `Auto`, those of all engines.
    pub const fn settings(engine: Engine) -> &'static [Setting] {
        let (from, to) = match engine {
            Engine::Auto => (0, 6),
            Engine::Beam => (0, 3),
            Engine::Nmcs => (3, 4),
            Engine::Restart => (4, 5),
            Engine::Astar => (5, 6),
            _ => (0, 0),
        };
        SETTINGS.split_at(to).0.split_at(from).1
    }

    /// Reads those keys, and ignores any others.
    pub fn from_settings(settings: &Settings) -> Result<Self, Error> {
        Ok(Tuning {
            width: settings.number("width", 1..=Self::MAX_WIDTH)?,
            restarts: settings.number("restarts", 0..=1_000_000)?,
            kin: settings.number("kin", 1..=u32::MAX)?,
            level: settings.number("level", 0..=Self::MAX_LEVEL)?,
            unit: settings.number("unit", 1..=u64::from(u32::MAX))?,
            weight: settings.number("weight", 1.0..=f64::INFINITY)?.map(f64::to_bits),
        })
    }

    /// What is set, in the form in which any engine takes its settings.
    pub(crate) fn to_settings(self) -> Settings {
        let Tuning { width, restarts, kin, level, unit, weight } = self;
        let values = [
            width.map(|width| width as f64),
            restarts.map(|restarts| restarts.min(1_000_000) as f64),
            kin.map(f64::from),
            level.map(f64::from),
            unit.map(|unit| unit.min(u32::MAX.into()) as f64),
            weight.map(f64::from_bits),
        ];
        let given = SETTINGS.iter().zip(values).filter_map(|(key, value)| Some((key.name, value?)));
        given.fold(Settings::new(), |settings, (key, value)| settings.with(key, value))
    }

    pub(crate) fn or(self, defaults: Tuning) -> Self {
        Tuning {
            width: self.width.or(defaults.width),
            restarts: self.restarts.or(defaults.restarts),
            kin: self.kin.or(defaults.kin),
            level: self.level.or(defaults.level),
            unit: self.unit.or(defaults.unit),
            weight: self.weight.or(defaults.weight),
        }
    }
}
