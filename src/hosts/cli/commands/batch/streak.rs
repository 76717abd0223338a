//! When a batch gives up: a fault that three rows in a row share is the task's, the site's or the browser's.

use super::rows::Row;
use surefoot::run::{Outcome, Report};
use surefoot::state::Status;

const LONGEST: usize = 3;
pub const REASON: &str = "three rows in a row failed in the same way";

#[derive(Default)]
pub struct Streak {
    failure: Option<(Status, Option<u32>, Option<String>)>,
    length: usize,
}

impl Streak {
    pub fn add(&mut self, row: &Row, report: &Report, was_tried: bool) {
        // Or three bad rows would keep every later start from the rows after them.
        if was_tried && report.outcome() == Outcome::NotSent && report.status != Status::Error {
            return;
        }
        let values = || row.params.values().filter_map(|value| value.as_str()).filter(|value| !value.is_empty());
        let in_general = |words: &String| {
            values().fold(words.clone(), |words, value| words.replace(value, "")).replace(char::is_numeric, "")
        };
        let complaint = report.page.as_ref().and_then(|page| page.complaint.as_ref()).map(in_general);
        let failure = (!report.status.is_success()).then_some((report.status, report.failed_step, complaint));
        self.length = if failure == self.failure { self.length + 1 } else { 1 };
        self.failure = failure;
    }

    pub fn is_too_long(&self) -> bool {
        self.failure.is_some() && self.length >= LONGEST
    }
}
