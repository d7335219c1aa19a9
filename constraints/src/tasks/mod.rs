//! What setters need, for every model.

mod deduced;
mod examine;
mod generate;
mod steps;

pub(crate) use examine::{examine, for_each_answer};
pub(crate) use generate::generate;
pub(crate) use steps::steps;
