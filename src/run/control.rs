//! The steps that look at the page and do nothing to it: `read`, `if`, `expect` and `pause`. Each returns when it is
//! done, or when it has waited and is to be tried again.

use super::agent::{Agent, Flow};
use super::candidates::listed;
use super::driver::{Ask, Driver};
use super::find::Finder;
use super::settle::{is_arriving, is_early_to_read};
use super::{permit, values};
use crate::guard::{Cause, Motive};
use crate::page::{Observation, Wanted, quote};
use crate::state::{BlockKind, Run, Stop};
use crate::task::{Step, Verb};

pub async fn read(agent: &mut Agent<'_, impl Driver>, step: &Step, key: &str, finder: &mut Finder) -> Flow {
    let locator = agent.locator_of(step, Wanted::Field);
    let read = |page: &Observation| page.read(&locator.query, locator.within.as_deref());
    let (readings, is_partial) = read(&agent.page());
    let is_unchanged = |run: &Run| run.document.previous.as_ref().is_some_and(|it| read(it).0 == readings);
    if agent.wait_if(|run| is_early_to_read(run, || is_unchanged(run))).await? {
        return Ok(());
    }
    let target = locator.describe();
    match &locator.pick(readings.clone())[..] {
        [] if finder.seek(agent).await? => {}
        [] => return Err(Stop::NoValue(target).into()),
        _ if finder.await_better(agent, &locator, is_partial).await? => {}
        [_] if permit::admit(agent, step, None, false).await? => {}
        [reading] => {
            let target = agent.target_of(step);
            agent.note(Verb::Read, target, format!("read {}", quote(reading)))?;
            agent.findings.has_read_news = agent.document.previous.is_some() && !is_unchanged(agent);
            keep_reading(agent, key, reading);
            agent.next_step();
        }
        several => {
            let values = listed(several.iter().map(|reading| quote(reading)));
            return Err(Stop::SeveralValues { target, count: several.len(), values }.into());
        }
    }
    Ok(())
}

fn keep_reading(run: &mut Run, key: &str, reading: &str) {
    run.data.texts.insert(key.into(), reading.into());
    if let Some(item) = run.items.last_mut().filter(|item| item.last_step.is_none()) {
        item.data.insert(key.into(), reading.into());
    }
    // A page may show a secret, which a model or a client is not shown, and must not be able to carry elsewhere.
    if !run.script.source.improvises() {
        run.task.bound.insert(key.into(), reading.into());
    }
}

/// Where the page fails the step's condition, in words.
fn unmet(run: &Run, step: &Step) -> Option<String> {
    run.condition_of(step)?.find(&run.page(), &run.downloads).err()
}

pub async fn branch(agent: &mut Agent<'_, impl Driver>, step: &Step, then: &[Step], otherwise: &[Step]) -> Flow {
    let is_early = |run: &Run| is_arriving(run) || is_early_to_read(run, || false);
    if agent.wait_if(is_early).await? || permit::admit(agent, step, None, false).await? {
        return Ok(());
    }
    let (target, unmet) = (agent.target_of(step), unmet(agent, step));
    let steps = if unmet.is_none() { then } else { otherwise };
    agent.note(Verb::If, target, unmet.map_or("yes".into(), |why| format!("no: {why}")))?;
    let by_person = agent.script.is_by_person();
    agent.leave_step(|script| script.enter(BlockKind::Branch, steps.to_vec(), by_person));
    Ok(())
}

pub async fn expect(agent: &mut Agent<'_, impl Driver>, step: &Step, finder: &mut Finder) -> Flow {
    // Any page that is still empty lacks a text.
    let is_absence = step.condition().is_some_and(|condition| condition.gone.is_some());
    match unmet(agent, step) {
        Some(_) if finder.seek(agent).await? => {}
        Some(why) => return Err(Stop::Unproven(why).into()),
        None if agent.wait_if(|run| is_absence && is_arriving(run)).await? => {}
        None if permit::admit(agent, step, None, false).await? => {}
        None => {
            let target = agent.target_of(step);
            agent.note(Verb::Expect, target, "it holds")?;
            agent.next_step();
        }
    }
    Ok(())
}

pub async fn pause(agent: &mut Agent<'_, impl Driver>, step: &Step) -> Flow {
    let text = agent.target_of(step);
    if !agent.journal.plan().can_ask {
        return Err(
            Stop::Impossible(format!("the task pauses for a person, and nobody is there: {}", quote(&text))).into()
        );
    }
    // The person may leave this document, and the next one then comes here again.
    if agent.attempt.permitted.is_none() {
        permit::admit(agent, step, None, false).await?;
        let number = agent.note(Verb::Pause, text.clone(), "a person was asked")?;
        let motive = if agent.script.is_signing_in() { Motive::SignIn } else { Motive::Aside };
        let (cause, now) = (Cause { step: number, key: agent.key_of(step), motive }, agent.now);
        agent.traffic.begin(cause, now);
        agent.presses.begin(cause, None, None);
    }
    agent.save().await?;
    if !agent.driver.ask(Ask { text, is_pause: true, stake: Default::default() }).await? {
        return Err(Stop::Cancelled("the user stopped the run at its pause".into()).into());
    }
    agent.next_step();
    agent.look().await?;
    // What the person has changed stays so.
    let page = agent.page();
    agent.filled = agent.filled.iter().filter(|it| values::lost(agent, it, &page).is_none()).cloned().collect();
    Ok(())
}
