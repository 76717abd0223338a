//! What the worker and the command line share beyond the pure core.

pub mod clock;
pub mod coach;
pub mod dashboard;
pub mod marks;
pub mod memory;
pub mod model;
pub mod planner;
mod redact;
pub mod store;

pub use redact::Redactor;
