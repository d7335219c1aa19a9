use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::model::{Claim, Pool};

/// The distance tables that searches share, and the account of when the next ones are due. Clones
/// share both.
///
/// ```
/// use gridseek::{Engine, Search, tables::Tables};
///
/// let tables = Tables::new().cached_in(std::env::temp_dir().join("my-tables"));
/// let search = Search::new(Engine::Auto).tables(&tables);
/// ```
#[derive(Clone, Default)]
pub struct Tables {
    pub(super) shared: Arc<Shared>,
    pub(super) folder: Option<PathBuf>,
    pub(super) reserve: Option<(Arc<Pool>, usize)>,
    pub(super) is_impartial: bool,
}

pub(super) type Kept = HashMap<String, (Arc<Vec<u8>>, Option<Claim>)>;

#[derive(Default)]
pub(super) struct Shared {
    /// By their identity. It stays locked while one is built.
    pub kept: Mutex<Kept>,
    /// By a stage's name, the nodes that searches have spent without it.
    pub spent: Mutex<HashMap<String, u64>>,
    /// The states of the table that is being filled.
    pub progress: AtomicU64,
}

impl Tables {
    /// No tables yet, and no cache.
    pub fn new() -> Self {
        Tables::default()
    }

    /// Keeps each table that took over a second in `folder`. That changes times, and never a result
    /// or a node count. A folder that cannot be written is no error.
    pub fn cached_in(self, folder: impl Into<PathBuf>) -> Self {
        Tables { folder: Some(folder.into()), ..self }
    }

    /// For searches that run side by side: shared tables are built on `threads` threads and held
    /// in `pool`, in place of each search's own threads and memory.
    pub fn shared_in(self, pool: &Arc<Pool>, threads: usize) -> Self {
        Tables { reserve: Some((pool.clone(), threads)), ..self }
    }

    /// For comparing engines: each search moves on to larger tables as if it were the first, and
    /// its clock stands still while it waits for them.
    pub fn impartial(self) -> Self {
        Tables { is_impartial: true, ..self }
    }

    /// How many states of a table are filled in, while a shared one is being built.
    pub fn progress(&self) -> Option<u64> {
        Some(self.shared.progress.load(Relaxed)).filter(|&states| states > 0)
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Tables").field("folder", &self.folder).finish_non_exhaustive()
    }
}
