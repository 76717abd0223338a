//! The rendered nodes, where they are, and which of them can be seen.

pub(super) mod geometry;
pub(super) mod node;
pub(super) mod observation;
pub(super) mod scrolling;
pub(super) mod visibility;
