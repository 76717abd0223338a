//! The one command line that is using this browser, and how far it may reach. It may be a guest in the user's everyday
//! browser, so it gets its own runs and tabs and nothing else.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::hosts::worker::chrome::{self, text};
use crate::hosts::worker::run::lifecycle;
use crate::hosts::worker::session;
use crate::protocol::client::{ATTACHED_PORT, ClientMessage, Start, WorkerMessage};
use crate::state::Stop;
use crate::task::origin_of;

const KEY: &str = "host";

#[derive(Default, Serialize, Deserialize)]
struct Host {
    /// Its port's name, by which it is known again after a restart of the worker. Empty when there is none.
    name: String,
    opened: BTreeSet<i32>,
    /// The tabs that the user gave, each for as long as it is on this origin. They outlast a command.
    given: BTreeMap<i32, String>,
}

thread_local! {
    static HOST: RefCell<Host> = RefCell::default();
}

pub async fn load() {
    let stored = chrome::call("storage.session.get", json!([KEY])).await.unwrap_or_default();
    HOST.set(serde_json::from_str(text(&stored[KEY])).unwrap_or_default());
    // The native host did not outlive the last worker.
    if is_attached() {
        depart();
    }
}

fn change<T>(work: impl FnOnce(&mut Host) -> T) -> T {
    HOST.with_borrow_mut(|host| {
        let outcome = work(host);
        chrome::tell("storage.session.set", json!([{ KEY: serde_json::to_string(host).unwrap_or_default() }]));
        outcome
    })
}

pub fn is_attached() -> bool {
    HOST.with_borrow(|host| host.name.starts_with(ATTACHED_PORT))
}

pub fn has_run() -> bool {
    session::with(|session| session.options.is_hosted) == Some(true)
}

pub fn arrive(name: &str) {
    if HOST.with_borrow(|host| host.name != name) {
        depart();
        change(|host| host.name = name.into());
    }
}

/// Its run goes with it, so that the next command cannot see it. So do its tabs, unless the user may be working in them.
pub fn depart() {
    if has_run() {
        lifecycle::end(Stop::Cancelled("the command line has gone".into()));
        lifecycle::dismiss();
    }
    let keeps_tabs = is_attached();
    let opened = change(|host| {
        host.name.clear();
        std::mem::take(&mut host.opened)
    });
    // One by one, since a tab that has gone would fail the whole call.
    opened.iter().filter(|_| !keeps_tabs).for_each(|tab| chrome::tell("tabs.remove", json!([tab])));
}

/// Notes a tab that the current run has opened.
pub fn opened(tab: i32) {
    if has_run() {
        change(|host| host.opened.insert(tab));
    }
}

pub fn give(tab: i32, origin: String) {
    change(|host| host.given.insert(tab, origin));
}

/// With no tab, all of them.
pub fn take_back(tab: Option<i32>) {
    let is_meant = |other: &i32| tab.is_none_or(|tab| tab == *other);
    change(|host| host.given.retain(|given, _| !is_meant(given)));
    if has_run() && session::live(|session| session.tabs.all.keys().any(is_meant)) == Some(true) {
        lifecycle::end(Stop::Cancelled("the user took the tab back".into()));
    }
}

/// The given tabs that are still on their origins, and their addresses.
pub async fn given() -> BTreeMap<i32, String> {
    let mut standing = BTreeMap::new();
    for (tab, origin) in HOST.with_borrow(|host| host.given.clone()) {
        let url = lifecycle::workable_url(tab).await.ok();
        standing.extend(url.filter(|url| origin_of(url) == Some(origin)).map(|url| (tab, url)));
    }
    standing
}

/// The message as it is to be served, or else the answer to it. A message that is not named here is the popup's alone.
pub async fn screen(message: ClientMessage) -> Result<ClientMessage, WorkerMessage> {
    use ClientMessage::*;
    match message {
        Start(start) => place(*start).await.map(|start| Start(start.into())),
        Pause | Resume | Stop | Dismiss | Approve { .. } if !has_run() => Err(WorkerMessage::Run { run: None }),
        Preview if !has_run() => Err(WorkerMessage::Preview { preview: crate::protocol::dashboard::Preview::Pending }),
        HostDashboard if !is_attached() => Ok(message),
        Preview | Pause | Resume | Stop | Dismiss | Approve { .. } | Reply { .. } | Order { .. } | Tabs { .. } => {
            Ok(message)
        }
        _ => Err(WorkerMessage::Refused { reason: "Only Surefoot's own pages may ask that.".into() }),
    }
}

/// A run that names no tab takes a given one that shows its address already, and otherwise opens one.
async fn place(start: Start) -> Result<Start, WorkerMessage> {
    let given = given().await;
    let url = lifecycle::parse_task(&start.task, None, start.today.as_deref())
        .ok()
        .and_then(|task| url::Url::parse(&task.url).ok());
    let is_own = |tab: &i32| given.contains_key(tab) || HOST.with_borrow(|host| host.opened.contains(tab));
    match (start.tab.filter(is_own), url) {
        (None, Some(url)) => {
            let tab = given.iter().find(|(_, shown)| *shown == url.as_str()).map(|(tab, _)| *tab);
            Ok(Start { tab, stays: tab.is_some(), ..start })
        }
        (None, None) if start.tab.is_some() => Err(WorkerMessage::Refused {
            reason: "The command line did not open that tab, and was not given it.".into(),
        }),
        _ => Ok(start),
    }
}
