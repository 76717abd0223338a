//! The loop.

mod report;

pub use report::*;
