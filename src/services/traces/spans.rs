//! A run's record as spans. `gen_ai.*` is OpenTelemetry's; Phoenix and Weave show `input.value` and `output.value`.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::otlp::{self, Event, Span, attributes};
use crate::guard::Verdict;
use crate::learn::{Stage, StageKind, Turn};
use crate::run::Tokens;
use crate::services::memory::RunRecord;
use crate::services::review::account::{summary, word};
use crate::services::review::{is_telling, task_id};
use crate::state::TraceEntry;

const ROOT: &str = "run";

/// The run's own comes first.
pub fn spans(run: &RunRecord) -> Vec<Span> {
    let plans = run.turns.iter().enumerate().map(|(index, turn)| plan(run, index, turn));
    let actions = run.report.trace.iter().flat_map(|entry| action(run, entry));
    let stages = run.stages.iter().enumerate().map(|(index, it)| stage(run, index, it));
    [whole(run)].into_iter().chain(plans).chain(actions).chain(final_check(run)).chain(stages).collect()
}

/// Which Weave takes as the id of the run's call.
pub fn root_id(run: &RunRecord) -> String {
    id(run, ROOT, 8).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Drawn from the run, so that sending it again makes no second trace.
fn id(run: &RunRecord, part: &str, length: usize) -> Vec<u8> {
    Sha256::digest(format!("{} {} {part}", run.id, run.url))[..length].into()
}

fn span(run: &RunRecord, part: &str, name: String, (start, end): (u64, u64), values: Value) -> Span {
    Span {
        trace_id: id(run, "trace", 16),
        span_id: id(run, part, 8),
        parent_span_id: if part == ROOT { Vec::new() } else { id(run, ROOT, 8) },
        name,
        kind: otlp::SPAN_KIND_INTERNAL,
        start_time_unix_nano: nanoseconds(start),
        end_time_unix_nano: nanoseconds(end.max(start)),
        attributes: attributes(values),
        events: Vec::new(),
        status: status(None),
    }
}

fn nanoseconds(ms: u64) -> u64 {
    ms.saturating_mul(1_000_000)
}

fn status(failure: Option<&String>) -> Option<otlp::Status> {
    let code = if failure.is_some() { otlp::STATUS_ERROR } else { otlp::STATUS_OK };
    Some(otlp::Status { code, message: failure.cloned().unwrap_or_default() })
}

fn whole(run: &RunRecord) -> Span {
    let report = &run.report;
    let task = task_id(&run.url, run.goal.as_deref());
    let failed_task = task.as_ref().filter(|_| is_telling(run) && !run.scores.is_success());
    let values = json!({
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": "surefoot",
        "gen_ai.conversation.id": run.series.as_ref().map(|series| &series.id),
        "openinference.span.kind": "AGENT",
        "input.value": run.goal.as_ref().unwrap_or(&run.url),
        "output.value": summary(run),
        "surefoot.run_id": run.id,
        "surefoot.url": run.url,
        "surefoot.status": report.status,
        "surefoot.driver": report.driver,
        "surefoot.task": task,
        "surefoot.failed_task": failed_task,
        // Weave can search only the attributes that are named so.
        "wandb.attributes.surefoot_failed_task": failed_task,
        "surefoot.attempt": run.series.as_ref().map(|series| series.attempt),
        "surefoot.macro": run.macro_id,
        "surefoot.model_calls": report.model_calls,
    });
    let end = run.stages.iter().map(|stage| stage.ts + u64::from(stage.elapsed_ms)).fold(run.ended_at, u64::max);
    let mut span = span(run, ROOT, "invoke_agent surefoot".into(), (run.started_at, end), values);
    let judged = run.scores.judge.as_ref().map(|judge| ("judge", judge.score, Some(judge)));
    for (name, score, judge) in run.scores.computed().map(|(name, score)| (name, score, None)).into_iter().chain(judged)
    {
        span.attributes.extend(attributes(json!({ format!("surefoot.score.{name}"): score })));
        let attributes = attributes(json!({
            "gen_ai.evaluation.name": name,
            "gen_ai.evaluation.score.value": score,
            "gen_ai.evaluation.score.label": judge.map(|judge| judge.verdict),
            "gen_ai.evaluation.explanation": judge.map(|judge| &judge.reasoning),
        }));
        span.events.push(Event {
            time_unix_nano: nanoseconds(end),
            name: "gen_ai.evaluation.result".into(),
            attributes,
        });
    }
    Span { status: status(report.reason.as_ref()), ..span }
}

fn plan(run: &RunRecord, index: usize, turn: &Turn) -> Span {
    let values = json!({
        "input.value": turn.seen,
        "output.value": json!({ "reasoning": turn.reasoning, "actions": turn.chosen }).to_string(),
    });
    let time = (turn.ts, turn.ts + u64::from(turn.elapsed_ms));
    let span = span(run, &format!("plan {index}"), "plan".into(), time, values);
    Span { status: status(turn.problem.as_ref()), ..by_model(span, run.model.as_deref(), turn.tokens) }
}

fn by_model(mut span: Span, model: Option<&str>, tokens: Tokens) -> Span {
    let (provider, name) = model.and_then(|model| model.split_once(':')).unzip();
    span.attributes.extend(attributes(json!({
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": provider.map(|provider| if provider == "gemini" { "gcp.gemini" } else { provider }),
        "gen_ai.request.model": name,
        "gen_ai.usage.input_tokens": tokens.input,
        "gen_ai.usage.output_tokens": tokens.output,
        "openinference.span.kind": "LLM",
    })));
    Span { kind: otlp::SPAN_KIND_CLIENT, ..span }
}

/// An action lasts until whatever came next, and its verdict is an instant at its end.
fn action(run: &RunRecord, entry: &TraceEntry) -> [Span; 2] {
    let next_turn = run.turns.iter().find(|turn| turn.after_step >= entry.step).map(|turn| turn.ts);
    let next_action = run.report.trace.iter().find(|other| other.step > entry.step).map(|other| other.ts);
    let end = next_turn.into_iter().chain(next_action).min().unwrap_or(run.ended_at);
    let values = json!({
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": entry.action,
        "openinference.span.kind": "TOOL",
        "input.value": entry.target,
        "output.value": entry.evidence,
        "surefoot.step": entry.step,
        "surefoot.source": entry.source,
    });
    let name = format!("execute_tool {}", entry.action);
    let acted = span(run, &format!("action {}", entry.step), name, (entry.ts, end), values);
    let values = json!({
        "openinference.span.kind": "GUARDRAIL",
        "output.value": entry.evidence,
        "surefoot.verdict": entry.result,
    });
    let verified = span(run, &format!("verdict {}", entry.step), "verify action".into(), (end, end), values);
    let failure = entry.evidence.as_ref().filter(|_| entry.result == Some(Verdict::Error));
    [Span { parent_span_id: acted.span_id.clone(), ..verified }, Span { status: status(failure), ..acted }]
}

fn final_check(run: &RunRecord) -> Option<Span> {
    let report = &run.report;
    let values = json!({
        "openinference.span.kind": "GUARDRAIL",
        "output.value": report.status,
        "surefoot.verified_by": report.verified_by?,
        "surefoot.server": report.server,
    });
    let span = span(run, "check", "verify result".into(), (run.ended_at, run.ended_at), values);
    Some(Span { status: status(report.reason.as_ref()), ..span })
}

fn stage(run: &RunRecord, index: usize, stage: &Stage) -> Span {
    let details = match stage.kind {
        StageKind::Judge => json!(run.scores.judge),
        StageKind::SettleRules => json!({ "kept": run.rules.kept, "dropped": run.rules.dropped }),
        StageKind::WriteRules => json!(run.rules.written),
        StageKind::LearnMacro => Value::Null,
    };
    let values = json!({
        "openinference.span.kind": stage.model.is_none().then_some("CHAIN"),
        "output.value": json!({ "outcome": stage.outcome, "details": details }).to_string(),
    });
    let time = (stage.ts, stage.ts + u64::from(stage.elapsed_ms));
    let span = span(run, &format!("stage {index}"), word(stage.kind).replace('_', " "), time, values);
    let span = if stage.model.is_some() { by_model(span, stage.model.as_deref(), stage.tokens) } else { span };
    Span { status: status(stage.has_failed.then_some(&stage.outcome)), ..span }
}
