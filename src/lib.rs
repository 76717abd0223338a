//! Surefoot: a browser agent that verifies every step. `docs/architecture.md` is the map.
//!
//! Each module uses only those above it. Everything down to `learn` is pure: no I/O, clock or randomness of its own.

mod timing;

pub mod page;

pub mod task;

pub mod proof;

pub mod guard;

pub mod browser;

mod fill;

pub mod state;

pub mod plan;

pub mod run;

pub mod learn;

pub mod protocol;

#[cfg(feature = "services")]
pub mod services;

mod hosts;

pub use hosts::fixture;
