//! What a person sees of a batch on standard error: a bar on a terminal, a line for each row, and a summary.

use std::collections::BTreeMap;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::row_result::RowResult;
use super::rows::Row;
use crate::terminal::count;
use crate::terminal::progress::note;
use surefoot::run::Outcome;

const BAR: &str = "{spinner:.cyan} {wide_bar:.cyan} {pos}/{len} rows, {eta} left";
const FRAME: Duration = Duration::from_millis(100);

pub struct Tally {
    bar: ProgressBar,
    total: usize,
    skipped: usize,
    rows: BTreeMap<Outcome, Vec<usize>>,
}

impl Tally {
    pub fn start(total: usize) -> Self {
        let style = ProgressStyle::with_template(BAR).expect("the template is valid");
        let bar = ProgressBar::new(total as u64).with_style(style);
        bar.enable_steady_tick(FRAME);
        Self { bar, total, skipped: 0, rows: BTreeMap::new() }
    }

    pub fn skipped(&mut self, row: &Row, result: &RowResult) {
        self.skipped += 1;
        if result.outcome != Outcome::Complete {
            self.tell(row, result, " earlier, and not repeated");
        }
        self.add(row, result);
        self.bar.reset_eta();
    }

    pub fn ran_elsewhere(&mut self, row: &Row, result: &RowResult) {
        self.tell(row, result, " on another machine");
        self.add(row, result);
    }

    pub fn ran(&mut self, row: &Row, result: &RowResult) {
        self.tell(row, result, "");
        self.add(row, result);
    }

    fn tell(&self, row: &Row, result: &RowResult, when: &str) {
        let reason = result.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        self.bar.suspend(|| note(&format!("Row {} {}{when}{reason}", row.number, words(result.outcome))));
    }

    fn add(&mut self, row: &Row, result: &RowResult) {
        self.rows.entry(result.outcome).or_default().push(row.number);
        self.bar.inc(1);
    }

    /// Says whether every row is complete, or rehearsed.
    pub fn finish(mut self) -> bool {
        self.bar.finish_and_clear();
        let unstarted = self.total - self.rows.values().map(Vec::len).sum::<usize>();
        let counts = self.rows.iter().map(|(outcome, rows)| format!("{} {}", rows.len(), words(*outcome)));
        let counts: Vec<_> = counts.chain((unstarted > 0).then(|| format!("{unstarted} not started"))).collect();
        note(&format!("{}: {}", count(self.total, "row"), counts.join(", ")));
        if self.skipped == self.total {
            note("No row was run: every one had run before. To run them all again, give the batch a new --name.");
        } else if self.skipped > 0 {
            note(&format!("Skipped {} that had run before", count(self.skipped, "row")));
        }
        if unstarted > 0 || self.rows.contains_key(&Outcome::NotSent) {
            note("The same command runs the rows that sent nothing.");
        }
        if let Some(rows) = self.rows.get_mut(&Outcome::InDoubt) {
            rows.sort_unstable();
            let rows: Vec<_> = rows.iter().map(usize::to_string).collect();
            note(&format!(
                "In doubt: {}. Check the site, and name those that did not arrive with --again.",
                rows.join(", ")
            ));
        }
        unstarted == 0 && self.rows.keys().all(|outcome| matches!(outcome, Outcome::Complete | Outcome::Rehearsed))
    }
}

fn words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Complete => "complete",
        Outcome::Failed => "failed",
        Outcome::InDoubt => "in doubt",
        Outcome::NotSent => "not sent",
        Outcome::Rehearsed => "rehearsed",
    }
}
