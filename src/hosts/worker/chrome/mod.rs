//! The browser's extension API, by name and JSON, through `extension/worker.ts`.

pub mod cdp;
pub mod dom_snapshot;
pub mod events;

use std::rc::Rc;

use js_sys::Promise;
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// The browser stops a worker that has made no call for 30 seconds.
const KEEP_ALIVE_MS: u32 = 20_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The document has no content script yet.
    #[error("no content script is listening")]
    NoReceiver,
    #[error("{0}")]
    Failed(String),
}

impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.to_string()
    }
}

/// What a frame shows.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub url: String,
    pub document_id: String,
}

#[wasm_bindgen(js_namespace = surefootGlue)]
extern "C" {
    #[wasm_bindgen(js_name = call)]
    fn call_json(path: &str, arguments: &str, limit_ms: u32) -> Promise;
    #[wasm_bindgen(js_name = sleep)]
    fn sleep_promise(ms: u32) -> Promise;
    #[wasm_bindgen(js_name = link)]
    fn link_promise(is_on: bool) -> Promise;
    #[wasm_bindgen(js_name = activityScript)]
    pub fn activity_script() -> String;
    /// Sends JSON down a client's port.
    pub fn post(port: u32, json: &str);
    /// Turns on the events that only a run needs, or off, so that everyday browsing does not wake the worker.
    pub fn listen(is_on: bool);
}

/// Calls `chrome.<path>`. The call is made at once, whether or not its answer is awaited.
pub fn call(path: &str, arguments: Value) -> impl Future<Output = Result<Value, Error>> + use<> {
    call_within(path, arguments, 0)
}

/// The same, giving up after `limit_ms` unless that is 0.
pub fn call_within(path: &str, arguments: Value, limit_ms: u32) -> impl Future<Output = Result<Value, Error>> + use<> {
    let answer = JsFuture::from(call_json(path, &arguments.to_string(), limit_ms));
    async move {
        let json = answer.await.map_err(|error| match error.as_string().unwrap_or_default() {
            // The API's errors are sentences, with no code.
            words if words.contains("Receiving end does not exist") => Error::NoReceiver,
            words => Error::Failed(words),
        })?;
        serde_json::from_str(&json.as_string().unwrap_or_default()).map_err(|error| Error::Failed(error.to_string()))
    }
}

/// A call whose failure changes nothing.
pub fn tell(path: &str, arguments: Value) {
    drop(call(path, arguments));
}

pub async fn top_document(tab: i32) -> Result<Document, Error> {
    let frame = call("webNavigation.getFrame", json!([{ "tabId": tab, "frameId": 0 }])).await?;
    serde_json::from_value(frame).map_err(|_| Error::Failed("the tab has gone".into()))
}

/// A call to the browser now and then keeps the worker from being stopped as idle while `work` waits.
pub async fn kept_awake<T>(work: impl Future<Output = T>) -> T {
    let working = Rc::new(());
    let watched = Rc::downgrade(&working);
    wasm_bindgen_futures::spawn_local(async move {
        while watched.strong_count() > 0 {
            tell("runtime.getPlatformInfo", json!([]));
            sleep(KEEP_ALIVE_MS).await;
        }
    });
    work.await
}

pub async fn sleep(ms: u32) {
    let _ = JsFuture::from(sleep_promise(ms)).await;
}

/// Starts the native host, or ends it. Gives the reason if it could not start.
pub async fn link(is_on: bool) -> Option<String> {
    JsFuture::from(link_promise(is_on)).await.ok()?.as_string().filter(|problem| !problem.is_empty())
}

pub fn unix_ms() -> u64 {
    js_sys::Date::now() as u64
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn tab_id(value: &Value) -> i32 {
    value.as_i64().unwrap_or(-1) as i32
}
