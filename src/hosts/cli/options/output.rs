//! Where the result goes: `--output`, or standard output.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use surefoot::learn::{RuleHistory, Scores};
use surefoot::run::Report;
use surefoot::services::memory::RunRecord;

pub struct Output(Box<dyn Write>);

/// The result of a run that has ended, as `docs/results.md` describes it.
#[derive(Serialize)]
pub struct RunResult {
    #[serde(flatten)]
    report: Report,
    scores: Scores,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<RuleHistory>,
}

impl RunResult {
    pub fn of(run: &RunRecord) -> Self {
        let rules = Some(run.rules.clone()).filter(|rules| *rules != RuleHistory::default());
        Self { report: run.report.clone(), scores: run.scores.clone(), rules }
    }

    pub fn report(&self) -> &Report {
        &self.report
    }
}

impl Output {
    /// Empties the file now: a path that cannot be written is found before the run, and no older result outlives it.
    pub fn open(path: Option<&Path>, task: &Path) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(Box::new(io::stdout()))) };
        let place = || format!("--output {}", path.display());
        let is_the_task = path.is_file() && path.canonicalize().ok() == task.canonicalize().ok();
        ensure!(!is_the_task, "{}: that is the task file", place());
        Ok(Self(Box::new(File::create(path).with_context(place)?)))
    }

    /// The exit status must still say what the run did, or a failure here would invite a retry.
    pub fn deliver(self, result: &impl Serialize) {
        self.write(result).unwrap_or_else(|error| crate::terminal::progress::complain(&error));
    }

    pub fn write(mut self, result: &impl Serialize) -> Result<()> {
        self.0.write_all(&to_json(result)?).and_then(|()| self.0.flush()).context("cannot write the result")
    }
}

pub fn to_json(result: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut json = serde_json::to_vec_pretty(result)?;
    json.push(b'\n');
    Ok(json)
}
