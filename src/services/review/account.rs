//! A finished run in words, for the models that judge it and learn from it.

use serde::Serialize;

use crate::learn::{Turn, shorten};
use crate::page::defused;
use crate::services::memory::RunRecord;
use crate::state::TraceEntry;

/// Of a longer run, the middle is left out.
const FIRST_EVENTS: usize = 20;
const LAST_EVENTS: usize = 40;
const LONGEST_LINE: usize = 400;
const LONGEST_PAGE: usize = 4000;
const LONGEST_SUMMARY: usize = 1200;
const STEPS_IN_A_SUMMARY: usize = 10;

/// An enum's name as JSON spells it.
pub fn word(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

pub fn fence(tag: &str, text: &str) -> String {
    format!("<{tag}>\n{}\n</{tag}>\n", defused(text.trim_end()))
}

pub fn account(run: &RunRecord) -> String {
    let mut events: Vec<(u32, String)> = run.report.trace.iter().map(|entry| (entry.step, action(entry))).collect();
    events.extend(run.turns.iter().map(|turn| (turn.after_step, thought(turn))));
    events.sort_by_key(|(step, _)| *step);
    let mut events: Vec<String> = events.into_iter().map(|(_, event)| event).collect();
    if events.len() > FIRST_EVENTS + LAST_EVENTS {
        events.splice(FIRST_EVENTS..events.len() - LAST_EVENTS, ["(more is left out here)".into()]);
    }
    let start = [format!("It began at {}", run.url)].into_iter();
    let data = run.report.data.iter().take(LAST_EVENTS).map(|(name, value)| format!("It gathered {name}: {value}"));
    let end = [format!("The server's answer: {}", word(run.report.server)), ending(run)];
    let mut text = start.chain(events).chain(data).chain(end).map(line).collect::<Vec<_>>().join("\n");
    if let Some((_, page)) = run.turns.last().and_then(|last| last.seen.rsplit_once("<page>\n")) {
        let mut page = page.split("</page>").next().unwrap_or_default().to_string();
        shorten(&mut page, LONGEST_PAGE);
        text += &format!("\n\nThe page at the last turn:\n{page}");
    }
    text
}

/// One line, by which a later run remembers it.
pub fn summary(run: &RunRecord) -> String {
    let steps = run.report.trace.iter().rev().take(STEPS_IN_A_SUMMARY).rev();
    let steps: Vec<String> = steps.map(|entry| format!("{} {}", entry.action, entry.target)).collect();
    let lists = [("Rules that did not help", &run.rules.dropped), ("Last steps", &steps)].into_iter();
    let lists = lists.filter(|(_, list)| !list.is_empty()).map(|(name, list)| format!("{name}: {}", list.join("; ")));
    clipped(&[ending(run)].into_iter().chain(lists).collect::<Vec<_>>().join(" | "))
}

pub fn clipped(summary: &str) -> String {
    one_line(summary, LONGEST_SUMMARY)
}

fn ending(run: &RunRecord) -> String {
    let reason = run.report.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    format!("It ended as {}{reason}", word(run.report.status))
}

fn action(TraceEntry { step, action, target, source, result, evidence, .. }: &TraceEntry) -> String {
    let evidence = evidence.as_deref().unwrap_or_default();
    format!("{step}. {action} {target:?} (by {}): {}; {evidence}", word(source), word(result))
}

fn thought(turn: &Turn) -> String {
    let chosen = turn.chosen.iter().map(|it| format!("{} {:?} {:?}", word(it.action), it.target, it.value));
    let chosen = turn.problem.clone().unwrap_or_else(|| chosen.collect::<Vec<_>>().join(", "));
    let history = turn.seen.split("\nHistory:\n").nth(1).and_then(|rest| rest.split("\n\n").next());
    let refusal = history.and_then(|notes| notes.lines().last()?.strip_prefix("- Not done: "));
    let refusal = refusal.map(|why| format!("The guard answered: {why} ")).unwrap_or_default();
    format!("{refusal}The planner chose: {chosen}. Its reason: {}", turn.reasoning)
}

fn line(text: String) -> String {
    one_line(&text, LONGEST_LINE)
}

fn one_line(text: &str, limit: usize) -> String {
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    shorten(&mut line, limit);
    line
}
