//! `surefoot bench`

mod case;
mod results;
mod table;

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use crate::browser::{BrowserOptions, Launcher};
use crate::options::memory::{Memory, MemoryOptions};
use crate::options::model::ModelArgs;
use crate::options::review::ReviewArgs;
use crate::running::job::Job;
use crate::running::runner::Runner;
use crate::running::samples::Samples;
use crate::terminal::progress::{self, Progress};
use crate::terminal::{print_json, printable};
use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use console::style;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use surefoot::state::Status;

use self::case::{Case, Phase};
use self::results::{Attempt, Results, TaskResult};

const BAR: &str = "{bar:24.cyan/dim} {pos}/{len} {elapsed:>3} {prefix:.bold} {wide_msg:.dim}";
const NEEDS_OWN_BROWSER: &str = "each run needs a new browser on this computer: leave out --profile, --attach, --browserbase and --cdp (SUREFOOT_CDP)";

#[derive(Args)]
pub struct Options {
    /// Run only these tasks or apps, such as shop,mail-compose
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    review: ReviewArgs,
    /// The most observations for each run, which also bounds the model's calls [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    budget: Option<u32>,
    /// Print the results as JSON, not as a table
    #[arg(long)]
    json: bool,
    /// Also write the results here, as JSON
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    memory: MemoryOptions,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let model_name = options.model.name().map(String::from);
    let model = options.model.open()?;
    let review = options.review.open(&options.model, model.is_some())?;
    let mut samples = Samples::start().await?;
    let cases = case::choose(samples.call(json!(["bench"])).await?, &options.only)?;
    let job = |case: &Case, phase| case.job(phase, model.is_some(), options.budget);
    let jobs = cases.iter().map(|case| Ok((job(case, Phase::Cold)?, job(case, Phase::Warm)?)));
    let jobs: Vec<_> = jobs.collect::<Result<_>>()?;
    let launcher = Launcher::new(options.browser, Vec::new())?;
    ensure!(launcher.launches() && launcher.shared_by().is_none(), NEEDS_OWN_BROWSER);
    let memory = options.memory.open()?;
    let create = |path: PathBuf| File::create(&path).with_context(|| format!("--output {}", path.display()));
    let output = options.output.map(create).transpose()?;
    let runner = Runner::new(&memory, model.as_ref(), &launcher, review)?;

    let bar = ProgressBar::new(cases.len() as u64).with_style(ProgressStyle::with_template(BAR)?);
    bar.enable_steady_tick(Duration::from_millis(500));
    let mut bench = Bench { samples, runner, memory: &memory, bar };
    let mut results = Results::new(model_name, options.budget, cases.len());
    let stopped = bench.all(cases.iter().zip(jobs), &mut results).await;
    bench.bar.finish_and_clear();
    let is_whole = stopped.inspect_err(progress::complain).is_ok();
    let is_delivered = deliver(&results, options.json, output).inspect_err(progress::complain).is_ok();
    Ok(if is_whole && is_delivered && results.passed == results.chosen { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn deliver(results: &Results, as_json: bool, output: Option<File>) -> Result<()> {
    let json = serde_json::to_string_pretty(results)?;
    let saved = output.map_or(Ok(()), |mut file| writeln!(file, "{json}")).context("cannot write the results");
    if as_json { print_json(&json) } else { table::print(results) }.and(saved)
}

struct Bench<'a> {
    samples: Samples,
    runner: Runner<'a>,
    memory: &'a Memory,
    bar: ProgressBar,
}

impl Bench<'_> {
    async fn all(&mut self, cases: impl Iterator<Item = (&Case, (Job, Job))>, results: &mut Results) -> Result<()> {
        for (case, (cold, warm)) in cases {
            let site = cold.task.origins[0].clone();
            let task = self.cold_then_warm(case, cold, warm).await;
            let forgotten = self.forget(&site).await;
            let task = task?;
            self.announce(&task);
            results.add(task);
            forgotten?;
        }
        Ok(())
    }

    async fn cold_then_warm(&mut self, case: &Case, cold: Job, warm: Job) -> Result<TaskResult> {
        let cold = self.attempt(case, Phase::Cold, cold).await?;
        // With no macro, a second run would be as cold as the first, and cost as much.
        let has_macro = !self.memory.macros_of(&warm.task.origins[0]).await?.is_empty();
        let warm = if has_macro { Some(self.attempt(case, Phase::Warm, warm).await?) } else { None };
        Ok(TaskResult::new(case.name.clone(), cold, warm))
    }

    /// Each run has a new browser and an app as new, so that only memory carries over.
    async fn attempt(&mut self, case: &Case, phase: Phase, job: Job) -> Result<Attempt> {
        self.bar.set_prefix(format!("{}, {}", case.name, phase.name()));
        self.samples.call::<()>(json!(["begin", case.name])).await?;
        let finished = self.runner.run(job, &mut Progress::within(&self.bar)).await?;
        // No write can come after the verdict.
        self.runner.close_browser();
        let id = finished.folder.id();
        let report = finished.close(self.memory).await;
        ensure!(report.status != Status::Cancelled, report.reason.unwrap_or_default());
        let faults = self.samples.call(json!(["judge", case.name, case.params(phase), report.data])).await?;
        Ok(Attempt::new(phase, id, &report, faults))
    }

    /// A task's site ends with the benchmark, so its macro would only be litter among the user's own.
    async fn forget(&self, site: &str) -> Result<()> {
        for known in self.memory.macros_of(site).await? {
            self.memory.forget(&known.id()).await?;
        }
        Ok(())
    }

    fn announce(&self, task: &TaskResult) {
        let line = match task.problem() {
            None => format!("{} {}", style("✓").for_stderr().green(), task.name),
            Some(problem) => format!("{} {}, {}", style("✗").for_stderr().red(), task.name, printable(&problem)),
        };
        self.bar.suspend(|| progress::say(&line));
        self.bar.inc(1);
    }
}
