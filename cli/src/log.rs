use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gridseek_report::record::Build;

use crate::exit::{Failure, Result, say};
use crate::record::{Record, read_runs};

/// `compare --records`: a file that runs are added to, by several commands at once if need be.
pub struct Log {
    path: PathBuf,
    /// The system's lock parts processes, and this one threads.
    file: Mutex<File>,
    /// The runs by this build that it held at first, by their [identity](Record::identity).
    held: HashMap<String, Record>,
}

impl Log {
    pub fn open(path: &Path) -> Result<Self> {
        let fail = |error: io::Error| Failure::at(path.display(), error);
        let file = File::options().read(true).append(true).create(true).open(path).map_err(fail)?;
        let mut records = if path.is_file() { read_runs(path)? } else { Vec::new() };
        let build = Build::this();
        let all = records.len();
        records.retain(|record| build.is_some() && record.build == build);
        if records.len() < all {
            let others = all - records.len();
            let path = path.display();
            say(format_args!(
                "warning: {path}: runs by other builds, which are not used: {others}"
            ));
        }
        let held = records.into_iter().map(|record| (record.identity(), record)).collect();
        Ok(Log { path: path.into(), file: file.into(), held })
    }

    /// The record of the run that is `planned`, if it was made before.
    pub fn find(&self, planned: &Record) -> Option<Record> {
        let held = self.held.get(&planned.identity())?.clone();
        let Record { instance, index, title, previous_file, next_file, .. } = planned.clone();
        Some(Record { instance, index, title, previous_file, next_file, ..held })
    }

    pub fn add(&self, line: &str) -> Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        // Where the system has no locks, it goes on without.
        _ = file.lock();
        let added = self.close_last_line(&file).and_then(|()| file.write_all(line.as_bytes()));
        _ = file.unlock();
        added.map_err(|error| Failure::at(self.path.display(), error))
    }

    /// Ends a last line that has no end, or removes it if a kill has cut it off.
    fn close_last_line(&self, mut file: &File) -> io::Result<()> {
        let mut last = [b'\n'];
        if file.seek(SeekFrom::End(-1)).is_ok() {
            file.read_exact(&mut last)?;
        }
        if last == [b'\n'] {
            return Ok(());
        }
        let text = fs::read(&self.path)?;
        let start = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        if text.contains(&0) {
            Err(io::Error::other("records can only be added to a file in UTF-8"))
        } else if text[start..].starts_with(b"{") && !Record::is_whole_line(&text[start..]) {
            file.set_len(start as u64)
        } else {
            file.write_all(b"\n")
        }
    }
}
