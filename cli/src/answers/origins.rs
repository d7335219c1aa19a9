//! What each place of an answer file answers. It is kept in a file beside that one, since the file for
//! one instance must stay exactly what a judge takes. Runs that share the answers also lock this file.
//!
//! Its first line is the task, as JSON. Then comes a line for each place: the hash of its instance, and
//! the hash of its answer.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::Piece;
use crate::setup::Texts;

const FORMAT: u32 = 1;
/// How often, and how far apart, it tries for a lock that another run holds.
const TRIES: usize = 2000;
const PAUSE: Duration = Duration::from_millis(5);

/// A puzzle, with the settings that decide what a good answer is.
#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    pub puzzle: String,
    pub settings: Texts,
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.puzzle)?;
        if self.settings.is_empty() {
            return f.write_str(" with the default settings");
        }
        self.settings.iter().try_for_each(|(key, value)| write!(f, " --set {key}={value}"))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Origin {
    pub instance: u64,
    pub answer: u64,
}

#[derive(Clone, Default, PartialEq)]
pub struct Origins {
    /// `None` if nothing is known.
    pub task: Option<Task>,
    pub places: Vec<Option<Origin>>,
}

/// The hash of an answer's words, whatever the comments and the spaces between them.
pub fn answer_hash(text: &str) -> u64 {
    let lines = text.lines().filter_map(|line| line.split(['#', ';']).next());
    let words = Vec::from_iter(lines.flat_map(str::split_whitespace));
    xxhash_rust::xxh3::xxh3_64(words.join(" ").as_bytes())
}

impl Origins {
    /// Whatever cannot be read is unknown.
    fn parse(text: &str) -> Self {
        let task = |line: &str| {
            let head: Value = serde_json::from_str(line).ok()?;
            if head["format"] != FORMAT {
                return None;
            }
            let text =
                |(key, value): (&String, &Value)| Some((key.clone(), value.as_str()?.into()));
            let settings = head["settings"].as_object()?.iter().map(text).collect::<Option<_>>()?;
            Some(Task { puzzle: head["puzzle"].as_str()?.into(), settings })
        };
        let origin = |line: &str| {
            let (instance, answer) = line.split_once(' ')?;
            let [instance, answer] = [instance, answer].map(|it| u64::from_str_radix(it, 16).ok());
            Some(Origin { instance: instance?, answer: answer? })
        };
        let mut lines = text.lines();
        match lines.next().and_then(task) {
            Some(task) => Origins { task: Some(task), places: lines.map(origin).collect() },
            None => Origins::default(),
        }
    }

    fn text(&self) -> String {
        let Some(Task { puzzle, settings }) = &self.task else { return String::new() };
        let mut text =
            format!("{}\n", json!({ "format": FORMAT, "puzzle": puzzle, "settings": settings }));
        for place in &self.places {
            match place {
                Some(Origin { instance, answer }) => {
                    text += &format!("{instance:016x} {answer:016x}\n")
                }
                None => text += "?\n",
            }
        }
        text
    }

    /// The instance that each of `pieces` answers, if it is known. One that is no longer in its place
    /// is known by its text.
    pub fn instances_of(&self, pieces: &[Piece]) -> Vec<Option<u64>> {
        let hashes = Vec::from_iter(pieces.iter().map(|piece| answer_hash(&piece.text)));
        let mut instances = vec![None; pieces.len()];
        let mut displaced = HashMap::<u64, VecDeque<u64>>::new();
        for (place, origin) in self.places.iter().enumerate() {
            let Some(Origin { instance, answer }) = *origin else { continue };
            if hashes.get(place) == Some(&answer) {
                instances[place] = Some(instance);
            } else {
                displaced.entry(answer).or_default().push_back(instance);
            }
        }
        for (instance, hash) in instances.iter_mut().zip(hashes) {
            if instance.is_none() {
                *instance = displaced.get_mut(&hash).and_then(VecDeque::pop_front);
            }
        }
        instances
    }
}

/// The file of origins, open and locked until this is dropped.
///
/// The answers are replaced with each write, and a lock on them would go with the old file. This one is
/// written in place, and is open for writing, which a lock needs in order to hold across machines.
pub struct OriginsFile {
    file: File,
    /// Whether the system has locks at all.
    pub is_locked: bool,
}

impl OriginsFile {
    fn path(answers: &Path) -> PathBuf {
        let mut path = answers.as_os_str().to_owned();
        path.push(".origins");
        path.into()
    }

    /// Opens the one beside `answers`, and makes it if need be.
    pub fn create(answers: &Path) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        OriginsFile::lock(options.open(OriginsFile::path(answers))?, File::try_lock)
    }

    /// Opens it for reading alone, if it exists.
    pub fn open(answers: &Path) -> io::Result<Option<Self>> {
        let path = OriginsFile::path(answers);
        if !path.is_file() {
            return Ok(None);
        }
        OriginsFile::lock(File::open(path)?, File::try_lock_shared).map(Some)
    }

    fn lock(file: File, try_lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<Self> {
        for _ in 0..TRIES {
            match try_lock(&file) {
                Ok(()) => return Ok(OriginsFile { file, is_locked: true }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(_)) => return Ok(OriginsFile { file, is_locked: false }),
            }
        }
        Err(io::Error::other("another process keeps it locked"))
    }

    pub fn read(&mut self) -> io::Result<Origins> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        Ok(Origins::parse(&String::from_utf8_lossy(&bytes)))
    }

    /// A crash in the middle leaves some places unknown, which costs a search and no answer.
    pub fn write(&mut self, origins: &Origins) -> io::Result<()> {
        let text = origins.text();
        self.file.rewind()?;
        self.file.write_all(text.as_bytes())?;
        self.file.set_len(text.len() as u64)?;
        self.file.sync_all()
    }
}
