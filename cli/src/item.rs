//! An instance, and where it came from.

use std::path::Path;
use std::sync::Arc;

use gridseek::{Entry, Error};
use gridseek_report::place;

use crate::exit::{Failure, Result};
use crate::files;
use crate::instance::Instance;

/// What a puzzle's reader gives.
pub type Entries<'a> =
    Box<dyn Iterator<Item = std::result::Result<Entry<Arc<dyn Instance>>, Error>> + 'a>;

#[derive(Clone)]
pub struct Item {
    /// The instance, or why it cannot be read.
    pub instance: std::result::Result<Arc<dyn Instance>, String>,
    pub path: Arc<Path>,
    pub index: usize,
    pub title: Option<String>,
    /// Whether its file holds no other.
    pub is_alone: bool,
    /// Whether `--index` asks for it.
    pub is_selected: bool,
}

impl Item {
    pub fn instance(&self) -> Result<&dyn Instance> {
        self.instance.as_deref().map_err(Failure::new)
    }

    /// Its name for people.
    pub fn name(&self) -> String {
        let file = files::name(&self.path);
        if self.is_alone { file } else { format!("{file} {}", place(self.index, &self.title)) }
    }
}
