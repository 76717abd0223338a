//! Record: follows a tab, its frames and the tabs that it opens, and keeps their notes in `storage.session`.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::macros::{explain, memory, saved};
use crate::hosts::worker::chrome::events::{Navigation, Sender};
use crate::hosts::worker::chrome::{self, Document, kept_awake, text};
use crate::hosts::worker::run::lifecycle;
use crate::hosts::worker::tab::scripts;
use crate::hosts::worker::{clients, session};
use crate::learn::{Ending, Naming, Note, NotedStep, Recording};
use crate::protocol::client::{RecordCall, WorkerMessage};
use crate::protocol::page::{Recorded, ToPage};
use crate::protocol::views::RecordingView;
use crate::state::{Landmark, path_of};
use crate::task::{Action, origin_of};

const KEY: &str = "recording";
const SCRIPT_MS: u32 = 15_000;
/// Each gets the whole of the top frame's script.
const MOST_FRAMES: usize = 20;
const NONE: &str = "Nothing is being recorded.";

#[derive(Clone, Serialize, Deserialize)]
struct Take {
    began_at: u64,
    /// The one that the person was last in comes last.
    tabs: Vec<i32>,
    is_listening: bool,
    is_discarded: bool,
    recording: Recording,
}

thread_local! {
    static TAKE: RefCell<Option<Take>> = const { RefCell::new(None) };
}

pub async fn load() {
    let stored = chrome::call("storage.session.get", json!([KEY])).await.unwrap_or_default();
    TAKE.set(serde_json::from_str(text(&stored[KEY])).ok().flatten());
    stay_awake();
}

/// The browser drops a note whose document goes while the worker is still waking, so a person's pause must not let it sleep.
fn stay_awake() {
    if is_live() {
        spawn_local(kept_awake(async {
            while is_live() {
                chrome::sleep(1000).await;
            }
        }));
    }
}

/// Whether there is a recording, stopped or not, that has been neither saved nor discarded.
pub fn exists() -> bool {
    TAKE.with_borrow(|take| take.as_ref().is_some_and(|take| !take.is_discarded))
}

/// None once the recording has stopped.
fn live_tabs() -> Vec<i32> {
    TAKE.with_borrow(|take| take.iter().filter(|it| !it.recording.has_ended()).flat_map(|it| it.tabs.clone()).collect())
}

pub fn is_live() -> bool {
    !live_tabs().is_empty()
}

fn is_on_site(url: &str) -> bool {
    TAKE.with_borrow(|take| take.as_ref().zip(origin_of(url)).is_some_and(|(take, it)| take.recording.is_on(&it)))
}

fn message() -> WorkerMessage {
    let view = |it: &Take| RecordingView::new(it.began_at, &it.recording, it.is_listening, it.is_discarded);
    WorkerMessage::Recording { recording: TAKE.with_borrow(|take| take.as_ref().map(view)) }
}

fn replace(take: Option<Take>) {
    chrome::tell("storage.session.set", json!([{ KEY: serde_json::to_string(&take).unwrap_or_default() }]));
    TAKE.set(take);
    chrome::listen(is_live() || session::is_live());
    clients::tell_viewers(&message());
    lifecycle::show_badge();
}

fn change(work: impl FnOnce(&mut Take)) {
    if let Some(mut take) = TAKE.take() {
        work(&mut take);
        replace(Some(take));
    }
}

fn omit(why: String) {
    change(|take| take.recording.add(Note::Omission(0, why)));
}

pub async fn serve(call: RecordCall) -> Result<WorkerMessage, String> {
    match call {
        RecordCall::Read => return Ok(message()),
        RecordCall::Start { tab } => start(tab).await?,
        RecordCall::Stop if !is_live() => return Err(NONE.into()),
        RecordCall::Stop => stop().await,
        RecordCall::Save { naming, may_replace } => return save(&naming, may_replace).await,
        RecordCall::Discard if !exists() => replace(None),
        RecordCall::Discard => {
            if is_live() {
                stop().await;
            }
            change(|take| take.is_discarded = true);
        }
        RecordCall::Restore => change(|take| take.is_discarded = false),
    }
    Ok(WorkerMessage::Done)
}

async fn start(tab: i32) -> Result<(), String> {
    let url = lifecycle::workable_url(tab).await?;
    if exists() || session::is_live() {
        return Err("A run or another recording is under way. End it first.".into());
    }
    let (began_at, recording) = (chrome::unix_ms(), Recording::new(origin_of(&url).unwrap_or_default(), url));
    replace(Some(Take { began_at, tabs: vec![tab], is_listening: false, is_discarded: false, recording }));
    stay_awake();
    let listening = async {
        let top = chrome::top_document(tab).await?;
        listen(tab, &top.document_id, true).await?;
        for frame in frames_of(tab).await {
            let _ = listen(tab, &frame, false).await;
        }
        change(|take| take.is_listening = !take.recording.has_ended());
        Ok::<_, String>(())
    };
    listening.await.inspect_err(|_| replace(None)).map_err(|cause| format!("Surefoot cannot record here: {cause}"))
}

async fn listen(tab: i32, document: &str, is_first: bool) -> Result<(), String> {
    let target = json!({ "tabId": tab, "documentIds": [document] });
    let dialogs = json!({ "target": target, "files": ["dialogs.js"], "world": "MAIN", "injectImmediately": true });
    let dialogs = chrome::call_within("scripting.executeScript", json!([dialogs]), SCRIPT_MS);
    scripts::ask_top(tab, document, |reply| ToPage::StartRecording { is_first, reply }, SCRIPT_MS).await?;
    Ok(dialogs.await.map(drop)?)
}

/// The documents of the tab's frames that are the site's own. Nothing is injected into another site's.
async fn frames_of(tab: i32) -> Vec<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Frame {
        frame_id: i64,
        parent_frame_id: i64,
        #[serde(flatten)]
        document: Document,
    }
    let all = chrome::call("webNavigation.getAllFrames", json!([{ "tabId": tab }])).await.unwrap_or_default();
    let mut all: Vec<Frame> = serde_json::from_value(all).unwrap_or_default();
    all.sort_by_key(|frame| frame.frame_id);
    // A blank or `srcdoc` frame is its parent's, and a frame is made after its parent.
    let mut own = vec![-1];
    all.retain(|Frame { frame_id, parent_frame_id, document }| {
        let is_own = is_on_site(&document.url) || (document.url.starts_with("about:") && *frame_id != 0);
        (is_own && own.contains(parent_frame_id)).then(|| own.push(*frame_id)).is_some() && *frame_id != 0
    });
    all.into_iter().map(|frame| frame.document.document_id).take(MOST_FRAMES).collect()
}

/// A page that has gone shows nothing, so what was recorded can be looked at but perhaps not saved.
async fn stop() {
    for tab in TAKE.with_borrow(|take| take.as_ref().map(|take| take.tabs.clone())).unwrap_or_default() {
        let top = chrome::top_document(tab).await.ok().filter(|top| is_on_site(&top.url));
        let mut whole = Ending::default();
        for document in frames_of(tab).await.into_iter().chain(top.as_ref().map(|top| top.document_id.clone())) {
            let Ending { notes, text } =
                scripts::ask_top(tab, &document, ToPage::StopRecording, SCRIPT_MS).await.unwrap_or_default();
            whole.notes.extend(notes);
            whole.text += &(text + " ");
        }
        place_in(&mut whole.notes, &top.unwrap_or_default().url);
        change(|take| {
            take.is_listening = false;
            take.recording.end(whole);
        });
    }
}

/// A step in a frame is taken at the address of the frame's tab.
fn place_in(notes: &mut [Note], url: &str) {
    for note in notes {
        if let Note::Step(noted) = note {
            noted.seen = Landmark { path: path_of(url), ..noted.seen.clone() };
        }
    }
}

async fn save(naming: &Naming, may_replace: bool) -> Result<WorkerMessage, String> {
    let recording = || TAKE.with_borrow(|take| Some(take.as_ref()?.recording.clone())).ok_or(NONE);
    // The text may have come after the stop.
    if !recording()?.has_shown(&naming.evidence) {
        stop().await;
    }
    let recorded = recording()?.to_macro(naming, chrome::unix_ms())?;
    let taken = memory().await?.save_macro(&recorded, None, may_replace).await.map_err(explain)?;
    if taken.is_none() {
        replace(None);
    }
    Ok(saved(taken))
}

/// Takes a content script's message, if it is notes from a tab that is being recorded.
pub fn heard(message: &str, sender: &Sender) -> bool {
    let tab = sender.tab.as_ref().filter(|tab| live_tabs().contains(&tab.id) && is_on_site(&sender.origin));
    let Some((tab, Recorded { mut notes })) = tab.and_then(|tab| Some((tab, serde_json::from_str(message).ok()?)))
    else {
        return false;
    };
    if sender.frame_id != 0 {
        place_in(&mut notes, &tab.url);
    }
    change(|take| {
        if notes.iter().any(|note| matches!(note, Note::Step(_))) {
            take.tabs.sort_by_key(|other| *other == tab.id);
        }
        notes.into_iter().for_each(|note| take.recording.add(note))
    });
    true
}

pub fn on_tab_opened(navigation: &Navigation) {
    if live_tabs().contains(&navigation.source_tab_id) {
        change(|take| take.tabs.push(navigation.tab_id));
    }
}

pub fn on_committed(navigation: &Navigation) {
    let (tab, url, document) = (navigation.tab_id, &navigation.url, navigation.document_id.clone());
    let is_ours = live_tabs().contains(&tab);
    match (is_ours, navigation.is_of_top_frame()) {
        (true, true) => {}
        (true, false) => {
            return spawn_local(async move {
                if frames_of(tab).await.contains(&document) {
                    let _ = listen(tab, &document, false).await;
                }
            });
        }
        (false, true) if is_on_site(url) && is_live() => {
            return omit("What was done in a tab that you opened yourself was left out.".into());
        }
        _ => return,
    }
    change(|take| take.is_listening = false);
    if !is_on_site(url) {
        let site = origin_of(url).unwrap_or("another page".into());
        return omit(format!("What was done on {site} was left out: a macro keeps to one site."));
    }
    if navigation.is_by_browser() {
        let step = NotedStep::plain(Action::Goto { url: url.into() }, "", chrome::unix_ms());
        change(|take| take.recording.add(NotedStep { seen: Landmark::default(), ..step }.into()));
    }
    spawn_local(async move {
        // It fails where the document has gone already, and then the next one is on its way.
        if listen(tab, &document, false).await.is_ok() {
            change(|take| take.is_listening = !take.recording.has_ended());
        }
    });
}

pub fn on_removed(tab: i32) {
    match &live_tabs()[..] {
        [only] if *only == tab => {
            omit("The tab was closed, so nothing can show success. Record it again.".into());
            spawn_local(stop());
        }
        tabs if tabs.contains(&tab) => change(|take| {
            take.tabs.retain(|other| *other != tab);
            take.is_listening = true;
        }),
        _ => {}
    }
}
