//! Chromium with the extension in it, from finding the program to talking with the worker.

mod bridge;
mod cdp;
mod extension;
mod find;
mod launch;
mod pipe;
mod scratch;

pub use bridge::Bridge;
pub use launch::{Browser, BrowserOptions, Launcher};
