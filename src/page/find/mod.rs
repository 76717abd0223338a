//! From words to nodes, and from a node back to words.

pub(super) mod describe;
mod listing;
pub(super) mod locator;
mod place;
pub(super) mod read;
pub(super) mod rows;
pub(super) mod scope;
pub(super) mod search;
pub(super) mod twins;
