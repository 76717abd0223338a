//! Record: follows one tab from document to document, and keeps its notes in `storage.session`.

use std::cell::RefCell;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use super::macros::{explain, memory};
use crate::hosts::worker::chrome::events::{Navigation, Sender};
use crate::hosts::worker::chrome::{self, kept_awake, text};
use crate::hosts::worker::run::lifecycle;
use crate::hosts::worker::tab::scripts;
use crate::hosts::worker::{clients, session};
use crate::learn::{Ending, Naming, Note, NotedStep, Recording};
use crate::protocol::client::{RecordCall, WorkerMessage};
use crate::protocol::page::{Recorded, Reply, ToPage};
use crate::protocol::views::RecordingView;
use crate::state::Landmark;
use crate::task::{Action, origin_of};

const KEY: &str = "recording";
const SCRIPT_MS: u32 = 15_000;
const NONE: &str = "Nothing is being recorded.";

#[derive(Clone, Serialize, Deserialize)]
struct Take {
    tab: i32,
    is_listening: bool,
    recording: Recording,
}

thread_local! {
    static TAKE: RefCell<Option<Take>> = const { RefCell::new(None) };
}

pub async fn load() {
    let stored = chrome::call("storage.session.get", json!([KEY])).await.unwrap_or_default();
    TAKE.set(serde_json::from_str(text(&stored[KEY])).ok());
    stay_awake();
}

/// The browser drops a note whose document goes while the worker is still waking, so a person's pause must not let it sleep.
fn stay_awake() {
    if live_tab().is_some() {
        spawn_local(kept_awake(async {
            while live_tab().is_some() {
                chrome::sleep(1000).await;
            }
        }));
    }
}

/// Whether there is a recording, stopped or not, that has been neither saved nor discarded.
pub fn exists() -> bool {
    TAKE.with_borrow(Option::is_some)
}

/// The tab, until the recording stops.
pub fn live_tab() -> Option<i32> {
    TAKE.with_borrow(|take| take.as_ref().filter(|take| take.recording.ending.is_none()).map(|take| take.tab))
}

fn is_on_site(url: &str) -> bool {
    TAKE.with_borrow(|take| take.as_ref().zip(origin_of(url)).is_some_and(|(take, it)| take.recording.is_on(&it)))
}

fn message() -> WorkerMessage {
    let view = |take: &Take| RecordingView::new(&take.recording, take.is_listening);
    WorkerMessage::Recording { recording: TAKE.with_borrow(|take| take.as_ref().map(view)) }
}

fn replace(take: Option<Take>) {
    chrome::tell("storage.session.set", json!([{ KEY: serde_json::to_string(&take).unwrap_or_default() }]));
    TAKE.set(take);
    chrome::listen(live_tab().is_some() || session::is_live());
    clients::tell_viewers(&message());
    lifecycle::show_badge();
}

fn change(work: impl FnOnce(&mut Take)) {
    if let Some(mut take) = TAKE.take() {
        work(&mut take);
        replace(Some(take));
    }
}

fn note(note: Note) {
    change(|take| take.recording.add(note));
}

pub async fn serve(call: RecordCall) -> Result<WorkerMessage, String> {
    match call {
        RecordCall::Read => return Ok(message()),
        RecordCall::Start { tab } => start(tab).await?,
        RecordCall::Stop => stop(live_tab().ok_or(NONE)?).await,
        RecordCall::Save { naming } => save(&naming).await?,
        RecordCall::Discard => {
            if let Some(tab) = live_tab() {
                stop(tab).await;
            }
            replace(None);
        }
    }
    Ok(WorkerMessage::Done)
}

async fn start(tab: i32) -> Result<(), String> {
    let site = origin_of(&lifecycle::workable_url(tab).await?).unwrap_or_default();
    if exists() || session::is_live() {
        return Err("A run or another recording is under way. End it first.".into());
    }
    replace(Some(Take { tab, is_listening: false, recording: Recording { site, ..Recording::default() } }));
    stay_awake();
    listen(tab).await.inspect_err(|_| replace(None)).map_err(|cause| format!("Surefoot cannot record here: {cause}"))
}

async fn listen(tab: i32) -> Result<(), String> {
    ask(tab, ToPage::StartRecording).await?;
    change(|take| take.is_listening = take.recording.ending.is_none());
    Ok(())
}

/// A page that has gone shows nothing, so what was recorded can be looked at but not saved.
async fn stop(tab: i32) {
    let ending: Ending = ask(tab, ToPage::StopRecording).await.unwrap_or_default();
    change(|take| {
        take.is_listening = false;
        take.recording.end(ending);
    });
}

async fn save(naming: &Naming) -> Result<(), String> {
    let Take { tab, mut recording, .. } = TAKE.with_borrow(Clone::clone).ok_or(NONE)?;
    // The text may have come after the stop.
    if !recording.has_shown(&naming.evidence) {
        recording.ending = ask(tab, ToPage::StopRecording).await.ok();
    }
    memory().await?.learn(recording.to_macro(naming, chrome::unix_ms())?).await.map_err(explain)?;
    replace(None);
    Ok(())
}

/// Nothing is injected into another site's page.
async fn ask<T: DeserializeOwned>(tab: i32, message: fn(Reply<T>) -> ToPage<Value>) -> Result<T, String> {
    let shown = chrome::top_document(tab).await?;
    if !is_on_site(&shown.url) {
        return Err("the tab has left the site".into());
    }
    scripts::ask_top(tab, &shown.document_id, message, SCRIPT_MS).await
}

/// Takes a content script's message, if it is notes from the tab that is being recorded.
pub fn heard(message: &str, sender: &Sender) -> bool {
    let is_ours = sender.tab.as_ref().is_some_and(|tab| live_tab() == Some(tab.id)) && is_on_site(&sender.origin);
    let Some(Recorded { notes }) = is_ours.then(|| serde_json::from_str(message).ok()).flatten() else { return false };
    change(|take| notes.into_iter().for_each(|note| take.recording.add(note)));
    true
}

pub fn on_tab_opened(opener: i32) {
    if live_tab() == Some(opener) {
        note(Note::Omission("A new tab opened. What was done there was left out.".into()));
    }
}

pub fn on_committed(navigation: &Navigation) {
    let (tab, url) = (navigation.tab_id, &navigation.url);
    if live_tab() != Some(tab) || !navigation.is_of_top_frame() {
        return;
    }
    change(|take| take.is_listening = false);
    if !is_on_site(url) {
        let site = origin_of(url).unwrap_or("another page".into());
        return note(Note::Omission(format!("What was done on {site} was left out: a macro keeps to one site.")));
    }
    if navigation.is_by_browser() {
        let step = Action::Goto { url: url.into() }.into();
        note(Note::Step(Box::new(NotedStep { step, seen: Landmark::default(), field: None, is_secret: false })));
    }
    // It fails where the document has gone already, and then the next one is on its way.
    spawn_local(async move { drop(listen(tab).await) });
}

pub fn on_removed(tab: i32) {
    if live_tab() == Some(tab) {
        note(Note::Omission("The tab was closed, so nothing can show success. Record it again.".into()));
        spawn_local(stop(tab));
    }
}
