//! `surefoot run`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use surefoot::agent::{DriverKind, Report, Status};
use surefoot::fixture::Site;

use super::browser::{BrowserOptions, Launcher};
use super::interrupt::Interrupts;
use super::job::Job;
use super::memory::MemoryOptions;
use super::output::Output;
use super::progress::{self, Progress};
use super::run_folder::RunFolder;
use super::session::Session;
use super::simulate::{self, simulate};

#[derive(Args)]
pub struct Options {
    /// The task file
    #[arg(long, value_name = "FILE")]
    task: PathBuf,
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
    let job = Job::load(&options.task)?;
    let driver = match options.driver {
        Driver::Browser => Ready::Browser(Launcher::new(options.browser, job.secret_variables())?),
        Driver::Fixture => {
            Ready::Fixture(Site::for_task(&job.task).with_context(|| options.task.display().to_string())?)
        }
    };
    let memory = options.memory.open()?;
    let output = Output::open(options.output.as_deref(), &options.task)?;
    let mut folder = memory.new_run()?;
    let mut interrupts = Interrupts::listen().context("cannot listen for Ctrl-C")?;

    if matches!(driver, Ready::Fixture(_)) {
        progress::warn(simulate::WARNING);
    }
    let caption = job.caption();
    let mut progress = Progress::start(&job.task.url);
    let report = match driver {
        Ready::Browser(launcher) => in_browser(&launcher, job, &mut folder, &mut progress, &mut interrupts).await,
        Ready::Fixture(site) => simulate(site, job.task, &folder),
    };
    progress.finish(&report, folder.path());

    // The result is worth having in either place, so a failure of one does not stop the other.
    if let Err(error) = folder.finish(&report) {
        progress::complain(&error);
    }
    let delivered = output.write(&report).inspect_err(progress::complain).is_ok();
    if let Err(error) = memory.record(&folder, caption, &report).await {
        progress::complain(&error);
    }
    Ok(if delivered && report.status == Status::Complete { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn in_browser(
    launcher: &Launcher,
    job: Job,
    folder: &mut RunFolder,
    progress: &mut Progress,
    interrupts: &mut Interrupts,
) -> Report {
    let (status, reason) = tokio::select! {
        opened = Session::open(launcher) => match opened {
            Ok(mut session) => return session.run(job, folder, progress, interrupts).await,
            Err(error) => (Status::Error, format!("{error:#}")),
        },
        reason = interrupts.next() => (Status::Cancelled, reason),
    };
    Report::before_start(DriverKind::Browser, status, reason)
}
