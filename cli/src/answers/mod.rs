//! Files of answers: how `solve` lays them out (here), reading them back (`sheet`), what each place
//! answers (`origins`), the best answer to each instance (`book`), taking a file into that (`matching`),
//! and keeping it on disk (`file`).

mod book;
mod file;
mod matching;
mod origins;
mod sheet;

use gridseek::Collection;

pub use book::{Book, Offer};
pub use file::{AnswerFile, Keeper};
pub use origins::Task;
pub use sheet::{Piece, read as read_text, to_items};

use crate::exit::printable;
use crate::item::Item;

/// What stands in the place of an answer that was not found.
pub const MISSING: &str = "?\n";
/// What stands for an answer of no moves among others, where a blank line would be easy to lose.
const EMPTY: &str = "(empty)\n";

/// The text for one answer among many.
pub fn lay_out(collection: Collection, item: &Item, answer: Option<&str>) -> String {
    let answer = visible(answer.unwrap_or(MISSING));
    match collection {
        Collection::OneLineAnswers => answer.into(),
        _ => heading(item) + answer,
    }
}

fn visible(answer: &str) -> &str {
    if answer.trim().is_empty() { EMPTY } else { answer }
}

pub fn heading(item: &Item) -> String {
    format!("# {}\n", printable(&item.name()))
}
