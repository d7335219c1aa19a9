//! Tables on disk. A file holds a line on the program that wrote it, the build and the identity of its
//! table, the distances, and then a checksum of all those.
//!
//! A damaged or stale table would be a false proof, so whatever does not match is passed over. A table
//! serves only the build that made it, since an identity says nothing of a slip that was mended since.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

/// Every file opens with this, and then the version of its layout.
const MARK: &str = "gridseek distance table ";
const VERSION: &str = "2 ";
const CHECKSUM: usize = 16;
/// The longest first line that is read.
const MAX_OPENING: u64 = 1 << 13;

/// The cache in one folder, as one build sees it.
pub(super) struct Cache<'c> {
    folder: &'c Path,
    build: u64,
    program: PathBuf,
}

impl<'c> Cache<'c> {
    /// `None` if the build cannot be told.
    pub fn new(folder: &'c Path) -> Option<Self> {
        Some(Cache { folder, build: crate::build_id()?, program: std::env::current_exe().ok()? })
    }

    fn header(&self, identity: &str) -> String {
        format!("{:016x}\n{identity}\n", self.build)
    }

    fn path(&self, identity: &str) -> PathBuf {
        self.folder.join(format!("{:032x}.table", xxh3_128(self.header(identity).as_bytes())))
    }

    pub fn load(&self, identity: &str, entries: usize) -> Option<Vec<u8>> {
        let (opening, mut file) = open(&self.path(identity))?;
        let header = self.header(identity);
        let mut stored_header = vec![0; header.len()];
        file.read_exact(&mut stored_header).ok()?;
        let length = opening.len() + header.len() + entries + CHECKSUM;
        if stored_header != header.as_bytes()
            || file.get_ref().metadata().ok()?.len() != length as u64
        {
            return None;
        }
        let mut distances = Vec::new();
        distances.try_reserve_exact(entries + CHECKSUM).ok()?;
        file.read_to_end(&mut distances).ok()?;
        let stored = distances.split_off(entries.min(distances.len()));
        (stored == checksum(&(opening + &header), &distances)).then_some(distances)
    }

    /// Writes the file in one step, so that several processes can do so at once. It gets the
    /// permissions of any new file, so that users can share it.
    pub fn store(&self, identity: &str, distances: &[u8]) -> io::Result<()> {
        fs::create_dir_all(self.folder)?;
        self.remove_dead_tables();
        let program = stamp(&self.program).ok_or(io::ErrorKind::NotFound)?;
        let head = format!("{MARK}{VERSION}{program}\n{}", self.header(identity));
        let mut draft =
            tempfile::Builder::new().make_in(self.folder, |path| File::create_new(path))?;
        for part in [head.as_bytes(), distances, &checksum(&head, distances)] {
            draft.write_all(part)?;
        }
        draft.persist(self.path(identity))?;
        Ok(())
    }

    /// Removes the tables of programs that are gone, or have been built anew.
    fn remove_dead_tables(&self) {
        for entry in fs::read_dir(self.folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if path.extension().is_some_and(|extension| extension == "table")
                && let Some((opening, file)) = open(&path)
                && !self.is_alive(&opening, file)
            {
                _ = fs::remove_file(path);
            }
        }
    }

    fn is_alive(&self, opening: &str, mut rest: impl Read) -> bool {
        let Some(stored) = opening[MARK.len()..].trim_end().strip_prefix(VERSION) else {
            return false;
        };
        let mut build = [0; 16];
        let is_own =
            rest.read_exact(&mut build).is_ok() && self.header("").as_bytes().starts_with(&build);
        let program = stored.splitn(3, ' ').nth(2).unwrap_or_default();
        is_own || stamp(Path::new(program)).as_deref() == Some(stored)
    }
}

/// The first line of one of these files, and the rest of it.
fn open(path: &Path) -> Option<(String, BufReader<File>)> {
    if !path.is_file() {
        return None;
    }
    let mut file = BufReader::new(File::open(path).ok()?);
    let mut opening = String::new();
    file.by_ref().take(MAX_OPENING).read_line(&mut opening).ok()?;
    opening.starts_with(MARK).then_some((opening, file))
}

/// The size of a program's file, when it was written, and its path.
fn stamp(program: &Path) -> Option<String> {
    let file = fs::metadata(program).ok()?;
    let written = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    Some(format!("{} {written} {}", file.len(), program.display()).replace('\n', " "))
}

fn checksum(head: &str, distances: &[u8]) -> [u8; CHECKSUM] {
    xxh3_128_with_seed(distances, xxh3_64(head.as_bytes())).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    const DISTANCES: [u8; 5] = [3, 1, 4, 1, 5];

    /// The cache of a program in `folder` with this name, which is built anew from `source`.
    fn build<'f>(folder: &'f Path, name: &str, source: &str) -> Cache<'f> {
        let program = folder.join(name);
        fs::write(&program, source).unwrap();
        Cache { folder, build: xxh3_64(source.as_bytes()), program }
    }

    #[test]
    fn a_file_with_any_bit_flipped_or_any_end_cut_off_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let cache = build(folder.path(), "solver", "code");
        cache.store("pi", &DISTANCES).unwrap();
        assert_eq!(cache.load("pi", 5).unwrap(), DISTANCES);

        let whole = fs::read(cache.path("pi")).unwrap();
        fs::write(cache.path("xi"), &whole).unwrap();
        assert_eq!(cache.load("xi", 5), None);
        for bit in 0..8 * whole.len() {
            let mut flipped = whole.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            for damaged in [&flipped[..], &whole[..bit / 8]] {
                fs::write(cache.path("pi"), damaged).unwrap();
                assert_eq!(cache.load("pi", 5), None);
            }
        }
    }

    #[test]
    fn a_table_serves_only_its_own_build_and_goes_when_that_does() {
        let folder = tempfile::tempdir().unwrap();
        let earlier_layout = folder.path().join("0.table");
        let of_the_user = folder.path().join("notes.table");
        fs::write(&earlier_layout, "gridseek distance table 1\npi\n").unwrap();
        fs::write(&of_the_user, "mine\n").unwrap();
        let other = build(folder.path(), "other", "another program");
        let slipped = build(folder.path(), "solver", "with a slip");
        other.store("pi", &DISTANCES).unwrap();
        slipped.store("pi", &[9; 5]).unwrap();

        let mended = build(folder.path(), "solver", "mended");
        assert_eq!(mended.load("pi", 5), None);
        mended.store("pi", &DISTANCES).unwrap();
        assert!(!slipped.path("pi").exists() && !earlier_layout.exists());
        assert!(other.load("pi", 5).is_some() && of_the_user.exists());
    }
}
