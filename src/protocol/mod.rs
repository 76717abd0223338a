//! The messages between the three hosts.

pub mod client;
pub mod dashboard;
pub mod model;
pub mod page;
pub mod views;
