//! What setters need, for every model.

mod conflict;
mod deduced;
mod difficulty;
mod examine;
mod generate;
mod steps;

pub(crate) use conflict::conflict;
pub(crate) use difficulty::difficulty;
pub(crate) use examine::{examine, for_each_answer};
pub(crate) use generate::{generate, generate_from};
pub(crate) use steps::{Subject, steps};
