//! What follows a run: the judge, the end of its rules' trial, and new rules. None of it can change the run's status.

pub(super) mod account;
mod ended;
mod judge;
mod rule_writer;

use self::account::{summary, word};
pub use self::ended::EndedRun;
use crate::learn::{Macro, Merit, Stage, StageKind, Trial};
use crate::page::fold;
pub use crate::protocol::review::Judging;
use crate::services::Redactor;
use crate::services::clock::unix_ms;
use crate::services::memory::{Memory, RunRecord};
use crate::services::model::{Model, Usage};
use crate::services::store::{Store, StoreError};
use crate::state::Status;
use crate::task::{Task, origin_of};

pub const MOST_PAST_FAILURES: usize = 5;
const NO_GOAL: &str = "none is stated; the user wrote the steps";

#[derive(Clone, Copy)]
pub struct Reviewer<'a> {
    /// It also writes the rules, and judges where there is no `judge`.
    pub planner: Option<&'a Model>,
    pub judge: Option<&'a Model>,
    pub judging: Judging,
}

/// An earlier run of the same goal on the same site.
#[derive(Clone, Debug, PartialEq)]
pub struct PastFailure {
    pub run_id: String,
    pub summary: String,
}

/// Equal for runs of one goal on one site.
pub fn task_id(url: &str, goal: Option<&str>) -> Option<String> {
    Some(format!("task-{}", Macro::id_of(&origin_of(url)?, goal?)))
}

/// A run that was stopped, or whose browser or model broke down, says nothing of the route that it took.
pub fn is_telling(run: &RunRecord) -> bool {
    !matches!(run.report.status, Status::Cancelled | Status::Error)
}

impl Reviewer<'_> {
    pub fn will_ask_a_model(&self, run: &RunRecord) -> bool {
        self.judge_for(run).is_some() || self.writer_for(run).is_some()
    }

    /// Adds to `run` as it goes, so it may be dropped half-way. `past` is what Weave has told, if anything.
    pub async fn review(
        &self,
        memory: &Memory<impl Store>,
        run: &mut RunRecord,
        task: &Task,
        redactor: &Redactor,
        past: Option<Vec<PastFailure>>,
    ) {
        let mut goal = task.goal.as_ref().map_or(NO_GOAL.into(), |goal| task.render(goal).to_string());
        redactor.redact(&mut goal);
        if let Some(model) = self.judge_for(run) {
            judge_as(model, run, &goal, redactor).await;
        }
        let site = &task.origins[0];
        if is_telling(run) && !run.rules.tried.is_empty() {
            let began = unix_ms();
            if let Some(outcome) = settle(memory, run, site).await.map_err(explain).transpose() {
                note(run, StageKind::SettleRules, began, None, outcome);
            }
        }
        if let Some(model) = self.writer_for(run) {
            let (began, mut usage) = (unix_ms(), Usage::default());
            let writing = async {
                let source = if past.is_some() { "Weave and memory" } else { "memory" };
                let (past, useless) = recollect(memory, run, past.unwrap_or_default()).await.map_err(explain)?;
                let rules;
                (rules, usage) = rule_writer::ask(model, run, &goal, &past, redactor).await;
                let mut rules = rules?;
                rules.retain(|rule| !useless.contains(&fold(rule)));
                let trial = Trial { goal: run.goal.clone().unwrap_or_default(), to_beat: Merit::from(&run.scores) };
                run.rules.written = memory.try_rules(site, &rules, &trial).await.map_err(explain)?;
                Ok(format!("{} on trial; earlier failures from {source}: {}", run.rules.written.len(), past.len()))
            };
            let outcome = writing.await;
            note(run, StageKind::WriteRules, began, Some((model, usage)), outcome);
        }
    }

    fn judge_for(&self, run: &RunRecord) -> Option<&Model> {
        let is_due = match self.judging {
            Judging::IfModelPlanned => !run.turns.is_empty() && is_telling(run),
            Judging::Always => run.report.status != Status::Cancelled,
            Judging::Never => false,
        };
        self.judge.or(self.planner).filter(|_| is_due)
    }

    fn writer_for(&self, run: &RunRecord) -> Option<&Model> {
        let is_wanted = self.judging != Judging::Never || run.series.is_some();
        self.planner.filter(|_| is_wanted && !run.turns.is_empty() && is_telling(run) && run.scores.leaves_room())
    }
}

/// Judges a stored run, whose secrets are gone from it already.
pub async fn judge_again(model: &Model, run: &mut RunRecord) {
    let goal = run.goal.clone().unwrap_or(NO_GOAL.into());
    judge_as(model, run, &goal, &Redactor::default()).await;
}

async fn judge_as(model: &Model, run: &mut RunRecord, goal: &str, redactor: &Redactor) {
    let began = unix_ms();
    let (judgement, usage) = judge::ask(model, run, goal, redactor).await;
    let outcome = judgement.map(|judgement| {
        let judgement = run.scores.judge.insert(judgement);
        format!("{}, {:.2}", word(judgement.verdict), judgement.score)
    });
    note(run, StageKind::Judge, began, Some((model, usage)), outcome);
}

async fn settle(memory: &Memory<impl Store>, run: &mut RunRecord, site: &str) -> Result<Option<String>, StoreError> {
    let mut rules = memory.rules_for(site, run.goal.as_deref().unwrap_or_default()).await?;
    rules.retain(|rule| rule.trial.is_some() && run.rules.tried.contains(&rule.text));
    let settled = memory.settle_rules(site, &rules, Merit::from(&run.scores)).await?;
    (run.rules.kept, run.rules.dropped) = (settled.kept, settled.dropped);
    Ok((!rules.is_empty()).then(|| format!("{} kept, {} dropped", run.rules.kept.len(), run.rules.dropped.len())))
}

/// The latest failures, and the rules that have been dropped, folded. Memory comes first, since Weave lags behind it.
async fn recollect(
    memory: &Memory<impl Store>,
    run: &RunRecord,
    from_weave: Vec<PastFailure>,
) -> Result<(Vec<PastFailure>, Vec<String>), StoreError> {
    let task_of = |run: &RunRecord| task_id(&run.url, run.goal.as_deref());
    let mut earlier = memory.runs().await?;
    earlier.retain(|other| other.id != run.id && task_of(other) == task_of(run));
    let useless = earlier.iter().chain([run]).flat_map(|run| &run.rules.dropped).map(|rule| fold(rule)).collect();
    let mut past = Vec::new();
    for failed in earlier.iter().filter(|run| is_telling(run) && !run.scores.is_success()).take(MOST_PAST_FAILURES) {
        let whole = memory.run(&failed.id).await?;
        past.push(PastFailure { run_id: failed.id.clone(), summary: summary(whole.as_ref().unwrap_or(failed)) });
    }
    let is_news = |failure: &PastFailure| earlier.iter().chain([run]).all(|known| known.id != failure.run_id);
    past.extend(from_weave.into_iter().filter(is_news));
    Ok((past, useless))
}

fn note(
    run: &mut RunRecord,
    kind: StageKind,
    began: u64,
    asked: Option<(&Model, Usage)>,
    outcome: Result<String, String>,
) {
    let usage = asked.map(|(_, usage)| usage).unwrap_or_default();
    let report = &mut run.report;
    report.model_calls += usage.calls;
    report.tokens.input = report.tokens.input.saturating_add(usage.input_tokens);
    report.tokens.output = report.tokens.output.saturating_add(usage.output_tokens);
    run.stages.push(Stage {
        kind,
        ts: began,
        elapsed_ms: unix_ms().saturating_sub(began) as u32,
        model: asked.map(|(model, _)| model.name().into()),
        tokens: usage.into(),
        has_failed: outcome.is_err(),
        outcome: outcome.unwrap_or_else(|why| why),
    });
}

fn explain(error: StoreError) -> String {
    error.to_string()
}
