//! An instance, and where it came from.

use std::path::Path;
use std::sync::Arc;

use gridseek::{Entry, Error, Puzzle};

use crate::files;
use crate::instance::{Instance, erase};

pub type Items<'a> = Box<dyn Iterator<Item = std::result::Result<Item, Error>> + 'a>;

pub struct Item {
    pub instance: Box<dyn Instance>,
    pub path: Arc<Path>,
    pub index: usize,
    pub title: Option<String>,
    /// Whether its file holds no other.
    pub is_alone: bool,
    pub warnings: Vec<String>,
}

impl Item {
    pub fn new<P: Puzzle>(entry: Entry<P>) -> Self {
        let Entry { puzzle, index, title, warnings, has_next, .. } = entry;
        let (path, is_alone) = (Path::new("").into(), index == 1 && !has_next);
        Item { instance: erase(puzzle), path, index, title, is_alone, warnings }
    }

    /// Its name for people.
    pub fn name(&self) -> String {
        let file = files::name(&self.path);
        if self.is_alone { file } else { format!("{file} {}", place(self.index, &self.title)) }
    }
}

/// An instance's place in a collection, for people.
pub fn place(index: usize, title: &Option<String>) -> String {
    match title.as_ref().filter(|title| title.parse() != Ok(index)) {
        Some(title) => format!("#{index} ({title})"),
        None => format!("#{index}"),
    }
}
