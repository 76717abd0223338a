//! Completion: the DOM, the values, the server and the pixels must all agree.

use super::agent::{Agent, Flow};
use super::clear::Clearer;
use super::driver::Driver;
use super::find::Finder;
use super::form::Form;
use super::screenshot::Camera;
use super::settle::{awaits_socket, awaits_write, is_declared_busy};
use super::{refusal, verdict};
use crate::guard::indicators;
use crate::page::{Words, fold, quote, quote_at_length};
use crate::state::{ItemState, Proof, Run, Stop};
use crate::task::Expect;
use crate::timing::*;

enum Finding {
    Complete,
    Refuted(Stop),
    /// It is too soon to say.
    Open,
    /// No screenshot has borne the evidence out. It has the condition that the page fails, if there is one.
    Lacking(Option<String>),
}

/// Says whether the run is complete. If not, an action is pending that may help: a refill or a dismissal.
pub async fn prove(agent: &mut Agent<'_, impl Driver>, camera: &mut Camera) -> Flow<bool> {
    let (mut form, mut finder, mut clearer) = (Form::default(), Finder::default(), Clearer::default());
    // After a setback it is the camera that decides on another try, however slow the looks are.
    let mut may_retry = false;
    agent.check_names(agent.expect().into_iter().flat_map(Expect::templates))?;
    if let Some(item) = agent.items.iter().find(|item| item.state == ItemState::InDoubt) {
        let reason = "may have been done by an earlier run, and was passed over; check the site, and if it was not, run again with --again";
        return Err(Stop::Unproven(format!("the item {} {reason}", quote(&item.item))).into());
    }
    agent.look_for_names().await?;
    while agent.is_open_ended() {
        match weigh(agent, None) {
            Finding::Refuted(stop) => return Err(stop.into()),
            Finding::Lacking(_) if !may_yet_write(agent) => return Err(Stop::Unjudged.into()),
            _ => agent.wait(POLL_MS).await?,
        }
    }
    let outcome = loop {
        if agent.pending.is_some() {
            return Ok(false);
        }
        if agent.observations >= agent.budget() {
            agent.spend()?;
        }
        let page = agent.page();
        if agent.findings.proof.is_none() && form.restore(agent, &page).await? {
            continue;
        }
        let places = agent.places(&page);
        if let Ok(places) = &places
            && (camera.setback.is_none() || may_retry)
            && camera.photograph(agent, places.clone()).await?
        {
            may_retry = false;
            continue;
        }
        match (weigh(agent, places.as_ref().err()), camera.setback.clone()) {
            (Finding::Complete, _) => break Ok(true),
            (Finding::Refuted(stop), _) => break Err(stop),
            (Finding::Open, _) => agent.wait(POLL_MS / 2).await?,
            (Finding::Lacking(_), Some(setback)) if places.is_ok() => {
                let is_overlay = |cover| page.get(cover).is_some_and(|cover| cover.layer().is_some());
                let covered = camera.covered.filter(|(_, cover)| is_overlay(*cover) && agent.has_patience());
                if let Some((evidence, cover)) = covered.and_then(|(id, cover)| Some((page.get(id)?, cover))) {
                    camera.first_try_at = None;
                    clearer.uncover(agent, evidence, Some(cover), "the evidence").await?;
                } else if camera.may_improve(agent) {
                    may_retry = true;
                    agent.wait(RECAPTURE_MS).await?;
                } else {
                    break Err(setback);
                }
            }
            (Finding::Lacking(_), _) if finder.seek(agent).await? => {}
            (_, Some(setback @ Stop::NoScreenshot(_))) => break Err(setback),
            (Finding::Lacking(why), _) => break Err(Stop::Unproven(why.unwrap_or("the evidence did not stay".into()))),
        }
    };
    agent.spend()?;
    agent.findings.is_counted = true;
    Ok(outcome?)
}

/// `unmet` is the condition that the page fails now.
fn weigh(run: &mut Run, unmet: Option<&String>) -> Finding {
    let page = run.page();
    if awaits_write(run) || (run.document.is_navigating && run.has_patience()) {
        return Finding::Open;
    }
    if let Some((endpoint, _)) = run.traffic.open_write() {
        return Finding::Refuted(Stop::Unproven(format!("the server never answered {endpoint}")));
    }
    if let Err(stop) = verdict::check_wrong_write(run) {
        return Finding::Refuted(stop);
    }
    refusal::hear_objection(run, &page);
    if let Some(refusal) = run.traffic.writes().refusal() {
        if refusal::awaits_retry(run, &refusal) {
            return Finding::Open;
        }
        if refusal.is_clear {
            run.ledger.refuse(refusal.cause.step);
        }
        return Finding::Refuted(Stop::Refused(refusal.reason));
    }
    // While the run lasts, what a timer sends is still read on its way out.
    let is_owed =
        run.owed_step().is_some() && !only_reads(run) && (unmet.is_some() || run.document.comparison.is_none());
    if refusal::awaits_undo(run) || is_owed {
        return Finding::Open;
    }
    match (run.findings.proof, run.expectation().unmet_lasting(&page, &run.downloads)) {
        (Some(proof), None) => weigh_proof(run, proof, unmet.is_none()),
        (_, lasting) => Finding::Lacking(lasting.or(unmet.cloned())),
    }
}

/// The evidence has been seen. It is still to be shown that the run brought it about.
fn weigh_proof(run: &Run, proof: Proof, is_still_there: bool) -> Finding {
    let unproven = |reason: String| Finding::Refuted(Stop::Unproven(reason));
    let (writes, baseline, has_place) = (run.traffic.writes(), run.findings.baseline, run.expectation().has_place());
    // An address, old words and the form's own values may all stand beside bad news.
    let is_weak = !proof.is_fresh
        || refusal::expects_echo(run)
        || run.expect().is_some_and(|it| it.text.is_none() && it.url.is_some());
    if let Some(words) = is_weak.then(|| refusal::misgiving(run, &run.page())).flatten() {
        return unproven(format!("the page says {}", quote_at_length(&words)));
    }
    if !proof.is_fresh && !only_reads(run) {
        if run.findings.quote_answers_question.is_some() {
            return unproven("the quoted evidence was on the page before the last action".into());
        }
        if !baseline.is_some_and(|baseline| writes.accepted_since(baseline.step)) {
            let reason = "the evidence was on the page before the run acted, and the server accepted no write";
            return if run.has_patience() { Finding::Open } else { unproven(reason.into()) };
        }
    }
    // The page that sent it could only guess at the answer. A later page, or a download, comes from the server.
    if let Some((endpoint, has_loaded)) = writes.abandoned(baseline.map_or(0, |it| it.step))
        && !(has_loaded && is_still_there)
        && run.downloads.is_empty()
    {
        return unproven(format!("the page gave up on {endpoint} before the server answered"));
    }
    if let Some(failure) = run.traffic.failed_document().filter(|_| !has_place) {
        return unproven(failure);
    }
    if may_yet_write(run) || (!has_place && is_declared_busy(run) && run.has_patience()) {
        return Finding::Open;
    }
    if run.press.as_ref().is_some_and(|press| press.offers_undo && !run.traffic.wrote_for(press.cause.step)) {
        return unproven("the page offered to undo it, and no write has left".into());
    }
    Finding::Complete
}

/// Whether the last action may still send a write that it has put off.
pub fn may_yet_write(run: &Run) -> bool {
    let Some(((step, acted_at, saves), before)) = run.findings.last_action.zip(run.document.before()) else {
        return false;
    };
    let is_working =
        || indicators(&run.page()).any(|(sign, _)| sign.control().is_some() && before.get(sign.id).is_none());
    let is_put_off = || run.timers.are_running(acted_at, TIMER_MS, run.now) || (run.has_patience() && is_working());
    let is_early = run.may_act_within(acted_at, if saves { LATE_SAVE_MS } else { LATE_WRITE_MS });
    !run.traffic.writes().accepted_since(step)
        && !only_reads(run)
        && (is_early || awaits_socket(run, false) || (!run.traffic.left_for(step) && is_put_off()))
}

fn only_reads(run: &Run) -> bool {
    if let Some(is_question) = run.findings.quote_answers_question {
        return is_question;
    }
    let is_own = |step: u32| run.presses.sign_ins.last().is_none_or(|sign_in| step > *sign_in);
    let has_committed = run.ledger.last_step().is_some_and(is_own)
        || run.findings.baseline.is_some_and(|it| it.has_committed && is_own(it.step));
    // A search or a filter is a press too, and what is read after its answer is the result.
    let is_search = |step: u32| {
        let mut asked = run.trace[..step as usize].iter().rev().take(2);
        let is_named_so = asked.any(|entry| Words::SearchOrSignIn.begin(&fold(&entry.target)));
        run.traffic.left_for(step) && (run.findings.has_read_news || is_named_so)
    };
    let reads_answer = run.trace.last().is_some_and(|last| last.action.reads())
        && run.press.as_ref().is_some_and(|press| is_search(press.cause.step));
    !run.trace.iter().any(|entry| entry.action.works_control())
        || (run.trace.iter().any(|entry| entry.action.reads()) && !has_committed)
        || reads_answer
}
