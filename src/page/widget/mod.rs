//! Guesses, from layout and wording, at the widgets that no standard describes.

pub(super) mod chips;
pub(super) mod field;
pub(super) mod form;
pub(super) mod handles;
mod label;
pub(super) mod layer;
pub(super) mod parts;
pub(super) mod secret_fields;
