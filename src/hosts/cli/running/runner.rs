//! A run in a browser, from recalling its route to remembering how it went. Every command that runs tasks uses it.

use std::future::pending;
use std::rc::Rc;
use std::time::Duration;

use super::finished::Finished;
use super::interrupt::Interrupts;
use super::job::{Caption, Job};
use super::run_folder::{self, RunFolder};
use super::session::{Ending, Session};
use super::steering::Steering;
use crate::browser::Launcher;
use crate::options::memory::Memory;
use crate::options::review::Review;
use crate::terminal::progress::Progress;
use anyhow::{Context, Result, bail};
use futures_util::FutureExt;
use surefoot::learn::{Choice, Series};
use surefoot::plan::Plan;
use surefoot::run::{DriverKind, Report};
use surefoot::services::memory::run_key;
use surefoot::services::model::Model;
use surefoot::services::recall;
use surefoot::services::review::{PastFailure, task_id};
use surefoot::services::traces::{TraceSettings, Tracer};
use surefoot::state::{Spent, Status};
use surefoot::task::Task;

const CLEARING_LIMIT: Duration = Duration::from_secs(5);

/// Why a job is not run again unasked.
#[derive(Debug, thiserror::Error)]
#[error("the run {run} of this task and these values {why}")]
pub struct InDoubt {
    run: String,
    why: String,
}

/// Adds the remedy to an [`InDoubt`].
pub fn advise(error: anyhow::Error, remedy: &str) -> anyhow::Error {
    if error.is::<InDoubt>() { anyhow::anyhow!("{error}. {remedy}") } else { error }
}

pub const USE_AGAIN: &str = "Check the site; if it really should run again, add --again.";

pub struct Runner<'a> {
    memory: &'a Memory,
    model: Option<&'a Model>,
    launcher: &'a Launcher,
    /// Someone is at the terminal to approve a risky action.
    pub can_ask: bool,
    pub is_dry_run: bool,
    pub steering: Option<Rc<Steering>>,
    /// A batch makes the next run's folder and entry itself. This is the folder, the entry's key, and the items to pass over.
    pub entered: Option<(RunFolder, String, Vec<Spent>)>,
    review: Review,
    /// Launched by the first run, and shared by the next ones, cookies and all.
    session: Option<Session>,
    /// The last row's, for the next.
    spare_tab: Option<i32>,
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
            entered: None,
            review,
            session: None,
            spare_tab: None,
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
        job.start.proxy = self.launcher.proxy_credentials();
        job.start.proxy.iter().for_each(|proxy| job.start.masks.add_secret("proxy_password", &proxy.password));
        let redactor = job.redactor();
        let plan = tokio::select! {
            () = async {}, if job.start.plan.client.is_some() => job.start.plan.clone(),
            plan = recall::prepare(self.memory, self.model, &job.task, &redactor, Choice::Goal), if job.start.plan.client.is_none() => plan?,
            reason = self.interrupts.next() => bail!(reason),
        };
        let key = run_key(&job.task);
        job.follow(Plan { can_ask: self.can_ask, is_dry_run: self.is_dry_run, ..plan })?;
        let (mut folder, key) = match self.entered.take() {
            Some((folder, key, done)) => {
                job.start.plan.spent = done;
                (folder, Some(key))
            }
            None if self.is_dry_run || job.start.plan.client.is_some() => (self.memory.new_run()?, None),
            None => (self.enter(&key, &mut job).await?, Some(key)),
        };
        // A live run that is killed is recorded by the next.
        if !self.is_dry_run {
            folder.go_live(&Caption { job: key.clone(), ..job.caption() });
        }

        // Weave is asked while the run goes on, so that nothing waits for it.
        let (mut past, traces) =
            (None, self.review.traces.clone().filter(|_| job.start.plan.has_model && job.task.steps.is_empty()));
        let asking = async {
            past = past_failures(traces, &job).await;
            pending().await
        };
        let ending = tokio::select! {
            ending = self.in_browser(job.clone(), &mut folder, progress) => ending,
            never = asking => never,
        };
        let mut finished = Finished::new(&job, key, folder, ending);
        finished.ended.past = past;
        if self.session.as_ref().is_some_and(|session| session.is_broken) {
            self.close_browser();
        }
        if let Some(series) = series {
            finished.ended.join(series);
        }
        progress.show(&finished.report.trace);
        progress.doing("Reviewing the run");
        let interruption = async { self.interruption = Some(self.interrupts.next().await) };
        finished.conclude(self.memory, &self.review, self.model, interruption).await;
        Ok(finished)
    }

    async fn enter(&self, key: &str, job: &mut Job) -> Result<RunFolder> {
        let (folder, again) = (self.memory.new_run()?, job.start.again || job.task.repeatable);
        let refusal = match self.memory.enter_run(key, &folder.name(), again, run_folder::inspect).await {
            Ok(Ok(spent)) => {
                job.start.plan.spent = spent;
                return Ok(folder);
            }
            Ok(Err((run, why))) => InDoubt { run: run.rsplit('/').next().unwrap_or_default().into(), why }.into(),
            Err(error) => error.into(),
        };
        folder.discard();
        Err(refusal)
    }

    /// Whether a signal has come that stopped no run.
    pub fn is_interrupted(&mut self) -> bool {
        self.interruption = self.interruption.take().or_else(|| self.interrupts.next().now_or_never());
        self.interruption.is_some()
    }

    pub fn has_browser(&self) -> bool {
        self.session.is_some()
    }

    /// The next run gets a new browser, with an empty profile.
    pub fn close_browser(&mut self) {
        (self.session, self.spare_tab) = (None, None);
    }

    /// Between two runs: closes the tabs, and unless `keeps_session` forgets all that the task's sites have stored. A
    /// browser in which that cannot be done is closed.
    pub async fn clear_browser(&mut self, task: &Task, keeps_session: bool) {
        let keeps_session = keeps_session || self.launcher.shared_by().is_some();
        // Nothing makes a browser forget HTTP authentication.
        let can_clear = self.launcher.launches() && (keeps_session || task.http_auth.is_none());
        let Some(session) = self.session.as_mut().filter(|_| can_clear) else { return self.close_browser() };
        let tab = session.completed_in.take().filter(|_| keeps_session && !task.url.contains('#'));
        let clearing = async {
            match tab {
                // A new tab would cost a new process.
                Some(tab) if session.bridge().count_tabs().await? == 1 => Ok(Some(tab)),
                _ => session.bridge().clear((!keeps_session).then_some(&task.origins)).await.map(|()| None),
            }
        };
        match tokio::time::timeout(CLEARING_LIMIT, clearing).await {
            Ok(Ok(tab)) => self.spare_tab = tab,
            _ => self.close_browser(),
        }
    }

    async fn in_browser(&mut self, mut job: Job, folder: &mut RunFolder, progress: &mut Progress) -> Ending {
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
        // Going to an address with a fragment may load nothing.
        if let Some(tab) = self.spare_tab.take().filter(|_| !job.task.url.contains('#')) {
            (job.start.tab, job.start.follows_row) = (Some(tab), true);
        }
        let session = self.session.insert(session);
        session.steering = self.steering.clone();
        session.run(job, self.memory, self.model, folder, progress, &mut self.interrupts).await
    }
}

async fn past_failures(traces: Option<TraceSettings>, job: &Job) -> Option<Vec<PastFailure>> {
    let (tracer, Caption { goal, url, .. }) = (Tracer::new(&traces?).ok()?, job.caption());
    tracer.past_failures(&task_id(&url, goal.as_deref())?).await
}
