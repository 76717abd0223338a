//! `surefoot run`

use std::future::pending;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::browser::{BrowserOptions, Launcher};
use crate::options::data::DataFile;
use crate::options::memory::MemoryOptions;
use crate::options::model::ModelArgs;
use crate::options::output::Output;
use crate::options::review::ReviewArgs;
use crate::options::task::Overrides;
use crate::running::finished::Finished;
use crate::running::runner::{Runner, USE_AGAIN, advise};
use crate::running::simulate::{self, simulate};
use crate::terminal::approval;
use crate::terminal::progress::{self, Progress};
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use surefoot::fixture::Site;
use surefoot::state::Status;

#[derive(Args)]
pub struct Options {
    /// The task file, in JSON or YAML; - is standard input
    #[arg(long, value_name = "FILE", required_unless_present = "goal", conflicts_with = "goal")]
    task: Option<PathBuf>,
    /// What to do, in plain words
    #[arg(long, value_name = "TEXT", requires = "url")]
    goal: Option<String>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    review: ReviewArgs,
    /// Write the result here, not to standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write what a complete run extracted here, as .csv or .json
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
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
        Some(path) => options.overrides.load(path)?,
        None => options.overrides.job(&serde_json::json!({ "goal": options.goal }).to_string(), "".as_ref())?.0,
    };
    job.start.again = options.again;
    let source = options.task.unwrap_or("--goal".into());
    let model = options.model.open_for(&job.task)?;
    let review = options.review.open(&options.model, job.task.steps.is_empty())?;
    let driver = match options.driver {
        Driver::Browser => Ready::Browser(Launcher::new(options.browser, job.secret_variables())?),
        Driver::Fixture => Ready::Fixture(Site::for_task(&job.task).with_context(|| source.display().to_string())?),
    };
    let memory = options.memory.open()?;
    let others: Vec<_> = [&*source].into_iter().chain(options.output.as_deref()).collect();
    let data = options.data.map(|path| DataFile::open(&path, &job.task, &others)).transpose()?;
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
    let data = data.filter(|_| finished.report.status == Status::Complete);
    // As with the result, the exit status must still say what the run did.
    data.map_or(Ok(()), |data| data.write(&finished.report)).unwrap_or_else(|error| progress::complain(&error));
    let receipt = finished.receipt();
    let report = finished.close(&memory).await;
    if let Some(receipt) = receipt {
        receipt.note_delivery(&memory).await;
    }
    Ok(if report.status.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
