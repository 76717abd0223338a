//! All that is kept of a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{RuleHistory, Scores, Series, Stage, Turn};
use crate::page::fold;
use crate::run::Report;

/// Stored as given, so its texts must have passed the redactor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RunRecord {
    pub id: String,
    pub goal: Option<String>,
    /// Its parameters, each cut short.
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
    /// It has been unpinned, and does not expire before this time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub kept_until: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub batch: Option<BatchRow>,
}

/// A run's place in a batch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BatchRow {
    pub id: String,
    /// The name of the file of rows, and the batch's own if it has one.
    pub name: String,
    pub row: usize,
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
            kept_until: None,
            batch: None,
        }
    }

    /// The goal or the address, and the values that tell it from other runs of that.
    pub fn title(&self) -> String {
        let row = self.batch.iter().map(|batch| format!("{} row {}", batch.name, batch.row));
        let values = self.params.iter().map(|(name, value)| format!("{name}={value}"));
        let details = Vec::from_iter(row.chain(values)).join(", ");
        let task = self.goal.as_ref().unwrap_or(&self.url);
        if details.is_empty() { task.clone() } else { format!("{task} ({details})") }
    }

    /// Whether each word is in its title, its reason or its data. "row 7" is one word, and does not find row 70.
    pub fn mentions(&self, words: &str) -> bool {
        let data = serde_json::json!(self.report.data).to_string();
        let text = fold(
            &[&self.id, &self.title(), &self.url, self.report.reason.as_deref().unwrap_or_default(), &data].join(" "),
        );
        let words = fold(words);
        let mut words = words.split(' ').peekable();
        while let Some(word) = words.next() {
            let is_there = match words.next_if(|next| word == "row" && next.parse::<usize>().is_ok()) {
                Some(number) => self.batch.as_ref().is_some_and(|batch| batch.row.to_string() == number),
                None => text.contains(word),
            };
            if !is_there {
                return false;
            }
        }
        true
    }

    pub fn with_turns(self, mut turns: Vec<Turn>) -> Self {
        Turn::link(&mut turns, &self.report.trace);
        Self { scores: Scores::of(&self.report, &turns), turns, ..self }
    }
}
