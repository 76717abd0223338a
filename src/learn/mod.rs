//! Finished runs into macros.

mod macros;

pub use macros::{MACRO_VERSION, Macro, MacroStep, Teacher};
