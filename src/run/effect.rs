//! What the pending action has done so far, and how long it may yet take to do anything.

use crate::browser::Contact;
use crate::guard::{Comparison, Setting};
use crate::page::{Observation, fold, quote};
use crate::state::{Effect, Pending, Run};
use crate::task::Verb;
use crate::timing::*;

/// In words, if it has done anything.
pub fn observe(run: &mut Run, action: &Pending) -> Option<String> {
    let (state, step) = (run.document.state.clone()?, action.cause.step);
    let is_trusted = run.traffic.surely_left_for(step, run.now)
        || matches!(action.verb, Verb::Hover | Verb::Extract)
        || brings_what_is_awaited(run);
    let (document, page) = (&mut run.document, &state.page);
    let setting = match run.traffic.polled_at {
        _ if is_trusted => Setting::Trusted,
        Some(polled_at) if document.may_follow(polled_at) => Setting::Polled,
        _ => Setting::Quiet,
    };
    let Some(comparison) = &mut document.comparison else {
        let is_same = document.digest() == action.state_before
            && !run.traffic.wrote_for(step)
            && !matches!(action.verb, Verb::Goto | Verb::Back);
        return (!is_same || action.outside_effect.is_some()).then(|| format!("{} loaded", page.url));
    };
    comparison.weigh(&state, &mut document.tracker, run.now, setting);
    let focus = page.focus().filter(|focus| {
        let has_moved = comparison.before.page.focus().map(|old| old.id) != Some(focus.id);
        let target = action.target.and_then(|id| page.get(id));
        let is_target = target.is_some_and(|it| it == *focus || focus.labels().any(|label| label.contains(it)));
        // A submit that fails may point at a field, and a click on the field just filled is meant for something else.
        let is_entering = match has_moved {
            true => is_target || !(action.submits || action.is_risky),
            false => is_target && run.filled.last().is_none_or(|filled| filled.node != Some(focus.id)),
        };
        (action.verb == Verb::Press && has_moved)
            || (action.verb == Verb::Click && focus.role().is_field() && !focus.role().is_toggle() && is_entering)
    });
    let focused = || focus.map(|focus| format!("{} has the focus", quote(&focus.display_name())));
    let has_scrolled = || {
        let content = |page: &Observation| page.root().style.content.map(|it| (it.x as i32, it.y as i32));
        action.verb == Verb::Press && !action.is_risky && content(page) != content(&comparison.before.page)
    };
    let scrolled = || has_scrolled().then(|| "the page scrolled".into());
    action.outside_effect.clone().or(comparison.effect().map(String::from)).or_else(focused).or_else(scrolled)
}

/// Whether a doubtful change has brought the evidence, or the next target.
fn brings_what_is_awaited(run: &Run) -> bool {
    let is_there = |page: &Observation| match run.script.later().first() {
        None => run.places(page).is_ok(),
        Some(next) if next.verb() == Verb::Expect => {
            run.condition_of(next).is_some_and(|it| it.find(page, &run.downloads).is_ok())
        }
        Some(next) => run.target_in(next, page).is_some(),
    };
    let comparison = run.document.comparison.as_ref();
    comparison.is_some_and(|it| it.is_in_doubt() && is_there(&run.page()) && !is_there(&it.before.page))
}

pub fn address_of(page: &Observation) -> String {
    fold(page.url.split('#').next().unwrap_or_default())
}

/// As a macro keeps it.
pub fn outline(run: &Run, action: &Pending) -> Effect {
    let navigates = run.attempt.address != address_of(&run.page());
    Effect { navigates, writes: run.traffic.wrote_promptly_for(action.cause.step) }
}

pub fn elapsed(run: &Run, action: &Pending) -> u32 {
    run.since(run.document.acted_at.max(action.started_at))
}

/// What an action that has shown no effect may mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Silence {
    /// A pointer at rest, or a key that moves a caret, need not show.
    Harmless,
    MayHaveCommitted,
    Dead,
}

fn is_in_doubt(run: &Run) -> bool {
    run.document.comparison.as_ref().is_some_and(Comparison::is_in_doubt)
}

pub fn silence(run: &Run, action: &Pending) -> Silence {
    let is_plain_click = matches!(action.verb, Verb::Click | Verb::Drag) && action.contact == Some(Contact::Made);
    match () {
        // Whether the page was turned is for its rows to say.
        () if action.verb == Verb::Extract => Silence::Harmless,
        () if run.traffic.left_for(action.cause.step) || action.is_risky => Silence::MayHaveCommitted,
        () if matches!(action.verb, Verb::Hover | Verb::Press) => Silence::Harmless,
        () if is_plain_click && !action.was_unwatched && !is_in_doubt(run) => Silence::Dead,
        () => Silence::MayHaveCommitted,
    }
}

/// Whether it is too soon to say that the action did nothing.
pub fn may_yet_come(run: &Run, action: &Pending) -> bool {
    let (silence, elapsed, patience) = (silence(run, action), elapsed(run, action), run.task.patience_ms);
    let writes = run.traffic.writes();
    let is_done =
        || run.script.is_at_last() && writes.accepted_since(action.cause.step) && run.places(&run.page()).is_ok();
    let limit = match silence {
        Silence::Harmless => NO_EFFECT_OF_ASIDE_MS,
        _ if is_done() => 0,
        Silence::MayHaveCommitted if writes.refusal().is_none() => patience.max(NO_EFFECT_MS),
        _ if action.submits => NO_EFFECT_OF_SUBMIT_MS,
        _ => NO_EFFECT_MS,
    };
    let is_owed = || run.timers.are_running(action.started_at, patience.max(TIMER_MS), run.now);
    elapsed < limit
        || (limit >= NO_EFFECT_MS && (is_owed() || !run.document.has_seen_all))
        || (silence != Silence::Harmless && is_in_doubt(run) && elapsed < DOUBT_MS)
        || (run.document.is_navigating && elapsed < patience)
}
