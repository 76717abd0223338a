//! The debugger's connection to the run's tabs, and the dialogs that it reports.

use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use super::{activity, console, downloads, input};
use crate::browser::{DialogKind, Happened, Happening};
use crate::hosts::worker::chrome::cdp::{Dialog, Event, Target};
use crate::hosts::worker::chrome::events::{DetachReason, DownloadState};
use crate::hosts::worker::chrome::{self, text};
use crate::hosts::worker::network::{auth, debugger_log, intercept};
use crate::hosts::worker::run::{approval, lifecycle, rehearsal};
use crate::hosts::worker::session::{self, Holder};
use crate::state::Stop;

/// Of the bodies in the network log. A dry run has no other look at a write.
const LONGEST_BODY: u32 = 64 << 10;
const LONGEST_REHEARSED_BODY: u32 = 8 << 20;
/// A tab that has no page yet answers no command.
const SETUP_MS: u32 = 2000;

/// Where it cannot attach, the run goes on with synthetic input and `webRequest`.
pub async fn attach(tab: i32) {
    let is_needed = session::live(|session| session.options.force_synthetic) == Some(false)
        && session::tab(tab, |tab| tab.is_attached) == Some(false);
    let target = Target::tab(tab);
    if !is_needed || chrome::call("debugger.attach", json!([target, "1.3"])).await.is_err() {
        return;
    }
    if session::tab(tab, |tab| tab.is_attached = true).is_none() {
        return chrome::tell("debugger.detach", json!([target]));
    }
    let watching = watch(&target);
    if session::live(|session| session.run.plan().client.is_some()) == Some(true) {
        drop(target.send("Runtime.enable", json!({})));
    }
    // A hidden tab otherwise draws no frames, and slows its timers and the pointer to a crawl.
    drop(target.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })));
    let tree = target.send_within("Page.getFrameTree", json!({}), SETUP_MS).await.unwrap_or_default();
    session::tab(tab, |tab| tab.top_frame = text(&tree["frameTree"]["frame"]["id"]).into());
    let _ = watching.await;
}

/// It has begun once the answer comes.
fn watch(target: &Target) -> impl Future<Output = Result<Value, chrome::Error>> + use<> {
    let children = json!({
        "autoAttach": true,
        "flatten": true,
        "waitForDebuggerOnStart": true,
        "filter": [{ "type": "iframe" }, { "type": "worker" }],
    });
    let is_dry_run = session::live(|session| session.run.plan().is_dry_run) == Some(true);
    let longest = if is_dry_run { LONGEST_REHEARSED_BODY } else { LONGEST_BODY };
    drop(target.send("Network.enable", json!({ "maxPostDataSize": longest })));
    drop(target.send("Page.enable", json!({})));
    activity::watch(target);
    drop(target.send("Target.setAutoAttach", children));
    intercept::enable(target, SETUP_MS)
}

pub fn on_event(source: &Target, method: String, params: Value) {
    let Some(event) = Event::read(method, params) else { return };
    let tab = source.tab_id;
    match event {
        Event::RequestPaused(paused) => intercept::on_paused(source, paused),
        Event::AuthRequired(challenge) => auth::answer(source, challenge),
        Event::ChildAttached { session_id } => {
            let child = source.child(&session_id);
            drop(watch(&child));
            session::tab(tab, |tab| tab.children.push(session_id));
            drop(child.send("Runtime.runIfWaitingForDebugger", json!({})));
        }
        Event::ChildDetached { session_id } => {
            session::tab(tab, |tab| tab.children.retain(|child| *child != session_id));
        }
        Event::DialogOpening { .. } if approval::is_pausing() => {}
        Event::DialogOpening { r#type, message } => answer_dialog(source, r#type, message),
        Event::FileChooserOpened { backend_node_id } => input::chooser_opened(source, backend_node_id),
        Event::DownloadBegan { guid, url, suggested_filename } => downloads::began(guid, &url, suggested_filename),
        Event::DownloadProgress { guid, state: DownloadState::Complete } => downloads::completed(&guid),
        Event::Crashed(_) if source.session_id.is_none() && session::current_tab() == Some(tab) => {
            lifecycle::end(Stop::Failed("the page crashed".into()));
        }
        Event::ContextCreated { .. } | Event::ContextsCleared(_) | Event::Logged { .. } | Event::Thrown { .. } => {
            console::on_event(source, event)
        }
        other => debugger_log::on_event(source, other),
    }
}

fn answer_dialog(source: &Target, dialog: Dialog, message: String) {
    let kind = match dialog {
        Dialog::Alert => DialogKind::Alert,
        Dialog::Confirm => DialogKind::Confirm,
        Dialog::Prompt => DialogKind::Prompt,
        Dialog::BeforeUnload => DialogKind::Leave,
    };
    let accepted = session::live(|session| {
        if session.options.follows_row && session.run.steps_taken() == 0 && *session.lease.holder() == Holder::Awaited {
            return (matches!(kind, DialogKind::Alert | DialogKind::Leave), String::new());
        }
        // The step approved the question that it raises, not a second one after it.
        let is_like = |it: &Happened| matches!(it.what, Happening::Dialog { kind: other, .. } if other == kind);
        let is_first = !session.log.happenings().iter().any(is_like);
        let text = session.run.prompt_answer().filter(|_| kind == DialogKind::Prompt && is_first);
        let is_approved = kind == DialogKind::Confirm && is_first && session.run.approves_confirm();
        let accepted = kind == DialogKind::Alert || is_approved || text.is_some();
        session.log.note(Happening::Dialog { kind, message, accepted });
        (accepted, text.map(|text| session.secrets.reveal(&text)).unwrap_or_default())
    });
    if let Some((accept, text)) = accepted {
        drop(source.send("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text })));
        drop(session::save());
    }
}

pub fn on_detach(tab: i32, reason: DetachReason) {
    if session::tab(tab, |tab| tab.is_attached = false).is_none() {
        return;
    }
    if reason == DetachReason::CanceledByUser {
        return lifecycle::end(Stop::Cancelled("the debugger bar's Cancel was pressed".into()));
    }
    session::note(Happening::Gap);
    spawn_local(async move {
        let _ = rehearsal::enforce().await;
        attach(tab).await;
    });
}
