//! The page's answer to the last press: a complaint, the browser's validation, a sign-in, or a write that it still owes.

use super::sign_in;
use super::values::wish;
use crate::fill;
use crate::guard::{Cause, Motive, Refusal, Verdict};
use crate::page::{NodeRef, Observation, Role, Tone, Words, fold, has_phrase, quote, quote_at_length};
use crate::proof::{
    Aftermath, Complaint, Phrase, Trouble, asks_to_sign_in, complaints, is_sign_in_address, phrases, signs_out,
    summary, trouble_in, undo_offers,
};
use crate::state::{Press, Run, Stop};
use crate::task::{Action, Color, Step, Verb};
use crate::timing::*;

const MOST_FIELDS: usize = 40;

pub fn listen_to(
    run: &mut Run,
    cause: Cause,
    form: Vec<Step>,
    commits: bool,
    target: Option<NodeRef>,
    page: &Observation,
) {
    let key = |it: &Complaint| if run.heeded.contains(&it.digest()) { it.identity() } else { it.digest() };
    let standing = complaints(page, &run.task_words()).iter().map(key).collect();
    run.press = Some(Press {
        cause,
        at: run.now,
        address: page.url.clone(),
        target: target.map(|node| node.id),
        standing,
        form,
        commits,
        leads_to_sign_in: cause.motive == Motive::SignIn
            || target.is_some_and(signs_out)
            || asks_to_sign_in(page)
            || is_sign_in_address(&page.url),
        undos: undo_offers(page),
        shown: if run.is_open_ended() { phrases(page).iter().map(Phrase::digest).collect() } else { Vec::new() },
        offers_undo: false,
        alert: None,
    });
}

fn is_new_document(run: &Run, press: &Press) -> bool {
    run.document.arrived_at.is_none_or(|at| at > press.at)
}

/// Those that have come since the last press; before any, all of them.
fn fresh_complaints<'a>(run: &Run, page: &'a Observation) -> Vec<Complaint<'a>> {
    let mut found = complaints(page, &run.task_words());
    if let Some(press) = &run.press {
        let is_same_document = !is_new_document(run, press);
        found.retain(|it| {
            !(press.standing.contains(&it.digest()) || is_same_document && press.standing.contains(&it.identity()))
        });
    }
    found
}

/// The page's own words for what is wrong: what came with the last press, or else what it says outright.
pub fn complaint(run: &Run, page: &Observation) -> Option<String> {
    let standing = || {
        summary(complaints(page, &run.task_words()).iter().filter(|it| it.is_outspoken() || it.node.role().is_field()))
    };
    let alert = || run.press.as_ref()?.alert.clone();
    validation(page).or_else(|| summary(&fresh_complaints(run, page))).or_else(alert).or_else(standing)
}

/// Bad news that came with the last press, and is too vague to be called a refusal.
pub fn misgiving(run: &Run, page: &Observation) -> Option<String> {
    let press = run.press.as_ref().filter(|press| run.traffic.wrote_for(press.cause.step) || !press.form.is_empty())?;
    let complaints = fresh_complaints(run, page);
    let bad = complaints.iter().filter(|it| it.is_bad_news() && !is_expected(run, it));
    summary(bad.filter(|it| it.node.form().is_none() || !aftermath(run, press, page).is_reset))
}

/// Whether the expected text is only a value that the last press was to send.
pub fn expects_echo(run: &Run) -> bool {
    let Some((text, press)) = run.expectation().text().map(fold).zip(run.press.as_ref()) else {
        return false;
    };
    press.form.iter().any(|step| match &step.action {
        Action::Fill { value, .. } => has_phrase(&fold(&run.text(&value.to_string())), &text),
        _ => false,
    })
}

/// A red notice may be the very one that the task waits for, such as "Post deleted".
fn is_expected(run: &Run, complaint: &Complaint) -> bool {
    let is_red = run.task.expect.as_ref().and_then(|it| it.color.as_deref()).and_then(Color::parse) == Some(Color::Red);
    // A word that the page showed anyway may be in any complaint by chance.
    let is_its_point = |text: &str| 2 * text.len() >= complaint.words.len() || run.findings.stale_places() == 0;
    run.expectation().text().is_some_and(|text| complaint.has(text) && is_its_point(text))
        && (is_red || !(complaint.is_outspoken() || expects_echo(run)))
}

/// Notes it if the settled page turns the last press down.
pub fn hear_objection(run: &mut Run, page: &Observation) {
    let Some(press) = run.press.as_ref().filter(|press| !page.parsing && !run.traffic.has_objection(press.cause))
    else {
        return;
    };
    let (cause, has_written) = (press.cause, run.traffic.wrote_for(press.cause.step));
    let has_stayed = !is_new_document(run, press) && press.address == page.url;
    let is_submit = press.commits || !press.form.is_empty();
    // The page that a sign-in opens may say anything.
    let is_signed_in = cause.motive == Motive::SignIn && !has_stayed && !asks_to_sign_in(page);
    if !(has_written || (has_stayed && is_submit)) || is_signed_in || run.traffic.writes().wrong().is_some() {
        return;
    }
    let after = aftermath(run, press, page);
    let mut refusing = fresh_complaints(run, page);
    refusing.retain(|it| it.refuses(after) && !is_expected(run, it));
    let is_trouble = |message: &&String| {
        trouble_in(message, &run.task_words()).is_some_and(|it| it == Trouble::Certain || after.keeps_values)
    };
    let words = (validation(page).filter(|_| !has_written && !after.leads_on))
        .or_else(|| summary(&refusing))
        .or_else(|| press.alert.as_ref().filter(is_trouble).cloned());
    let reason = match words {
        Some(words) => format!("the page says {}", quote_at_length(&words)),
        None if has_written && is_sent_to_sign_in(run, press, page) => "it asks for a sign-in".into(),
        None => return,
    };
    run.heeded.extend(refusing.iter().map(Complaint::digest));
    run.traffic.object(cause, reason);
    run.is_unsaved = true;
}

fn is_sent_to_sign_in(run: &Run, press: &Press, page: &Observation) -> bool {
    let is_asked = sign_in::is_asked(run, page);
    let is_shown = (is_asked || asks_to_sign_in(page)) && (is_new_document(run, press) || press.address != page.url);
    let is_wanted = || match next_after(run, press) {
        Some(_) if is_asked => false,
        Some(next) => run.target_in(next, page).is_some_and(|target| target.role() != Role::Link),
        None => run.expectation().is_shown_on(page),
    };
    let is_there = is_shown || is_sign_in_address(&page.url);
    !press.leads_to_sign_in
        && (is_shown || run.traffic.is_redirected_to_sign_in(press.cause.step))
        && !(is_there && is_wanted())
}

/// The same for a run whose page is gone, such as to another site's sign-in.
pub fn hear_redirect(run: &mut Run) {
    if let Some(Press { cause, leads_to_sign_in: false, .. }) = run.press
        && run.traffic.is_redirected_to_sign_in(cause.step)
    {
        run.traffic.object(cause, "it asks for a sign-in".into());
    }
}

fn next_after<'a>(run: &'a Run, press: &Press) -> Option<&'a Step> {
    if run.pending.as_ref().is_some_and(|action| action.cause == press.cause) {
        run.script.later().first()
    } else {
        run.script.current()
    }
}

fn aftermath(run: &Run, press: &Press, page: &Observation) -> Aftermath {
    let is_new = is_new_document(run, press);
    let holds = |step: &Step| {
        let (locator, want) = wish(run, step, page)?;
        let field = fill::field_at(*locator.find(page)?.nodes.first()?);
        let is_hidden = fill::is_unseen(&field, &want);
        Some(if is_hidden {
            is_new || !field.shown().is_empty()
        } else {
            fill::gap(&field, &want) <= fill::Gap::Spelling
        })
    };
    let states: Vec<bool> = press.form.iter().rev().take(MOST_FIELDS).filter_map(holds).collect();
    let is_good_news = |node: NodeRef| {
        node.style.paper == Tone::Green && node.is_visible() && node.control().is_none() && node.text().contains(' ')
    };
    let brings_next = next_after(run, press).and_then(|next| run.target_in(next, page)).is_some_and(|target| {
        if is_new { states.is_empty() && target.role() == Role::Button } else { run.document.is_fresh(target) }
    });
    // A planner that chooses as it goes has no next step yet, so any new field to fill stands for one.
    let asks_more = || {
        let is_asked = |node: NodeRef| node.is_usable_field() && run.document.is_fresh(node);
        run.script.source.improvises() && press.form.is_empty() && page.nodes().any(is_asked)
    };
    Aftermath {
        keeps_values: states.contains(&true) || (press.form.is_empty() && !run.traffic.wrote_for(press.cause.step)),
        is_reset: !is_new && !states.is_empty() && !states.contains(&true),
        leads_on: brings_next || asks_more() || (is_new && page.nodes().any(is_good_news)),
    }
}

/// Whether the page is still to try a refused write again, or to say why it was refused.
pub fn awaits_retry(run: &Run, refusal: &Refusal) -> bool {
    run.since(run.traffic.answered_at)
        < if refusal.may_be_retried { RETRY_MS.min(run.task.patience_ms) } else { DRAWING_MS }
}

/// A sign-in may be answered with an error that only asks for more, such as the password or a code.
fn is_challenge(run: &Run, cause: Cause) -> bool {
    let page = run.page();
    let next = run.press.as_ref().filter(|press| press.cause == cause).and_then(|press| next_after(run, press));
    let field = next.filter(|step| step.verb() == Verb::Fill).and_then(|step| run.target_in(step, &page));
    field.is_some_and(|field| {
        run.document.is_fresh(field) && (cause.motive == Motive::SignIn || field.is_input(&["password"]))
    })
}

/// Stops if this press was refused, unless the task will make it again. Says whether to wait for the page first.
pub fn heed_refusal(run: &mut Run, cause: Cause) -> Result<bool, Stop> {
    hear_objection(run, &run.page());
    let Some(refusal) = run.traffic.writes().refusal().filter(|it| it.cause == cause) else { return Ok(false) };
    if is_challenge(run, cause) {
        run.traffic.forgive(cause);
        return Ok(false);
    }
    if awaits_retry(run, &refusal) {
        return Ok(true);
    }
    if let Some(action) = run.pending.as_ref().filter(|_| run.traffic.wrote_for(cause.step)) {
        run.ledger.enter(cause.step, action.commit, true);
    }
    if refusal.is_clear {
        run.ledger.refuse(cause.step);
    }
    let mut later = run.script.current().filter(|_| run.pending.is_none()).into_iter().chain(run.script.later());
    if later.any(|step| run.key_of(step) == cause.key) {
        return Ok(false);
    }
    if let Some(action) = &run.pending {
        let comparison = run.document.comparison.as_ref();
        match comparison.and_then(|it| it.effect().map(String::from)).or(action.outside_effect.clone()) {
            Some(effect) => run.conclude(Verdict::StateChanged, effect),
            None if comparison.is_none() => run.conclude(Verdict::StateChanged, "a page loaded"),
            None => run.conclude(Verdict::NoChange, "it was refused"),
        }
    }
    Err(Stop::Refused(refusal.reason))
}

/// The same between two steps, since a socket's answer comes when it will.
pub fn heed_late_refusal(run: &mut Run) -> Result<bool, Stop> {
    let is_open = |cause: &Cause| {
        run.traffic.cause() == Some(*cause) && run.traffic.socket_turn().is_some() && !run.traffic.has_objection(*cause)
    };
    run.press.as_ref().map(|press| press.cause).filter(is_open).map_or(Ok(false), |cause| heed_refusal(run, cause))
}

/// "Sent", with an offer to undo it, is not sent until the write has left. Notes such an offer, and says whether to wait.
pub fn awaits_undo(run: &mut Run) -> bool {
    let Some(press) = &run.press else { return false };
    let next = next_after(run, press);
    let is_patient = next.is_none() && run.since(press.at) < run.task.patience_ms;
    let is_offered = press.is_unsent(&run.traffic)
        && !next.is_some_and(|next| Words::Undo.occur_in(&fold(next.subject())))
        && undo_offers(&run.page()).iter().any(|offer| !press.undos.contains(offer));
    let was_offered = press.offers_undo;
    if let Some(press) = run.press.as_mut().filter(|_| is_offered && !was_offered) {
        (press.offers_undo, run.is_unsaved) = (true, true);
    }
    ((is_offered || was_offered) && run.owed_step().is_some()) || (is_offered && is_patient)
}

/// What the browser's own validation said to the last input.
fn validation(page: &Observation) -> Option<String> {
    let (id, message) = page.invalid.first()?;
    let name = page.get(*id).map(NodeRef::display_name).filter(|name| !name.is_empty());
    Some(name.map_or(message.clone(), |name| format!("{}: {message}", quote(&name).trim_matches('"'))))
}
