//! Files of answers: how `solve` lays them out (here), reading them back (`sheet`), the best answer to
//! each instance (`book`), and keeping that on disk (`file`).

mod book;
mod file;
mod sheet;

use gridseek::Collection;

pub use book::{Book, Offer};
pub use file::AnswerFile;
pub use sheet::{Piece, to_items};

use crate::exit::printable;
use crate::item::Item;
use crate::registry::Kind;

/// What stands in the place of an answer that was not found.
pub const MISSING: &str = "?\n";

/// The text for one answer among many.
pub fn lay_out(kind: &Kind, item: &Item, answer: Option<&str>) -> String {
    match kind.collection {
        Collection::OneLineAnswers => answer.unwrap_or(MISSING).into(),
        _ => heading(item) + answer.unwrap_or(MISSING),
    }
}

pub fn heading(item: &Item) -> String {
    format!("# {}\n", printable(&item.name()))
}
