//! `surefoot batch`: one run for each row of a CSV file.

mod dates;
mod history;
mod journal;
mod results;
mod row_result;
mod rows;
mod streak;
mod tally;
mod template;
mod work;

use std::path::PathBuf;
use std::process::ExitCode;

use crate::browser::{BrowserOptions, Launcher};
use crate::options::memory::MemoryOptions;
use crate::options::model::ModelArgs;
use crate::options::review::ReviewArgs;
use crate::options::task::Overrides;
use crate::running::runner::Runner;
use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use encoding_rs::Encoding;
use futures_util::future::join_all;

use self::history::{Choices, History, Start};
use self::results::{Format, Results};
use self::rows::Sheet;
use self::template::Template;
use self::work::Batch;

#[derive(Args)]
pub struct Options {
    /// The task file, with a {{placeholder}} for each column
    #[arg(long, value_name = "FILE")]
    task: PathBuf,
    /// A CSV file: a header of parameters' names, and a row for each run
    #[arg(long, value_name = "FILE")]
    params: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// The CSV file's, such as windows-1252 or shift_jis
    #[arg(long, value_name = "LABEL", default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,
    /// How many browsers work at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// Write the results here, not to standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: csv if --output ends in .csv, else jsonl]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    choices: Choices,
    /// Take each row as far as its first write that is not a sign-in, withhold that, and note nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    review: ReviewArgs,
    #[command(flatten)]
    memory: MemoryOptions,
    #[command(flatten)]
    browser: BrowserOptions,
}

fn encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).context("no encoding has that name")
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let template = Template::load(&options.task, &options.overrides)?;
    let sheet = Sheet::load(&options.params, &template, options.encoding)?;
    let rows = &sheet.rows;
    let job_of = |row| template.job(row).with_context(|| format!("{} with row {}", options.task.display(), row.number));
    let first = job_of(&rows[0])?;
    rows[1..].iter().try_for_each(|row| job_of(row).map(drop))?;
    for number in &options.choices.again {
        ensure!(rows.iter().any(|row| row.number == *number), "--again {number}: there is no such row");
    }
    let model = options.model.open_for(&first.task)?;
    let reviews = (0..options.jobs).map(|_| options.review.open(&options.model, first.task.steps.is_empty()));
    let reviews = reviews.collect::<Result<Vec<_>>>()?;
    let launcher = Launcher::new(options.browser, first.secret_variables())?;
    launcher.check_jobs(options.jobs)?;
    let memory = options.memory.open()?;

    let (task_file, rows_file, choices) = (&*options.task, &*options.params, &options.choices);
    let inputs: Vec<_> = [task_file, rows_file].into_iter().chain(choices.journal.as_deref()).collect();
    Results::check_path(options.output.as_deref(), &inputs)?;
    let start = Start { template: &template, rows, task_file, rows_file, choices, is_dry_run: options.dry_run };
    let history = History::open(&memory, &start).await?;
    let results = Results::open(options.output.as_deref(), options.format, &sheet, template.data_keys())?;
    let runners = reviews.into_iter().map(|review| Runner::new(&memory, model.as_ref(), &launcher, review));
    let mut runners = runners.collect::<Result<Vec<_>>>()?;
    runners.iter_mut().for_each(|runner| runner.is_dry_run = options.dry_run);

    let batch = Batch::begin(&start, &memory, history, results).await?;
    join_all(runners.into_iter().map(|runner| batch.work(runner))).await;
    Ok(if batch.finish().await { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
