//! `surefoot run`

use std::future::pending;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::browser::{BrowserOptions, Launcher};
use crate::options::memory::MemoryOptions;
use crate::options::model::ModelArgs;
use crate::options::output::Output;
use crate::options::review::ReviewArgs;
use crate::running::finished::Finished;
use crate::running::job::Job;
use crate::running::runner::{Runner, USE_AGAIN, advise};
use crate::running::simulate::{self, simulate};
use crate::terminal::approval;
use crate::terminal::progress::{self, Progress};
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use surefoot::fixture::Site;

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
    #[command(flatten)]
    review: ReviewArgs,
    /// Write the result here, not to standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    memory: MemoryOptions,
    /// Stop at the first write that is not a sign-in, withhold it, and show what it would have sent
    #[arg(long)]
    dry_run: bool,
    /// Run although an earlier run of this task and these values may have changed something on the server
    #[arg(long)]
    again: bool,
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
    job.start.again = options.again;
    let source = options.task.unwrap_or("--goal".into());
    // Steps need no model, so they are not refused for a key that is missing.
    let model = if job.task.steps.is_empty() { options.model.open()? } else { None };
    let review = options.review.open(&options.model, job.task.steps.is_empty())?;
    let driver = match options.driver {
        Driver::Browser => Ready::Browser(Launcher::new(options.browser, job.secret_variables())?),
        Driver::Fixture => Ready::Fixture(Site::for_task(&job.task).with_context(|| source.display().to_string())?),
    };
    let memory = options.memory.open()?;
    let output = Output::open(options.output.as_deref(), &source)?;
    if matches!(driver, Ready::Fixture(_)) {
        progress::warn(simulate::WARNING);
    }
    let mut progress = Progress::start(&job.caption().url);
    let finished = match driver {
        Ready::Browser(launcher) => {
            let mut runner = Runner::new(&memory, model.as_ref(), &launcher, review)?;
            (runner.can_ask, runner.is_dry_run) = (approval::can_ask(), options.dry_run);
            runner.run(job, &mut progress).await.map_err(|error| advise(error, USE_AGAIN))?
        }
        Ready::Fixture(site) => {
            let folder = memory.new_run()?;
            let report = simulate(site, job.task.clone(), options.dry_run, &folder);
            let report = job.redactor().report(report);
            let mut finished = Finished::new(&job, None, folder, (report, None, Vec::new()));
            finished.is_dry_run = options.dry_run;
            finished.conclude(&memory, &review, None, pending::<()>()).await;
            finished
        }
    };
    progress.finish(&finished.report, finished.saved_in());
    progress::show_review(&finished);
    output.deliver(&finished.result());
    let receipt = finished.receipt();
    let report = finished.close(&memory).await;
    if let Some(receipt) = receipt {
        receipt.note_delivery(&memory).await;
    }
    Ok(if report.status.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
