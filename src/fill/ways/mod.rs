//! The ways of putting a value in. Each `attempt` ends with the value read back, or says why not.

pub mod assign;
mod calendar;
mod commit;
mod list;
pub mod pick;
mod set;
pub mod step;
pub mod typing;
