//! The options that several commands share.

pub mod memory;
pub mod model;
pub mod output;
pub mod review;
