//! From words to nodes, and from a node back to words.

pub(super) mod describe;
pub(super) mod locator;
pub(super) mod read;
pub(super) mod scope;
pub(super) mod search;
pub(super) mod twins;
mod unlabelled;
