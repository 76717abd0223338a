//! `surefoot test`

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use crate::browser::{BrowserOptions, Launcher};
use crate::options::memory::{Memory, MemoryOptions};
use crate::options::model::ModelArgs;
use crate::options::review::ReviewArgs;
use crate::options::task::Overrides;
use crate::running::job::{self, Job};
use crate::running::runner::{Runner, USE_AGAIN, advise};
use crate::terminal::progress::{self, Progress};
use crate::terminal::{count, print_line};
use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use futures_util::future::join_all;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use surefoot::run::{DriverKind, Report};
use surefoot::state::Status;

#[derive(Args)]
pub struct Options {
    /// Task files, and folders in which each .json, .yaml and .yml file is one
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Write a report in JUnit's XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// How many browsers work at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// Run a task although an earlier run of it may have changed something on the server
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    review: ReviewArgs,
    #[command(flatten)]
    memory: MemoryOptions,
    #[command(flatten)]
    browser: BrowserOptions,
}

/// A task's result, and its run's folder.
type Outcome = (Report, Option<PathBuf>);

pub async fn run(options: Options) -> Result<ExitCode> {
    let mut files = BTreeSet::new();
    for path in &options.paths {
        collect(path, &mut files).with_context(|| path.display().to_string())?;
    }
    let (mut jobs, mut used) = (Vec::new(), BTreeSet::new());
    for path in &files {
        let loaded = job::read_task(path).and_then(|text| options.overrides.job(&text, path.parent().unwrap_or(path)));
        let (mut job, params) = loaded.with_context(|| path.display().to_string())?;
        job.start.again = options.again;
        used.extend(params);
        jobs.push((path, job));
    }
    options.overrides.check_use(&used)?;
    let (_, needy) = jobs.iter().min_by_key(|(_, job)| job.task.steps.len()).context("there is no task file there")?;
    let model = options.model.open_for(&needy.task)?;
    let launcher = Launcher::new(options.browser, jobs.iter().flat_map(|(_, job)| job.secret_variables()).collect())?;
    launcher.check_jobs(options.jobs)?;
    let memory = options.memory.open()?;
    let mut runners = Vec::new();
    for _ in 0..options.jobs {
        let review = options.review.open(&options.model, needy.task.steps.is_empty())?;
        runners.push(Runner::new(&memory, model.as_ref(), &launcher, review)?);
    }
    let open = |path: &PathBuf| {
        ensure!(!files.contains(path), "--junit {}: that is a task file", path.display());
        File::create(path).with_context(|| format!("--junit {}", path.display()))
    };
    let junit = options.junit.as_ref().map(open).transpose()?;

    jobs.reverse();
    let (waiting, outcomes) = (RefCell::new(jobs), RefCell::default());
    join_all(runners.into_iter().map(|runner| work(runner, &memory, &waiting, &outcomes))).await;
    let outcomes = outcomes.into_inner();
    let passed = outcomes.values().filter(|(report, _)| report.status.is_success()).count();
    let unrun = Some(files.len() - outcomes.len()).filter(|left| *left > 0).map(|left| format!(", {left} not run"));
    let summary = format!("{passed} passed, {} failed{}", outcomes.len() - passed, unrun.unwrap_or_default());
    let printed = print_line(&format!("{}: {summary}", count(files.len(), "task")));
    let written =
        junit.map_or(Ok(()), |file| report(&files, &outcomes).serialize(file)).context("cannot write --junit");
    let is_delivered = printed.and(written).inspect_err(progress::complain).is_ok();
    Ok(if passed == files.len() && is_delivered { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn collect(path: &Path, files: &mut BTreeSet<PathBuf>) -> Result<()> {
    if !fs::metadata(path)?.is_dir() {
        files.insert(path.into());
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_task = [".json", ".yaml", ".yml"].iter().any(|it| name.ends_with(it)) && !name.ends_with(".schema.json");
        if !name.starts_with('.') && (is_task || entry.file_type()?.is_dir()) {
            collect(&entry.path(), files)?;
        }
    }
    Ok(())
}

async fn work<'a>(
    mut runner: Runner<'_>,
    memory: &Memory,
    waiting: &RefCell<Vec<(&'a PathBuf, Job)>>,
    outcomes: &RefCell<BTreeMap<&'a PathBuf, Outcome>>,
) {
    loop {
        let Some((path, job)) = waiting.borrow_mut().pop() else { return };
        let task = job.task.clone();
        let (report, folder) = match runner.run(job, &mut Progress::silent()).await {
            Ok(finished) => {
                let (receipt, folder) = (finished.receipt(), finished.saved_in().map(PathBuf::from));
                let report = finished.close(memory).await;
                if let Some(receipt) = receipt {
                    receipt.note_delivery(memory).await;
                }
                (report, folder)
            }
            Err(error) => {
                let reason = format!("{:#}", advise(error, USE_AGAIN));
                (Report::before_start(DriverKind::Browser, Status::Error, reason), None)
            }
        };
        let _ = print_line(&match &report.reason {
            None => format!("pass  {} ({:.1} s)", path.display(), f64::from(report.elapsed_ms) / 1000.0),
            Some(_) => format!("FAIL  {}: {}", path.display(), failure(&report)),
        });
        if report.status == Status::Cancelled || runner.is_interrupted() {
            waiting.borrow_mut().clear();
        }
        outcomes.borrow_mut().insert(path, (report, folder));
        if !waiting.borrow().is_empty() {
            runner.clear_browser(&task, false).await;
        }
    }
}

fn status_name(report: &Report) -> String {
    serde_json::json!(report.status).as_str().unwrap_or_default().into()
}

fn failure(report: &Report) -> String {
    let step = report.failed_step.map(|step| format!(" at step {step}")).unwrap_or_default();
    format!("{}{step}: {}", status_name(report), report.reason.as_deref().unwrap_or_default())
}

fn report(files: &BTreeSet<PathBuf>, outcomes: &BTreeMap<&PathBuf, Outcome>) -> quick_junit::Report {
    let case = |path: &PathBuf| {
        let name = path.display().to_string();
        let Some((report, folder)) = outcomes.get(path) else { return TestCase::new(name, TestCaseStatus::skipped()) };
        let mut status = match report.status {
            Status::Complete => TestCaseStatus::success(),
            Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        status.set_type(status_name(report)).set_message(failure(report));
        let mut case = TestCase::new(name, status);
        case.set_classname("surefoot").set_time(Duration::from_millis(report.elapsed_ms.into()));
        if let Some(folder) = folder {
            case.set_system_out(format!("The result and the screenshot are in {}", folder.display()));
        }
        case
    };
    let (mut suite, mut report) = (TestSuite::new("surefoot"), quick_junit::Report::new("surefoot"));
    suite.add_test_cases(files.iter().map(case));
    report.add_test_suite(suite);
    report
}
