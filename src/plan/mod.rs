//! Who picks the next action.

mod landmark;
mod script;

pub use landmark::{Effect, Landmark};
pub use script::{Script, Source};
