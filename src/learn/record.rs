//! All that is kept of a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{RuleHistory, Scores, Series, Stage, Turn};
use crate::run::Report;

/// Stored as given, so its texts must have passed the redactor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RunRecord {
    pub id: String,
    pub goal: Option<String>,
    /// The values of the goal's placeholders.
    pub params: BTreeMap<String, String>,
    pub url: String,
    /// Milliseconds since 1970.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub started_at: u64,
    /// Before its stages.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub ended_at: u64,
    pub report: Report,
    pub scores: Scores,
    /// The macro that it replayed, wholly or in part.
    pub macro_id: Option<String>,
    /// The model that planned for it, as `PROVIDER:NAME`.
    pub model: Option<String>,
    pub turns: Vec<Turn>,
    pub rules: RuleHistory,
    pub stages: Vec<Stage>,
    /// Set for an attempt of auto-improve.
    pub series: Option<Series>,
    /// It and its step events never expire.
    pub pinned: bool,
}

impl RunRecord {
    /// With the computed scores.
    pub fn new(id: String, goal: Option<String>, url: String, started_at: u64, report: Report) -> Self {
        Self {
            id,
            goal,
            params: BTreeMap::new(),
            url,
            started_at,
            ended_at: started_at + u64::from(report.elapsed_ms),
            scores: Scores::of(&report, &[]),
            report,
            macro_id: None,
            model: None,
            turns: Vec::new(),
            rules: RuleHistory::default(),
            stages: Vec::new(),
            series: None,
            pinned: false,
        }
    }

    pub fn with_turns(self, mut turns: Vec<Turn>) -> Self {
        Turn::link(&mut turns, &self.report.trace);
        Self { scores: Scores::of(&self.report, &turns), turns, ..self }
    }
}
