//! The result of a run, as `docs/results.md` describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::browser::Usage;
use crate::guard::{Fate, Server, Verdict, Write};
use crate::page::Description;
use crate::proof::Visual;
use crate::state::{Advice, Datum, Item, Source, Status, TraceEntry};
use crate::task::Verb;

pub const REPORT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Report {
    pub version: u32,
    pub status: Status,
    pub reason: Option<String>,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub advice: Option<Advice>,
    /// The number, from 1, of the task's or the macro's step that stopped it.
    #[serde(default)]
    pub failed_step: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub failure: Option<Failure>,
    /// Where it ended; null if it never saw a page.
    #[serde(default)]
    pub page: Option<LastPage>,
    pub driver: DriverKind,
    pub trace: Vec<TraceEntry>,
    #[serde(default)]
    pub writes: Vec<Write>,
    /// What could not be checked, in words.
    #[serde(default)]
    pub unchecked: Vec<String>,
    pub server: Server,
    /// Who chose the evidence; null until some was checked.
    pub verified_by: Option<Source>,
    /// The trace's steps that may have changed something on the server without the run seeing their outcome.
    pub in_doubt: Vec<u32>,
    /// Those, and the steps that are known or likely to have: a write, whatever its answer, or a risky click.
    pub commits: Vec<u32>,
    /// The steps that only signed in.
    #[serde(default)]
    pub sign_ins: Vec<u32>,
    /// The presses that asked the site for something with a GET, which may have acted too.
    #[serde(default)]
    pub requests: Vec<u32>,
    pub observations: u32,
    pub model_calls: u32,
    #[serde(default)]
    pub tokens: Tokens,
    pub macro_hits: u32,
    pub elapsed_ms: u32,
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, string | Record<string, string>[]>"))]
    pub data: BTreeMap<String, Datum>,
    /// Each item that an outermost loop came to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Item>>", optional))]
    pub items: Vec<Item>,
    pub screenshot: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub visual: Option<Visual>,
}

/// The parts of a reason, for an interface that lays them out itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Failure {
    /// With no word of a task file's keys.
    pub cause: String,
    /// The step that it stopped at, and its target.
    pub step: Option<(Verb, String)>,
    /// What the page has in place of a target that is missing or ambiguous.
    pub candidates: Vec<Description>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LastPage {
    pub url: String,
    pub title: String,
    /// The page's own words for what is wrong.
    pub complaint: Option<String>,
    /// For a run that names no sign of success: what the last press brought up, the likeliest sign first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<String>>", optional))]
    pub answer: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum DriverKind {
    #[default]
    Browser,
    /// The simulator, which proves nothing about a browser.
    Fixture,
}

/// As the model's server counted them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Tokens {
    pub input: u32,
    pub output: u32,
}

impl From<Usage> for Tokens {
    fn from(usage: Usage) -> Self {
        Self { input: usage.input_tokens, output: usage.output_tokens }
    }
}

impl Report {
    /// A draft's reason.
    pub const CUT_OFF: &str = "the run was cut off";

    /// Puts the last step in doubt, for a write that has left since this draft was made. Says whether that is news.
    pub fn doubt_last_step(&mut self) -> bool {
        let Some(last) = self.trace.last().filter(|last| !self.in_doubt.contains(&last.step)) else { return false };
        self.in_doubt.push(last.step);
        self.commits.retain(|step| *step != last.step);
        self.commits.push(last.step);
        true
    }

    /// Makes a draft whole that has only the end of its trace.
    pub fn continue_from(&mut self, earlier: &Self) {
        let omitted = self.trace.first().map_or(0, |first| first.step.saturating_sub(1) as usize);
        self.trace.splice(..0, earlier.trace.iter().take(omitted).cloned());
        self.writes.splice(..0, earlier.writes.iter().filter(|write| write.step as usize <= omitted).cloned());
    }

    /// The result of a run that ended before it could act.
    pub fn before_start(driver: DriverKind, status: Status, reason: String) -> Self {
        Self { version: REPORT_VERSION, driver, status, reason: Some(reason), ..Self::default() }
    }

    /// Ends a draft whose run was cut off. An action that had no verdict yet gets `error`, unless the server took it.
    pub fn cut_short(mut self, status: Status, reason: String) -> Self {
        for entry in self.trace.iter_mut().filter(|entry| entry.result.is_none()) {
            let is_accepted =
                self.writes.iter().any(|write| write.step == entry.step && write.answer == Fate::Accepted);
            let (verdict, evidence) = match is_accepted {
                true => (Verdict::StateChanged, "the server accepted it; the run ended before the page was checked"),
                false => (Verdict::Error, "the run ended before its outcome was seen"),
            };
            (entry.result, entry.evidence) = (Some(verdict), Some(evidence.into()));
        }
        Self { status, reason: Some(reason), ..self }
    }
}
