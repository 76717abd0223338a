//! A model's working memory between its turns.

use serde::{Deserialize, Serialize};

use crate::guard::Verdict;
use crate::page::{quote, quote_exactly};
use crate::state::{Datum, Run, TraceEntry};
use crate::task::Step;

/// After this many steps the model's own summary takes the place of the history.
const STEPS_TO_A_SUMMARY: usize = 5;
const LONGEST_SUMMARY: usize = 1000;
pub const LONGEST_READING: usize = 3000;
const MOST_NOTES: usize = 12;

#[derive(Default, Serialize, Deserialize)]
pub struct Notes {
    pub summary: String,
    pub history: Vec<String>,
    /// Why the last thing that it tried came to nothing.
    pub last_setback: Option<String>,
    /// How many of the trace's entries have been noted, in all and when it last summed up.
    reported: usize,
    summarised: usize,
}

impl Notes {
    pub fn add(&mut self, note: String) {
        self.history.push(note);
        self.history.drain(..self.history.len().saturating_sub(MOST_NOTES));
    }

    pub fn not_done(&mut self, why: String) {
        self.add(format!("Not done: {why}."));
        self.last_setback = Some(why);
    }

    /// Notes the entries that are new, and gives them.
    pub fn report<'a>(&mut self, run: &'a Run) -> &'a [TraceEntry] {
        let trace = &run.trace;
        let news = &trace[std::mem::replace(&mut self.reported, trace.len())..];
        for TraceEntry { action, target, result, evidence, .. } in news {
            let verdict = match result {
                Some(Verdict::StateChanged) => "changed",
                Some(Verdict::NoChange) => "no change",
                _ => "failed",
            };
            self.add(format!("{action} {}: {verdict}; {}", quote(target), evidence.as_deref().unwrap_or_default()));
        }
        if news.iter().any(|entry| entry.action.reads()) {
            let bound = run.script.steps.iter().filter_map(Step::binds);
            bound.filter_map(|key| reading(run, key)).for_each(|note| self.add(note));
        }
        news
    }

    pub fn wants_summary(&self) -> bool {
        self.reported - self.summarised >= STEPS_TO_A_SUMMARY
    }

    pub fn take_summary(&mut self, summary: &str) {
        if self.wants_summary() && !summary.trim().is_empty() {
            self.summary = summary[..summary.floor_char_boundary(LONGEST_SUMMARY)].into();
            (self.history, self.summarised) = (Vec::new(), self.reported);
        }
    }
}

/// What was read or extracted under this key, as far as there is room.
fn reading(run: &Run, key: &str) -> Option<String> {
    let Some(Datum::Rows(rows)) = run.data.table(key) else {
        return Some(format!("{} is {}", quote(key), quote_exactly(run.data.texts.get(key)?, LONGEST_READING)));
    };
    let columns = rows.first().map(|row| Vec::from_iter(row.keys().cloned())).unwrap_or_default();
    let lines = [columns].into_iter().chain(rows.iter().map(|row| row.values().cloned().collect()));
    let table = Vec::from_iter(lines.take(LONGEST_READING).map(|cells| cells.join(" | "))).join("\n");
    Some(format!("There are {} rows: {}", rows.len(), quote_exactly(&table, LONGEST_READING)))
}
