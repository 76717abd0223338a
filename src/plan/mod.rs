//! Who picks the next action.

mod script;

pub use script::{Script, Source};
