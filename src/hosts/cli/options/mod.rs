//! The options that several commands share.

pub mod data;
pub mod memory;
pub mod model;
pub mod output;
pub mod review;
pub mod task;
