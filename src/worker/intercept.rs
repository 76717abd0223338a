//! Each write is paused for as long as it takes to read it, and so is its answer.
//!
//! A paused request is sent when the debugger detaches, so nothing here waits for anything before it decides.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use super::chrome::{self, text};
use super::network::{self, Outgoing, status_of};
use super::{debugger, session};
use crate::guard::Channel;
use crate::proof::Answer;

/// An answer of any type that says it is no longer than this is read whole.
const SHORT_BODY: usize = 64 << 10;
/// After a restart, the time that the events which were waiting for the worker get to arrive.
const CATCH_UP_MS: u32 = 2000;

/// Patterns cannot tell a write from a read, but they can leave out what never writes.
pub fn enable(source: &Value, limit_ms: u32) -> impl Future<Output = Result<Value, String>> + use<> {
    let patterns = ["Document", "XHR", "Fetch", "Ping"].map(|kind| json!({ "resourceType": kind }));
    chrome::call_within("debugger.sendCommand", json!([source, "Fetch.enable", { "patterns": patterns }]), limit_ms)
}

pub fn on_paused(source: &Value, params: &Value) {
    if params.get("responseStatusCode").or(params.get("responseErrorReason")).is_some() {
        return read_answer(source, params);
    }
    let (request, id) = (&params["request"], &params["requestId"]);
    let channel = match text(&params["resourceType"]) {
        "Document" => Channel::Document,
        "Ping" => Channel::Beacon,
        _ => Channel::Fetch,
    };
    let may_write = !matches!(text(&request["method"]), "GET" | "HEAD" | "OPTIONS");
    // Each hop of a redirect is paused anew, and is no second copy.
    let is_first_hop = params.get("redirectedRequestId").is_none();
    let outgoing = || Outgoing::of_debugger(source, text(params.get("networkId").unwrap_or(id)), channel, request);
    drop(if may_write && is_first_hop && network::withholds(outgoing()) {
        // After this reason, a posted form's page stays as it is.
        debugger::send_to(source, "Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" }))
    } else {
        let reads_answer = may_write && channel == Channel::Fetch;
        debugger::send_to(
            source,
            "Fetch.continueRequest",
            json!({ "requestId": id, "interceptResponse": reads_answer }),
        )
    });
}

/// The network log has a body only if the page reads it. Reading one here holds it up until it is whole, which a
/// stream could not bear.
fn read_answer(source: &Value, params: &Value) {
    let (source, id, held) =
        (source.clone(), text(&params["networkId"]).to_string(), json!({ "requestId": params["requestId"] }));
    let status = status_of(&params["responseStatusCode"]);
    let header = |name: &str| {
        let mut headers = params["responseHeaders"].as_array().into_iter().flatten();
        headers
            .find(|header| text(&header["name"]).eq_ignore_ascii_case(name))
            .map_or("", |header| text(&header["value"]))
    };
    let kind = header("content-type").split(';').next().unwrap_or_default();
    let is_whole = kind.ends_with("/json")
        || kind.ends_with("+json")
        || header("content-length").parse().is_ok_and(|length: usize| length <= SHORT_BODY);
    let is_awaited =
        session::live(|session| session.open_requests.get(&id).is_some_and(|open| open.is_write)) == Some(true);
    let is_telling = is_awaited && is_whole && matches!(status, 200..300 | 400..);
    spawn_local(async move {
        if is_telling && let Ok(reply) = debugger::send_to(&source, "Fetch.getResponseBody", held.clone()).await {
            let body = BASE64_STANDARD.decode(text(&reply["body"])).unwrap_or_default();
            network::answered(&id, Answer::of(status, &String::from_utf8_lossy(&body)));
        }
        drop(debugger::send_to(&source, "Fetch.continueRequest", held));
    });
}

/// A request that was paused as the last worker stopped would stay so for ever.
pub async fn release_forgotten() {
    let open = || session::live(|session| Vec::from_iter(session.open_requests.keys().cloned())).unwrap_or_default();
    let earlier = open();
    chrome::sleep(CATCH_UP_MS).await;
    if let Some(tab) = session::live(|session| session.tab).filter(|_| open().iter().any(|id| earlier.contains(id))) {
        let source = json!({ "tabId": tab });
        drop(debugger::send_to(&source, "Fetch.disable", json!({})));
        drop(enable(&source, 0));
    }
}
