//! Opening what a command reads, and safely replacing what it writes.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::exit::{Failure, Result};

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
        return Ok(Box::new(io::stdin()));
    } else if path.is_dir() {
        return Err(Failure::at(name(path), "this is a folder (a directory), not a file"));
    }
    Ok(Box::new(File::open(path).map_err(|error| Failure::at(name(path), error))?))
}

/// Hands a file to a parser, and puts the file's name in front of its complaints.
pub fn read<T>(
    path: &Path,
    parse: impl FnOnce(&mut dyn Read) -> std::result::Result<T, gridseek::Error>,
) -> Result<T> {
    parse(&mut open(path)?).map_err(|error| match error {
        gridseek::Error::Input { .. } | gridseek::Error::Io(_) => Failure::at(name(path), error),
        _ => error.into(),
    })
}

/// A file that is known to be writable, and to be none of the inputs.
pub struct Destination {
    given: PathBuf,
    /// Where the links lead, so that they survive; `None` for a device, a pipe or this process's
    /// own output, which are added to.
    regular: Option<PathBuf>,
}

impl Destination {
    /// Fails now for whatever would make `write` fail later, bar a full disk.
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let fail = |cause: &dyn std::fmt::Display| {
            Failure::at(path.display(), format_args!("cannot write here: {cause}"))
        };
        let (text, stream) =
            (path.to_string_lossy(), Destination { given: path.into(), regular: None });
        if is_stdio(path) {
            return Err(fail(&"name a file, or /dev/stdout"));
        } else if path.is_dir() || text.trim_end_matches('.').ends_with(std::path::is_separator) {
            return Err(fail(&"it names a folder"));
        }
        match fs::metadata(path) {
            Ok(found) if !found.is_file() => return Ok(stream),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(fail(&error)),
            _ => {}
        }
        if let Ok(output) = Handle::from_path(path) {
            let handle = |input: &PathBuf| {
                if is_stdio(input) { Handle::stdin() } else { Handle::from_path(input) }
            };
            let is_input = |input| handle(input).is_ok_and(|input| input == output);
            if inputs.into_iter().filter(|input| is_stdio(input) || input.is_file()).any(is_input) {
                return Err(fail(&"it is this command's input"));
            } else if [Handle::stdout(), Handle::stderr()]
                .into_iter()
                .flatten()
                .any(|own| own == output)
            {
                return Ok(stream);
            }
            OpenOptions::new().append(true).open(path).map_err(|error| fail(&error))?;
        }
        let regular = follow_links(path);
        draft(&regular).map_err(|error| fail(&error.kind()))?;
        Ok(Destination { given: path.into(), regular: Some(regular) })
    }

    pub fn path(&self) -> &Path {
        &self.given
    }

    /// Whether it can be replaced again and again. A pipe takes one answer only.
    pub fn is_regular(&self) -> bool {
        self.regular.is_some()
    }

    /// Replaces the contents in one step: a crash leaves the old ones or the new.
    pub fn write(&self, text: &str) -> Result<()> {
        let replace = |path: &Path| -> io::Result<()> {
            let mut draft = draft(path)?;
            draft.as_file_mut().write_all(text.as_bytes())?;
            if let Ok(old) = fs::metadata(path) {
                draft.as_file().set_permissions(old.permissions())?;
            }
            draft.as_file().sync_all()?;
            draft.persist(path)?;
            Ok(())
        };
        let append =
            || OpenOptions::new().append(true).open(&self.given)?.write_all(text.as_bytes());
        let written = self.regular.as_deref().map_or_else(append, replace);
        written.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::at(self.given.display(), error),
        })
    }
}

/// The file that a chain of symbolic links ends in, whether or not it exists yet.
fn follow_links(path: &Path) -> PathBuf {
    let step = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), step).take(40).last().unwrap_or_default()
}

/// A temporary file beside `path`, with the permissions of an ordinary new one.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".gridseek-").make_in(folder, |path| File::create_new(path))
}
