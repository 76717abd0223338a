//! `surefoot runs`

use crate::options::memory::{Memory, MemoryOptions};
use crate::options::model::ModelArgs;
use crate::options::review::JudgeArgs;
use crate::terminal::{print_json, print_line, print_table};
use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand, value_parser};
use jiff::Timestamp;
use surefoot::services::memory::{Retention, RunRecord};
use surefoot::services::model::Model;
use surefoot::services::review::judge_again;

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    memory: MemoryOptions,
}

#[derive(Subcommand)]
enum Command {
    /// List the runs, the newest first
    List {
        /// Only those that have each of these words in their task, values, reason or data
        words: Vec<String>,
    },
    /// Print a run's record as JSON
    Show { id: String },
    /// Have a model judge a run, and print its scores as JSON
    Judge {
        id: String,
        #[command(flatten)]
        model: ModelArgs,
        #[command(flatten)]
        judge: JudgeArgs,
    },
    /// Keep a run and its steps for good
    Pin { id: String },
    /// Let a pinned run expire, a day from now at the earliest
    Unpin { id: String },
    /// Show or set how long runs are kept; setting it deletes what is older
    Keep {
        /// Days to keep a run's record, result and screenshot
        #[arg(long, value_name = "DAYS", value_parser = value_parser!(u16).range(1..))]
        runs: Option<u16>,
        /// Days to keep its step events
        #[arg(long, value_name = "DAYS", value_parser = value_parser!(u16).range(1..))]
        steps: Option<u16>,
    },
}

pub async fn run(options: Options) -> Result<()> {
    let memory = options.memory.open()?;
    memory.recover_runs().await?;
    match options.command {
        Command::List { words } => list(memory.runs().await?.into_iter().filter(|run| run.mentions(&words.join(" ")))),
        Command::Show { id } => print_json(&serde_json::to_string_pretty(&find(&memory, &id).await?)?),
        Command::Judge { id, model, judge: named } => judge(&memory, &id, &named.require(&model)?).await,
        Command::Pin { id } => pin(&memory, &id, true).await,
        Command::Unpin { id } => pin(&memory, &id, false).await,
        Command::Keep { runs, steps } => keep(&memory, runs, steps).await,
    }
}

pub async fn find(memory: &Memory, id: &str) -> Result<RunRecord> {
    memory.run(id).await?.with_context(|| unknown(id))
}

async fn judge(memory: &Memory, id: &str, model: &Model) -> Result<()> {
    let mut run = find(memory, id).await?;
    let has_steps = !run.report.trace.is_empty() || !run.turns.is_empty();
    ensure!(has_steps, "the run {id} has no steps to judge: it took none, or they have expired");
    judge_again(model, &mut run).await;
    memory.amend_run(&run).await?;
    if let Some(failed) = run.stages.last().filter(|stage| stage.has_failed) {
        bail!("the judge gave no verdict: {}", failed.outcome);
    }
    print_json(&serde_json::to_string_pretty(&run.scores)?)
}

fn unknown(id: &str) -> String {
    format!("there is no run {id}; `surefoot runs list` shows the ids")
}

fn list(runs: impl Iterator<Item = RunRecord>) -> Result<()> {
    let row = |run: RunRecord| {
        let started = i64::try_from(run.started_at).ok().and_then(|time| Timestamp::from_millisecond(time).ok());
        let started = started.map(|time| time.strftime("%F %R").to_string()).unwrap_or_default();
        let status = serde_json::json!(run.report.status).as_str().unwrap_or_default().into();
        let [success, efficiency, loops, cache] = run.scores.computed().map(|(_, score)| format!("{score:.2}"));
        let judge = run.scores.judge.as_ref().map_or("-".into(), |judge| format!("{:.2}", judge.score));
        let (pinned, task) = (if run.pinned { "yes" } else { "no" }.into(), run.title());
        [run.id, started, status, success, efficiency, loops, cache, judge, pinned, task]
    };
    let heads =
        ["ID", "STARTED (UTC)", "STATUS", "SUCCESS", "EFFICIENCY", "NO LOOPS", "CACHE", "JUDGE", "PINNED", "TASK"];
    print_table(heads, runs.map(row))
}

async fn pin(memory: &Memory, id: &str, is_pinned: bool) -> Result<()> {
    ensure!(memory.pin(id, is_pinned).await?, unknown(id));
    print_line(&format!("{} {id}", if is_pinned { "Pinned" } else { "Unpinned" }))
}

async fn keep(memory: &Memory, runs: Option<u16>, steps: Option<u16>) -> Result<()> {
    let old = memory.retention().await?;
    let run_days = runs.unwrap_or(old.run_days);
    let step_days = steps.unwrap_or(old.step_days.min(run_days));
    ensure!(step_days <= run_days, "steps cannot outlive their run: add --runs {step_days}");
    if runs.or(steps).is_some() {
        memory.set_retention(Retention { run_days, step_days }).await?;
        memory.clear_expired().await?;
    }
    print_line(&format!("Days that runs are kept: {run_days}; their steps: {step_days}"))
}
