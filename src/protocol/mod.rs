//! The messages between the three hosts.

pub mod client;
pub mod dashboard;
pub mod model;
pub mod native;
pub mod page;
pub mod review;
pub mod views;
