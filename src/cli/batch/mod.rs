//! `surefoot batch`: one run for each row of a CSV file.

mod journal;
mod outcome;
mod results;
mod rows;
mod tally;
mod template;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use futures_util::FutureExt;
use futures_util::future::join_all;
use surefoot::agent::Status;

use self::journal::Journal;
use self::outcome::RowResult;
use self::results::{Format, Results};
use self::rows::{Row, Sheet};
use self::tally::Tally;
use self::template::Template;
use super::browser::{BrowserOptions, Launcher};
use super::interrupt::Interrupts;
use super::memory::{Memory, MemoryOptions};
use super::model::ModelArgs;
use super::progress::{self, Progress};
use super::review::ReviewArgs;
use super::runner::Runner;

const UNWRITABLE: &str = "the journal could not be written";

#[derive(Args)]
pub struct Options {
    /// The task file, with a {{placeholder}} for each column
    #[arg(long, value_name = "FILE")]
    task: PathBuf,
    /// A CSV file: a header of parameters' names, and a row for each run
    #[arg(long, value_name = "FILE")]
    params: PathBuf,
    /// How many browsers work at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// Write the results here, not to standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: csv if --output ends in .csv, else jsonl]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Where to note which rows have run [default: beside the CSV file, as rows.csv.task.journal]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Run these rows again, whatever they may have sent
    #[arg(long, value_name = "ROW,…", value_delimiter = ',')]
    again: Vec<usize>,
    /// Run new rows even though rows that have run are gone from the file
    #[arg(long)]
    accept_new_rows: bool,
    /// Take each row as far as its first write that is not a sign-in, withhold that, and leave the journal as it is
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

/// What the jobs share.
struct Batch<'a> {
    template: &'a Template,
    memory: &'a Memory,
    journal: Journal,
    waiting: RefCell<VecDeque<&'a Row>>,
    interrupts: RefCell<Interrupts>,
    results: RefCell<Results<'a>>,
    tally: RefCell<Tally>,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let template = Template::load(&options.task)?;
    let sheet = Sheet::load(&options.params, &template)?;
    let rows = &sheet.rows;
    let job_of = |row| template.job(row).with_context(|| format!("{} with row {}", options.task.display(), row.number));
    let first = job_of(&rows[0])?;
    rows[1..].iter().try_for_each(|row| job_of(row).map(drop))?;
    for number in &options.again {
        ensure!(rows.iter().any(|row| row.number == *number), "--again {number}: there is no such row");
    }
    let model = if first.task.steps.is_empty() { options.model.open()? } else { None };
    let reviews = (0..options.jobs).map(|_| options.review.open(&options.model, first.task.steps.is_empty()));
    let reviews = reviews.collect::<Result<Vec<_>>>()?;
    let launcher = Launcher::new(options.browser, first.secret_variables())?;
    if let Some(option) = launcher.shared_by() {
        ensure!(option != "--attach", "a batch would fill your browser with tabs; to be signed in, use --profile");
        ensure!(options.jobs == 1, "{option} is one browser, which takes one row at a time: leave --jobs out");
    }
    let memory = options.memory.open()?;

    let journal_path = options.journal.unwrap_or_else(|| journal_beside(&options.params, &options.task));
    let place = || format!("the journal {}", journal_path.display());
    let open = if options.dry_run { Journal::open_copy } else { Journal::open };
    let mut journal = open(&journal_path).with_context(place)?;
    let earlier = journal.resume(template.url(), rows, options.accept_new_rows).with_context(place)?;
    let inputs = [&options.task, &options.params, &journal_path].map(PathBuf::as_path);
    let mut results = Results::open(options.output.as_deref(), options.format, &sheet, inputs)?;
    let runners = reviews.into_iter().map(|review| Runner::new(&memory, model.as_ref(), &launcher, review));
    let mut runners = runners.collect::<Result<Vec<_>>>()?;
    runners.iter_mut().for_each(|runner| runner.is_dry_run = options.dry_run);
    let interrupts = Interrupts::listen()?.into();

    let (mut tally, mut waiting) = (Tally::start(rows.len(), &journal_path), VecDeque::new());
    for (row, result) in rows.iter().zip(earlier) {
        match result {
            Some(result) if options.again.contains(&row.number) => {
                journal.release(&result)?;
                waiting.push_back(row);
            }
            Some(result) => {
                tally.skipped(row, &result);
                results.add(row, result);
            }
            None => waiting.push_back(row),
        }
    }
    let (waiting, results, tally) = (waiting.into(), results.into(), tally.into());
    let batch = Batch { template: &template, memory: &memory, journal, waiting, interrupts, results, tally };
    join_all(runners.into_iter().map(|runner| batch.work(runner))).await;

    let is_complete = batch.tally.into_inner().finish();
    let is_delivered = batch.results.into_inner().finish().inspect_err(progress::complain).is_ok();
    Ok(if is_complete && is_delivered { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn journal_beside(params: &Path, task: &Path) -> PathBuf {
    params.with_added_extension(task.file_stem().unwrap_or_default()).with_added_extension("journal")
}

impl<'a> Batch<'a> {
    async fn work(&self, mut runner: Runner<'_>) {
        while let Some(row) = self.next_row() {
            let result = self.run_row(&mut runner, row).await;
            self.tally.borrow_mut().ran(row, &result);
            self.results.borrow_mut().add(row, result);
        }
    }

    fn next_row(&self) -> Option<&'a Row> {
        if let Some(reason) = self.interrupts.borrow_mut().next().now_or_never() {
            self.give_up(&reason);
        }
        self.waiting.borrow_mut().pop_front()
    }

    fn give_up(&self, reason: &str) {
        for row in self.waiting.take() {
            self.results.borrow_mut().add(row, RowResult::never_started(Status::Cancelled, reason.into()));
        }
    }

    async fn run_row(&self, runner: &mut Runner<'_>, row: &Row) -> RowResult {
        let running = async {
            let (job, folder) = (self.template.job(row)?, self.memory.new_run()?);
            self.journal.started(row, folder.path()).inspect_err(|_| self.give_up(UNWRITABLE))?;
            let path = runner.next_folder.insert(folder).path().to_owned();
            anyhow::Ok((runner.run(job, &mut Progress::silent()).await, path))
        };
        let never_started = |error| RowResult::never_started(Status::Error, format!("{error:#}"));
        let (result, finished) = match running.await {
            Err(error) => return never_started(error),
            Ok((Err(error), path)) => {
                (RowResult { run: Some(path.display().to_string()), ..never_started(error) }, None)
            }
            Ok((Ok(finished), path)) => (RowResult::of(&finished.report, &path), Some(finished)),
        };
        if let Err(error) = self.journal.ended(&result) {
            progress::complain(&error);
            self.give_up(UNWRITABLE);
        }
        runner.close_browser();
        if let Some(finished) = finished {
            finished.remember(self.memory).await;
        }
        result
    }
}
