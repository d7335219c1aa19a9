//! What tells one build of a program from another.

use std::fs::File;
use std::io::Read;
use std::sync::LazyLock;

use xxhash_rust::xxh3::Xxh3Default;

/// A hash of the running program's whole file, or `None` if that cannot be read.
///
/// What cannot be replayed, such as a distance table or a part of a proof, is believed only if the same
/// build has made it: any change to a plugin may change its meaning.
pub fn build_id() -> Option<u64> {
    static ID: LazyLock<Option<u64>> = LazyLock::new(hash_program);
    *ID
}

fn hash_program() -> Option<u64> {
    // On Linux this is the running program even after a new build has taken its path.
    let own = File::open("/proc/self/exe");
    let mut file = own.or_else(|_| File::open(std::env::current_exe()?)).ok()?;
    let mut hasher = Xxh3Default::new();
    let mut block = vec![0; 1 << 16];
    loop {
        match file.read(&mut block).ok()? {
            0 => return Some(hasher.digest()),
            length => hasher.update(&block[..length]),
        }
    }
}
