//! A run that has ended: its review, and its way into memory.

use std::ops::Deref;
use std::path::Path;

use super::job::{Caption, Job};
use super::memory::Memory;
use super::output::RunResult;
use super::review::Review;
use super::run_folder::{self, RunFolder};
use super::session::Ending;
use super::{progress, traces};
use anyhow::anyhow;
use surefoot::learn::{Series, SeriesEnd};
use surefoot::plan::Lesson;
use surefoot::run::Report;
use surefoot::services::clock::unix_ms;
use surefoot::services::memory::{self, RunRecord};
use surefoot::services::model::Model;
use surefoot::services::review::{self, PastFailure, Reviewer};
use surefoot::services::traces::TraceSettings;
use surefoot::services::{Redactor, recall};
use surefoot::task::Task;

/// Its folder is written, and memory has not heard of it yet. It dereferences to its record.
pub struct Finished {
    run: RunRecord,
    pub folder: RunFolder,
    /// Then it is neither reviewed nor remembered.
    pub is_dry_run: bool,
    /// Its key in the record of what may have been sent.
    pub job: Option<String>,
    /// The result is in its folder.
    is_saved: bool,
    task: Task,
    redactor: Redactor,
    lesson: Option<Lesson>,
    traces: Option<TraceSettings>,
}

impl Finished {
    pub fn new(job: &Job, mut folder: RunFolder, (report, lesson, turns): Ending, planner: Option<&Model>) -> Self {
        let (Caption { goal, params, url, .. }, id) = (job.caption(), folder.id());
        let started_at = run_folder::started_at(&id).unwrap_or_else(unix_ms);
        let run = RunRecord { params, ended_at: unix_ms(), ..RunRecord::new(id, goal, url, started_at, report) };
        let run = recall::credit(run.with_turns(turns), &job.start.plan, planner);
        if let Err(error) = folder.log(&run.report.trace) {
            progress::complain(&error);
        }
        let redactor = Redactor::for_records(&job.start.masks, &job.task);
        if let Err(error) = folder.mask_downloads(&redactor) {
            progress::complain(&anyhow!(error).context("cannot rename a download"));
        }
        let mut finished = Self {
            job: None,
            is_saved: false,
            run,
            folder,
            is_dry_run: job.start.plan.is_dry_run,
            task: job.task.clone(),
            redactor,
            lesson,
            traces: None,
        };
        finished.save();
        finished
    }

    /// A client says what its goal was only at the end.
    pub fn take_goal_from_lesson(&mut self) {
        self.run.goal = self.lesson.as_ref().map(|lesson| lesson.goal.clone()).or(self.run.goal.take());
    }

    pub fn join(&mut self, series: Series) {
        self.run.series = Some(series.after(&self.run.report, self.task.repeatable));
    }

    /// An interruption ends the review and any series, and leaves the result as it stands.
    pub async fn review(
        &mut self,
        memory: &Memory,
        review: &Review,
        planner: Option<&Model>,
        past: Option<Vec<PastFailure>>,
        interruption: impl Future,
    ) {
        if self.is_dry_run {
            return;
        }
        self.traces = review.traces.clone();
        let reviewer = Reviewer { planner, judge: review.judge.as_ref(), judging: review.judging };
        tokio::select! {
            () = reviewer.review(memory, &mut self.run, &self.task, &self.redactor, past) => {}
            _ = interruption => self.run.series.iter_mut().for_each(|series| series.stop(SeriesEnd::Cancelled)),
        }
        if !self.run.stages.is_empty() {
            self.save();
        }
    }

    pub fn outcome(&self) -> RunResult {
        RunResult::of(&self.run)
    }

    pub fn saved_in(&self) -> Option<&Path> {
        self.is_saved.then(|| self.folder.path())
    }

    pub fn receipt(&self) -> Option<Receipt> {
        Some(Receipt { key: self.job.clone()?, run: self.folder.name(), ending: (&self.report).into() })
    }

    /// Learns the route, records the run and sends its trace. A failure is reported, and does not change the result.
    pub async fn remember(mut self, memory: &Memory) -> Report {
        if self.is_dry_run {
            return self.run.report;
        }
        if let Some(receipt) = self.receipt() {
            receipt.settle(memory, false).await;
        }
        if let Some(lesson) = &self.lesson
            && let Err(cause) = review::learn_route(memory, &mut self.run, &self.task, lesson).await
        {
            progress::complain(&anyhow!(cause).context("cannot remember the route"));
        }
        if let Err(error) = memory.record(self.run.clone()).await {
            progress::complain(&error);
        }
        if let Some(settings) = &self.traces
            && let Err(error) = traces::dispatch(settings, &self.run, &self.folder)
        {
            progress::complain(&error.context("cannot send the trace"));
        }
        self.run.report
    }

    fn save(&mut self) {
        self.is_saved = self.folder.save_outcome(&self.outcome()).inspect_err(progress::complain).is_ok();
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
    pub async fn settle(&self, memory: &Memory, is_delivered: bool) {
        if let Err(error) = memory.settle_run(&self.key, &self.run, &self.ending, is_delivered).await {
            progress::complain(&anyhow!(error).context("cannot note how the run ended"));
        }
    }
}

impl Deref for Finished {
    type Target = RunRecord;

    fn deref(&self) -> &RunRecord {
        &self.run
    }
}
