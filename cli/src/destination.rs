//! Safely replacing what a command writes.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::exit::{Failure, Result};
use crate::files::is_stdio;

/// A file that is known to be writable, and to be none of the inputs.
pub struct Destination {
    given: PathBuf,
    kind: Kind,
    tidied: Once,
}

enum Kind {
    /// With where the links lead, so that they survive.
    Regular(PathBuf),
    /// A device or a pipe, which is added to.
    Stream,
    /// This process's own output. Opened again, it would have a second place to write at.
    Stdout,
    Stderr,
}

impl Destination {
    /// Fails now for whatever would make `write` fail later, bar a full disk.
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let fail = |cause: &dyn std::fmt::Display| {
            Failure::at(path.display(), format_args!("cannot write here: {cause}"))
        };
        let of = |kind| Ok(Destination { given: path.into(), kind, tidied: Once::new() });
        let text = path.to_string_lossy();
        if is_stdio(path) {
            return Err(fail(&"name a file, or /dev/stdout"));
        } else if path.is_dir() || text.trim_end_matches('.').ends_with(std::path::is_separator) {
            return Err(fail(&"it names a folder"));
        }
        let is_file = match fs::metadata(path) {
            Ok(found) => Some(found.is_file()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(fail(&error)),
        };
        let is_input = |input: &PathBuf| match is_stdio(input) {
            true => is_same(path, Handle::stdin()),
            false => input.is_file() && is_same(path, Handle::from_path(input)),
        };
        if is_file == Some(true) && inputs.into_iter().any(is_input) {
            return Err(fail(&"it is this command's input"));
        } else if is_same(path, Handle::stdout()) {
            return of(Kind::Stdout);
        } else if is_same(path, Handle::stderr()) {
            return of(Kind::Stderr);
        } else if is_file == Some(false) {
            return of(Kind::Stream);
        } else if is_file.is_some() {
            OpenOptions::new().append(true).open(path).map_err(|error| fail(&error))?;
        }
        let regular = follow_links(path);
        // Under a name that no other run takes for a leftover.
        temporary(&regular, ".gridseek-").map_err(|error| fail(&error.kind()))?;
        of(Kind::Regular(regular))
    }

    pub fn path(&self) -> &Path {
        &self.given
    }

    /// Whether it can be replaced again and again. A pipe takes one answer only.
    pub fn is_regular(&self) -> bool {
        matches!(self.kind, Kind::Regular(_))
    }

    /// Where it lies, if it is regular.
    pub fn regular_path(&self) -> Option<&Path> {
        if let Kind::Regular(path) = &self.kind { Some(path) } else { None }
    }

    pub fn has_contents(&self) -> bool {
        self.given.metadata().is_ok_and(|file| file.len() > 0)
    }

    /// Removes the drafts of this file that killed runs have left, once. The caller holds the lock
    /// under which all runs write it, so none is in use.
    pub fn remove_drafts(&self) {
        let Some(path) = self.regular_path() else { return };
        self.tidied.call_once(|| {
            let prefix = draft_prefix(path);
            for entry in fs::read_dir(folder(path)).into_iter().flatten().flatten() {
                if entry.file_name().to_string_lossy().starts_with(&prefix) {
                    _ = fs::remove_file(entry.path());
                }
            }
        });
    }

    /// The contents of a regular file are replaced in one step: a crash leaves the old ones or the new.
    pub fn write(&self, text: &str) -> Result<()> {
        let add =
            |mut stream: Box<dyn Write>| stream.write_all(text.as_bytes()).and(stream.flush());
        let written = match &self.kind {
            Kind::Regular(path) => replace(path, text),
            Kind::Stream => {
                OpenOptions::new().append(true).open(&self.given).and_then(|it| add(Box::new(it)))
            }
            Kind::Stdout => add(Box::new(io::stdout())),
            Kind::Stderr => add(Box::new(io::stderr())),
        };
        written.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::at(self.given.display(), error),
        })
    }
}

/// It must not open `path`: a pipe would block, and a socket refuse.
#[cfg(unix)]
fn is_same(path: &Path, other: io::Result<Handle>) -> bool {
    use std::os::unix::fs::MetadataExt;
    let both = fs::metadata(path).ok().zip(other.ok());
    both.is_some_and(|(file, other)| (file.dev(), file.ino()) == (other.dev(), other.ino()))
}

#[cfg(not(unix))]
fn is_same(path: &Path, other: io::Result<Handle>) -> bool {
    Handle::from_path(path).ok().zip(other.ok()).is_some_and(|(file, other)| file == other)
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = temporary(path, &draft_prefix(path))?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// What the names of one file's drafts start with.
fn draft_prefix(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    format!(".gridseek-{:016x}-", xxhash_rust::xxh3::xxh3_64(name))
}

/// The file that a chain of symbolic links ends in, whether or not it exists yet.
fn follow_links(path: &Path) -> PathBuf {
    let step = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), step).take(40).last().unwrap_or_default()
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file beside `path`, with the permissions of an ordinary new one.
fn temporary(path: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(prefix).make_in(folder(path), |path| File::create_new(path))
}
