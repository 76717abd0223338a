//! The debugger's connection to the run's tabs, and the dialogs that it reports.

use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use super::chrome::{self, tab_id, text};
use super::{downloads, input, intercept, lifecycle, network, rehearsal, session};
use crate::browser::{DialogKind, Happening};
use crate::state::Stop;

/// Of the bodies in the network log. A dry run has no other look at a write.
const LONGEST_BODY: u32 = 64 << 10;
const LONGEST_REHEARSED_BODY: u32 = 8 << 20;
/// A tab that has no page yet answers no command.
const SETUP_MS: u32 = 2000;

pub fn send(tab: i32, method: &str, params: Value) -> impl Future<Output = Result<Value, String>> + use<> {
    send_within(tab, method, params, 0)
}

pub fn send_within(
    tab: i32,
    method: &str,
    params: Value,
    limit_ms: u32,
) -> impl Future<Output = Result<Value, String>> + use<> {
    chrome::call_within("debugger.sendCommand", json!([{ "tabId": tab }, method, params]), limit_ms)
}

/// To a tab, or to one of its cross-site frames or workers.
pub fn send_to(source: &Value, method: &str, params: Value) -> impl Future<Output = Result<Value, String>> + use<> {
    chrome::call("debugger.sendCommand", json!([source, method, params]))
}

/// Where it cannot attach, the run goes on with synthetic input and `webRequest`.
pub async fn attach(tab: i32) {
    let is_needed =
        session::live(|session| !session.force_synthetic && session.tabs.get(&tab).is_some_and(|tab| !tab.is_attached));
    let source = json!({ "tabId": tab });
    if is_needed != Some(true) || chrome::call("debugger.attach", json!([source, "1.3"])).await.is_err() {
        return;
    }
    if session::live(|session| session.tabs.get_mut(&tab).map(|tab| tab.is_attached = true)).flatten().is_none() {
        return chrome::tell("debugger.detach", json!([source]));
    }
    let watching = watch(&source);
    // A hidden tab otherwise draws no frames, and slows its timers and the pointer to a crawl.
    drop(send(tab, "Emulation.setFocusEmulationEnabled", json!({ "enabled": true })));
    let tree = send_within(tab, "Page.getFrameTree", json!({}), SETUP_MS).await.unwrap_or_default();
    session::live(|session| {
        session.tabs.get_mut(&tab).map(|tab| tab.top_frame = text(&tree["frameTree"]["frame"]["id"]).into())
    });
    let _ = watching.await;
}

/// It has begun once the answer comes.
fn watch(source: &Value) -> impl Future<Output = Result<Value, String>> + use<> {
    let children = json!({
        "autoAttach": true,
        "flatten": true,
        "waitForDebuggerOnStart": true,
        "filter": [{ "type": "iframe" }, { "type": "worker" }],
    });
    let is_dry_run = session::live(|session| session.run.plan().is_dry_run) == Some(true);
    let longest = if is_dry_run { LONGEST_REHEARSED_BODY } else { LONGEST_BODY };
    drop(send_to(source, "Network.enable", json!({ "maxPostDataSize": longest })));
    drop(send_to(source, "Page.enable", json!({})));
    drop(send_to(source, "Target.setAutoAttach", children));
    intercept::enable(source, SETUP_MS)
}

pub fn on_event(source: &Value, method: &str, params: &Value) {
    let tab = tab_id(&source["tabId"]);
    match method.split_once('.').unwrap_or_default() {
        ("Network", event) => network::on_debugger_event(source, event, params),
        ("Fetch", "requestPaused") => intercept::on_paused(source, params),
        ("Target", "attachedToTarget") => {
            let child = json!({ "tabId": tab, "sessionId": params["sessionId"] });
            drop(watch(&child));
            session::live(|session| {
                session.tabs.get_mut(&tab).map(|tab| tab.children.push(text(&params["sessionId"]).into()))
            });
            drop(send_to(&child, "Runtime.runIfWaitingForDebugger", json!({})));
        }
        ("Target", "detachedFromTarget") => {
            session::live(|session| {
                session.tabs.get_mut(&tab).map(|tab| tab.children.retain(|child| params["sessionId"] != *child))
            });
        }
        ("Page", "javascriptDialogOpening") => answer_dialog(source, params),
        ("Page", "fileChooserOpened") => input::chooser_opened(source, params),
        ("Page", "downloadWillBegin") => downloads::began(params),
        ("Page", "downloadProgress") if params["state"] == "completed" => downloads::completed(params),
        ("Inspector", "targetCrashed")
            if source["sessionId"].is_null() && session::live(|session| session.tab) == Some(tab) =>
        {
            lifecycle::end(Stop::Failed("the page crashed".into()));
        }
        _ => {}
    }
}

fn answer_dialog(source: &Value, params: &Value) {
    let kind = match text(&params["type"]) {
        "alert" => DialogKind::Alert,
        "confirm" => DialogKind::Confirm,
        "prompt" => DialogKind::Prompt,
        _ => DialogKind::Leave,
    };
    let accepted = session::live(|session| {
        // The step approved the question that it raises, not a second one after it.
        let is_first = !session
            .happenings
            .iter()
            .any(|earlier| matches!(earlier.what, Happening::Dialog { kind: DialogKind::Confirm, .. }));
        let accepted =
            kind == DialogKind::Alert || (kind == DialogKind::Confirm && session.run.approves_confirm() && is_first);
        session.note(Happening::Dialog { kind, message: text(&params["message"]).into(), accepted });
        accepted
    });
    if let Some(accept) = accepted {
        drop(send_to(source, "Page.handleJavaScriptDialog", json!({ "accept": accept })));
        drop(session::save());
    }
}

pub fn on_detach(source: &Value, reason: &Value) {
    let tab = tab_id(&source["tabId"]);
    let was_ours =
        session::live(|session| session.tabs.get_mut(&tab).map(|tab| tab.is_attached = false)).flatten().is_some();
    if was_ours && reason == "canceled_by_user" {
        lifecycle::end(Stop::Cancelled("the debugger bar's Cancel was pressed".into()));
    } else if was_ours {
        session::live(|session| session.note(Happening::Gap));
        spawn_local(async move {
            let _ = rehearsal::enforce().await;
            attach(tab).await;
        });
    }
}
