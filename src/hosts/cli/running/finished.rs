//! A run that has ended: its review, and its way into memory.

use std::ops::Deref;
use std::path::Path;

use super::job::{Caption, Job};
use super::live;
use super::run_folder::{self, RunFolder};
use super::session::Ending;
use crate::commands::traces;
use crate::options::memory::Memory;
use crate::options::output::RunResult;
use crate::options::review::Review;
use crate::terminal::progress;
use anyhow::anyhow;
use surefoot::learn::StageKind;
use surefoot::run::Report;
use surefoot::services::clock::unix_ms;
use surefoot::services::memory::{self, RunRecord};
use surefoot::services::model::Model;
use surefoot::services::review::{EndedRun, Reviewer};
use surefoot::services::traces::TraceSettings;
use surefoot::services::{Redactor, recall};

/// Its folder is written. It dereferences to its record.
pub struct Finished {
    pub ended: EndedRun,
    pub folder: RunFolder,
    /// Then it is neither reviewed nor remembered.
    pub is_dry_run: bool,
    /// The result is in its folder.
    is_saved: bool,
    traces: Option<TraceSettings>,
}

impl Finished {
    /// `key` is its job's, in the record of what may have been sent.
    pub fn new(job: &Job, key: Option<String>, mut folder: RunFolder, (report, lesson, turns): Ending) -> Self {
        let (Caption { mut goal, params, url, batch, .. }, id, plan) = (job.caption(), folder.id(), &job.start.plan);
        // A client says what its goal was only at the end.
        if let (Some(_), Some(lesson)) = (&plan.client, &lesson) {
            goal = Some(lesson.goal.clone());
        }
        let started_at = run_folder::started_at(&id).unwrap_or_else(unix_ms);
        let record =
            RunRecord { params, batch, ended_at: unix_ms(), ..RunRecord::new(id, goal, url, started_at, report) };
        let record = recall::credit(record.with_turns(turns), plan);
        if let Err(error) = folder.log(&record.report.trace) {
            progress::complain(&error);
        }
        let redactor = Redactor::for_records(&job.start.masks, &job.task);
        if let Err(error) = folder.mask_downloads(&redactor) {
            progress::complain(&anyhow!(error).context("cannot rename a download"));
        }
        let entry = key.map(|key| (key, folder.name()));
        let ended = EndedRun { record, task: job.task.clone(), lesson, redactor, entry, past: None };
        let mut finished = Self { ended, folder, is_dry_run: plan.is_dry_run, is_saved: false, traces: None };
        finished.save();
        finished
    }

    /// A failure is reported, and does not change the result.
    pub async fn conclude(
        &mut self,
        memory: &Memory,
        review: &Review,
        planner: Option<&Model>,
        interruption: impl Future,
    ) {
        if self.is_dry_run {
            return;
        }
        self.traces = review.traces.clone();
        let reviewer = Reviewer { planner, judge: review.judge.as_ref(), judging: review.judging };
        let on_record = async |_: &RunRecord| {
            live::mark_recorded(self.folder.path());
            Ok(())
        };
        for failure in self.ended.conclude(memory, reviewer, false, on_record, interruption).await {
            progress::complain(&failure.into());
        }
        if self.stages.iter().any(|stage| stage.kind != StageKind::LearnMacro) {
            self.save();
        }
    }

    pub fn result(&self) -> RunResult {
        RunResult::of(self)
    }

    pub fn saved_in(&self) -> Option<&Path> {
        self.is_saved.then(|| self.folder.path())
    }

    pub fn receipt(&self) -> Option<Receipt> {
        let (key, run) = self.ended.entry.clone()?;
        Some(Receipt { key, run, ending: (&self.report).into() })
    }

    /// What no result need wait for: tidying memory, and sending the trace.
    pub async fn close(self, memory: &Memory) -> Report {
        if !self.is_dry_run
            && let Err(error) = memory.tidy().await
        {
            progress::complain(&error);
        }
        if let Some(settings) = &self.traces
            && let Err(error) = traces::dispatch(settings, &self, &self.folder)
        {
            progress::complain(&error.context("cannot send the trace"));
        }
        self.ended.record.report
    }

    fn save(&mut self) {
        self.is_saved = self.folder.save_outcome(&self.result()).inspect_err(progress::complain).is_ok();
    }
}

/// The entry of a run in the record of what may have been sent.
pub struct Receipt {
    pub key: String,
    run: String,
    ending: memory::Ending,
}

impl Receipt {
    /// Until its result has been delivered, even a run that completed is in doubt.
    pub async fn note_delivery(&self, memory: &Memory) {
        if let Err(error) = memory.settle_run(&self.key, &self.run, &self.ending, true).await {
            progress::complain(&anyhow!(error).context("cannot note how the run ended"));
        }
    }
}

impl Deref for Finished {
    type Target = RunRecord;

    fn deref(&self) -> &RunRecord {
        &self.ended.record
    }
}
