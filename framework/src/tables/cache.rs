//! Tables on disk. A file holds the distances, and then a checksum of them and their identity.
//!
//! A damaged or stale table would be a false proof, so whatever does not match is passed over.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

/// It changes with the layout of a file.
const VERSION: &str = "gridseek distance table 1";
const CHECKSUM: usize = 16;

fn header(identity: &str) -> String {
    format!("{VERSION}\n{identity}\n")
}

fn path(folder: &Path, identity: &str) -> PathBuf {
    folder.join(format!("{:032x}.table", xxh3_128(header(identity).as_bytes())))
}

fn checksum(identity: &str, distances: &[u8]) -> [u8; CHECKSUM] {
    xxh3_128_with_seed(distances, xxh3_64(header(identity).as_bytes())).to_le_bytes()
}

pub(super) fn load(folder: &Path, identity: &str, entries: usize) -> Option<Vec<u8>> {
    let (path, header) = (path(folder, identity), header(identity));
    let length = header.len() + entries + CHECKSUM;
    fs::metadata(&path).ok().filter(|file| file.is_file() && file.len() == length as u64)?;
    let (mut file, mut opening) = (File::open(path).ok()?, vec![0; header.len()]);
    file.read_exact(&mut opening).ok().filter(|()| opening == header.as_bytes())?;
    let mut distances = Vec::new();
    distances.try_reserve_exact(entries + CHECKSUM).ok()?;
    file.read_to_end(&mut distances).ok().filter(|&read| read == entries + CHECKSUM)?;
    let stored = distances.split_off(entries);
    (stored == checksum(identity, &distances)).then_some(distances)
}

/// Writes the file in one step, so that several processes can do so at once. It gets the
/// permissions of any new file, so that users can share it.
pub(super) fn store(folder: &Path, identity: &str, distances: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    for part in [header(identity).as_bytes(), distances, &checksum(identity, distances)] {
        draft.write_all(part)?;
    }
    draft.persist(path(folder, identity))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_any_bit_flipped_or_any_end_cut_off_is_passed_over() {
        let (folder, distances) = (tempfile::tempdir().unwrap(), [3, 1, 4, 1, 5]);
        let (folder, load) = (folder.path(), |identity| load(folder.path(), identity, 5));
        store(folder, "pi", &distances).unwrap();
        assert_eq!(load("pi").unwrap(), distances);

        let whole = fs::read(path(folder, "pi")).unwrap();
        fs::write(path(folder, "xi"), &whole).unwrap();
        assert_eq!(load("xi"), None);
        for bit in 0..8 * whole.len() {
            let mut flipped = whole.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            for damaged in [&flipped[..], &whole[..bit / 8]] {
                fs::write(path(folder, "pi"), damaged).unwrap();
                assert_eq!(load("pi"), None);
            }
        }
    }
}
