//! What the worker and the command line share beyond the pure core.

pub mod clock;
pub mod memory;
pub mod model;
mod redact;
pub mod store;

pub use redact::Redactor;
