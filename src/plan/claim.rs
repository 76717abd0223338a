//! A planner's "done". It must quote evidence that its own actions brought about; the usual checks then follow.

use crate::guard::risk_of_name;
use crate::page::{Words, fold, has_phrase, numbers_in, quote};
use crate::proof::trouble_in;
use crate::state::{Datum, Run};
use crate::task::{Action, Value, Verb};

/// The key of a model's answer in the result's `data`.
pub const ANSWER: &str = "answer";
const SHORTEST_QUOTE: usize = 3;

/// The label of the last thing that was read, if the page shows it.
pub fn shown_read_label(run: &Run) -> Option<String> {
    let label = run.route.steps.iter().rev().find_map(|taken| match &taken.step.action {
        Action::Read { label, .. } => Some(label),
        _ => None,
    })?;
    let shown = fold(&run.text(label));
    run.page().occurrences(&shown).next().map(|_| label.clone())
}

fn goal_of(run: &Run) -> String {
    fold(&run.text(run.task.goal.as_deref().unwrap_or_default()))
}

/// It asks for something to be read, and for nothing to be changed.
pub fn is_question(run: &Run) -> bool {
    let goal = goal_of(run);
    let has_order = goal
        .split([',', ';', '.'])
        .flat_map(|part| part.split(" and "))
        .flat_map(|part| part.split(" then "))
        .any(|part| Words::are_risky(part.trim().split(' ').next().unwrap_or_default()));
    (goal.ends_with('?') || Words::Question.begin(&goal)) && !has_order
}

/// The answer, or at least each number in it, must stand in the quote or in something that was read or extracted,
/// or be the count of the extracted rows.
fn doubt_about_answer(run: &Run, answer: &str, evidence: &str) -> Option<String> {
    let readings = run.data.texts.iter().filter(|(key, _)| *key != ANSWER).map(|(_, reading)| fold(reading));
    if answer.trim().is_empty() {
        let is_unanswered = run.data.texts.contains_key(ANSWER) || readings.count() == 0;
        return is_unanswered.then(|| "the goal is a question, and \"done\" gave no answer".into());
    }
    let (folded, numbers) = (fold(answer), numbers_in(answer));
    let bears_out = |text: String| {
        has_phrase(&text, folded.trim_end_matches('.'))
            || (!numbers.is_empty() && numbers.iter().all(|number| numbers_in(&text).contains(number)))
    };
    let extracted = run.data.report(true).into_values().filter_map(|datum| match datum {
        Datum::Rows(rows) => Some(rows),
        Datum::Text(_) => None,
    });
    let extracted = extracted.flat_map(|rows| {
        let count = rows.len().to_string();
        rows.into_iter().map(|row| fold(&Vec::from_iter(row.into_values()).join(" | "))).chain([count])
    });
    (!readings.chain([evidence.to_string()]).chain(extracted).any(bears_out))
        .then(|| format!("the quote does not hold the answer {}", quote(answer)))
}

/// A quote that speaks of trouble is no proof, unless that is what the goal asks for.
pub fn bad_news_in(run: &Run, evidence: &str) -> Option<String> {
    let own = [run.task_words(), vec![goal_of(run)]].concat();
    let is_asked_for = has_phrase(&goal_of(run), &fold(evidence));
    trouble_in(evidence, &own)
        .filter(|_| !is_asked_for)
        .map(|_| format!("{} says that something went wrong, which proves nothing", quote(evidence)))
}

/// What can be said against the claim before the page is even looked at.
pub fn doubt_about(run: &Run, evidence: &str, is_question: bool, answer: &str) -> Option<String> {
    let page = run.page();
    let (folded, goal) = (fold(evidence), goal_of(run));
    if folded.chars().filter(|letter| letter.is_alphanumeric()).count() < SHORTEST_QUOTE {
        return Some(format!("\"done\" must quote text that the page shows, and {} is too short", quote(evidence)));
    }
    if page.occurrences(&folded).next().is_none() {
        return Some(format!("\"done\" must quote text that the page shows, and it does not show {}", quote(evidence)));
    }
    if is_question {
        return doubt_about_answer(run, answer, &folded);
    }
    if let Some(why) = bad_news_in(run, evidence) {
        return Some(why);
    }
    if Words::Visit.begin(&goal) && !goal.contains(" and ") {
        return None;
    }
    if page
        .occurrences(&folded)
        .all(|(first, _)| first.control().is_some_and(|control| control.text().len() < folded.len() + 12))
    {
        return Some(format!("{} is a control's name, which proves nothing", quote(evidence)));
    }
    // Going to another page changes what shows, and does nothing.
    let has_acted = run.route.steps.iter().any(|taken| {
        taken.seen.effect.is_some_and(|effect| effect.writes || !effect.navigates) && taken.step.verb() != Verb::Fill
    });
    let must_commit = risk_of_name(goal.split(' ').next().unwrap_or_default());
    let has_committed = |risk| {
        run.route.risks.contains(&risk)
            && (risk != crate::task::Risk::Pay || run.ledger.last_step().is_some_and(|step| run.traffic.left_for(step)))
    };
    if !(has_acted || run.traffic.writes().accepted_since(0)) || must_commit.is_some_and(|risk| !has_committed(risk)) {
        return Some("nothing that has been done so far carries the goal out".into());
    }
    unused_value(run).map(|unused| format!("nothing that has been done or shown involves {}", quote(&unused)))
}

/// Whether the task's own evidence is new since a write that the run's last action made, and the server accepted.
pub fn is_evident(run: &Run) -> bool {
    let has_saved = run.route.steps.last().is_some_and(|last| !last.signs_in && last.step.verb() != Verb::Fill)
        && run.findings.last_action.is_some_and(|(step, ..)| run.traffic.writes().accepted_since(step));
    let is_new = || run.places(&run.page()).is_ok_and(|places| places.len() > run.findings.stale_places());
    let has_paid_all = run.task.payments == 1 || run.presses.payments.len() >= run.task.payments as usize;
    run.task.expect.is_some()
        && has_saved
        && has_paid_all
        && is_new()
        && !is_question(run)
        && unused_value(run).is_none()
}

/// A value that the goal names, and that has been neither used nor shown.
fn unused_value(run: &Run) -> Option<String> {
    let page = run.page();
    let used = |value: &Value| {
        run.trace.iter().any(|entry| {
            fold(&format!("{} {}", entry.target, entry.evidence.as_deref().unwrap_or_default()))
                .contains(&fold(&value.to_string()))
        })
    };
    let named = run
        .task
        .goal
        .iter()
        .flat_map(|goal| crate::task::placeholders(goal))
        .filter_map(|name| run.task.params.get(name));
    named
        .filter(|value| matches!(value, Value::Text(_)))
        .find(|value| !used(value) && page.occurrences(&fold(&value.to_string())).next().is_none())
        .map(Value::to_string)
}
