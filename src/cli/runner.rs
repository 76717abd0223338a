//! A run in a browser, from recalling its route to remembering how it went. Every command that runs tasks uses it.

use std::future::pending;
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use surefoot::agent::{DriverKind, Report, Status};
use surefoot::learn::Series;
use surefoot::plan::Plan;
use surefoot::services::model::Model;
use surefoot::services::review::{PastFailure, task_id};
use surefoot::services::traces::{TraceSettings, Tracer};
use surefoot::services::{Redactor, coach};

use super::browser::Launcher;
use super::finished::Finished;
use super::interrupt::Interrupts;
use super::job::{Caption, Job};
use super::memory::Memory;
use super::progress::Progress;
use super::review::Review;
use super::run_folder::RunFolder;
use super::session::{Ending, Session};
use super::steering::Steering;

pub struct Runner<'a> {
    memory: &'a Memory,
    model: Option<&'a Model>,
    launcher: &'a Launcher,
    /// Someone is at the terminal to approve a risky action.
    pub can_ask: bool,
    pub is_dry_run: bool,
    pub steering: Option<Rc<Steering>>,
    /// For a caller that must know the next run's folder before it starts.
    pub next_folder: Option<RunFolder>,
    review: Review,
    /// Launched by the first run, and shared by the next ones, cookies and all.
    session: Option<Session>,
    interrupts: Interrupts,
    /// One that came too late to stop its run, and stops the next.
    interruption: Option<String>,
}

impl<'a> Runner<'a> {
    pub fn new(memory: &'a Memory, model: Option<&'a Model>, launcher: &'a Launcher, review: Review) -> Result<Self> {
        let interrupts = Interrupts::listen().context("cannot listen for Ctrl-C")?;
        Ok(Self {
            memory,
            model,
            launcher,
            can_ask: false,
            is_dry_run: false,
            steering: None,
            next_folder: None,
            review,
            session: None,
            interrupts,
            interruption: None,
        })
    }

    /// An error means that nothing was done.
    pub async fn run(&mut self, job: Job, progress: &mut Progress) -> Result<Finished> {
        self.attempt(job, None, progress).await
    }

    /// The same, as one of auto-improve's attempts.
    pub async fn attempt(&mut self, mut job: Job, series: Option<Series>, progress: &mut Progress) -> Result<Finished> {
        if let Some(reason) = self.interruption.take() {
            bail!(reason);
        }
        let redactor = Redactor::new(&job.start.secrets);
        let plan = tokio::select! {
            () = async {}, if job.start.plan.client.is_some() => job.start.plan.clone(),
            plan = coach::prepare(self.memory, self.model, &job.task, &redactor), if job.start.plan.client.is_none() => plan?,
            reason = self.interrupts.next() => bail!(reason),
        };
        job.follow(Plan { can_ask: self.can_ask, is_dry_run: self.is_dry_run, ..plan })?;
        let mut folder = self.next_folder.take().map_or_else(|| self.memory.new_run(), Ok)?;
        // A live run that is killed is recorded by the next.
        if !self.is_dry_run {
            folder.go_live(&job.caption());
        }

        // Weave is asked while the run goes on, so that nothing waits for it.
        let (mut past, traces) = (None, self.review.traces.clone().filter(|_| job.start.plan.has_model));
        let asking = async {
            past = past_failures(traces, &job).await;
            pending().await
        };
        let ending = tokio::select! {
            ending = self.in_browser(job.clone(), &mut folder, progress) => ending,
            never = asking => never,
        };
        let mut finished = Finished::new(&job, folder, ending, self.model);
        if self.session.as_ref().is_some_and(|session| session.is_broken) {
            self.close_browser();
        }
        series.into_iter().for_each(|series| finished.join(series));
        progress.show(&finished.report.trace);
        progress.doing("Reviewing the run");
        let interruption = async { self.interruption = Some(self.interrupts.next().await) };
        finished.review(self.memory, &self.review, self.model, past, interruption).await;
        Ok(finished)
    }

    pub fn has_browser(&self) -> bool {
        self.session.is_some()
    }

    /// The next run gets a new browser, with an empty profile.
    pub fn close_browser(&mut self) {
        self.session = None;
    }

    async fn in_browser(&mut self, job: Job, folder: &mut RunFolder, progress: &mut Progress) -> Ending {
        let never_started =
            |status, reason| (Report::before_start(DriverKind::Browser, status, reason), None, Vec::new());
        let session = match self.session.take() {
            Some(session) => session,
            None => tokio::select! {
                opened = Session::open(self.launcher) => match opened {
                    Ok(session) => session,
                    Err(error) => return never_started(Status::Error, format!("{error:#}")),
                },
                reason = self.interrupts.next() => return never_started(Status::Cancelled, reason),
            },
        };
        let session = self.session.insert(session);
        session.steering = self.steering.clone();
        session.run(job, self.model, folder, progress, &mut self.interrupts).await
    }
}

async fn past_failures(traces: Option<TraceSettings>, job: &Job) -> Option<Vec<PastFailure>> {
    let (tracer, Caption { goal, url, .. }) = (Tracer::new(&traces?).ok()?, job.caption());
    tracer.past_failures(&task_id(&url, goal.as_deref())?).await
}
