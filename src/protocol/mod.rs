//! The messages between the three hosts.

pub mod client;
pub mod page;
