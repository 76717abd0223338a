//! Signs that the page is still at work on what the run started. A long poll, a clock or an animation is no such sign.

use crate::fill::suggestion;
use crate::guard::{Busy, indicators, is_in_motion};
use crate::page::NodeRef;
use crate::state::{Pending, Run};
use crate::task::Verb;
use crate::timing::*;

/// How soon to look again; `None` once the page has settled after the action, or has had all the time that it gets.
pub fn time_to_settle(run: &Run, action: &Pending, has_changed: bool) -> Option<u32> {
    let (page, document, traffic, patience) = (run.page(), &run.document, &run.traffic, run.task.patience_ms);
    if run.since(action.started_at) > 2 * patience.max(WRITE_MS) {
        return None;
    }
    let (acted_at, arrived_at) = (document.acted_at.max(action.started_at), document.arrived_at.unwrap_or(run.now));
    let elapsed = run.since(acted_at.max(arrived_at));
    let is_leaving = document.is_navigating && run.since(acted_at) < patience.max(WRITE_MS);
    let is_arriving = (page.parsing && run.since(arrived_at) < patience)
        || (page.loading && arrived_at > action.started_at && run.since(arrived_at) < RESOURCES_MS);
    let read_ms = if has_changed { ANSWER_MS.min(patience) } else { patience };
    let is_reading = traffic.open_read(false).is_some_and(|sent_at| run.since(sent_at) < read_ms) && elapsed < patience;
    let may_yet_upload =
        action.verb == Verb::Upload && !traffic.wrote_for(action.cause.step) && run.may_act_within(acted_at, UPLOAD_MS);
    let is_unanswered = !action.is_fill()
        && matches!(traffic.socket_turn(), Some((sent_at, None)) if run.since(sent_at) < SOCKET_SILENCE_MS);
    if is_leaving || is_arriving || may_yet_upload || is_reading || is_unanswered || awaits_write(run) {
        return Some(POLL_MS / 2);
    }

    let prompted_at = acted_at.max(traffic.answered_at).max(arrived_at);
    let is_recent = run.since(prompted_at) < RESTLESS_MS && elapsed < patience.max(RESTLESS_MS);
    // A script that changes a field's value makes no mutation, so after a fill only the looks can tell.
    let still_ms = if action.is_fill() { 0 } else { document.still_ms };
    let is_quiet = run.since(prompted_at.max(document.tracker.changed_at)) >= QUIET_MS
        || still_ms.min(run.since(traffic.answered_at.max(arrived_at))) >= QUIET_MS;
    // A fill has read its value back already.
    let is_quiet = is_quiet || (action.is_fill() && document.idle_until >= run.now + QUIET_MS);
    if is_recent && (!is_quiet || (!action.is_fill() && is_in_motion(&page))) {
        return Some(QUIET_MS);
    }

    // On a page that has just loaded, a pulsing dot may be there to stay.
    let limit =
        |busy| if busy == Busy::Seems && document.previous.is_none() { RESOURCES_MS.min(patience) } else { patience };
    let old: Vec<_> = document.before().into_iter().flat_map(|it| indicators(it)).map(|(node, _)| node.id).collect();
    let is_working = indicators(&page).any(|(node, busy)| !old.contains(&node.id) && elapsed < limit(busy));
    (is_working && !run.findings.proof.is_some_and(|proof| proof.is_fresh)).then_some(POLL_MS)
}

pub fn awaits_write(run: &Run) -> bool {
    run.traffic.open_write().is_some_and(|(_, sent_at)| run.since(sent_at) < run.task.patience_ms.max(WRITE_MS))
}

/// Whether a request is open, and not for so long that it must be a long poll.
fn is_young(run: &Run, sent_at: Option<u32>) -> bool {
    sent_at.is_some_and(|sent_at| run.since(sent_at) < ANSWER_MS) && run.waited() < ANSWER_MS
}

pub fn awaits_answer(run: &Run) -> bool {
    awaits_write(run) || is_young(run, run.traffic.open_read(false))
}

/// A form may be on show before the script that listens to it.
pub fn awaits_script(run: &Run) -> bool {
    is_young(run, run.traffic.open_script())
}

/// What the page is still loading would be taken for the evidence of the task's last press.
pub fn awaits_content(run: &Run) -> bool {
    run.script.is_at_last() && is_young(run, run.traffic.open_read(true))
}

/// Whether more may come over a socket in answer to the last action. `is_unchanged` says that none of it shows yet.
pub fn awaits_socket(run: &Run, is_unchanged: bool) -> bool {
    run.traffic.socket_turn().is_some_and(|(sent_at, heard_at)| {
        let silence_ms = if is_unchanged || heard_at.is_none() { SOCKET_SILENCE_MS } else { DRAWING_MS };
        run.since(sent_at) < ANSWER_MS && run.since(heard_at.unwrap_or(sent_at)) < silence_ms
    })
}

/// Whether what the typing set off has yet to end. A press would send an older value, or get the credit for a preview.
pub fn awaits_typing(run: &Run) -> bool {
    let Some(filled) = run.filled.last().filter(|_| run.follows_fill()) else { return false };
    filled.at.is_some_and(|at| run.since(at) < u32::from(run.attempt.resends) * CATCH_UP_MS)
        || run.timers.are_running(run.typing_since, LONGEST_DEBOUNCE_MS, run.now)
        || awaits_script(run)
}

/// A page may react to a value only after a pause, and then with a request: to tell its own model, to suggest, or to
/// replace the rest of the form. Only plain text that the form itself sends needs none of that.
pub fn awaits_reaction(run: &Run, button: NodeRef) -> bool {
    let is_sent_as_typed = |field: NodeRef| {
        field.is_text_entry() && field.has("name") && button.submits_form() && !suggestion::is_hinted(field)
    };
    let others = run
        .filled
        .iter()
        .filter(|it| it.node.and_then(|id| button.page.get(id)).is_some_and(|it| !is_sent_as_typed(it)));
    let Some(at) = others.filter_map(|filled| filled.at).max() else { return false };
    let answered_at = run.traffic.answered_at;
    let may_be_drawing = answered_at > at
        && run.since(at) < ANSWER_MS
        && (run.may_act_within(answered_at, DRAWING_MS) || run.document.may_follow(answered_at));
    run.may_act_within(at, DEBOUNCE_MS) || awaits_answer(run) || may_be_drawing
}

/// The write that followed several tries may be the first one's, come late. The gate must then still be there when the
/// last one's comes.
pub fn awaits_copy(run: &Run) -> bool {
    let Some((step, first_at, last_at)) = run.attempt.tries.filter(|(_, first, last)| last > first) else {
        return false;
    };
    let delay = run.traffic.first_write_since(step).map(|at| at.saturating_sub(first_at).min(COPY_MS));
    delay.is_some_and(|delay| run.now < last_at + delay + NO_EFFECT_OF_ASIDE_MS)
}

/// Whether there is any sign that more content is on its way.
pub fn is_busy(run: &Run) -> bool {
    let page = run.page();
    is_young(run, run.traffic.open_read(true))
        || (page.loading && run.waited() < RESOURCES_MS)
        || indicators(&page).any(|(_, busy)| busy == Busy::Declared || run.waited() < 2 * ANSWER_MS)
}

pub fn is_declared_busy(run: &Run) -> bool {
    indicators(&run.page()).any(|(_, busy)| busy == Busy::Declared)
}

/// Whether a planner should wait to be shown a page that has just come.
pub fn is_filling_in(run: &Run) -> bool {
    let (answered_at, arrived_at) = (run.traffic.answered_at, run.document.arrived_at.unwrap_or(run.now));
    // An answer's body may come after it.
    is_busy(run)
        || (answered_at > arrived_at && run.since(answered_at) < FILLING_IN_MS)
        || run.may_act_within(arrived_at, FILLING_IN_MS)
}

/// Whether it is too soon to say what the page lacks.
pub fn is_arriving(run: &Run) -> bool {
    is_filling_in(run) && run.has_patience()
}

/// Whether what the page shows may yet be replaced by the answer to the last action.
pub fn is_early_to_read(run: &Run, is_unchanged: impl Fn() -> bool) -> bool {
    (is_busy(run) && run.has_patience())
        || awaits_typing(run)
        || (awaits_socket(run, true) && awaits_socket(run, is_unchanged()))
}
