//! The browser's extension API, by name and JSON, through `extension/worker.ts`.

use std::future::Future;

use js_sys::Promise;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(js_namespace = surefootGlue)]
extern "C" {
    #[wasm_bindgen(js_name = call)]
    fn call_json(path: &str, arguments: &str, limit_ms: u32) -> Promise;
    #[wasm_bindgen(js_name = sleep)]
    fn sleep_promise(ms: u32) -> Promise;
    #[wasm_bindgen(js_name = link)]
    fn link_promise(is_on: bool) -> Promise;
    /// Sends JSON down a client's port.
    pub fn post(port: u32, json: &str);
    /// Turns on the events that only a run needs, or off, so that everyday browsing does not wake the worker.
    pub fn listen(is_on: bool);
}

/// Calls `chrome.<path>`. The call is made at once, whether or not its answer is awaited.
pub fn call(path: &str, arguments: Value) -> impl Future<Output = Result<Value, String>> + use<> {
    call_within(path, arguments, 0)
}

/// The same, giving up after `limit_ms` unless that is 0.
pub fn call_within(path: &str, arguments: Value, limit_ms: u32) -> impl Future<Output = Result<Value, String>> + use<> {
    let answer = JsFuture::from(call_json(path, &arguments.to_string(), limit_ms));
    async move {
        let json = answer.await.map_err(|error| error.as_string().unwrap_or_default())?;
        serde_json::from_str(&json.as_string().unwrap_or_default()).map_err(|error| error.to_string())
    }
}

/// A call whose failure changes nothing.
pub fn tell(path: &str, arguments: Value) {
    drop(call(path, arguments));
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
