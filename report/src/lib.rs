//! Run records, and the tables, statistics and charts that are made from them, for `gridseek-cli`.
//!
//! It knows no puzzle and never runs during a search, so it is built without optimisation.
#![allow(missing_docs, reason = "only the command line uses it")]

pub mod comparison;
pub mod pages;
pub mod record;
pub mod units;

use std::collections::BTreeMap;
use std::fmt::Display;

use gridseek::{Error, Goal, Status};

/// Settings, by their keys.
pub type Texts = BTreeMap<String, String>;

type Result<T> = std::result::Result<T, Error>;

fn failure(cause: impl Display) -> Error {
    Error::Usage(cause.to_string())
}

/// Text from a user, such as a file name, with nothing left that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// An instance's place in a collection, for people.
pub fn place(index: usize, title: &Option<String>) -> String {
    match title {
        Some(title) if title.parse() != Ok(index) => format!("#{index} ({title})"),
        _ => format!("#{index}"),
    }
}

/// A status as people read it. Where any answer will do, "optimal" would suggest a short one.
pub fn verdict(status: Status, goal: Goal) -> String {
    if status == Status::Optimal && goal == Goal::Any {
        "solved".into()
    } else {
        status.to_string()
    }
}
