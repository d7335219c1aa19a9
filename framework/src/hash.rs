//! Hashing of keys, for engines and plugins. This is the only module that names the hash crate.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

/// For maps whose keys are not chosen by an adversary.
pub type Fast = fxhash::FxBuildHasher;

/// A fast hash whose bits are all usable. It is the same in every run.
#[inline]
pub fn of(key: &impl Hash) -> u64 {
    mix(quick(key), 0)
}

/// The same for a text, which is never put together.
pub fn of_text(text: fmt::Arguments) -> u64 {
    struct Digest(u64);
    impl Write for Digest {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.0 = mix(quick(&piece), self.0);
            Ok(())
        }
    }
    let mut digest = Digest(0);
    _ = digest.write_fmt(text);
    digest.0
}

/// A slow hash, under which two keys are never seen to collide.
pub(crate) fn thorough(key: &impl Hash) -> u128 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    key.hash(&mut (&mut hasher as &mut dyn Hasher));
    hasher.digest128()
}

/// A hash that must yet be [mixed](mix).
#[inline]
pub(crate) fn quick(key: &impl Hash) -> u64 {
    fxhash::hash64(key)
}

/// Folds `extra` into `hash`. The wide product also mends fxhash's weak low bits.
#[inline]
pub(crate) fn mix(hash: u64, extra: u64) -> u64 {
    let product = u128::from(hash ^ extra) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// Estimates the heap memory of a key from the bytes that it feeds to a hasher.
#[inline]
pub fn heap_bytes<K: Hash>(key: &K) -> usize {
    const ALLOCATOR_OVERHEAD: usize = 24;
    struct Count(usize);
    impl Hasher for Count {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }
        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }
    if !std::mem::needs_drop::<K>() {
        return 0;
    }
    let mut count = Count(ALLOCATOR_OVERHEAD);
    key.hash(&mut count);
    count.0
}
