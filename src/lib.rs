//! Surefoot: a browser agent that verifies every step. `docs/architecture.md` is the map.

pub mod agent;
#[cfg(feature = "content-script")]
mod content_script;
pub mod fixture;
pub mod guard;
pub mod learn;
pub mod observation;
pub mod plan;
pub mod proof;
pub mod protocol;
#[cfg(feature = "services")]
pub mod services;
pub mod task;
#[cfg(feature = "worker")]
mod worker;
