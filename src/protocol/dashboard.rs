//! What the dashboard asks. `services::dashboard` answers, in the worker or in `surefoot dashboard`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::client::Phase;
use super::views::MacroView;
use crate::learn::{MacroEdit, Rule, RunRecord, Turn};
use crate::run::Report;

/// A question has the answer of its name, and a change has `done`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum DashboardCall {
    Live,
    /// One picture of a live run's page. Nothing is captured unless this asks.
    Preview {
        id: String,
    },
    Runs,
    /// For the runs that have each of these words in their task, values, reason or data.
    Search {
        text: String,
    },
    Run {
        id: String,
    },
    Screenshot {
        id: String,
    },
    Pin {
        id: String,
        is_pinned: bool,
    },
    Macros,
    /// Answered with `done`, or with `taken`.
    EditMacro {
        edit: Box<MacroEdit>,
        may_replace: bool,
    },
    ForgetMacro {
        id: String,
    },
    Rules,
    AddRule {
        site: String,
        text: String,
    },
    EditRule {
        id: String,
        text: String,
    },
    DeleteRule {
        id: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum DashboardAnswer {
    Live {
        /// Where the command line's memory is. Null for the extension's own.
        memory: Option<String>,
        runs: Vec<LiveRun>,
    },
    Preview {
        preview: Preview,
    },
    /// The newest first, without their steps, turns, stages and data.
    Runs {
        runs: Vec<RunRecord>,
    },
    Search {
        ids: Vec<String>,
    },
    /// Nothing was saved, since another macro has this goal.
    Taken {
        goal: String,
    },
    Run {
        run: Option<Box<RunRecord>>,
    },
    Screenshot {
        /// A `data:` URL.
        url: Option<String>,
    },
    Macros {
        macros: Vec<MacroView>,
    },
    Rules {
        rules: Vec<Rule>,
    },
    Done,
}

/// A run that is under way. All of it has passed the redactor.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LiveRun {
    pub id: String,
    pub goal: Option<String>,
    pub params: BTreeMap<String, String>,
    pub url: String,
    /// Milliseconds since 1970.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub started_at: u64,
    pub phase: Phase,
    pub question: Option<crate::run::Ask>,
    /// A draft.
    pub report: Report,
    /// None of a run in another process.
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Preview {
    /// A `data:` URL.
    Image {
        url: String,
    },
    /// There is no new picture yet.
    Pending,
    Withheld {
        reason: String,
    },
}
