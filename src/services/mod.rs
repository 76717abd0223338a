//! What the worker and the command line share beyond the pure core.

pub mod clock;
pub mod dashboard;
mod http;
pub mod marks;
pub mod memory;
pub mod model;
pub mod planner;
pub mod recall;
mod redact;
pub mod review;
pub mod store;
pub mod totp;
pub mod traces;
pub mod yaml;

pub use http::{is_local, is_private};
pub use redact::Redactor;
