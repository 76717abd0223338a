//! One POST, bounded in time and size. It follows no redirect, which would carry the key and the page elsewhere.

#[cfg_attr(target_arch = "wasm32", path = "fetch.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod client;

pub use client::Client;
use url::{Host, Url};

pub const MAX_REPLY_BYTES: usize = 1 << 20;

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

/// Nobody on the network can read what is sent there.
pub fn is_private(url: &Url) -> bool {
    matches!(url.scheme(), "https" | "wss") || is_local(url)
}

pub fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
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
