use std::hash::Hash;

use crate::engine::Merit;
use crate::hash;

const NONE: u32 = u32::MAX;
/// Beyond this the chains grow instead, since rebuilding them would be a long pause.
const MAX_CHAINS: usize = 1 << 21;

/// The keys on the current line: a stack, threaded with hash chains.
pub(super) struct Ancestors<K> {
    stack: Vec<Ancestor<K>>,
    chains: Vec<u32>,
    key_bytes: usize,
}

struct Ancestor<K> {
    key: K,
    earned: Merit,
    depth: u32,
    hash: u32,
    /// The next older ancestor in the same chain.
    older: u32,
}

impl<K> Ancestors<K> {
    pub fn new() -> Self {
        Ancestors { stack: Vec::new(), chains: Vec::new(), key_bytes: 0 }
    }
}

impl<K: Eq + Hash> Ancestors<K> {
    pub fn bytes(&self) -> usize {
        self.stack.len() * size_of::<Ancestor<K>>() + self.chains.len() * 4 + self.key_bytes
    }

    /// Adds a state and returns `true`, unless the line was there before with as much earned.
    pub fn push(&mut self, key: K, earned: Merit, depth: u32) -> bool {
        if self.stack.len() >= self.chains.len() / 2 && self.chains.len() < MAX_CHAINS {
            self.rechain();
        }
        let hash = hash::of(&key) as u32;
        let chain = hash as usize & (self.chains.len() - 1);
        let mut index = self.chains[chain];
        while let Some(ancestor) = self.stack.get(index as usize) {
            if ancestor.hash == hash && ancestor.key == key && ancestor.earned >= earned {
                return false;
            }
            index = ancestor.older;
        }
        let older = std::mem::replace(&mut self.chains[chain], self.stack.len() as u32);
        self.key_bytes += hash::heap_bytes(&key);
        self.stack.push(Ancestor { key, earned, depth, hash, older });
        true
    }

    /// Removes the state at `depth`, if it had a key.
    pub fn pop(&mut self, depth: u32) {
        if let Some(left) = self.stack.pop_if(|ancestor| ancestor.depth == depth) {
            let chain = left.hash as usize & (self.chains.len() - 1);
            self.chains[chain] = left.older;
            self.key_bytes -= hash::heap_bytes(&left.key);
        }
    }

    fn rechain(&mut self) {
        self.chains = vec![NONE; (self.chains.len() * 4).max(128)];
        for (index, ancestor) in self.stack.iter_mut().enumerate() {
            let chain = ancestor.hash as usize & (self.chains.len() - 1);
            ancestor.older = std::mem::replace(&mut self.chains[chain], index as u32);
        }
    }
}
