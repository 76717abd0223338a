//! Messages to a document's content script, which is injected the first time that one finds nobody listening.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::hosts::worker::chrome::{self, Error};
use crate::hosts::worker::session;
use crate::protocol::page::{FrameCall, FrameReply, Reply, ToPage};

/// The second of each is for pages whose Content-Security-Policy forbids the first's wasm.
const TOP_SCRIPTS: [&str; 2] = ["content.js", "content-wasm2js.js"];
const FRAME_SCRIPTS: [&str; 2] = ["frame.js", "frame-wasm2js.js"];
/// Each instance of wasm reserves 8 GiB of address space, and V8 lets a process have about 125.
const MOST_WASM_FRAMES: usize = 50;

/// Naming the document, not its frame, keeps a message from reaching a page that came later.
pub async fn ask_top<T: DeserializeOwned>(
    tab: i32,
    document: &str,
    message: impl FnOnce(Reply<T>) -> ToPage<Value>,
    limit_ms: u32,
) -> Result<T, String> {
    let message = message(Reply::default());
    let is_new = matches!(message, ToPage::Lend { .. });
    send(&TOP_SCRIPTS, (tab, document), is_new, json!({ "top": message }), limit_ms).await
}

/// `frames` is how many the tab has.
pub async fn ask_subframe(
    tab: i32,
    document: &str,
    frames: usize,
    call: FrameCall,
    limit_ms: u32,
) -> Result<FrameReply, String> {
    send(&FRAME_SCRIPTS[usize::from(frames > MOST_WASM_FRAMES)..], (tab, document), false, call, limit_ms).await
}

/// A document that `is_new` most likely has no script yet. A second injection would do nothing.
async fn send<T: DeserializeOwned>(
    scripts: &[&str],
    (tab, document): (i32, &str),
    is_new: bool,
    message: impl Serialize,
    limit_ms: u32,
) -> Result<T, String> {
    let force_wasm2js = session::live(|session| session.options.force_wasm2js) == Some(true);
    let mut scripts = scripts.iter().skip(if force_wasm2js { scripts.len() - 1 } else { 0 });
    let mut inject = async || {
        let injection = json!({
            "target": { "tabId": tab, "documentIds": [document] },
            "files": [scripts.next().ok_or(Error::NoReceiver)?],
            "injectImmediately": true,
        });
        chrome::call_within("scripting.executeScript", json!([injection]), limit_ms).await.map(drop)
    };
    if is_new {
        inject().await?;
    }
    loop {
        let arguments = json!([tab, message, { "documentId": document }]);
        match chrome::call_within("tabs.sendMessage", arguments, limit_ms).await {
            Ok(reply) if !reply.is_null() => {
                return serde_json::from_value(reply).unwrap_or_else(|error| Err(error.to_string()));
            }
            // The other script may be there alone, and does not answer.
            Ok(_) | Err(Error::NoReceiver) => inject().await?,
            Err(cause) => return Err(cause.into()),
        }
    }
}
