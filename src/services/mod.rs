//! What the worker and the command line share beyond the pure core.

mod redact;

pub use redact::Redactor;
