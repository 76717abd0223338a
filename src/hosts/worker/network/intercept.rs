//! Each write is paused for as long as it takes to read it, and so is its answer.
//!
//! A paused request is sent when the debugger detaches, so nothing here waits for anything before it decides.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use super::outgoing::{Outgoing, may_write};
use crate::guard::Channel;
use crate::hosts::worker::chrome::cdp::{Paused, Resource, Target};
use crate::hosts::worker::chrome::{self, text};
use crate::hosts::worker::session;
use crate::proof::Answer;
use crate::task::{Step, Task};

/// An answer of any type that says it is no longer than this is read whole.
const SHORT_BODY: usize = 64 << 10;
/// After a restart, the time that the events which were waiting for the worker get to arrive.
const QUEUED_EVENTS_MS: u32 = 2000;

/// Patterns cannot tell a write from a read, but they can leave out what never writes.
pub fn enable(target: &Target, limit_ms: u32) -> impl Future<Output = Result<Value, chrome::Error>> + use<> {
    let patterns = ["Document", "XHR", "Fetch", "Ping"].map(|kind| json!({ "resourceType": kind }));
    target.send_within("Fetch.enable", json!({ "patterns": patterns, "handleAuthRequests": true }), limit_ms)
}

pub fn on_paused(source: &Target, paused: Paused) {
    if paused.response_status_code.is_some() || paused.response_error_reason.is_some() {
        return read_answer(source.clone(), paused);
    }
    let Paused { request_id: id, network_id, request, .. } = &paused;
    let channel = match paused.resource_type {
        Resource::Document => Channel::Document,
        Resource::Ping => Channel::Beacon,
        _ => Channel::Fetch,
    };
    let may_write = may_write(&request.method);
    // Each hop of a redirect is paused anew, and is no second copy.
    let is_first_hop = paused.redirected_request_id.is_none();
    let outgoing = || Outgoing::of_debugger(source.tab_id, network_id.as_ref().unwrap_or(id), channel, request);
    drop(if may_write && is_first_hop && super::withholds(outgoing()) {
        // After this reason, a posted form's page stays as it is.
        source.send("Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" }))
    } else {
        let reads_answer =
            (may_write && channel == Channel::Fetch) || (channel == Channel::Document && expects_download());
        source.send("Fetch.continueRequest", json!({ "requestId": id, "interceptResponse": reads_answer }))
    });
}

fn expects_download() -> bool {
    let expects = |task: &Task| {
        task.expect.iter().chain(task.all_steps().filter_map(Step::condition)).any(|it| it.download.is_some())
    };
    session::live(|session| expects(session.run.task())) == Some(true)
}

/// Has the browser save a PDF that it would show in its viewer.
fn save_pdf(source: &Target, paused: &Paused) {
    let (dispositions, others): (Vec<_>, Vec<_>) =
        paused.response_headers.iter().partition(|header| header.name.eq_ignore_ascii_case("content-disposition"));
    let name = dispositions.first().and_then(|header| header.value.split_once(';')).map_or("", |(_, name)| name);
    let attachment = json!({ "name": "content-disposition", "value": format!("attachment;{name}") });
    let headers: Vec<_> =
        others.iter().map(|it| json!({ "name": it.name, "value": it.value })).chain([attachment]).collect();
    let answer = json!({ "requestId": paused.request_id, "responseCode": 200, "responseHeaders": headers });
    drop(source.send("Fetch.continueResponse", answer));
}

/// The network log has a body only if the page reads it. Reading one here holds it up until it is whole, which a
/// stream could not bear.
fn read_answer(source: Target, paused: Paused) {
    let (id, held) = (paused.network_id.clone().unwrap_or_default(), json!({ "requestId": paused.request_id }));
    let status = paused.response_status_code.unwrap_or_default();
    let header = |name: &str| {
        let header = paused.response_headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        header.map_or("", |header| &header.value)
    };
    let kind = header("content-type").split(';').next().unwrap_or_default();
    if matches!(paused.resource_type, Resource::Document) {
        let is_pdf = status == 200 && kind == "application/pdf";
        return if is_pdf { save_pdf(&source, &paused) } else { drop(source.send("Fetch.continueRequest", held)) };
    }
    let is_whole = kind.ends_with("/json")
        || kind.ends_with("+json")
        || header("content-length").parse().is_ok_and(|length: usize| length <= SHORT_BODY);
    let is_awaited = session::live(|session| session.requests.is_open_write(&id)) == Some(true);
    let is_telling = is_awaited && is_whole && matches!(status, 200..300 | 400..);
    spawn_local(async move {
        if is_telling && let Ok(reply) = source.send("Fetch.getResponseBody", held.clone()).await {
            let body = BASE64_STANDARD.decode(text(&reply["body"])).unwrap_or_default();
            super::answered(&id, Answer::of(status, &String::from_utf8_lossy(&body)));
        }
        drop(source.send("Fetch.continueRequest", held));
    });
}

/// A request that was paused as the last worker stopped would stay so for ever.
pub async fn release_forgotten() {
    let open = || session::live(|session| session.requests.ids()).unwrap_or_default();
    let earlier = open();
    chrome::sleep(QUEUED_EVENTS_MS).await;
    if let Some(tab) = session::current_tab().filter(|_| open().iter().any(|id| earlier.contains(id))) {
        drop(Target::tab(tab).send("Fetch.disable", json!({})));
        drop(enable(&Target::tab(tab), 0));
    }
}
