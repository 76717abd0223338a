//! Between the worker (`extension/native.ts`) and the native host, which numbers the commands that attach.

use serde::{Deserialize, Serialize};

/// A command's message comes in parts, since the browser takes only 1 MB at a time from a native host.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromNativeHost {
    Ready,
    Failed { reason: String },
    Connected { command: u32 },
    Part { command: u32, text: String },
    Sent { command: u32 },
    Disconnected { command: u32 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ToNativeHost {
    pub command: u32,
    pub json: String,
}
