//! How well a run went. `docs/improve.md` defines each score.

use serde::{Deserialize, Serialize};

use super::Turn;
use crate::guard::Verdict;
use crate::plan::Command;
use crate::run::Report;
use crate::state::{Source, Status, TraceEntry};
use crate::task::Verb;

/// Below this efficiency, even a completed run has something to teach.
const WASTEFUL: f64 = 0.7;

/// Each is from 0 to 1, and more is better.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Scores {
    pub task_success: f64,
    /// The share of what was tried that was not wasted.
    pub efficiency: f64,
    /// The share that did not repeat an earlier try with the same outcome.
    pub loop_avoidance: f64,
    /// The share of the actions that came from a macro.
    pub cache_use: f64,
    pub judge: Option<Judgement>,
}

/// A model's view of whether the actions were right and in order. It never changes a run's status.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Judgement {
    /// `PROVIDER:NAME`
    pub model: String,
    pub verdict: Opinion,
    pub score: f64,
    pub confidence: f64,
    pub reasoning: String,
    pub suggestions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Opinion {
    Correct,
    PartlyCorrect,
    Incorrect,
}

impl Scores {
    /// `turns` have been linked to the trace.
    pub fn of(report: &Report, turns: &[Turn]) -> Self {
        let is_complete = report.status == Status::Complete;
        let actions: Vec<&TraceEntry> = report.trace.iter().filter(|entry| !is_aside(entry)).collect();
        let is_loop = |index: &usize| repeats(actions[*index], &actions[..*index]);
        let looped = (0..actions.len()).filter(is_loop).count();
        let wasted = (0..actions.len()).filter(|index| is_loop(index) || is_fruitless(actions[*index])).count();

        // A run's last turn may end it, by a claim that holds or by giving up.
        let idle: Vec<&Turn> = turns[..turns.len().saturating_sub(1)].iter().filter(|turn| is_idle(turn)).collect();
        let is_echo = |index: &usize| idle[..*index].iter().any(|earlier| earlier.chosen == idle[*index].chosen);
        let echoes = (0..idle.len()).filter(is_echo).count();

        let tries = actions.len() + idle.len();
        let task_success = f64::from(u8::from(is_complete));
        let count = |source| actions.iter().filter(|entry| entry.source == source).count();
        Self {
            task_success,
            efficiency: share(tries - wasted - idle.len(), tries).unwrap_or(task_success),
            loop_avoidance: share(tries - looped - echoes, tries).unwrap_or(1.0),
            cache_use: share(count(Source::Macro), actions.len() - count(Source::Recovery)).unwrap_or(0.0),
            judge: None,
        }
    }

    pub fn is_success(&self) -> bool {
        self.task_success == 1.0
    }

    pub fn leaves_room(&self) -> bool {
        !self.is_success() || self.efficiency < WASTEFUL
    }

    /// The four that are always there, by name.
    pub fn computed(&self) -> [(&'static str, f64); 4] {
        [
            ("task_success", self.task_success),
            ("efficiency", self.efficiency),
            ("loop_avoidance", self.loop_avoidance),
            ("cache_use", self.cache_use),
        ]
    }
}

/// Overlays are the site's doing, and a nudge is counted by the retry that follows it.
fn is_aside(entry: &TraceEntry) -> bool {
    entry.source == Source::Recovery && matches!(entry.action, Verb::Dismiss | Verb::Press | Verb::Scroll)
}

/// Reading changes nothing, and a pointer at rest need not.
fn is_fruitless(entry: &TraceEntry) -> bool {
    match entry.result {
        Some(Verdict::StateChanged) => false,
        Some(Verdict::NoChange) => !matches!(entry.action, Verb::Read | Verb::Hover),
        _ => true,
    }
}

/// Paging is no loop, since each page's evidence differs; nor is a step that worked and was written or taught twice.
fn repeats(entry: &TraceEntry, earlier: &[&TraceEntry]) -> bool {
    let is_chosen_anew = matches!(entry.source, Source::Model | Source::Client) && entry.action != Verb::Read;
    let same = |other: &&TraceEntry| {
        (&other.action, &other.target, other.result, &other.evidence)
            == (&entry.action, &entry.target, entry.result, &entry.evidence)
    };
    (is_chosen_anew || is_fruitless(entry)) && earlier.iter().any(same)
}

/// It meant to act or to finish, and nothing came of that. Looking round the page is not waste.
fn is_idle(turn: &Turn) -> bool {
    let first = turn.chosen.first().map(|first| first.action);
    turn.steps.is_empty()
        && !matches!(first, Some(Command::Search | Command::More | Command::Scroll | Command::Screenshot))
}

/// To two places.
fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| (100.0 * part as f64 / whole as f64).round() / 100.0)
}
