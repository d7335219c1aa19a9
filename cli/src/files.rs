//! Opening what a command reads.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gridseek::Error;

use crate::exit::{Failure, Result};
use crate::pipe::Pipe;

pub fn is_stdio(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file's name for a message.
pub fn name(path: &Path) -> String {
    if is_stdio(path) { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_stdio(path) {
        return Ok(Box::new(Pipe::new(io::stdin())));
    } else if path.is_dir() {
        return Err(Failure::at(name(path), "this is a folder (a directory), not a file"));
    }
    let file = File::open(path).map_err(|error| Failure::at(name(path), error))?;
    Ok(if path.is_file() { Box::new(file) } else { Box::new(Pipe::new(file)) })
}

/// Hands a file to a parser, and puts the file's name in front of its complaints.
pub fn read<T>(
    path: &Path,
    parse: impl FnOnce(&mut dyn Read) -> std::result::Result<T, Error>,
) -> Result<T> {
    parse(&mut open(path)?).map_err(|error| complaint(path, None, error))
}

/// A parser's complaint, with the file's name and the `index` of an instance in a collection.
pub fn complaint(path: &Path, index: Option<usize>, error: Error) -> Failure {
    let instance = index.map(|index| format!(" (instance {index})")).unwrap_or_default();
    match error {
        Error::Input { .. } => Failure::at(name(path), format_args!("{error}{instance}")),
        Error::Io(_) => Failure::at(name(path), error),
        _ => error.into(),
    }
}
