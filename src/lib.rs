//! Surefoot: a browser agent that verifies every step. `docs/architecture.md` is the map.

pub mod agent;
pub mod protocol;
pub mod task;
