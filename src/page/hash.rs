//! Hashes of what a page shows.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

pub type Map<K, V> = HashMap<K, V, FxBuildHasher>;
pub type Set<T> = HashSet<T, FxBuildHasher>;

/// For what may be stored, so it must stay as it is. It is cut to 53 bits, to survive JavaScript's numbers.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    value.hash(&mut hasher);
    (hasher.finish() ^ (hasher.finish() >> 53)) & ((1 << 53) - 1)
}

/// For what is done once for each node. On wasm one such hash has 32 bits, too few for a large page, so there are two.
pub fn quick_hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(&value) ^ FxBuildHasher.hash_one((0x9e37_79b1_u32, &value)).rotate_left(32)
}
