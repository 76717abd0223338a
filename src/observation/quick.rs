//! Hashing for what is done once for each node of a page. It keeps to 32-bit arithmetic, which is all that the wasm2js
//! build has, and its values are never stored.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hash, Hasher};

pub type Map<K, V> = HashMap<K, V, BuildHasherDefault<Quick>>;
pub type Set<T> = HashSet<T, BuildHasherDefault<Quick>>;

#[derive(Clone, Copy, Default)]
pub struct Quick(u32, u32);

impl Hasher for Quick {
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for word in words {
            self.write_u32(u32::from_le_bytes(*word));
        }
        for byte in rest {
            self.write_u8(*byte);
        }
    }

    #[inline(always)]
    fn write_u32(&mut self, word: u32) {
        self.0 = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b1).rotate_left(15);
        self.1 = (self.1 ^ self.0).wrapping_add(word).wrapping_mul(0x85eb_ca6b).rotate_left(13);
    }

    fn write_u8(&mut self, byte: u8) {
        self.write_u32(byte.into());
    }

    fn write_u64(&mut self, value: u64) {
        self.write_u32(value as u32);
        self.write_u32((value >> 32) as u32);
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u32(value as u32);
    }

    fn finish(&self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.1)
    }
}

pub fn quick_hash(value: impl Hash) -> u64 {
    let mut hasher = Quick::default();
    value.hash(&mut hasher);
    hasher.finish()
}
