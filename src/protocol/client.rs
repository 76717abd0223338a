//! Between the worker and its clients (the popup, and the CLI through `bridge.html`), as JSON over a
//! `chrome.runtime` port. The worker accepts ports from the extension's own pages only. When the worker is
//! stopped the port closes; a client connects again, and is sent the state of things at once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::dashboard::{DashboardAnswer, DashboardCall, Preview};
use super::model::ModelSettings;
use super::page::Pointed;
use super::review::{Judging, ModelRole, TraceSettings, TraceView};
use super::views::{MacroView, ModelView, RecordingView};
use crate::browser::Usage;
use crate::learn::{MacroEdit, Naming, RuleHistory, Scores, Series, Stage, Turn};
use crate::page::Form;
use crate::plan::{Account, Consultation, Lesson, Order, Plan, Shown};
use crate::run::{Ask, Report};
use crate::task::{Credentials, Masks, Verb};

/// How the name of the CLI's port begins; the rest is its own. It serves the runs that it starts (see [`HostRequest`]),
/// and may send only the messages that `worker::host::screen` lets through.
pub const HOST_PORT: &str = "host";
/// The same, for a CLI that came through the native host.
pub const ATTACHED_PORT: &str = "host:attached";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    /// Answered with `run`, `in_doubt` or `refused`. There is one run at a time.
    Start(Box<Start>),
    Pause,
    Resume,
    Stop,
    /// Answers the run's `question`.
    Approve {
        is_approved: bool,
    },
    /// For a run that an outside client steers. Answered with `turn`, unless the run ends. `files` are as in [`Start`].
    #[cfg_attr(feature = "typescript", ts(skip))]
    Order {
        order: Box<Order>,
        files: BTreeMap<String, String>,
    },
    /// Answered with `tabs`: those of that run, after the change.
    #[cfg_attr(feature = "typescript", ts(skip))]
    Tabs {
        change: Option<TabChange>,
    },
    /// Forgets the finished run.
    Dismiss,
    /// Answered with `form`, or with `refused` where extensions cannot run.
    ReadForm {
        tab: i32,
    },
    /// Answered with `needs`, or with `refused` for a bad task.
    CheckTask {
        task: String,
        tab: i32,
    },
    Macros {
        call: MacroCall,
    },
    Settings {
        call: SettingsCall,
    },
    Record {
        call: RecordCall,
    },
    /// Answered with `dashboard`.
    Dashboard {
        call: DashboardCall,
    },
    /// From now on the host answers the dashboard's calls. Answered with `done`.
    HostDashboard,
    /// Answered with `preview`, and never refused.
    Preview,
    Attach {
        call: AttachCall,
    },
    /// The host's answer to a `request`.
    Reply {
        id: u32,
        reply: HostReply,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum TabChange {
    Select(i32),
    Close(i32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TabView {
    pub id: i32,
    pub url: String,
    /// None where the task does not list the origin.
    pub title: Option<String>,
    pub is_current: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum MacroCall {
    /// Answered with `macros`.
    List,
    /// Answered with `done`.
    Forget { id: String },
    /// Answered with `done`, or with `taken`.
    Edit { edit: Box<MacroEdit>, may_replace: bool },
    /// Answered with `done` at once. What the person then points at is sent as `pointed`.
    Point { tab: i32, verb: Verb },
    /// Answered with `pointed`, and forgets it.
    TakePointed,
    /// Answered with `exported`.
    Export,
    /// Answered with `imported`.
    Import { json: String },
}

/// Each is answered with `settings`. A model with no `key` has the stored one, if its provider and URL are the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SettingsCall {
    Read,
    SetModel {
        model: ModelSettings,
        #[serde(default)]
        role: ModelRole,
    },
    /// Makes one small request, and stores nothing.
    TestModel {
        model: ModelSettings,
        #[serde(default)]
        role: ModelRole,
    },
    RemoveModel {
        #[serde(default)]
        role: ModelRole,
    },
    SetJudging {
        judging: Judging,
    },
    /// With no `secret`, the stored one is kept if the server is the same.
    SetTraces {
        traces: TraceSettings,
    },
    /// Sends no run, and stores nothing.
    TestTraces {
        traces: TraceSettings,
    },
    RemoveTraces,
    SetRetention {
        run_days: u16,
        step_days: u16,
    },
}

/// Each is answered with `attach`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum AttachCall {
    Read,
    Allow { is_on: bool },
    Give { tab: i32 },
    TakeBack { tab: i32 },
}

/// `read` is answered with `recording`, `save` perhaps with `taken`, and the others with `done`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RecordCall {
    Read,
    Start {
        tab: i32,
    },
    Stop,
    Save {
        naming: Naming,
        may_replace: bool,
    },
    /// It can be restored until the next begins.
    Discard,
    Restore,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Start {
    /// The text of a task file.
    pub task: String,
    /// The tab to run in, as it is unless the task has a `url`. With none, the worker opens one.
    pub tab: Option<i32>,
    /// The tab is taken as it is even if the task has a `url`.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub stays: bool,
    /// The tab holds only what an earlier row of a batch left, which may be given up.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub follows_row: bool,
    /// The value of each of the task's secrets.
    pub secrets: BTreeMap<String, String>,
    /// What else to mask, such as the secrets of an earlier run in the same tab.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub masks: Masks,
    /// The host's date, which a browser elsewhere may not share.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub today: Option<String>,
    /// For a proxy that asks.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub proxy: Option<Credentials>,
    /// Run although an earlier run of this job is in doubt.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub again: bool,
    /// A person has picked the macro of the task's goal.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub is_picked: bool,
    /// The task may lack `expect`, since a person will judge the page's answer.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub is_open_ended: bool,
    /// The content, in base64, of each file that the task uploads, by its path as written there.
    pub files: BTreeMap<String, String>,
    /// Auto-improve, with at most so many attempts. The host leads its own series.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub attempts: Option<u32>,
    /// Run the wasm2js build even where wasm compiles. For tests.
    pub force_wasm2js: bool,
    /// Do without the debugger, as where it cannot attach. For tests.
    pub force_synthetic: bool,
    /// The host's alone. For the popup, the worker consults its own memory and settings.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub plan: Plan,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum WorkerMessage {
    /// The first message to a host, unless it is `refused` because there is one already.
    Welcome {
        version: String,
    },
    /// The current or last run: sent on connecting, and whenever it changes.
    Run {
        run: Option<Box<RunView>>,
    },
    /// Sent to the host alone: the page after an order, with a PNG (base64) if it asked for one. With no `shown`, the
    /// run is only waiting.
    #[cfg_attr(feature = "typescript", ts(skip))]
    Turn {
        order: u32,
        shown: Option<Box<Shown>>,
        png: Option<Result<String, String>>,
    },
    #[cfg_attr(feature = "typescript", ts(skip))]
    Tabs {
        tabs: Vec<TabView>,
    },
    Form {
        forms: Vec<Form>,
    },
    /// What a task needs from the person before it can start.
    Needs {
        secrets: Vec<String>,
        files: Vec<String>,
    },
    Macros {
        macros: Vec<MacroView>,
    },
    /// Nothing was saved, since another macro has this goal.
    Taken {
        goal: String,
    },
    Pointed {
        outcome: Option<Result<Pointed, String>>,
    },
    Exported {
        json: String,
    },
    Imported {
        added: usize,
        replaced: usize,
        /// The goals of the macros that were left out.
        expired: Vec<String>,
    },
    Settings {
        model: Option<ModelView>,
        judge: Option<ModelView>,
        judging: Judging,
        traces: Option<TraceView>,
        run_days: u16,
        step_days: u16,
    },
    /// Also sent to every viewer whenever it changes.
    Recording {
        recording: Option<RecordingView>,
    },
    Dashboard {
        answer: DashboardAnswer,
    },
    Preview {
        preview: Preview,
    },
    Attach {
        is_on: bool,
        /// Why no command can attach although it is on.
        problem: Option<String>,
        is_in_use: bool,
        given: Vec<i32>,
    },
    Done,
    /// The run has not started, and would with `again`.
    InDoubt {
        reason: String,
    },
    Refused {
        reason: String,
    },
    /// Sent to the host alone. The run waits for the `reply`.
    Request {
        id: u32,
        request: HostRequest,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RunView {
    pub phase: Phase,
    pub tab: i32,
    pub url: String,
    /// The macro that it replays.
    pub macro_id: Option<String>,
    /// Until the run has finished this is a draft: the result if the browser died now. For a run that the
    /// popup started, `screenshot` is a `data:` URL.
    pub report: Report,
    /// A risky action, or a pause, that waits for `approve`.
    pub question: Option<Ask>,
    /// Once it has finished: what the host is to learn from it.
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub lesson: Option<Lesson>,
    /// For a host, which may have a client to answer.
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub account: Option<Account>,
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub turns: Vec<Turn>,
    /// These three are for a run that the popup started.
    pub series: Option<Series>,
    pub review: Option<ReviewView>,
    /// It has finished, and a model is being asked about it, or the next attempt is on its way.
    pub is_reviewing: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ReviewView {
    pub scores: Scores,
    pub rules: RuleHistory,
    pub stages: Vec<Stage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Running,
    Paused,
    Finished,
}

/// What the worker asks of the CLI. All of it has passed the redactor.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum HostRequest {
    /// Put this draft on disk. The action that it ends with does not run before the reply, `done`. Like a
    /// `run` message to the host, it may leave out the start of the trace, which the last draft had.
    Journal { draft: Box<Report> },
    /// Keep this PNG (base64) as the run's screenshot, in place of any earlier one. The reply is `saved`.
    SaveScreenshot { png: String },
    /// Put this to the planner, with the PNG (base64) if there is one. The reply is `consulted`.
    Consult { user: String, png: Option<String>, is_for_stronger: bool },
    /// Only after `host_dashboard`. The reply is `dashboard`.
    Dashboard { call: DashboardCall },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum HostReply {
    Done,
    Saved {
        path: String,
    },
    #[cfg_attr(feature = "typescript", ts(skip))]
    Consulted {
        consultation: Consultation,
        usage: Usage,
    },
    Dashboard {
        answer: DashboardAnswer,
    },
    Failed {
        reason: String,
    },
}
