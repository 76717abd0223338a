//! What is done to the run's tab: input, pictures, files, and messages to its frames.

mod activity;
pub mod capture;
pub mod console;
pub mod debugger;
pub mod downloads;
pub mod frames;
pub mod input;
pub mod preview;
pub mod scripts;
pub mod uploads;
