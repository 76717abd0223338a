//! A browser with the extension in it, here or elsewhere, from the command line's options to talking with the worker.

pub mod attach;
mod bridge;
mod browserbase;
mod cdp;
pub mod extension;
mod find;
mod http;
mod launch;
mod options;
mod pipe;
mod profile;
mod proxy;
mod remote;
mod scratch;
mod tab;
mod websocket;

pub use bridge::Bridge;
pub use options::{BrowserOptions, Launcher};
