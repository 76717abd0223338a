//! The messages between the three hosts.

pub mod client;
pub mod model;
pub mod page;
pub mod views;
