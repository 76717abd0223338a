//! What the worker knows of the current or last run. Each concern has its own part, and the parts are saved together,
//! so that a restart finds them as they were at one moment.

mod lease;
mod log;
mod requests;
mod secrets;
mod storage;
mod tabs;
mod view;

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::lease::Holder;
use self::lease::Lease;
use self::log::EventLog;
use self::requests::Requests;
pub use self::secrets::Secrets;
pub use self::tabs::Tab;
use self::tabs::Tabs;
use super::chrome;
use super::run::review::Review;
use super::tab::downloads::Downloads;
use crate::browser::{Happening, News};
use crate::learn::Turn;
use crate::plan::Order;
use crate::protocol::client::{Phase, RunView};
use crate::run::{Ask, Journal};

#[derive(Serialize, Deserialize)]
pub struct Session {
    /// As of its last checkpoint.
    pub run: Journal,
    pub phase: Phase,
    pub options: Options,
    pub secrets: Secrets,
    pub log: EventLog,
    pub lease: Lease,
    pub tabs: Tabs,
    pub requests: Requests,
    pub downloads: Downloads,
    pub dialogue: Dialogue,
    pub review: Review,
    /// All that a restart leaves of a finished run.
    last_view: Option<RunView>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Options {
    /// Started by the CLI, which keeps its journal and its screenshot.
    pub is_hosted: bool,
    pub follows_row: bool,
    pub force_wasm2js: bool,
    pub force_synthetic: bool,
}

/// With the model, the user and an outside client.
#[derive(Default, Serialize, Deserialize)]
pub struct Dialogue {
    pub turns: Vec<Turn>,
    /// What the user is being asked to approve, and the answer.
    pub question: Option<Ask>,
    pub answer: Option<bool>,
    /// The client's latest.
    pub order: Option<Order>,
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

pub fn with<T>(work: impl FnOnce(&mut Session) -> T) -> Option<T> {
    SESSION.with_borrow_mut(|session| session.as_mut().map(work))
}

/// The same, unless the run has finished.
pub fn live<T>(work: impl FnOnce(&mut Session) -> T) -> Option<T> {
    with(|session| (session.phase != Phase::Finished).then(|| work(session))).flatten()
}

pub fn is_live() -> bool {
    live(|_| ()).is_some()
}

/// One of a live run's tabs.
pub fn tab<T>(id: i32, work: impl FnOnce(&mut Tab) -> T) -> Option<T> {
    live(|session| session.tabs.all.get_mut(&id).map(work)).flatten()
}

/// The current tab, unless the run has finished.
pub fn current_tab() -> Option<i32> {
    live(|session| session.tabs.current)
}

pub fn note(what: Happening) {
    live(|session| session.log.note(what));
}

pub fn replace(session: Option<Session>) {
    SESSION.set(session);
}

pub async fn load() {
    replace(storage::load().await);
}

/// The write begins at once. Only a checkpoint needs to await it.
pub fn save() -> impl Future<Output = Result<Value, chrome::Error>> {
    chrome::call("storage.session.set", json!([SESSION.with_borrow_mut(|session| storage::entries(session.as_mut()))]))
}

impl Session {
    pub fn new(run: Journal, options: Options, mut secrets: Secrets, review: Review) -> Self {
        run.task().secrets.keys().for_each(|name| secrets.renew_code(name, run.task()));
        Self {
            tabs: Tabs::none(run.task().url.clone()),
            run,
            phase: Phase::Running,
            options,
            secrets,
            log: EventLog::start(),
            // No loop of an earlier run may find its epoch current again.
            lease: Lease::new((js_sys::Math::random() * 1e9) as u32),
            requests: Requests::default(),
            downloads: Downloads::default(),
            dialogue: Dialogue::default(),
            review,
            last_view: None,
        }
    }

    /// Takes the run from whichever document has it.
    pub fn pass_to(&mut self, holder: Holder) {
        self.lease.pass_to(holder, self.log.now());
    }

    pub fn news(&self, heard: u32) -> News {
        News {
            now: self.log.now(),
            unix_ms: chrome::unix_ms(),
            happenings: self.log.happenings().iter().filter(|happened| happened.number > heard).cloned().collect(),
            navigating: self.tabs.awaits_page(),
            tabs: self.tabs.listed().count() as u32,
            is_watched: self.tabs.is_attached(),
            has_socket: self.requests.has_socket(self.tabs.current),
        }
    }
}
