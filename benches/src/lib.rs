//! What the benchmarks share: the corpus, small puzzles, and the solvers that gridseek is measured against.

pub mod hand_written;
pub mod peer;
pub mod rush_hour;
pub mod small_puzzles;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridseek::{Puzzle, Settings};

/// A path in the folder that `GRIDSEEK_CORPUS` names.
pub fn corpus(path: &str) -> Result<PathBuf> {
    Ok(Path::new(
        &std::env::var_os("GRIDSEEK_CORPUS").context("GRIDSEEK_CORPUS must name the corpus")?,
    )
    .join(path))
}

/// The instances in one of the corpus's folders, in order.
pub fn instances(folder: &str) -> Result<Vec<PathBuf>> {
    let folder = corpus(folder)?;
    let entries = fs::read_dir(&folder).with_context(|| folder.display().to_string())?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    files.sort();
    Ok(files)
}

/// Reads an instance with the default settings.
pub fn read<P: Puzzle>(path: &Path) -> Result<P> {
    P::read(File::open(path)?, &Settings::new()).with_context(|| path.display().to_string())
}

/// The threads that `gridseek solve` would use.
pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
