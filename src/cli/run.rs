//! `surefoot run`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use surefoot::agent::Status;
use surefoot::fixture::Site;

use super::approval;
use super::browser::{BrowserOptions, Launcher};
use super::job::Job;
use super::memory::MemoryOptions;
use super::model::ModelArgs;
use super::output::Output;
use super::progress::{self, Progress};
use super::runner::{Finished, Runner};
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
    let job = match &options.task {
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
    let mut progress = Progress::start(&job.task.url);
    let finished = match driver {
        Ready::Browser(launcher) => {
            let mut runner = Runner::new(&memory, model.as_ref(), &launcher)?;
            runner.can_ask = approval::can_ask();
            runner.run(job, &mut progress).await?
        }
        Ready::Fixture(site) => {
            progress::warn(simulate::WARNING);
            let (folder, caption) = (memory.new_run()?, job.caption());
            let report = simulate(site, job.task.clone(), &folder);
            Finished::new(job.task, caption, folder, report, None)
        }
    };
    progress.finish(&finished.report, finished.folder.path());
    let delivered = output.write(&finished.report).inspect_err(progress::complain).is_ok();
    let report = finished.remember(&memory).await;
    Ok(if delivered && report.status == Status::Complete { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
