//! `surefoot run`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use surefoot::agent::{DriverKind, Report, Status};
use surefoot::fixture::Site;
use surefoot::plan::Plan;
use surefoot::services::clock::unix_ms;
use surefoot::services::model::Model;
use surefoot::services::{Redactor, coach};

use super::approval;
use super::browser::{BrowserOptions, Launcher};
use super::interrupt::Interrupts;
use super::job::Job;
use super::memory::MemoryOptions;
use super::model::ModelArgs;
use super::output::Output;
use super::progress::{self, Progress};
use super::run_folder::RunFolder;
use super::session::{Ending, Session};
use super::simulate::{self, simulate};

#[derive(Args)]
pub struct Options {
    /// The task file
    #[arg(long, value_name = "FILE", required_unless_present = "goal", conflicts_with_all = ["url", "goal"])]
    task: Option<PathBuf>,
    /// Where to start, for a goal with no task file
    #[arg(long, requires = "goal")]
    url: Option<String>,
    /// What to do, in plain words
    #[arg(long, value_name = "TEXT", requires = "url")]
    goal: Option<String>,
    #[command(flatten)]
    model: ModelArgs,
    /// Write the result here, not to standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    memory: MemoryOptions,
    /// What carries the task out
    #[arg(long, value_enum, default_value_t = Driver::Browser)]
    driver: Driver,
    #[command(flatten)]
    browser: BrowserOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Driver {
    /// Chromium or Chrome, with the extension
    Browser,
    /// A simulated page made from the task, which proves nothing about the site
    Fixture,
}

/// A driver that has what it needs, and has not started.
enum Ready {
    Browser(Launcher),
    Fixture(Site),
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let mut job = match &options.task {
        Some(path) => Job::load(path)?,
        None => Job::of_goal(&options.url.unwrap_or_default(), &options.goal.unwrap_or_default())?,
    };
    let source = options.task.unwrap_or("--goal".into());
    // Steps need no model, so they are not refused for a key that is missing.
    let model = if job.task.steps.is_empty() { options.model.open()? } else { None };
    let driver = match options.driver {
        Driver::Browser => Ready::Browser(Launcher::new(options.browser, job.secret_variables())?),
        Driver::Fixture => Ready::Fixture(Site::for_task(&job.task).with_context(|| source.display().to_string())?),
    };
    let memory = options.memory.open()?;
    let output = Output::open(options.output.as_deref(), &source)?;
    if matches!(driver, Ready::Browser(_)) {
        let plan = coach::prepare(&memory, model.as_ref(), &job.task, &Redactor::new(&job.start.secrets)).await?;
        job.follow(Plan { can_ask: approval::can_ask(), ..plan })?;
    }
    let mut folder = memory.new_run()?;
    let mut interrupts = Interrupts::listen().context("cannot listen for Ctrl-C")?;

    if matches!(driver, Ready::Fixture(_)) {
        progress::warn(simulate::WARNING);
    }
    let (caption, task) = (job.caption(), job.task.clone());
    let mut progress = Progress::start(&job.task.url);
    let (report, lesson) = match driver {
        Ready::Browser(launcher) => {
            in_browser(&launcher, job, model.as_ref(), &mut folder, &mut progress, &mut interrupts).await
        }
        Ready::Fixture(site) => (simulate(site, job.task, &folder), None),
    };
    progress.finish(&report, folder.path());

    // The result is worth having in either place, so a failure of one does not stop the other.
    if let Err(error) = folder.finish(&report) {
        progress::complain(&error);
    }
    let delivered = output.write(&report).inspect_err(progress::complain).is_ok();
    if let Some(lesson) = lesson
        && let Err(error) = coach::learn(&memory, &task, &lesson, unix_ms()).await.context("cannot remember the route")
    {
        progress::complain(&error);
    }
    if let Err(error) = memory.record(&folder, caption, &report).await {
        progress::complain(&error);
    }
    Ok(if delivered && report.status == Status::Complete { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn in_browser(
    launcher: &Launcher,
    job: Job,
    model: Option<&Model>,
    folder: &mut RunFolder,
    progress: &mut Progress,
    interrupts: &mut Interrupts,
) -> Ending {
    let (status, reason) = tokio::select! {
        opened = Session::open(launcher) => match opened {
            Ok(mut session) => return session.run(job, model, folder, progress, interrupts).await,
            Err(error) => (Status::Error, format!("{error:#}")),
        },
        reason = interrupts.next() => (Status::Cancelled, reason),
    };
    (Report::before_start(DriverKind::Browser, status, reason), None)
}
