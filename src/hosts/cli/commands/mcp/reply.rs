//! What came of a call, in few words.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::loop_rules::{HINT, LogEntry, Trouble, is_stuck};
use serde::{Deserialize, Serialize};
use surefoot::guard::Verdict;
use surefoot::learn::{Macro, MacroStep};
use surefoot::page::{Excerpt, defused};
use surefoot::plan::{Account, PAGE_LIMIT, Show, Shown};
use surefoot::protocol::client::{RunView, TabView};
use surefoot::run::Report;
use surefoot::state::{Advice, Datum, Source, Status, TraceEntry};
use surefoot::task::Verb;

pub const CHECK_FIRST: &str = "Check the page first; if it really should happen again, pass \"again\": true.";
/// What a reply may take for each step, as long as the verdicts leave room for a little of the page.
const ROOM_FOR_A_STEP: usize = 590;
const MOST_STEPS_SHOWN: usize = 30;
const MOST_WRITES_SHOWN: usize = 3;
const MOST_MACROS_NOTED: usize = 5;
const LONGEST_ADDRESS: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub text: String,
    /// In base64.
    pub png: Option<String>,
    pub is_error: bool,
}

impl Answer {
    pub fn error(text: String) -> Self {
        Self { text, png: None, is_error: true }
    }

    fn of(lines: Vec<String>, is_error: bool) -> Self {
        Self { text: lines.join("\n"), png: None, is_error }
    }
}

/// An action with its last verdict, and how often it was tried or repeated.
struct Attempts<'a> {
    last: &'a TraceEntry,
    times: usize,
}

/// The trace without the recovery ladder's own keys and scrolls.
fn actions<'a>(trace: &'a [TraceEntry], has_answer: impl Fn(u32) -> bool) -> Vec<Attempts<'a>> {
    let is_nudge =
        |entry: &TraceEntry| entry.source == Source::Recovery && matches!(entry.action, Verb::Press | Verb::Scroll);
    let mut actions: Vec<Attempts> = Vec::new();
    for entry in trace.iter().filter(|entry| !is_nudge(entry)) {
        let is_same =
            |action: &&mut Attempts| (&action.last.action, &action.last.target) == (&entry.action, &entry.target);
        match actions.last_mut().filter(is_same).filter(|action| !has_answer(action.last.step)) {
            Some(action) => (action.last, action.times) = (entry, action.times + 1),
            None => actions.push(Attempts { last: entry, times: 1 }),
        }
    }
    actions
}

fn steps(trace: &[TraceEntry], account: Option<&Account>) -> Vec<String> {
    let answer = |step| account?.answers.iter().find(|(of, _)| *of == step).map(|(_, answer)| answer);
    let actions = actions(trace, |step| answer(step).is_some());
    let describe = |Attempts { last, times }: &Attempts| {
        let mut line = format!("{}. {} {}", last.step, last.action, cut(&last.target, 120));
        if *times > 1 {
            let _ = write!(line, " ({times} times)");
        }
        let evidence = cut(last.evidence.as_deref().unwrap_or_default(), 240);
        let _ = match last.result {
            Some(Verdict::NoChange) if last.action.reads() || last.action == Verb::Expect => {
                write!(line, ": {}", evidence.trim_start_matches("read "))
            }
            verdict => write!(line, ": {}; {evidence}", name(verdict.unwrap_or(Verdict::Error))),
        };
        line + &answer(last.step).map(|answer| format!("; the server {answer}")).unwrap_or_default()
    };
    actions[actions.len().saturating_sub(MOST_STEPS_SHOWN)..].iter().map(describe).map(|line| defused(&line)).collect()
}

/// `reported` entries of the trace are known to the client already.
pub fn turn(
    view: &RunView,
    reported: usize,
    show: &Show,
    shown: &Shown,
    png: Option<Result<String, String>>,
) -> Answer {
    let (trace, account) = (&view.report.trace, view.account.as_ref());
    let news = trace.get(reported..).unwrap_or_default();
    let mut lines = steps(news, account);
    let setback = account.and_then(|account| account.setback.as_ref());
    lines.extend(setback.map(|it| trouble(it.status, &it.reason, it.advice)));
    if news.iter().any(|entry| entry.source == Source::Client) && seems_stuck(trace) {
        // The warning ends with the same hint.
        lines.iter_mut().for_each(|line| line.truncate(line.trim_end_matches(HINT).trim_end().len()));
        lines.push(Trouble::Stuck.to_string());
    }
    lines.extend(rows(&shown.data));
    if lines.is_empty() && *show == Show::Changes {
        lines.push("Nothing to do: the page holds that already.".into());
    }
    if shown.is_new_page || *show != Show::Changes {
        // The address is given once.
        for line in &mut lines {
            *line = line.replace(&format!("{} loaded", shown.address), "a page loaded");
            *line = line.replace(&format!("the address became {};", shown.address), "the address changed;");
        }
        lines.push(defused(&format!("At {} \"{}\"", cut(&shown.address, LONGEST_ADDRESS), cut(&shown.title, 80))));
    }
    let own_steps = news.iter().filter(|entry| entry.source == Source::Client).count();
    let room = (ROOM_FOR_A_STEP * own_steps.max(1)).saturating_sub(lines.iter().map(|line| line.len() + 1).sum());
    lines.extend(page(show, &shown.excerpt, room));
    if matches!(show, Show::Page { search: None, part: 0, .. }) {
        lines.extend(last_writes(&view.report, reported));
        let errors = shown.console.join("\n");
        lines.extend((!errors.is_empty()).then(|| format!("Console errors:<page>\n{}\n</page>", defused(&errors))));
    }
    match png.transpose() {
        Ok(png) => Answer { png, ..Answer::of(lines, setback.is_some()) },
        Err(cause) => Answer::error(format!("screenshot-error: {cause}")),
    }
}

/// Of the first `reported` steps. The later ones have just been given with their answers.
fn last_writes(report: &Report, reported: usize) -> Option<String> {
    let writes = report.writes.iter().rev().filter(|write| write.step as usize <= reported).take(MOST_WRITES_SHOWN);
    let describe = |write: &surefoot::guard::Write| {
        let path = write.url.splitn(4, '/').nth(3).unwrap_or_default();
        let status = write.status.map(|status| format!(" with {status}")).unwrap_or_default();
        format!("step {} {} /{} {}{status}", write.step, write.method, cut(path, 80), name(write.answer))
    };
    let writes: Vec<_> = writes.map(describe).collect();
    (!writes.is_empty()).then(|| defused(&format!("Last writes, the latest first: {}", writes.join("; "))))
}

/// As many of each list's rows as a page of text would take.
fn rows(data: &BTreeMap<String, Datum>) -> Vec<String> {
    let mut room = PAGE_LIMIT;
    let describe = |(key, datum): (&String, &Datum)| {
        let Datum::Rows(rows) = datum else { return None };
        let lines = rows.iter().map(|row| serde_json::to_string(row).unwrap_or_default());
        let lines: Vec<_> =
            lines.take_while(|line| room.checked_sub(line.len()).map(|left| room = left).is_some()).collect();
        let more =
            (lines.len() < rows.len()).then(|| format!(" {} more; finish returns them all", rows.len() - lines.len()));
        Some(format!("{}:<page>\n{}\n</page>{}", defused(key), defused(&lines.join("\n")), more.unwrap_or_default()))
    };
    data.iter().filter_map(describe).collect()
}

/// What an action brought up is cut to `room`.
fn page(show: &Show, Excerpt { text, part, parts, .. }: &Excerpt, room: usize) -> Option<String> {
    let fenced = |text: &str| format!("<page>\n{}\n</page>", defused(text.trim_end()));
    match show {
        Show::Picture { .. } => None,
        Show::Changes if text.is_empty() => None,
        Show::Changes => {
            let whole = format!("New:{}", fenced(text));
            if whole.len() <= room && *parts == 1 {
                return Some(whole);
            }
            let start = &text[..text.floor_char_boundary(room.saturating_sub(60).max(100))];
            let start = start.rsplit_once('\n').or(start.rsplit_once(' ')).map_or(start, |(lines, _)| lines);
            let left = text[start.len()..].trim().lines().count();
            Some(format!(
                "New:{} {}{left} more lines; use observe",
                fenced(start),
                if *parts > 1 { "over " } else { "" }
            ))
        }
        Show::Page { search: Some(_), .. } if text.is_empty() => Some("No line has all those words.".into()),
        Show::Page { .. } if *parts > 1 => Some(format!("Part {part} of {parts}:\n{}", fenced(text))),
        Show::Page { .. } => Some(fenced(text)),
    }
}

/// Goes by each of the client's own actions, with the verdict that it had after any recovery.
fn seems_stuck(trace: &[TraceEntry]) -> bool {
    let mut log: Vec<LogEntry> = Vec::new();
    for entry in &trace[trace.len().saturating_sub(MOST_STEPS_SHOWN)..] {
        let is_retry = |last: &LogEntry| last.action == entry.action.to_string() && last.target == entry.target;
        let only_looks = matches!(entry.action, Verb::Extract | Verb::Expect);
        if (entry.source == Source::Client && !only_looks) || log.pop_if(|last| is_retry(last)).is_some() {
            let (action, target) = (entry.action.to_string(), entry.target.clone());
            log.extend(entry.result.map(|result| LogEntry { action, target, result }));
        }
    }
    is_stuck(&log)
}

fn trouble(status: Status, reason: &str, advice: Option<Advice>) -> String {
    let advice = advice.map_or("", |advice| match advice {
        Advice::CheckSite => CHECK_FIRST,
        Advice::ListOrigin => "If the task needs that site, open with it in origins.",
        Advice::TryAnotherWay => HINT,
        Advice::SetModel | Advice::Judge => "Take the steps yourself, with open and act.",
    });
    format!("{}: {}. {advice}", name(status), defused(reason)).trim_end().into()
}

pub fn ended(report: &Report, reported: usize, account: Option<&Account>) -> Answer {
    let mut lines = vec![match &report.reason {
        Some(reason) => trouble(report.status, reason, report.advice),
        None => "complete".into(),
    }];
    lines.extend(steps(report.trace.get(reported..).unwrap_or_default(), account));
    if report.status == Status::Complete {
        lines.extend(report.trace.is_empty().then(|| "No action was taken: the page showed that already.".into()));
        lines.push(format!("server: {}", name(report.server)));
    }
    for entry in report.trace.iter().filter(|entry| report.in_doubt.contains(&entry.step)) {
        lines.push(defused(&format!("In doubt: {} {} may have reached the server.", entry.action, entry.target)));
    }
    lines.extend(report.unchecked.iter().cloned());
    if !report.data.is_empty() {
        lines.push(defused(&format!("data: {}", serde_json::to_string(&report.data).unwrap_or_default())));
    }
    Answer::of(lines, report.status != Status::Complete)
}

/// Of a run that the client did not steer.
pub fn replayed(report: &Report, view: Option<&RunView>) -> Answer {
    let mut answer = ended(report, 0, view.and_then(|view| view.account.as_ref()));
    answer.text.extend(view.map(|view| defused(&format!("\nAt {}", cut(&view.url, LONGEST_ADDRESS)))));
    if report.model_calls > 0 {
        let _ = write!(answer.text, "\n{} model calls", report.model_calls);
    }
    answer
}

pub fn saved(known: Option<&Macro>, why_not: Option<&str>) -> String {
    let Some(known) = known else {
        return defused(&format!("\nNo macro was saved: {}.", why_not.unwrap_or("there is no step to replay")));
    };
    let describe = |MacroStep { step, .. }: &MacroStep| {
        let texts: Vec<_> = step.templates().into_iter().map(|text| cut(text, 60)).collect();
        format!("{} {}", step.verb(), texts.join(" / "))
    };
    let steps: Vec<_> = known.steps.iter().take(MOST_STEPS_SHOWN).map(describe).collect();
    defused(&format!("\nSaved for run, as {}\nIts steps: {}", call_of(known), steps.join("; ")))
}

pub fn site_notes(macros: &[Macro], secrets: &[&str]) -> String {
    let goals: Vec<_> =
        macros.iter().filter(|known| known.is_reliable()).take(MOST_MACROS_NOTED).map(goal_of).collect();
    let secrets: Vec<_> = secrets.iter().map(|name| format!("{{{{{name}}}}}")).collect();
    let notes = [("Macros for run", goals), ("Secrets for password fields", secrets)];
    let notes = notes.iter().filter(|(_, items)| !items.is_empty());
    notes.map(|(title, items)| format!("\n{title}: {}", items.join(", "))).collect()
}

pub fn macros(macros: &[Macro]) -> Answer {
    let lines: Vec<_> = macros.iter().map(call_of).collect();
    Answer::of(if lines.is_empty() { vec!["No macros yet. finish saves one.".into()] } else { lines }, false)
}

pub fn tabs(tabs: &[TabView]) -> Answer {
    let describe = |TabView { id, url, title, is_current }: &TabView| {
        let title =
            title.as_ref().map_or("(its origin is not listed)".into(), |title| format!("\"{}\"", cut(title, 80)));
        defused(&format!("{id}{}: {} {title}", if *is_current { " (current)" } else { "" }, cut(url, LONGEST_ADDRESS)))
    };
    Answer::of(tabs.iter().map(describe).collect(), false)
}

/// The arguments of `run` that replay it.
fn call_of(known: &Macro) -> String {
    let path = known.steps.first().map(|first| first.seen.path.as_str()).filter(|path| !path.contains('*'));
    let needs: Vec<_> = known.params().into_iter().filter(|name| !known.secrets.contains_key(*name)).collect();
    let secrets: String = known.secrets.keys().map(|name| format!(", secret or param {name}")).collect();
    format!(
        "url {}{}, goal {}, params [{}]{secrets}",
        known.site,
        path.unwrap_or("/"),
        goal_of(known),
        needs.join(", ")
    )
}

fn goal_of(known: &Macro) -> String {
    serde_json::json!(cut(&known.goal, 200)).to_string()
}

/// As the result's JSON spells it.
fn name(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

fn cut(text: &str, limit: usize) -> String {
    let text = text.replace(char::is_control, " ");
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
