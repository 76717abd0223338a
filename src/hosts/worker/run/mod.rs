//! The worker's side of a run: its start and end, its way from document to document, and the loop's calls.

pub mod approval;
pub mod calls;
pub mod lifecycle;
mod model;
pub mod navigation;
pub mod orders;
pub mod rehearsal;
pub mod review;
mod unfinished;
pub mod watchdog;
