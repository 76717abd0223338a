//! What W&B Weave takes beside spans: feedback, and a query for past failures.

use serde_json::{Value, json};

use super::spans::root_id;
use crate::services::memory::RunRecord;
use crate::services::review::{MOST_PAST_FAILURES, PastFailure};

pub const URL: &str = "https://trace.wandb.ai";

/// One for each score. The judge's reasoning is left to its span, since a payload must be small.
pub fn feedback(project: &str, run: &RunRecord) -> Vec<Value> {
    let computed = run.scores.computed().map(|(name, value)| (name, json!({ "value": value })));
    let judged = run.scores.judge.as_ref().map(|judge| {
        ("judge", json!({ "value": judge.score, "verdict": judge.verdict, "confidence": judge.confidence }))
    });
    let request = |(name, payload)| {
        json!({
            "project_id": project,
            "weave_ref": format!("weave:///{project}/call/{}", root_id(run)),
            "feedback_type": format!("surefoot.{name}"),
            "payload": payload,
        })
    };
    computed.into_iter().chain(judged).map(request).collect()
}

pub fn failures_query(project: &str, task: &str) -> Value {
    let field = json!({ "$getField": "attributes.surefoot_failed_task" });
    json!({
        "project_id": project,
        "filter": { "trace_roots_only": true },
        "query": { "$expr": { "$eq": [field, { "$literal": task }] } },
        "sort_by": [{ "field": "started_at", "direction": "desc" }],
        "limit": MOST_PAST_FAILURES,
    })
}

/// From JSON lines, or `None`. Weave gives a span under `otel_span`, with its dotted attributes as nested objects.
pub fn read_failures(body: &[u8], task: &str) -> Option<Vec<PastFailure>> {
    let calls: Vec<Value> = serde_json::Deserializer::from_slice(body).into_iter().collect::<Result<_, _>>().ok()?;
    let failure = |call: &Value| {
        let attributes = &call["attributes"]["otel_span"]["attributes"];
        let own = Some(&attributes["surefoot"]).filter(|own| own["failed_task"] == task)?;
        // Weave may have read an id of digits as a number.
        let run_id = own["run_id"].as_str().map_or_else(|| own["run_id"].to_string(), String::from);
        Some(PastFailure { run_id, summary: attributes["output"]["value"].as_str()?.into() })
    };
    Some(calls.iter().filter_map(failure).take(MOST_PAST_FAILURES).collect())
}
