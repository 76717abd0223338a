//! `sign_in`: steps that are taken only when the page asks for them.
//!
//! They fall into stages, each ending with a press: a name and a password, then perhaps a code. A stage is asked for when
//! the page has all of its targets. Afterwards the run goes back to its [`Mark`], and does again what the site has lost.

use super::settle::is_arriving;
use crate::guard::{Cause, Gate, Motive};
use crate::page::{NodeRef, Observation, Wanted};
use crate::proof::{complaints, is_sign_in_address, signs_in};
use crate::state::{BlockKind, Mark, Pending, Run, Source, Stop};
use crate::task::{Action, Step, Verb};

/// A new one begins at each target that follows a press.
fn stages(steps: &[Step]) -> Vec<&[Step]> {
    let mut has_pressed = false;
    let is_same_stage = |step: &Step, next: &Step| {
        has_pressed |= step.verb() == Verb::Click || step.activates();
        !(next.verb().has_target() && std::mem::take(&mut has_pressed))
    };
    steps.chunk_by(is_same_stage).collect()
}

/// The stage that the page asks for.
fn asked(run: &Run, page: &Observation) -> Option<usize> {
    let last = run.sign_in.taken.last().copied().filter(|_| run.sign_in.is_under_way);
    let find = |step: &Step| {
        run.target_in(step, page).or_else(|| run.locator_of(step, Wanted::Toggle).find(page)?.nodes.first().copied())
    };
    let is_asked = |index: usize, stage: &[Step]| {
        let steps = stage.iter().filter(|step| step.verb().has_target());
        let Some(targets) = steps.map(find).collect::<Option<Vec<NodeRef>>>() else { return false };
        let is_own_page = || run.script.current().is_some_and(|step| run.target_in(step, page).is_some());
        let control = targets.last().map(|it| it.control().unwrap_or(*it));
        // Other forms ask for a name and go on with "Next", and one that makes a user has a password too.
        let is_sign_in = control.is_some_and(signs_in)
            || (targets.iter().any(|it| it.is_input(&["password"])) && control.is_some_and(|it| !it.role().is_field()));
        let is_first_page = run.trace.iter().all(|entry| entry.source == Source::Recovery) && !is_own_page();
        match stage[0].verb() {
            _ if last.is_some_and(|last| last < index) => true,
            Verb::Fill => is_sign_in || is_sign_in_address(&page.url) || is_first_page,
            _ => index == 0 && last.is_none() && (is_sign_in || is_first_page),
        }
    };
    let stages = stages(&run.task.sign_in);
    let asked = (0..stages.len()).filter(|index| is_asked(*index, stages[*index]));
    // A form comes before the link that leads to it.
    asked.min_by_key(|index| (run.sign_in.taken.contains(index), stages[*index][0].verb() != Verb::Fill))
}

pub fn is_asked(run: &Run, page: &Observation) -> bool {
    !run.script.is_signing_in() && asked(run, page).is_some()
}

/// What [`heed`] asks of the loop.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Nothing,
    Wait,
    /// Steps have been put before the current one.
    OtherStep,
}

/// Before a step.
pub fn heed(run: &mut Run) -> Result<Need, Stop> {
    if run.task.sign_in.is_empty() || run.script.is_signing_in() {
        return Ok(Need::Nothing);
    }
    let page = run.page();
    let index = match asked(run, &page) {
        Some(index) => index,
        None if !run.sign_in.is_under_way && run.sign_in.suspect.is_none() => return Ok(Need::Nothing),
        // The next stage may be on its way.
        None if is_arriving(run) => return Ok(Need::Wait),
        None if let Some((place, refusal)) = run.sign_in.suspect.take().zip(run.traffic.writes().refusal()) => {
            run.script.return_to(place);
            return Err(Stop::Refused(refusal.reason));
        }
        None => {
            go_back(run);
            return Ok(Need::OtherStep);
        }
    };
    if let Some((_, refusal)) = run.sign_in.suspect.take().zip(run.traffic.writes().refusal()) {
        forgive(run, refusal.cause);
    }
    if run.sign_in.taken.contains(&index) {
        return match run.has_patience() && (is_arriving(run) || !has_complained(run)) {
            true => Ok(Need::Wait),
            false => Err(Stop::SignIn("the page still asks for the sign-in, so it was not tried again".into())),
        };
    }
    let stage = stages(&run.task.sign_in)[index].to_vec();
    if run.sign_in.mark.is_none() && run.attempt.paging.is_some() {
        return Err(Stop::SignIn("the session ended between two pages of a list".into()));
    }
    run.sign_in.addresses.extend((stage[0].verb() == Verb::Fill).then(|| page.url.clone()));
    run.sign_in.taken.push(index);
    if !std::mem::replace(&mut run.sign_in.is_under_way, true) {
        forget_form(run);
    }
    run.script.enter(BlockKind::SignIn, stage, run.sign_in.is_approved);
    run.forget_attempt();
    Ok(Need::OtherStep)
}

fn has_complained(run: &Run) -> bool {
    complaints(&run.page(), &run.task_words()).iter().any(|it| it.is_outspoken())
}

fn forget_form(run: &mut Run) {
    (run.filled, run.gate) = (Vec::new(), Gate::default());
}

fn go_back(run: &mut Run) {
    let (page, addresses) = (run.page(), std::mem::take(&mut run.sign_in.addresses));
    run.sign_in.is_under_way = false;
    let is_needless = |run: &Run, address: &String| {
        let is_here = || run.script.current().is_some_and(|step| run.target_in(step, &page).is_some());
        // A site may add a word of its own to the address that it comes back to.
        let is_back = page.url.strip_prefix(address).is_some_and(|rest| rest.starts_with(['?', '&']));
        *address == page.url
            || (is_back && is_here())
            || (addresses.contains(address) && (is_sign_in_address(address) || is_here()))
    };
    rewind(run, is_needless);
}

fn rewind(run: &mut Run, is_needless: impl Fn(&Run, &String) -> bool) {
    forget_form(run);
    run.press = None;
    if let Some(Mark { place, address, route_length, .. }) = run.sign_in.mark.clone() {
        run.script.return_to(place);
        run.route.steps.truncate(route_length);
        let goes_elsewhere = run.script.current().is_some_and(|step| step.verb() == Verb::Goto);
        if let Some(address) = address.filter(|address| !goes_elsewhere && !is_needless(run, address)) {
            let url = run.task.placeholder_for(address);
            run.script.enter(BlockKind::SignIn, vec![Action::Goto { url }.into()], true);
        }
    }
    run.forget_attempt();
}

/// Takes a refusal that was only for want of a session back to the mark, where the page will ask. Says whether it did.
pub fn take_back(run: &mut Run, stop: &Stop) -> bool {
    let may_go_back = matches!(stop, Stop::Refused(_)) && run.sign_in.mark.is_some() && !run.sign_in.has_resent;
    let Some(refusal) = run.traffic.writes().refusal().filter(|it| may_go_back && it.cause.motive != Motive::SignIn)
    else {
        return false;
    };
    let is_asked = is_asked(run, &run.page());
    let is_turned_away = |is_asked| run.traffic.is_turned_away(refusal.cause.step, is_asked);
    let can_reload = run.sign_in.mark.as_ref().is_some_and(|mark| mark.address.is_some());
    if run.task.sign_in.is_empty() {
        return false;
    } else if is_turned_away(is_asked) {
        forgive(run, refusal.cause);
    } else if can_reload
        && run.traffic.is_refused_bluntly(refusal.cause)
        && refusal.words.is_none()
        && is_turned_away(true)
    {
        run.sign_in.suspect = Some(run.script.place.clone());
    } else {
        return false;
    }
    run.sign_in.has_resent = true;
    rewind(run, |_, _| is_asked);
    true
}

fn forgive(run: &mut Run, cause: Cause) {
    run.traffic.forgive(cause);
    run.ledger.refuse(cause.step);
}

/// As a step of the task's own begins.
pub fn set_mark(run: &mut Run) {
    let is_due = run.sign_in.mark.as_ref().is_none_or(|mark| mark.is_outdated);
    if is_due && !run.task.sign_in.is_empty() && !run.script.is_signing_in() && !run.script.source.improvises() {
        let last = run.ledger.last_step().filter(|step| *step as usize == run.trace.len());
        let has_acted_by_loading = last.is_some_and(|step| !run.traffic.wrote_for(step));
        let address = (!has_acted_by_loading).then(|| run.page().url.clone());
        let (place, route_length) = (run.script.place.clone(), run.route.steps.len());
        run.sign_in.mark = Some(Mark { place, address, route_length, is_outdated: false });
    }
}

/// After a press of the task's own. What may have changed something is never done again.
pub fn follow(run: &mut Run, action: &Pending, has_moved: bool) {
    if run.script.is_signing_in() || action.is_fill() {
        return;
    }
    let has_committed = run.ledger.has(action.cause.step);
    if has_committed || (has_moved && !is_asked(run, &run.page()) && !is_sign_in_address(&run.page().url)) {
        // A sign-in may be taken again only once the task has got further than it was.
        let is_further = has_committed || !run.sign_in.has_resent;
        run.sign_in.taken.retain(|_| !is_further);
        run.sign_in.has_resent &= !has_committed;
    }
    run.sign_in.mark.take_if(|_| has_committed);
    run.sign_in.mark.iter_mut().for_each(|mark| mark.is_outdated |= has_moved);
}
