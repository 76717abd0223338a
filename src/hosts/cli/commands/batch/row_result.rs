//! How one row went.

use std::ops::Deref;

use crate::running::run_folder;
use serde::{Deserialize, Serialize};
use surefoot::run::{DriverKind, Outcome, Report};
use surefoot::services::memory::{Ending, Entry};
use surefoot::state::Status;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowResult {
    #[serde(flatten)]
    pub ending: Ending,
    /// The run's folder.
    pub run: Option<String>,
}

impl RowResult {
    pub fn never_started(status: Status, reason: String) -> Self {
        Self { ending: (&Report::before_start(DriverKind::Browser, status, reason)).into(), run: None }
    }

    /// A run that has left no trace on this machine may have done anything.
    pub fn of(entry: &Entry) -> Self {
        let unknown = || {
            let reason = "its run was killed, or is under way on another machine".into();
            Ending { outcome: Outcome::InDoubt, ..Self::never_started(Status::Error, reason).ending }
        };
        // No press is made before the entry has lost its `held`.
        let unstarted =
            || entry.held.map(|_| Self::never_started(Status::Error, "its run has not ended".into()).ending);
        let ending = entry.ending.clone().or_else(unstarted).or_else(|| run_folder::inspect(&entry.run));
        let ending = ending.unwrap_or_else(unknown);
        Self { ending, run: Some(entry.run.clone()) }
    }
}

impl Deref for RowResult {
    type Target = Ending;

    fn deref(&self) -> &Ending {
        &self.ending
    }
}
