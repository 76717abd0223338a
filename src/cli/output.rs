//! Where the result goes: `--output`, or standard output.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use surefoot::agent::Report;

pub struct Output(Box<dyn Write>);

impl Output {
    /// Empties the file now: a path that cannot be written is found before the run, and no older result outlives it.
    pub fn open(path: Option<&Path>, task: &Path) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(Box::new(io::stdout()))) };
        let place = || format!("--output {}", path.display());
        let is_the_task = path.is_file() && path.canonicalize().ok() == task.canonicalize().ok();
        ensure!(!is_the_task, "{}: that is the task file", place());
        Ok(Self(Box::new(File::create(path).with_context(place)?)))
    }

    pub fn write(mut self, report: &Report) -> Result<()> {
        self.0.write_all(&to_json(report)?).and_then(|()| self.0.flush()).context("cannot write the result")
    }
}

pub fn to_json(report: &Report) -> serde_json::Result<Vec<u8>> {
    let mut json = serde_json::to_vec_pretty(report)?;
    json.push(b'\n');
    Ok(json)
}
