//! Memory's part in a run: what is recalled before it, and what is learned after it.

use std::collections::BTreeMap;

use serde_json::json;

use super::Redactor;
use super::memory::{Memory, RunRecord};
use super::model::{Model, Prompt};
use super::store::{Store, StoreError};
use crate::guard::risk_of_name;
use crate::learn::{Choice, Macro};
use crate::page::{fold, has_phrase, quote};
use crate::plan::{Lesson, Plan};
use crate::task::{Task, Value, Verb, placeholders};

const MOST_CANDIDATES: usize = 10;
const MOST_STEPS_ADVISED: usize = 20;
const RECALL: &str = r#"You are given a user's goal and a numbered list of saved routines, in which {{name}} stands for a parameter.
Choose the routine that does exactly what the goal asks, no more and no less, and copy each parameter's value from the goal. If none does, or you are unsure, choose 0.
Reply with one JSON object: {"routine": number, "params": [{"name": "...", "value": "..."}]}"#;

pub async fn prepare(
    memory: &Memory<impl Store>,
    model: Option<&Model>,
    task: &Task,
    redactor: &Redactor,
    choice: Choice,
) -> Result<Plan, StoreError> {
    let has_strong_model = model.is_some_and(|model| model.stronger.is_some());
    let mut plan = Plan { has_model: model.is_some(), has_strong_model, ..Plan::default() };
    let (Some(goal), [], site) = (&task.goal, &task.steps[..], &task.origins[0]) else { return Ok(plan) };
    plan.sees_by_screenshot = memory.sees_by_screenshot(site).await?;
    let mut redacted = goal.clone();
    redactor.redact(&mut redacted);
    if model.is_some() {
        plan.rules = memory.rules_for(site, &redacted).await?.into_iter().map(|rule| rule.text).collect();
    }
    let recalled = match memory.macro_for(site, goal).await? {
        Some(known) => Some(known.recall(task, choice)),
        None => {
            let (mut goal, known) = (task.render(goal).to_string(), memory.macros_of(site).await?);
            redactor.redact(&mut goal);
            let found = match (known.iter().find_map(|it| as_taught(it, &goal)), model) {
                (None, Some(model)) => confirm(model, &goal, known, &mut plan).await,
                (found, _) => found,
            };
            found.map(|(known, named)| known.recall(task, Choice::Model(named)))
        }
    };
    match recalled {
        Some(Ok(recalled)) => plan.recalled = Some(recalled),
        other => plan.why_not = other.and_then(Result::err),
    }
    if model.is_some() && plan.recalled.is_none() {
        let elsewhere = memory.macros().await?.into_iter().filter(|known| known.site != *site).collect();
        let nearest = like(&redacted, elsewhere).into_iter().next();
        plan.route_elsewhere =
            nearest.filter(|it| 2 * shared_words(it, &redacted) >= own_words(it).len().max(1)).map(route_of);
    }
    Ok(plan)
}

/// Those of its goal, less the parameters.
fn own_words(known: &Macro) -> Vec<String> {
    known.goal.split(' ').filter(|word| !word.contains("{{")).map(fold).collect()
}

fn shared_words(known: &Macro, goal: &str) -> usize {
    let goal = fold(goal);
    own_words(known).iter().filter(|word| has_phrase(&goal, word)).count()
}

/// The macros that could mean this goal, the likeliest first.
fn like(goal: &str, mut known: Vec<Macro>) -> Vec<Macro> {
    // Whatever a model says, buying is not returning, and reading is not deleting.
    known.retain(|known| known.is_reliable() && risk_of_name(&known.goal) == risk_of_name(goal));
    known.sort_by_cached_key(|known| std::cmp::Reverse(shared_words(known, goal)));
    known.truncate(MOST_CANDIDATES);
    known
}

/// The controls that it works. Its site, values and rows are no business of another site's run.
fn route_of(known: Macro) -> String {
    let steps = known.steps.iter().map(|it| &it.step).filter(|step| matches!(step.verb(), Verb::Click | Verb::Fill));
    let steps = steps.take(MOST_STEPS_ADVISED).map(|step| format!("{} {}", step.verb(), quote(step.subject())));
    format!("On another site, a goal like this one took: {}.", Vec::from_iter(steps).join(", "))
}

/// The macro with its examples, if they make this very goal of it.
fn as_taught(known: &Macro, goal: &str) -> Option<(Macro, BTreeMap<String, Value>)> {
    let example = |name: &str| Some((name.to_string(), Value::Text(known.examples.get(name)?.clone())));
    let task = Task { params: placeholders(&known.goal).map(example).collect::<Option<_>>()?, ..Task::default() };
    let is_same = !task.params.is_empty() && fold(&task.render(&known.goal).to_string()) == fold(goal);
    (is_same && known.is_reliable()).then(|| (known.clone(), task.params))
}

/// One call, in which the model may pick the macro that a goal in other words means. Likeness only shortlists.
async fn confirm(
    model: &Model,
    goal: &str,
    known: Vec<Macro>,
    plan: &mut Plan,
) -> Option<(Macro, BTreeMap<String, Value>)> {
    let folded = fold(goal);
    let known = like(goal, known);
    known.first()?;
    let list: Vec<String> =
        known.iter().zip(1..).map(|(known, number)| format!("{number}. {}", json!(known.goal))).collect();
    let text = json!({ "type": "string" });
    let param =
        json!({ "type": "object", "properties": { "name": text, "value": text }, "required": ["name", "value"] });
    let schema = json!({
        "type": "object",
        "properties": { "routine": { "type": "integer" }, "params": { "type": "array", "items": param } },
        "required": ["routine", "params"],
    });
    let user = format!("Goal: {goal}\n\nRoutines:\n{}", list.join("\n"));
    let answer = model.ask(&Prompt { system: RECALL.into(), user, image_png: None, schema }).await;
    plan.usage += answer.usage;
    let reply = answer.json.ok()?;
    let chosen = known.into_iter().nth(reply["routine"].as_u64()?.checked_sub(1)? as usize)?;
    let named = |name: &str| {
        let value = reply["params"].as_array()?.iter().find(|param| param["name"] == name)?["value"].as_str()?;
        has_phrase(&folded, &fold(value)).then(|| (name.to_string(), Value::Text(value.into())))
    };
    let params = chosen.params().into_iter().map(named).collect::<Option<_>>()?;
    Some((chosen, params))
}

/// Notes the macro and the rules that were behind a run. Its turns are in it already.
pub fn credit(mut run: RunRecord, plan: &Plan) -> RunRecord {
    run.macro_id = plan.recalled.as_ref().map(|recalled| recalled.id.clone());
    if !run.turns.is_empty() {
        run.rules.tried = plan.rules.clone();
    }
    run
}

/// `lesson` has passed the redactor. Says what became of a macro, if anything did.
pub async fn learn(
    memory: &Memory<impl Store>,
    task: &Task,
    lesson: &Lesson,
    now: u64,
) -> Result<Option<String>, StoreError> {
    let outcome = match (Macro::from_lesson(lesson, task, now), &lesson.replayed) {
        (Some(taught), _) => {
            let id = taught.id();
            memory.learn(taught).await?;
            Some(format!("learned the macro {id}"))
        }
        (None, Some((id, true))) => {
            memory.count_failure(id).await?;
            Some(format!("counted a failure of the macro {id}"))
        }
        (None, Some((id, false))) if lesson.is_complete => {
            memory.count_success(id, now).await?;
            Some(format!("counted a success of the macro {id}"))
        }
        _ => lesson.why_not.as_ref().filter(|_| lesson.is_complete).map(|why| format!("learned no macro: {why}")),
    };
    if lesson.is_complete && lesson.has_used_model {
        memory.set_sees_by_screenshot(&task.origins[0], lesson.needed_screenshots).await?;
    }
    Ok(outcome)
}
