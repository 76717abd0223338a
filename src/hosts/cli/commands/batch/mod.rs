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

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::browser::{BrowserOptions, Launcher};
use crate::options::memory::{Memory, MemoryOptions};
use crate::options::model::ModelArgs;
use crate::options::review::ReviewArgs;
use crate::running::interrupt::Interrupts;
use crate::running::runner::Runner;
use crate::terminal::progress::{self, Progress};
use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use encoding_rs::Encoding;
use futures_util::FutureExt;
use futures_util::future::join_all;
use surefoot::run::{DriverKind, Report};
use surefoot::state::Status;

use self::history::{Choices, History, Past, Start};
use self::results::{Format, Results};
use self::row_result::RowResult;
use self::rows::{Row, Sheet};
use self::streak::Streak;
use self::tally::Tally;
use self::template::Template;

#[derive(Args)]
pub struct Options {
    /// The task file, with a {{placeholder}} for each column
    #[arg(long, value_name = "FILE")]
    task: PathBuf,
    /// A CSV file: a header of parameters' names, and a row for each run
    #[arg(long, value_name = "FILE")]
    params: PathBuf,
    /// The value of a parameter that has no column, for every row
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    param: Vec<(String, String)>,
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

fn name_and_value(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("write it like city=Leeds")?;
    Ok((name.into(), value.into()))
}

fn encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).context("no encoding has that name")
}

/// What the jobs share.
struct Batch<'a> {
    template: &'a Template,
    memory: &'a Memory,
    history: History<'a>,
    /// With a result, the row is run in place of that one.
    waiting: RefCell<VecDeque<(&'a Row, Past)>>,
    streak: RefCell<Streak>,
    interrupts: RefCell<Interrupts>,
    results: RefCell<Results<'a>>,
    tally: RefCell<Tally>,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let template = Template::load(&options.task, &options.param)?;
    let sheet = Sheet::load(&options.params, &template, options.encoding)?;
    let rows = &sheet.rows;
    let job_of = |row| template.job(row).with_context(|| format!("{} with row {}", options.task.display(), row.number));
    let first = job_of(&rows[0])?;
    rows[1..].iter().try_for_each(|row| job_of(row).map(drop))?;
    for number in &options.choices.again {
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

    let (task_file, rows_file, choices) = (&*options.task, &*options.params, &options.choices);
    let inputs: Vec<_> = [task_file, rows_file].into_iter().chain(choices.journal.as_deref()).collect();
    Results::check_path(options.output.as_deref(), &inputs)?;
    let start = Start { template: &template, rows, task_file, rows_file, choices, is_dry_run: options.dry_run };
    let history = History::open(&memory, &start).await?;
    let pasts = history.pasts().await?;
    let mut results = Results::open(options.output.as_deref(), options.format, &sheet, template.data_keys())?;
    let runners = reviews.into_iter().map(|review| Runner::new(&memory, model.as_ref(), &launcher, review));
    let mut runners = runners.collect::<Result<Vec<_>>>()?;
    runners.iter_mut().for_each(|runner| runner.is_dry_run = options.dry_run);
    let interrupts = Interrupts::listen()?.into();

    let (mut tally, mut waiting) = (Tally::start(rows.len()), VecDeque::new());
    for (row, past) in rows.iter().zip(pasts) {
        match past.result {
            Some(result) if !choices.again.contains(&row.number) => {
                tally.skipped(row, &result);
                results.add(row, result);
            }
            _ => waiting.push_back((row, past)),
        }
    }
    let (waiting, results, tally, streak) = (waiting.into(), results.into(), tally.into(), RefCell::default());
    let batch = Batch { template: &template, memory: &memory, history, waiting, streak, interrupts, results, tally };
    join_all(runners.into_iter().map(|runner| batch.work(runner))).await;

    let is_complete = batch.tally.into_inner().finish();
    let is_delivered = batch.results.into_inner().finish().inspect_err(progress::complain).is_ok();
    Ok(if is_complete && is_delivered { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl<'a> Batch<'a> {
    async fn work(&self, mut runner: Runner<'_>) {
        while let Some((row, past)) = self.next_row() {
            let result = match self.run_row(&mut runner, row, &past).await {
                Ok(result) => result,
                Err(error) => {
                    let reason = format!("{error:#}");
                    self.give_up(&reason);
                    past.result.unwrap_or(RowResult::never_started(Status::Error, reason))
                }
            };
            self.tally.borrow_mut().ran(row, &result);
            self.results.borrow_mut().add(row, result);
            if self.streak.borrow().is_too_long() && !self.waiting.borrow().is_empty() {
                progress::note(&format!("Stopped: {}.", streak::REASON));
                self.give_up(streak::REASON);
            }
        }
    }

    fn next_row(&self) -> Option<(&'a Row, Past)> {
        if let Some(reason) = self.interrupts.borrow_mut().next().now_or_never() {
            self.give_up(&reason);
        }
        self.waiting.borrow_mut().pop_front()
    }

    fn give_up(&self, reason: &str) {
        for (row, past) in self.waiting.take() {
            let result = past.result.unwrap_or(RowResult::never_started(Status::Cancelled, reason.into()));
            self.results.borrow_mut().add(row, result);
        }
    }

    /// An error means that the row did not start.
    async fn run_row(&self, runner: &mut Runner<'_>, row: &Row, past: &Past) -> Result<RowResult> {
        let (job, mut key) = (self.template.job(row)?, None);
        if !runner.is_dry_run {
            let folder = self.memory.new_run()?;
            let replaced = past.result.as_ref().and_then(|result| result.run.as_deref());
            match self.history.claim(row, &folder.name(), replaced).await? {
                Ok(job) => (key, runner.entered) = (Some((job.clone(), folder.name())), Some((folder, job))),
                Err(taken) => {
                    folder.discard();
                    return Ok(*taken);
                }
            }
        }
        let finished = match runner.run(job, &mut Progress::silent()).await {
            Ok(finished) => finished,
            Err(error) => {
                let report = Report::before_start(DriverKind::Browser, Status::Error, format!("{error:#}"));
                let result = RowResult { ending: (&report).into(), run: None };
                if let Some((key, run)) = key {
                    self.memory.settle_run(&key, &run, &result, false).await?;
                }
                self.streak.borrow_mut().add(row, &report, past.was_tried);
                return Ok(result);
            }
        };
        runner.close_browser();
        let run = Some(finished.folder.name());
        let report = finished.close(self.memory).await;
        self.streak.borrow_mut().add(row, &report, past.was_tried);
        Ok(RowResult { ending: (&report).into(), run })
    }
}
