//! The popup and the CLI: what they ask, and what the CLI is asked in turn.

pub mod attach;
mod dashboard;
pub mod host;
pub mod macros;
pub mod recording;
pub mod settings;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use futures_channel::oneshot;
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use crate::hosts::worker::run::lifecycle::{self, NotStarted};
use crate::hosts::worker::run::{approval, orders, review};
use crate::hosts::worker::tab::{preview, scripts};
use crate::hosts::worker::{chrome, session};
use crate::protocol::client::{ClientMessage, HOST_PORT, HostReply, HostRequest, Phase, RunView, WorkerMessage};
use crate::protocol::page::ToPage;
use crate::state::Stop;

/// After a restart of the worker, the CLI's port is back within moments.
const RECONNECT_MS: u32 = 5000;
/// A host that has just left may be heard of after the next one has come.
const HANDOVER_MS: u32 = 1000;
const SCREENSHOT_KEY: &str = "screenshot";

#[derive(Default)]
struct Clients {
    /// Each port, and whether it is the CLI's.
    ports: BTreeMap<u32, bool>,
    /// The ports of hosts that are not yet admitted.
    arriving: BTreeSet<u32>,
    waiting: BTreeMap<u32, oneshot::Sender<HostReply>>,
    screenshot: Option<String>,
}

thread_local! {
    static CLIENTS: RefCell<Clients> = RefCell::default();
}

fn post(port: u32, message: &WorkerMessage) {
    chrome::post(port, &serde_json::to_string(message).unwrap_or_default());
}

/// `extension/worker.ts` lets only the extension's own pages this far.
pub fn connected(port: u32, name: String) {
    if name.starts_with(HOST_PORT) {
        CLIENTS.with_borrow_mut(|clients| clients.arriving.insert(port));
        return spawn_local(admit_host(port, name));
    }
    CLIENTS.with_borrow_mut(|clients| clients.ports.insert(port, false));
    post(port, &run_message(session::with(|session| session.view())));
}

/// There is one host at a time. The messages of a port that is not admitted are ignored.
async fn admit_host(port: u32, name: String) {
    if host_port().is_some() {
        chrome::sleep(HANDOVER_MS).await;
    }
    let is_still_there = CLIENTS.with_borrow_mut(|clients| clients.arriving.remove(&port));
    if !is_still_there || host_port().is_some() {
        return post(port, &WorkerMessage::Refused { reason: "another command is using that browser".into() });
    }
    host::arrive(&name);
    CLIENTS.with_borrow_mut(|clients| clients.ports.insert(port, true));
    post(port, &WorkerMessage::Welcome { version: env!("CARGO_PKG_VERSION").into() });
    post(port, &run_message(session::with(|session| session.view()).filter(|_| host::has_run())));
}

fn host_port() -> Option<u32> {
    CLIENTS.with_borrow(|clients| clients.ports.iter().find(|(_, is_host)| **is_host).map(|(port, _)| *port))
}

pub fn disconnected(port: u32) {
    CLIENTS.with_borrow_mut(|clients| clients.arriving.remove(&port));
    if CLIENTS.with_borrow_mut(|clients| clients.ports.remove(&port)) == Some(true) {
        CLIENTS.with_borrow_mut(|clients| clients.waiting.clear());
        host::depart();
    }
}

pub fn save_screenshot(data_url: String) {
    chrome::tell("storage.session.set", json!([{ SCREENSHOT_KEY: data_url }]));
    CLIENTS.with_borrow_mut(|clients| clients.screenshot = Some(data_url));
}

/// In base64.
pub fn last_screenshot() -> Option<String> {
    CLIENTS.with_borrow(|clients| Some(clients.screenshot.as_ref()?.split_once(',')?.1.into()))
}

pub fn forget_screenshot() {
    chrome::tell("storage.session.remove", json!([SCREENSHOT_KEY]));
    CLIENTS.with_borrow_mut(|clients| clients.screenshot = None);
}

pub async fn load_screenshot() {
    let stored = chrome::call("storage.session.get", json!([SCREENSHOT_KEY])).await.unwrap_or_default();
    CLIENTS.with_borrow_mut(|clients| clients.screenshot = stored[SCREENSHOT_KEY].as_str().map(String::from));
}

fn run_message(mut view: Option<RunView>) -> WorkerMessage {
    if let Some(view) = view.as_mut().filter(|_| session::with(|session| session.options.is_hosted) == Some(false)) {
        let is_due = (view.phase == Phase::Finished || view.question.is_some()) && view.report.screenshot.is_some();
        view.report.screenshot = is_due.then(|| CLIENTS.with_borrow(|clients| clients.screenshot.clone())).flatten();
    }
    WorkerMessage::Run { run: view.map(Box::new) }
}

/// The host hears of no run but its own.
pub fn show(view: Option<RunView>) {
    let host = host_port().filter(|_| view.is_none() || host::has_run());
    let message = run_message(view);
    tell_viewers(&message);
    host.into_iter().for_each(|port| post(port, &message));
}

/// The same at a checkpoint. The host has the first `known` entries of the trace already.
pub fn show_progress(known: usize) {
    if has_viewers() {
        tell_viewers(&run_message(session::with(|session| session.view())));
    }
    if host::has_run() {
        tell_host(&run_message(session::with(|session| session.view_without(known))));
    }
}

pub fn has_viewers() -> bool {
    CLIENTS.with_borrow(|clients| clients.ports.values().any(|is_host| !is_host))
}

pub fn tell_viewers(message: &WorkerMessage) {
    CLIENTS.with_borrow(|clients| {
        clients.ports.iter().filter(|(_, is_host)| !**is_host).for_each(|(port, _)| post(*port, message))
    });
}

pub fn tell_host(message: &WorkerMessage) {
    CLIENTS.with_borrow(|clients| {
        clients.ports.iter().filter(|(_, is_host)| **is_host).for_each(|(port, _)| post(*port, message))
    });
}

pub fn complain(reason: String) {
    tell_viewers(&WorkerMessage::Refused { reason });
}

pub fn received(port: u32, message: Value) {
    let Some(is_host) = CLIENTS.with_borrow(|clients| clients.ports.get(&port).copied()) else { return };
    let message = serde_json::from_value(message).map_err(|error| error.to_string());
    spawn_local(async move {
        match async { serve(message?, is_host).await }.await {
            Ok(Some(reply)) => post(port, &reply),
            Ok(None) => {}
            Err(reason) => post(port, &WorkerMessage::Refused { reason }),
        }
    });
}

async fn serve(message: ClientMessage, is_host: bool) -> Result<Option<WorkerMessage>, String> {
    let message = match if is_host { host::screen(message).await } else { Ok(message) } {
        Ok(message) => message,
        Err(answer) => return Ok(Some(answer)),
    };
    match message {
        ClientMessage::Start(start) => match lifecycle::start(*start, is_host).await {
            Ok(()) => {}
            Err(NotStarted::Refused(reason)) => return Err(reason),
            Err(NotStarted::InDoubt(reason)) => return Ok(Some(WorkerMessage::InDoubt { reason })),
        },
        ClientMessage::Stop if !session::is_live() => {
            review::cancel_series();
            lifecycle::announce();
        }
        ClientMessage::Pause | ClientMessage::Resume | ClientMessage::Approve { .. } if !session::is_live() => {
            lifecycle::announce();
        }
        ClientMessage::Approve { is_approved } => approval::answer(is_approved),
        ClientMessage::Order { .. } | ClientMessage::Tabs { .. }
            if !is_host || session::with(|session| session.options.is_hosted) == Some(false) =>
        {
            return Err("Only the program that started a run can steer it.".into());
        }
        ClientMessage::Order { order, files } => orders::place(*order, files),
        ClientMessage::Tabs { change } => return orders::change_tabs(change).await.map(Some),
        ClientMessage::Pause => lifecycle::set_paused(true),
        ClientMessage::Resume => lifecycle::set_paused(false),
        ClientMessage::Stop => lifecycle::end(Stop::Cancelled("the user stopped the run".into())),
        ClientMessage::Dismiss if session::is_live() => lifecycle::announce(),
        ClientMessage::Dismiss => lifecycle::dismiss(),
        ClientMessage::ReadForm { tab } => {
            lifecycle::workable_url(tab).await?;
            let document = chrome::top_document(tab).await?.document_id;
            let forms = scripts::ask_top(tab, &document, ToPage::ReadForm, RECONNECT_MS).await;
            let forms = forms.map_err(|cause| format!("Surefoot cannot read this page: {cause}"))?;
            return Ok(Some(WorkerMessage::Form { forms }));
        }
        ClientMessage::CheckTask { task, tab } => return macros::needs(task, tab).await.map(Some),
        ClientMessage::Macros { call } => return macros::serve(call).await.map(Some),
        ClientMessage::Settings { call } => return settings::serve(call).await.map(Some),
        ClientMessage::Record { call } => return recording::serve(call).await.map(Some),
        ClientMessage::Dashboard { call } => {
            return Ok(Some(WorkerMessage::Dashboard { answer: dashboard::serve(call).await? }));
        }
        ClientMessage::HostDashboard => return dashboard::leave_to_host().await.map(|()| Some(WorkerMessage::Done)),
        ClientMessage::Preview => return Ok(Some(WorkerMessage::Preview { preview: preview::take().await })),
        ClientMessage::Attach { call } => return attach::serve(call).await.map(Some),
        ClientMessage::Reply { id, reply } => {
            if let Some(waiting) = CLIENTS.with_borrow_mut(|clients| clients.waiting.remove(&id)).filter(|_| is_host) {
                let _ = waiting.send(reply);
            }
        }
    }
    Ok(None)
}

pub async fn ask_host(request: HostRequest) -> Result<HostReply, String> {
    const GONE: &str = "the command line has gone";
    let began_at = chrome::unix_ms();
    while host_port().is_none() && chrome::unix_ms() - began_at < u64::from(RECONNECT_MS) {
        chrome::sleep(20).await;
    }
    // At random, so that the answer to a stopped worker's question is not taken for the answer to this one.
    let id = (js_sys::Math::random() * 1e9) as u32;
    let (sender, reply) = oneshot::channel();
    CLIENTS.with_borrow_mut(|clients| clients.waiting.insert(id, sender));
    post(host_port().ok_or(GONE)?, &WorkerMessage::Request { id, request });
    match reply.await.map_err(|_| GONE)? {
        HostReply::Failed { reason } => Err(reason),
        reply => Ok(reply),
    }
}
