//! Safely replacing what a command writes.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::exit::{Failure, Result};
use crate::files::is_stdio;

/// A temporary file's name is this, and six random characters.
const DRAFT: &str = ".gridseek-";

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
        let _lock = lock_folder(&regular);
        draft(&regular).map_err(|error| fail(&error.kind()))?;
        of(Kind::Regular(regular))
    }

    pub fn path(&self) -> &Path {
        &self.given
    }

    /// Whether it can be replaced again and again. A pipe takes one answer only.
    pub fn is_regular(&self) -> bool {
        matches!(self.kind, Kind::Regular(_))
    }

    pub fn write(&self, text: &str) -> Result<()> {
        self.update(|| Ok(Some(text.into())))
    }

    /// Writes what `decide` gives, if anything. Meanwhile no other run changes the file.
    /// The contents are replaced in one step: a crash leaves the old ones or the new.
    pub fn update(&self, decide: impl FnOnce() -> Result<Option<String>>) -> Result<()> {
        let regular =
            if let Kind::Regular(path) = &self.kind { Some(path.as_path()) } else { None };
        let lock = regular.and_then(lock_folder);
        if let Some(path) = regular.filter(|_| lock.is_some()) {
            self.tidied.call_once(|| remove_drafts(folder(path)));
        }
        let Some(text) = decide()? else { return Ok(()) };
        let add =
            |mut stream: Box<dyn Write>| stream.write_all(text.as_bytes()).and(stream.flush());
        let written = match &self.kind {
            Kind::Regular(path) => replace(path, &text),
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
    let mut draft = draft(path)?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// Replacing a file would drop a lock on it, so the lock is on its folder. Where the system has no
/// such lock, or something else holds it for long, the write goes on without.
fn lock_folder(path: &Path) -> Option<File> {
    let folder = File::open(folder(path)).ok()?;
    for _ in 0..2000 {
        match folder.try_lock() {
            Ok(()) => return Some(folder),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            Err(TryLockError::Error(_)) => break,
        }
    }
    None
}

/// Under the lock no run has a draft in use, so any that exist were left by one that was killed.
fn remove_drafts(folder: &Path) {
    let is_random =
        |rest: &str| rest.len() == 6 && rest.bytes().all(|it| it.is_ascii_alphanumeric());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry
            .file_name()
            .to_str()
            .and_then(|name| name.strip_prefix(DRAFT))
            .is_some_and(is_random)
        {
            _ = fs::remove_file(entry.path());
        }
    }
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
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(DRAFT).make_in(folder(path), |path| File::create_new(path))
}
