//! `surefoot improve`

use std::path::PathBuf;
use std::process::ExitCode;

use crate::browser::{BrowserOptions, Launcher};
use crate::options::memory::MemoryOptions;
use crate::options::model::ModelArgs;
use crate::options::output::{Output, RunResult};
use crate::options::review::ReviewArgs;
use crate::options::task::Overrides;
use crate::running::runner::{Runner, USE_AGAIN, advise};
use crate::terminal::approval;
use crate::terminal::progress::{self, Progress};
use anyhow::{Error, Result};
use clap::Args;
use serde::Serialize;
use surefoot::learn::{Series, SeriesEnd};
use surefoot::run::REPORT_VERSION;
use surefoot::services::clock::unix_ms;

#[derive(Args)]
pub struct Options {
    /// The task file
    #[arg(long, value_name = "FILE")]
    task: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// The most attempts to make
    #[arg(long, value_name = "N", default_value_t = 3)]
    attempts: u32,
    /// Start although an earlier run of this task and these values may have changed something on the server
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    review: ReviewArgs,
    /// Write the result here, not to standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    memory: MemoryOptions,
    #[command(flatten)]
    browser: BrowserOptions,
}

#[derive(Serialize)]
struct Summary {
    version: u32,
    end: SeriesEnd,
    attempts: Vec<RunResult>,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let mut series = Series::first(unix_ms(), options.attempts).map_err(Error::msg)?;
    let mut job = options.overrides.load(&options.task)?;
    job.start.again = options.again;
    let model = options.model.open_for(&job.task)?;
    let review = options.review.open(&options.model, job.task.steps.is_empty())?;
    let launcher = Launcher::new(options.browser, job.secret_variables())?;
    let memory = options.memory.open()?;
    let output = Output::open(options.output.as_deref(), &options.task)?;
    let mut runner = Runner::new(&memory, model.as_ref(), &launcher, review)?;
    runner.can_ask = approval::can_ask();
    if model.is_none() {
        progress::warn("Rules advise a model, and none plans this task: it is only tried again as it is.");
    }

    let (mut attempts, mut receipt) = (Vec::new(), None);
    let end = loop {
        progress::heading(&format!("Attempt {} of {}", series.attempt, series.limit));
        let mut progress = Progress::start(&job.caption().url);
        let finished = match runner.attempt(job.clone(), Some(series), &mut progress).await {
            Ok(finished) => finished,
            Err(error) if attempts.is_empty() => return Err(advise(error, USE_AGAIN)),
            Err(error) => {
                progress::complain(&error);
                break SeriesEnd::Failed;
            }
        };
        runner.close_browser();
        progress.finish(&finished.report, finished.saved_in());
        progress::show_review(&finished);
        attempts.push(finished.result());
        let next = finished.ended.next_attempt().expect("an attempt has its place");
        receipt = finished.receipt();
        finished.close(&memory).await;
        match next {
            Ok(next) => series = next,
            Err(end) => break end,
        }
    };
    progress::heading(&explain(end, attempts.len()));
    let summary = Summary { version: REPORT_VERSION, end, attempts };
    output.deliver(&summary);
    if let Some(receipt) = receipt {
        receipt.note_delivery(&memory).await;
    }
    Ok(if end == SeriesEnd::Succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn explain(end: SeriesEnd, last: usize) -> String {
    match end {
        SeriesEnd::Succeeded => format!("Succeeded on attempt {last}"),
        SeriesEnd::MayHaveCommitted => format!(
            "Stopped: attempt {last} may have changed something on the server. If doing that twice is harmless, add \
             \"repeatable\": true to the task"
        ),
        SeriesEnd::LimitReached => format!("No success by attempt {last}, the last"),
        SeriesEnd::Cancelled => format!("Cancelled at attempt {last}"),
        SeriesEnd::Failed => "Stopped by an error that no rule can mend".into(),
    }
}
