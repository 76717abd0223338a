//! Messages to a document's content script, which is injected the first time that one finds nobody listening.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{chrome, session};

/// The second is for pages whose Content-Security-Policy forbids the first's wasm.
const SCRIPTS: [&str; 2] = ["content.js", "content-wasm2js.js"];

/// `message` is a `ToPage`. Naming the document, not its frame, keeps it from reaching a page that came later.
pub async fn send<T: DeserializeOwned>(tab: i32, document: &str, message: &Value, limit_ms: u32) -> Result<T, String> {
    let force_wasm2js = session::live(|session| session.force_wasm2js) == Some(true);
    let mut scripts = SCRIPTS.iter().skip(force_wasm2js.into());
    loop {
        match chrome::call_within("tabs.sendMessage", json!([tab, message, { "documentId": document }]), limit_ms).await
        {
            Ok(reply) => return serde_json::from_value(reply).unwrap_or_else(|error| Err(error.to_string())),
            Err(cause) if cause.contains("Receiving end does not exist") => {
                let injection = json!({
                    "target": { "tabId": tab, "documentIds": [document] },
                    "files": [scripts.next().ok_or(cause)?],
                    "injectImmediately": true,
                });
                chrome::call_within("scripting.executeScript", json!([injection]), limit_ms).await?;
            }
            Err(cause) => return Err(cause),
        }
    }
}
