//! The reader: what a field shows, and how far that is from a value. It takes no part in any action.

pub mod editor;
pub mod months;
pub mod number;
pub mod offers;
pub mod options;
pub mod parts;
mod reading;
pub mod suggestion;
mod ticks;

pub use reading::*;
