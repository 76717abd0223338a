//! All that the worker knows of the current or last run.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::review::Improving;
use super::{chrome, keeping};
use crate::browser::{Happened, Happening, News};
use crate::learn::Turn;
use crate::plan::{Account, Order, Plan};
use crate::protocol::client::{Phase, ReviewView, RunView};
use crate::run::{DriverKind, Journal, Report};
use crate::services::Redactor;
use crate::services::memory::RunRecord;
use crate::services::review::PastFailure;
use crate::state::{Status, Stop};
use crate::task::{Masks, Task, origin_of};

#[derive(Serialize, Deserialize)]
pub struct Session {
    /// As of its last checkpoint.
    pub run: Journal,
    pub secrets: BTreeMap<String, String>,
    pub masks: Masks,
    /// For a run that the popup started: its job's key and its own id, in the record of what may have been sent.
    pub entry: Option<(String, String)>,
    /// Started by the CLI, which keeps its journal and its screenshot.
    pub is_hosted: bool,
    pub force_wasm2js: bool,
    pub force_synthetic: bool,
    pub phase: Phase,
    /// Goes up whenever the run is taken from a document. Calls under an older one are refused.
    pub epoch: u32,
    /// The tab that the run is in, and all its tabs.
    pub tab: i32,
    pub tabs: BTreeMap<i32, Tab>,
    pub url: String,
    /// Where the run is to begin, until its tab has been sent there.
    pub first_url: Option<String>,
    /// When the run's tab last began to leave a document.
    pub navigated_at: u32,
    /// All that a restart leaves of a finished run.
    outcome: Option<RunView>,
    pub standing: Standing,
    /// When the standing last changed, or the loop last called.
    pub heard_at: u32,
    pub has_reloaded: bool,
    /// The epoch of a loop that is silent because the model is thinking.
    #[serde(skip)]
    pub consulting: Option<u32>,
    pub turns: Vec<Turn>,
    pub improving: Option<Improving>,
    /// What Weave has told of earlier failures.
    #[serde(skip)]
    pub past: Option<Vec<PastFailure>>,
    /// The finished run as far as it has been reviewed, without its step events.
    pub record: Option<RunRecord>,
    #[serde(skip)]
    pub is_reviewing: bool,
    /// What the user is being asked to approve, and the answer.
    pub question: Option<String>,
    pub answer: Option<bool>,
    /// An outside client's latest.
    pub order: Option<Order>,
    /// Since the last checkpoint.
    pub happenings: Vec<Happened>,
    last_number: u32,
    /// The requests with no answer yet.
    pub open_requests: BTreeMap<String, OpenRequest>,
    /// The writes that either the log or the pause has told of, and not yet both.
    #[serde(skip)]
    pub half_seen: BTreeSet<String>,
    pub sockets: BTreeMap<String, Socket>,
    /// When a page last sent a frame over one.
    pub spoke_at: Option<u32>,
    /// The names of the downloads under way, by the debugger's id.
    pub downloads: BTreeMap<String, String>,
    /// The addresses that the run's tabs have gone to, and the id of the download that each turned out to be.
    pub destinations: BTreeMap<String, Option<String>>,
    /// The clock's zero, which a pause moves forward.
    started_at: u64,
    paused_at: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tab {
    pub is_attached: bool,
    /// The debugger's id for its top frame.
    pub top_frame: String,
    /// The debugger's sessions with its cross-site frames and workers.
    pub children: Vec<String>,
    pub is_navigating: bool,
    /// Opened by the run's action, and still without a page.
    pub is_opening: bool,
    pub is_listed: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    Starting,
    /// The document with this id has the run.
    Lent(String),
    /// The tab shows a page where the run cannot go on. If it stays there, the run ends like this.
    Adrift(Stop),
}

#[derive(Serialize, Deserialize)]
pub struct OpenRequest {
    pub tab: i32,
    pub is_document: bool,
    pub is_write: bool,
    /// For a write whose answer's body is still to be read: the status, and when it came.
    pub status: Option<(u16, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct Socket {
    pub tab: i32,
    pub url: String,
    pub opened_at: u32,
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

pub fn replace(session: Option<Session>) {
    SESSION.set(session);
}

pub async fn load() {
    replace(keeping::load().await);
}

/// The write begins at once. Only a checkpoint needs to await it.
pub fn save() -> impl Future<Output = Result<serde_json::Value, String>> {
    chrome::call("storage.session.set", json!([SESSION.with_borrow_mut(|session| keeping::entries(session.as_mut()))]))
}

impl Session {
    pub fn new(run: Journal, secrets: BTreeMap<String, String>, is_hosted: bool) -> Self {
        Self {
            url: run.task().url.clone(),
            run,
            secrets,
            masks: Masks::default(),
            entry: None,
            is_hosted,
            force_wasm2js: false,
            force_synthetic: false,
            phase: Phase::Running,
            // No loop of an earlier run may find its epoch current again.
            epoch: (js_sys::Math::random() * 1e9) as u32,
            tab: -1,
            tabs: BTreeMap::new(),
            standing: Standing::Starting,
            heard_at: 0,
            has_reloaded: false,
            consulting: None,
            first_url: None,
            outcome: None,
            navigated_at: 0,
            turns: Vec::new(),
            improving: None,
            past: None,
            record: None,
            is_reviewing: false,
            question: None,
            answer: None,
            order: None,
            happenings: Vec::new(),
            last_number: 0,
            open_requests: BTreeMap::new(),
            half_seen: BTreeSet::new(),
            sockets: BTreeMap::new(),
            spoke_at: None,
            downloads: BTreeMap::new(),
            destinations: BTreeMap::new(),
            started_at: chrome::unix_ms(),
            paused_at: None,
        }
    }

    pub fn now(&self) -> u32 {
        self.paused_at.unwrap_or_else(chrome::unix_ms).saturating_sub(self.started_at) as u32
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.started_at += self.paused_at.take().map_or(0, |since| chrome::unix_ms() - since);
        self.paused_at = is_paused.then(chrome::unix_ms);
        self.phase = if is_paused { Phase::Paused } else { Phase::Running };
    }

    /// Takes the run from whichever document has it.
    pub fn stand(&mut self, standing: Standing) {
        self.epoch += 1;
        (self.standing, self.heard_at) = (standing, self.now());
    }

    pub fn note(&mut self, what: Happening) {
        // A restart may lose the last few numbers, and the run ignores any that it has heard before.
        self.last_number = (self.last_number + 1).max(self.now());
        self.happenings.push(Happened { number: self.last_number, at: self.now(), what });
    }

    pub fn news(&self, heard: u32) -> News {
        let is_pending = |(id, tab): (&i32, &Tab)| tab.is_navigating && (*id == self.tab || tab.is_opening);
        News {
            now: self.now(),
            unix_ms: chrome::unix_ms(),
            happenings: self.happenings.iter().filter(|happened| happened.number > heard).cloned().collect(),
            navigating: self.tabs.iter().any(is_pending),
            tabs: self.tabs.values().filter(|tab| tab.is_listed).count() as u32,
            is_watched: self.is_attached(),
            has_socket: self.sockets.values().any(|socket| socket.tab == self.tab),
        }
    }

    pub fn is_attached(&self) -> bool {
        self.tabs.get(&self.tab).is_some_and(|tab| tab.is_attached)
    }

    pub fn lists(&self, url: &str) -> bool {
        origin_of(url).is_some_and(|origin| self.run.task().lists_origin(&origin))
    }

    pub fn redactor(&self) -> Redactor {
        Redactor::new(self.masks.iter())
    }

    /// Without the first `omitted` entries of its trace, though never without the last.
    pub fn report(&self, omitted: usize) -> Report {
        let mut report = self.run.report_from(omitted);
        if self.unheard_writes() > 0 {
            report.doubt_last_step();
        }
        self.redactor().report(report)
    }

    /// How many writes have left since the last checkpoint.
    pub fn unheard_writes(&self) -> usize {
        let is_write =
            |it: &&Happened| matches!(&it.what, Happening::Sent(sent) if sent.is_write && !sent.only_measures());
        self.happenings.iter().filter(is_write).count()
    }

    /// Input that is sent now might arrive in the next document.
    pub fn is_leaving(&self) -> bool {
        self.tabs.get(&self.tab).is_some_and(|tab| tab.is_navigating)
            && self.now().saturating_sub(self.navigated_at) < self.run.task().patience_ms
    }

    pub fn status(&self) -> Status {
        self.outcome.as_ref().map_or_else(|| self.run.report().status, |view| view.report.status)
    }

    /// What is stored of a finished run: no secret, and no text that has not passed the redactor.
    pub fn remains(&self) -> Self {
        let (goal, url) = self.caption();
        let task = Task { goal, url, steps: Vec::new(), params: BTreeMap::new(), ..self.run.task().clone() };
        Self {
            phase: Phase::Finished,
            epoch: self.epoch,
            tab: self.tab,
            outcome: Some(RunView { is_reviewing: false, ..self.view() }),
            ..Self::new(Journal::new(task, Plan::default(), DriverKind::Browser), BTreeMap::new(), self.is_hosted)
        }
    }

    /// The task's goal and address.
    pub fn caption(&self) -> (Option<String>, String) {
        let (mut goal, mut url) = (self.run.task().goal.clone(), self.run.task().url.clone());
        goal.iter_mut().chain([&mut url]).for_each(|text| self.redactor().redact(text));
        (goal, url)
    }

    pub fn view(&self) -> RunView {
        self.outcome.clone().unwrap_or_else(|| self.view_without(0))
    }

    /// As [`Self::report`] leaves them out.
    pub fn view_without(&self, omitted: usize) -> RunView {
        let mut url = self.url.clone();
        self.redactor().redact(&mut url);
        let is_finished = self.phase == Phase::Finished;
        let lesson = is_finished.then(|| self.run.lesson()).flatten().map(|lesson| self.redactor().lesson(lesson));
        let question = self.question.clone().filter(|_| !is_finished);
        let mut account = self.is_hosted.then(|| self.run.account());
        for Account { setback, answers, .. } in account.iter_mut() {
            let texts = setback
                .iter_mut()
                .map(|setback| &mut setback.reason)
                .chain(answers.iter_mut().map(|(_, answer)| answer));
            texts.for_each(|text| self.redactor().redact(text));
        }
        let mut report = self.report(omitted);
        let review = self.record.clone().map(|RunRecord { report: reviewed, scores, rules, stages, .. }| {
            (report.model_calls, report.tokens) = (reviewed.model_calls, reviewed.tokens);
            ReviewView { scores, rules, stages }
        });
        RunView {
            phase: self.phase,
            tab: self.tab,
            url,
            report,
            question,
            lesson,
            account,
            turns: if is_finished && self.record.is_none() { self.turns.clone() } else { Vec::new() },
            series: self.improving.as_ref().map(|improving| improving.series.clone()),
            review,
            is_reviewing: self.is_reviewing,
        }
    }
}
