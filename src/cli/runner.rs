//! A run in a browser, from recalling its route to remembering how it went. Every command that runs tasks uses it.

use std::rc::Rc;

use anyhow::{Context, Result};
use surefoot::agent::{DriverKind, Lesson, Report, Status};
use surefoot::plan::Plan;
use surefoot::services::clock::unix_ms;
use surefoot::services::model::Model;
use surefoot::services::{Redactor, coach};
use surefoot::task::Task;

use super::browser::Launcher;
use super::interrupt::Interrupts;
use super::job::{Caption, Job};
use super::memory::Memory;
use super::progress::{self, Progress};
use super::run_folder::RunFolder;
use super::session::{Ending, Session};
use super::steering::Steering;

pub struct Runner<'a> {
    memory: &'a Memory,
    model: Option<&'a Model>,
    launcher: &'a Launcher,
    /// Someone is at the terminal to approve a risky action.
    pub can_ask: bool,
    pub steering: Option<Rc<Steering>>,
    /// For a caller that must know the next run's folder before it starts.
    pub next_folder: Option<RunFolder>,
    /// Launched by the first run, and shared by the next ones, cookies and all.
    session: Option<Session>,
    interrupts: Interrupts,
}

/// A run that has ended. Its folder is written, and memory has not heard of it yet.
pub struct Finished {
    pub report: Report,
    pub folder: RunFolder,
    task: Task,
    caption: Caption,
    lesson: Option<Lesson>,
}

impl<'a> Runner<'a> {
    pub fn new(memory: &'a Memory, model: Option<&'a Model>, launcher: &'a Launcher) -> Result<Self> {
        let interrupts = Interrupts::listen().context("cannot listen for Ctrl-C")?;
        Ok(Self {
            memory,
            model,
            launcher,
            can_ask: false,
            steering: None,
            next_folder: None,
            session: None,
            interrupts,
        })
    }

    /// An error means that nothing was done.
    pub async fn run(&mut self, mut job: Job, progress: &mut Progress) -> Result<Finished> {
        let redactor = Redactor::new(&job.start.secrets);
        let plan = tokio::select! {
            () = async {}, if job.start.plan.client.is_some() => job.start.plan.clone(),
            plan = coach::prepare(self.memory, self.model, &job.task, &redactor), if job.start.plan.client.is_none() => plan?,
            reason = self.interrupts.next() => anyhow::bail!(reason),
        };
        job.follow(Plan { can_ask: self.can_ask, ..plan })?;
        let mut folder = self.next_folder.take().map_or_else(|| self.memory.new_run(), Ok)?;
        let (task, caption) = (job.task.clone(), job.caption());
        folder.go_live(&caption);
        let (report, lesson) = self.in_browser(job, &mut folder, progress).await;
        if self.session.as_ref().is_some_and(|session| session.is_broken) {
            self.close_browser();
        }
        Ok(Finished::new(task, caption, folder, report, lesson))
    }

    pub fn has_browser(&self) -> bool {
        self.session.is_some()
    }

    /// The next run gets a new browser, with an empty profile.
    pub fn close_browser(&mut self) {
        self.session = None;
    }

    async fn in_browser(&mut self, job: Job, folder: &mut RunFolder, progress: &mut Progress) -> Ending {
        let never_started = |status, reason| (Report::before_start(DriverKind::Browser, status, reason), None);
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

impl Finished {
    pub fn new(task: Task, caption: Caption, mut folder: RunFolder, report: Report, lesson: Option<Lesson>) -> Self {
        if let Err(error) = folder.finish(&report) {
            progress::complain(&error);
        }
        Self { report, folder, task, caption, lesson }
    }

    /// A client says what its goal was only at the end.
    pub fn take_goal_from_lesson(&mut self) {
        self.caption.goal = self.lesson.as_ref().map(|lesson| lesson.goal.clone()).or(self.caption.goal.take());
    }

    /// Learns the route and records the run. A store that fails is reported, and does not change the result.
    pub async fn remember(self, memory: &Memory) -> Report {
        if let Some(lesson) = &self.lesson
            && let Err(error) = coach::learn(memory, &self.task, lesson, unix_ms()).await
        {
            progress::complain(&anyhow::Error::from(error).context("cannot remember the route"));
        }
        if let Err(error) = memory.record(&self.folder, self.caption, &self.report).await {
            progress::complain(&error);
        }
        self.report
    }
}
