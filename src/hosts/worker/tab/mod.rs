//! What is done to the run's tab: input, pictures, files, and messages to its frames.

pub mod capture;
pub mod debugger;
pub mod downloads;
pub mod frames;
pub mod input;
pub mod preview;
pub mod scripts;
mod timers;
pub mod uploads;
