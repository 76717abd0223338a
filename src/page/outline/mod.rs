//! A page as text, for a planner.

pub(super) mod excerpt;
pub(super) mod lines;
pub(super) mod references;
