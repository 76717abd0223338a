//! What a row's run came to, and so whether the row may run again.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use surefoot::agent::{DriverKind, Report, Source, Status, TraceEntry};
use surefoot::guard::{Server, Write};

use crate::cli::run_folder::{self, Remains};

const KILLED: &str = "the batch was killed during this row";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Complete,
    /// It acted, and then the server refused, or it came to a stop with no write seen.
    Failed,
    /// It may have had its effect.
    InDoubt,
    /// The only kind that runs again unasked.
    NotSent,
    /// A dry run reached its write. No journal has it.
    Rehearsed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowResult {
    pub outcome: Outcome,
    pub status: Status,
    pub reason: Option<String>,
    pub server: Server,
    pub in_doubt: Vec<u32>,
    pub data: BTreeMap<String, String>,
    /// In a dry run, what it would have sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Write>,
    /// The run's folder.
    pub run: Option<String>,
}

impl Outcome {
    fn of(report: &Report) -> Self {
        // Even a link can commit, so any press counts, whether or not a write was seen.
        let is_harmless = |entry: &TraceEntry| {
            entry.source == Source::Recovery || matches!(&*entry.action, "fill" | "hover" | "read")
        };
        let has_not_written = report.commits.is_empty() && report.server == Server::Unseen;
        match report.status {
            Status::Complete => Self::Complete,
            Status::Rehearsed => Self::Rehearsed,
            _ if !report.in_doubt.is_empty() => Self::InDoubt,
            _ if has_not_written && report.trace.iter().all(is_harmless) => Self::NotSent,
            _ if report.server == Server::Refused => Self::Failed,
            Status::Blocked | Status::Stalled if has_not_written => Self::Failed,
            _ => Self::InDoubt,
        }
    }
}

impl RowResult {
    pub fn of(report: &Report, folder: &Path) -> Self {
        let Report { status, reason, server, in_doubt, data, mut writes, .. } = report.clone();
        writes.retain(|_| status == Status::Rehearsed);
        let run = Some(folder.display().to_string());
        Self { outcome: Outcome::of(report), status, reason, server, in_doubt, data, writes, run }
    }

    pub fn never_started(status: Status, reason: String) -> Self {
        Self { run: None, ..Self::of(&Report::before_start(DriverKind::Browser, status, reason), Path::new("")) }
    }

    /// No action runs before its draft is in the run's folder, so the folder tells how far a killed run got.
    pub fn of_killed(folder: &Path) -> Self {
        let blank = Self::of(&Report::before_start(DriverKind::Browser, Status::Error, KILLED.into()), folder);
        match run_folder::remains(folder) {
            Remains::Result(report) if report.status == Status::Complete => Self::of(&report, folder),
            Remains::Result(draft) => Self::of(&draft.cut_short(Status::Error, KILLED.into()), folder),
            Remains::NoAction => blank,
            Remains::Lost => Self { outcome: Outcome::InDoubt, ..blank },
        }
    }
}
