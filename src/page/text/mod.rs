//! Comparing and quoting what a page says.

pub(super) mod fold;
pub(super) mod words;
