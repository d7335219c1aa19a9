use crate::{Engine, Error, Setting, Settings};

/// The engines' own knobs. What is not set comes from the problem, and then from the engine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tuning {
    pub(crate) width: Option<usize>,
    pub(crate) restarts: Option<usize>,
    pub(crate) level: Option<u32>,
    pub(crate) unit: Option<u64>,
}

impl Tuning {
    /// The widest beam. Sorting a wider layer would take longer than a search may overrun its time.
    pub(crate) const MAX_WIDTH: usize = 250_000;
    const MAX_LEVEL: u32 = 9;

    /// Nothing set.
    pub fn new() -> Self {
        Tuning::default()
    }

    /// `beam`: keeps this width, up to 250,000, instead of widening.
    pub fn width(self, width: usize) -> Self {
        Tuning { width: Some(width.clamp(1, Self::MAX_WIDTH)), ..self }
    }

    /// `beam`: the beams with new weights that follow each one from the root.
    pub fn restarts(self, restarts: usize) -> Self {
        Tuning { restarts: Some(restarts), ..self }
    }

    /// `nmcs`: keeps this level, up to 9, instead of rising to 3.
    pub fn level(self, level: u32) -> Self {
        Tuning { level: Some(level.min(Self::MAX_LEVEL)), ..self }
    }

    /// `restart`: the moves tried in a run of Luby length 1.
    pub fn unit(self, unit: u64) -> Self {
        Tuning { unit: Some(unit.max(1)), ..self }
    }

    /// The keys that `engine` reads; for `Auto`, those of all engines.
    pub fn settings(engine: Engine) -> &'static [Setting] {
        const ALL: &[Setting] = &[
            Setting::new("width", "a fixed beam width; by default it doubles each round"),
            Setting::new("restarts", "beams with new weights after each one from the root"),
            Setting::new("level", "a fixed nesting level; by default it rises to 3"),
            Setting::new("unit", "moves tried in the shortest run (default 256)"),
        ];
        match engine {
            Engine::Auto => ALL,
            Engine::Beam => &ALL[..2],
            Engine::Nmcs => &ALL[2..3],
            Engine::Restart => &ALL[3..],
            _ => &[],
        }
    }

    /// Reads those keys, and ignores any others.
    pub fn from_settings(settings: &Settings) -> Result<Self, Error> {
        Ok(Tuning {
            width: settings.number("width", 1..=Self::MAX_WIDTH)?,
            restarts: settings.number("restarts", 0..=1_000_000)?,
            level: settings.number("level", 0..=Self::MAX_LEVEL)?,
            unit: settings.number("unit", 1..=u64::from(u32::MAX))?,
        })
    }

    pub(crate) fn or(self, defaults: Tuning) -> Self {
        Tuning {
            width: self.width.or(defaults.width),
            restarts: self.restarts.or(defaults.restarts),
            level: self.level.or(defaults.level),
            unit: self.unit.or(defaults.unit),
        }
    }
}
