use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::Error;

/// The description of one `--set` key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// The key.
    pub name: &'static str,
    /// Its meaning, values and default, in one line.
    pub about: &'static str,
    /// The value that is the same as giving none, if there is one.
    pub default: Option<&'static str>,
    /// Whether a puzzle's key changes only how it is searched, and never which answers are best.
    pub is_method: bool,
}

impl Setting {
    /// Describes a key.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Setting { name, about, default: None, is_method: false }
    }

    /// Names the default, so that comparisons take runs with and without it as alike.
    pub const fn by_default(self, value: &'static str) -> Self {
        Setting { default: Some(value), ..self }
    }

    /// Says that it changes only the method, so that comparisons hold its values against each other.
    pub const fn of_method(self) -> Self {
        Setting { is_method: true, ..self }
    }
}

/// The values that a user gave with `--set`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings(BTreeMap<String, String>);

impl Settings {
    /// No values, so that every default holds.
    pub fn new() -> Self {
        Settings::default()
    }

    /// Adds or replaces a value.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.0.insert(key.into(), value.to_string());
        self
    }

    /// The keys and values, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The values whose keys are written `engine.KEY`, by their `KEY`.
    pub(crate) fn of_engine(&self, engine: &str) -> Settings {
        let mut own = Settings::new();
        for (key, value) in self.iter() {
            if let Some((owner, key)) = key.split_once('.')
                && owner == engine
            {
                own = own.with(key, value);
            }
        }
        own
    }

    /// Fails, listing the known keys, if there is any other.
    pub fn allow_only(&self, known: &[Setting]) -> Result<(), Error> {
        match self.0.keys().find(|key| known.iter().all(|setting| setting.name != *key)) {
            Some(key) => {
                Err(Error::unknown("setting", key, known.iter().map(|setting| setting.name)))
            }
            None => Ok(()),
        }
    }

    /// The value of `key` as it was typed.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// The value of `key`, which must be a number in `range`.
    pub fn number<T>(&self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(text) = self.text(key) else { return Ok(None) };
        let low = range.start();
        let high = range.end();
        match text.parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(Error::Usage(format!(
                "setting `{key}` must be a number from {low} to {high}, not `{text}`"
            ))),
        }
    }

    /// The value that goes with the name given for `key`; the first choice is the default.
    pub fn choice<T: Copy>(&self, key: &'static str, choices: &[(&str, T)]) -> Result<T, Error> {
        let text = self.text(key);
        let chosen = choices.iter().find(|(name, _)| text.is_none_or(|text| text == *name));
        let names = choices.iter().map(|(name, _)| name);
        chosen
            .map(|&(_, value)| value)
            .ok_or_else(|| Error::unknown(key, text.unwrap_or(""), names))
    }
}
