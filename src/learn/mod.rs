//! Finished runs into macros.

mod lesson;
mod macros;
mod recall;

pub use macros::{MACRO_VERSION, Macro, MacroStep, Teacher};
