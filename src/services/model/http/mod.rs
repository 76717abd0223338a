//! One POST, bounded in time and size. It follows no redirect, which would carry the key and the page elsewhere.

#[cfg_attr(target_arch = "wasm32", path = "fetch.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod client;

pub use client::Client;

use super::MAX_REPLY_BYTES;

pub struct Response {
    pub status: u16,
    pub retry_after: Option<String>,
    pub body: Vec<u8>,
}

pub enum Failure {
    Unreachable(String),
    Dropped,
    TimedOut,
    Redirected,
    TooLarge,
}

impl Response {
    fn append(&mut self, chunk: &[u8]) -> Result<(), Failure> {
        if self.body.len() + chunk.len() > MAX_REPLY_BYTES {
            return Err(Failure::TooLarge);
        }
        self.body.extend_from_slice(chunk);
        Ok(())
    }
}
