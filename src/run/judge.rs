//! From an action's input to its verdict: watching the page until it has had its say.

use super::agent::{Agent, Flow};
use super::driver::Driver;
use super::screenshot::Camera;
use super::settle::{awaits_copy, time_to_settle};
use super::{effect, refusal, verdict};
use crate::guard::Verdict;
use crate::page::{NodeId, NodeRef};
use crate::state::{Pending, Purpose, Run};
use crate::timing::*;

/// Returns once no action is pending.
pub async fn judge(agent: &mut Agent<'_, impl Driver>, camera: &mut Camera) -> Flow {
    let mut has_just_captured = false;
    while let Some(action) = agent.pending.clone() {
        let (step, now) = (action.cause.step, agent.now);
        let wrong = agent.traffic.writes().wrong().filter(|(_, cause)| cause.step == step);
        if let Some(what) = wrong.map(|(withheld, _)| withheld.describe()) {
            match time_to_settle(agent, &action, true) {
                Some(ms) => agent.wait(ms).await?,
                None => verdict::withheld(agent, &action, what)?,
            }
            continue;
        }
        agent.traffic.adopt_slow_writes(step, now);
        if verdict::has_missed(agent, &action)? {
            break;
        }
        let effect = effect::observe(agent, &action);
        let pause = match action.purpose {
            Purpose::Dismissal { overlay } => judge_dismissal(agent, &action, overlay, effect),
            Purpose::Nudge => judge_nudge(agent, &action, effect),
            Purpose::Step | Purpose::Refill => {
                let awaits_undo = refusal::awaits_undo(&mut agent.journal.run);
                // Where a capture outlasts the pause between two, the action would otherwise never get its verdict.
                let may_capture = effect.is_some() && action.may_commit() && !has_just_captured;
                if agent.document.comparison.is_none() && agent.owed_step().is_some() {
                    Some(POLL_MS)
                } else if may_capture && camera.photograph_early(agent).await? {
                    has_just_captured = true;
                    continue;
                } else {
                    judge_step(agent, action, effect, awaits_undo)?
                }
            }
        };
        has_just_captured = false;
        if let Some(ms) = pause {
            agent.wait(ms).await?;
        }
    }
    agent.await_page().await
}

// Each of these gives its verdict, or says how soon to look again.

fn judge_step<D>(
    agent: &mut Agent<D>,
    action: Pending,
    effect: Option<String>,
    awaits_undo: bool,
) -> Flow<Option<u32>> {
    let (run, planner) = (&mut agent.journal.run, &mut *agent.journal.planner);
    let is_under_way = effect.is_some() || run.document.comparison.is_none() || run.traffic.left_for(action.cause.step);
    if let Some(ms) = is_under_way.then(|| time_to_settle(run, &action, effect.is_some())).flatten() {
        return Ok(Some(ms));
    }
    if action.is_fill() {
        verdict::filled(run, &action)?;
        return Ok(None);
    }
    let has_answered = effect.is_some() || effect::elapsed(run, &action) >= NO_EFFECT_OF_ASIDE_MS;
    if (has_answered && refusal::heed_refusal(run, action.cause)?) || awaits_undo || awaits_copy(run) {
        return Ok(Some(POLL_MS));
    }
    match effect {
        Some(_) if planner.awaits(run, effect::outline(run, &action)) => return Ok(Some(POLL_MS)),
        None if effect::may_yet_come(run, &action) => return Ok(Some(POLL_MS)),
        Some(effect) => verdict::changed(run, planner, &action, effect)?,
        None => verdict::unchanged(run, action)?,
    }
    Ok(None)
}

fn judge_dismissal(run: &mut Run, action: &Pending, overlay: NodeId, effect: Option<String>) -> Option<u32> {
    let page = run.page();
    let is_gone =
        !page.get(overlay).is_some_and(|it| it.is_on_screen() && it.subtree().skip(1).any(NodeRef::is_on_screen));
    let is_under_way = is_gone || effect.is_some() || run.traffic.left_for(action.cause.step);
    if let Some(ms) = is_under_way.then(|| time_to_settle(run, action, true)).flatten() {
        return Some(ms);
    }
    match effect {
        _ if is_gone => run.conclude(Verdict::StateChanged, "it is gone"),
        Some(effect) => run.conclude(Verdict::StateChanged, effect),
        None if effect::elapsed(run, action) < CLOSING_MS => return Some(POLL_MS),
        None => run.conclude(Verdict::NoChange, "it is still there"),
    }
    run.renew_patience();
    None
}

fn judge_nudge(run: &mut Run, action: &Pending, effect: Option<String>) -> Option<u32> {
    match effect {
        _ if effect::elapsed(run, action) < NO_EFFECT_OF_ASIDE_MS => return Some(POLL_MS),
        Some(effect) => run.conclude(Verdict::StateChanged, effect),
        None => run.conclude(Verdict::NoChange, "nothing changed"),
    }
    None
}
