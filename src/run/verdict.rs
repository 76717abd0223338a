//! The verdict on an action once the page has settled, and what follows from it for the step.

use super::effect::{self, Silence};
use super::{refusal, sign_in, values};
use crate::browser::Contact;
use crate::fill::{self, Gap, Stage};
use crate::guard::Verdict;
use crate::page::quote;
use crate::plan::Planner;
use crate::state::{Attempt, Paging, Pending, Purpose, Run, Stop};
use crate::task::{Step, Verb};

const MOST_MISSES: u8 = 8;
const MOST_MISSED_EXITS: u8 = 6;
const MOST_RESENDS: u8 = 2;

/// Says whether the action never arrived, so that it is safe to aim again.
pub fn has_missed(run: &mut Run, action: &Pending) -> Result<bool, Stop> {
    let has_traffic = run.traffic.left_for(action.cause.step);
    let why = match &action.contact {
        None if !action.was_sent && !has_traffic => "the page changed before the action reached it",
        Some(Contact::Covered(_)) => "something came over the target; nothing reached the page",
        Some(Contact::Missed) if !has_traffic || action.is_fill() => "the target moved or went; nothing reached it",
        Some(Contact::Refused(reason)) => {
            run.conclude(Verdict::Error, reason);
            return Err(Stop::Impossible(reason.clone()));
        }
        _ => return Ok(false),
    };
    run.conclude(Verdict::Error, why);
    run.attempt.misses += 1;
    if let (Purpose::Dismissal { .. }, Some(contact)) = (action.purpose, &action.contact) {
        // That exit was not tried after all, and what covers it comes first.
        run.attempt.exits.pop_if(|_| run.attempt.misses < MOST_MISSED_EXITS);
        run.document.needs.cover_of_exit = if let Contact::Covered(cover) = contact { *cover } else { None };
    } else if run.attempt.misses >= MOST_MISSES {
        let target = quote(&run.entry(action.cause.step).target);
        return Err(Stop::Unreachable { target, why: format!("could not be reached in {MOST_MISSES} tries: {why}") });
    }
    Ok(true)
}

pub fn changed(run: &mut Run, planner: &mut dyn Planner, action: &Pending, evidence: String) -> Result<(), Stop> {
    let (page, step, effect) = (run.page(), action.cause.step, effect::outline(run, action));
    let comparison = planner.compare(run, effect);
    run.attempt.taken.iter_mut().for_each(|taken| taken.seen.effect = Some(effect));
    run.route.steps.extend(std::mem::take(&mut run.attempt.presets).into_iter().filter(|_| effect.writes));
    let (was_confirmed, has_written) =
        (run.approves_confirm() && action.outside_effect.is_some(), run.traffic.wrote_for(step));
    if action.is_risky || was_confirmed || has_written || action.was_unwatched {
        // A question or a spinner is a change, and no outcome: the write may still be to come.
        let awaits_outcome = (was_confirmed || run.script.is_at_last()) && refusal::complaint(run, &page).is_none();
        run.ledger.enter(step, action.commit, has_written || !awaits_outcome);
    }
    run.conclude(Verdict::StateChanged, evidence);
    values::release(run, action, &page);
    run.presses.arrive(step, &page);
    let has_moved = effect.navigates || run.document.comparison.is_none();
    sign_in::follow(run, action, has_moved);
    finish_step(run, action);
    comparison
}

pub fn unchanged(run: &mut Run, action: Pending) -> Result<(), Stop> {
    let (step, verb, silence) = (action.cause.step, action.verb, effect::silence(run, &action));
    let (target, has_traffic) = (quote(&run.entry(step).target), run.traffic.left_for(step));
    run.conclude(
        Verdict::NoChange,
        if has_traffic { "a request left the page, and nothing changed" } else { "nothing changed" },
    );
    match silence {
        Silence::Harmless => finish_step(run, &action),
        // What it drew cannot be seen from here, and another try could undo it.
        Silence::Dead if run.script.point().is_some() => finish_step(run, &action),
        Silence::MayHaveCommitted => {
            run.ledger.enter(step, action.commit, false);
            sign_in::follow(run, &action, false);
            if !run.script.is_at_last() {
                run.route.flaw.get_or_insert(format!("{verb} {target} showed no effect that a replay could check"));
            }
            // A check that comes next will say whether it worked.
            let is_checked = run.script.later().first().is_some_and(|next| next.verb() == Verb::Expect)
                && run.traffic.writes().accepted_since(step);
            if !is_checked && (!run.script.is_at_last() || run.places(&run.page()).is_err()) {
                let sign = if has_traffic { "a request left the page" } else { "it may have been acted on" }.into();
                let refusal = run.traffic.writes().refusal().map(|it| format!("; {}", it.reason)).unwrap_or_default();
                return Err(Stop::Unanswered { verb, target, sign, refusal });
            }
            finish_step(run, &action);
        }
        Silence::Dead => {
            let rung = run.attempt.ladder.climb().filter(|_| run.task.recover);
            run.attempt.rung =
                Some(rung.ok_or(Stop::Dead { verb, target, tries: run.attempt.ladder.failed_attempts })?);
            run.attempt.dead = Some(action);
            run.renew_patience();
        }
    }
    Ok(())
}

pub fn filled(run: &mut Run, action: &Pending) -> Result<(), Stop> {
    let (page, refilled) = (run.page(), run.filled.iter().find(|it| it.key == action.cause.key).map(|it| &it.step));
    let Some(step) = if action.is_step() { run.script.current() } else { refilled }.cloned() else {
        run.conclude(Verdict::Error, "its step was given up before the value was read back");
        return Ok(());
    };
    let node = values::find_again(run, &step, action.target, &page);
    let holds = |node| {
        values::wish(run, &step, &page).is_some_and(|(_, want)| fill::gap(&fill::field_at(node), &want) == Gap::None)
    };
    let is_lost =
        run.document.comparison.is_none() && action.contact.is_none() && node.is_some_and(|node| !holds(node));
    run.document.touched_at = Some(run.now);
    if is_lost {
        run.conclude(Verdict::Error, "a new page loaded, and its field does not hold the value");
        run.attempt.misses += 1;
        let (target, why) =
            (format!("filling \"{}\"", run.target_of(&step)), "loads a page on which the value is lost".into());
        let is_hopeless = run.traffic.wrote_for(action.cause.step) || run.attempt.misses > 1;
        return if is_hopeless { Err(Stop::Unreachable { target, why }) } else { Ok(()) };
    }
    run.conclude(
        Verdict::StateChanged,
        action.outside_effect.clone().unwrap_or_else(|| format!("{} loaded", page.url)),
    );
    let (read_back, now) = (run.document.read_back.take(), run.now);
    let awaits_list = action.is_step() && node.is_some_and(|entry| values::may_get_list(run, &step, entry));
    let stage = if read_back.is_some_and(|it| it.is_picked) { Stage::Picked } else { Stage::Filled };
    let filled = values::remember(run, &step, node, stage);
    // The page may have had second thoughts since the read-back.
    filled.reading = read_back.map_or(filled.reading, |it| it.reading);
    (filled.at, filled.awaits_list) = (Some(now), awaits_list);
    if action.is_step() {
        run.attempt.taken.iter_mut().for_each(|taken| taken.seen.way = read_back.and_then(|it| it.way));
        finish_step(run, action)
    } else {
        run.renew_patience()
    }
    Ok(())
}

/// The press's write was withheld for a wrong value, which is to be filled again before the next try.
pub fn withheld(run: &mut Run, action: &Pending, what: String) -> Result<(), Stop> {
    let step = action.cause.step;
    let keys: Vec<_> = run.traffic.writes().contradicted(step).filter_map(|label| run.gate.key_of(label)).collect();
    run.conclude(Verdict::Error, format!("{what}, so the write was withheld"));
    if run.traffic.wrote_for(step) {
        run.ledger.enter(step, action.commit, true);
        return Err(Stop::PartlySent(what));
    }
    if run.attempt.resends >= MOST_RESENDS || !values::doubt(run, &keys, &run.page()) {
        return Err(Stop::WrongValue(what));
    }
    run.attempt.resends += 1;
    run.renew_patience();
    Ok(())
}

/// A wrong write that came too late for its step to be tried again, or that could not be stopped.
pub fn check_wrong_write(run: &Run) -> Result<(), Stop> {
    let writes = run.traffic.writes();
    if let Some((endpoint, label)) = writes.escaped() {
        return Err(Stop::WrongWrite { endpoint: endpoint.into(), label: quote(label) });
    }
    let is_mending = run.attempt.resends > 0 || !run.script.is_final;
    writes.wrong().filter(|_| !is_mending).map_or(Ok(()), |(withheld, _)| Err(Stop::WrongValue(withheld.describe())))
}

fn finish_step(run: &mut Run, action: &Pending) {
    run.ledger.correct(action.cause.step);
    let saves = action.is_risky || action.submits || action.is_fill();
    run.findings.last_action = Some((action.cause.step, action.started_at, saves));
    if run.script.current().is_some_and(Step::repeats) {
        let Attempt { rounds, repeats, paging, permitted, taken, .. } = std::mem::take(&mut run.attempt);
        let paging = paging.map(|paging| Paging { is_read: false, ..paging });
        run.attempt = Attempt { rounds, repeats, paging, permitted, taken, ..Attempt::default() };
        run.renew_patience();
    } else {
        run.next_step();
    }
}
