//! Policy for steps that the user did not write: a model's, a client's, and those of a macro that someone else taught.
//! Nothing that a page, a model or a macro says can widen it.

use url::Url;

use super::agent::{Agent, Flow};
use super::driver::{Ask, Driver};
use super::stake::{Stake, amounts_near};
use super::{act, presets, sign_in};
use crate::browser::{Gesture, Grip};
use crate::guard::{risk_of, risk_unasked};
use crate::page::{Fit, NodeRef, fit, hash, label_key, quote};
use crate::plan::Proposal;
use crate::state::{Run, Source, Stop};
use crate::task::{Action, Key, Risk, Step, Value, Verb, origin_of, placeholders};

/// Permits the step, and the first time notes where it is taken. With `in_part`, its `in` fitted only in part.
pub async fn admit(
    agent: &mut Agent<'_, impl Driver>,
    step: &Step,
    target: Option<NodeRef<'_>>,
    in_part: bool,
) -> Flow<bool> {
    let has_asked = permit(agent, step, target).await?;
    if !has_asked && agent.attempt.taken.is_none() {
        act::note_target(agent, step, target, in_part);
        presets::note(agent, step, target);
        sign_in::set_mark(agent);
    }
    Ok(has_asked)
}

/// Stops a step that may not run on this target. Says whether it has asked the user, and looked again.
pub async fn permit(agent: &mut Agent<'_, impl Driver>, step: &Step, target: Option<NodeRef<'_>>) -> Flow<bool> {
    let can_ask = agent.journal.plan().can_ask;
    let (run, planner) = (&mut agent.journal.run, &mut *agent.journal.planner);
    let (is_approved, is_guest) = (run.script.cue().is_none_or(|cue| cue.by_person), planner.is_guest());
    // Asked at every look, since the page can put another element under the same name.
    if !is_approved {
        forbid(run, step, target, is_guest)?;
    }
    // A name or an amount that has changed since is another question.
    let pressed = target.filter(|_| step.verb() != Verb::Fill);
    let paying = pressed.filter(|button| !is_approved && risk_of(*button) == Some(Risk::Pay));
    let amounts = paying.into_iter().flat_map(amounts_near).map(|amount| amount.text().split(' '));
    let amounts: Vec<_> = amounts.flatten().filter(|word| !word.contains(':')).collect();
    let key = Some(hash((pressed.map(NodeRef::display_name), amounts)));
    if run.attempt.permitted == key {
        return Ok(false);
    }
    // Nothing says what a point does, unless it is on a control.
    let is_blind =
        run.script.point().is_some() && step.verb().works_control() && target.and_then(NodeRef::control).is_none();
    let (action, risk) = (run.describe(step), risk_unasked(step, target, &run.task).or(is_blind.then_some(Risk::Send)));
    let pressed = target.filter(|_| step.verb() != Verb::Hover && (step.verb() != Verb::Fill || risk.is_some()));
    let earlier = run.earlier(pressed.map_or(run.key_of(step), |target| run.commit_of(target)), risk);
    let last_payment = last_allowed_payment(run).filter(|_| risk == Some(Risk::Pay) && !is_guest);
    let unallowed = risk.filter(|risk| !is_approved && (!run.task.allow.contains(risk) || last_payment.is_some()));
    if let Some(risk) = unallowed.filter(|_| is_guest) {
        return Err(Stop::NotAllowed { action, risk, why: "the user does not allow that".into() }.into());
    }
    planner.admit(run, &Proposal { step, risk, earlier })?;
    match (unallowed, last_payment) {
        (None, _) => run.attempt.permitted = key,
        (Some(risk), _) if can_ask => {
            let name = target.map_or(action.clone(), |node| format!("{} {}", step.verb(), quote(&node.display_name())));
            let site = target.map_or(run.task.origins[0].clone(), NodeRef::origin);
            let again = if last_payment.is_some() { " once more" } else { "" };
            let text = format!("{name} on {site}, which may {}{again}", risk.name());
            let stake = Stake::of(run, target, risk);
            if let Some(target) = target {
                agent.driver.perform(Gesture::Reveal(Grip::on(target))).await?;
            }
            agent.take_picture().await?;
            agent.is_unsaved = true;
            agent.save().await?;
            if !agent.driver.ask(Ask { text, is_pause: false, stake }).await? {
                return Err(Stop::NotAllowed { action, risk, why: "it was not approved".into() }.into());
            }
            agent.attempt.permitted = key;
            return agent.look().await.map(|()| true);
        }
        // A model may yet see that it has finished.
        (_, Some(step)) => {
            let why = format!("step {step} may have paid already, and \"payments\" allows no more");
            return Err(Stop::Forbidden { action, why }.into());
        }
        // An address or a place to drop is only guessed at by its words, and there may be a plainer way.
        (Some(risk), None) if run.script.source == Source::Model && matches!(step.verb(), Verb::Goto | Verb::Drag) => {
            let why = format!("by its words it may {}, which \"allow\" does not list", risk.name());
            return Err(Stop::Forbidden { action, why }.into());
        }
        (Some(risk), None) => {
            let why = format!("nobody is there to approve it; add \"{}\" to \"allow\" to let it", risk.name());
            return Err(Stop::NotAllowed { action, risk, why }.into());
        }
    }
    Ok(false)
}

/// Stops a step that no approval could make right.
pub fn forbid(run: &Run, step: &Step, target: Option<NodeRef>, is_guest: bool) -> Result<(), Stop> {
    let action = run.describe(step);
    match (objection(run, step, target, is_guest), destination(step, target)) {
        (Some(why), _) => Err(Stop::Forbidden { action, why }),
        (_, Some(origin)) if !run.task.lists_origin(&origin) => Err(Stop::LeadsAway { action, origin }),
        _ => Ok(()),
    }
}

/// The step that used up the payments that the task allows.
fn last_allowed_payment(run: &Run) -> Option<u32> {
    let may_have_paid =
        |step: &&u32| run.traffic.writes().may_stand(**step) || run.ledger.in_doubt().any(|it| it == **step);
    let mut paid = run.presses.payments.iter().filter(may_have_paid);
    paid.nth(run.task.payments as usize - 1).copied().filter(|_| run.task.allow.contains(&Risk::Pay))
}

fn objection(run: &Run, step: &Step, target: Option<NodeRef>, is_guest: bool) -> Option<String> {
    let is_secret = |name: &&str| run.task.secrets.contains_key(*name);
    let mut secrets = step.templates().into_iter().flat_map(placeholders).filter(is_secret);
    if let Some(secret) = secrets.next() {
        let is_whole_value = matches!(&step.action, Action::Fill { value: Value::Text(text), .. } if run.text(text) == format!("{{{{{secret}}}}}"));
        if !(is_whole_value
            && secrets.next().is_none()
            && target.is_some_and(|field| takes_secret(run, field, secret, is_guest)))
        {
            return Some(format!("the secret \"{secret}\" may go only into its own field, on its own site"));
        }
    }
    if step.verb() == Verb::Type && target.is_some_and(|focus| focus.subtree().any(|node| node.is_secret)) {
        return Some("it would alter a secret in its field".into());
    }
    if let Action::Press { key, .. } = &step.action
        && Key::parse(key).is_some_and(|key| key.control || key.meta || (key.shift && key.name == "Delete"))
        && target.is_some_and(|focus| focus.subtree().any(|node| node.is_secret))
    {
        return Some("it could copy a secret out of its field".into());
    }
    if let Action::Upload { files, .. } = &step.action
        && let named = run.task.files()
        && files.iter().flat_map(|file| run.task.paths(file)).any(|file| !named.contains(&file))
    {
        return Some("the task's \"files\" does not name that file".into());
    }
    let control = target?.control()?;
    match &step.action {
        Action::Click(click) if click.count > 1 && (risk_of(control).is_some() || control.submits_form()) => {
            Some("a double click could do it twice".into())
        }
        // Enter on a checkbox presses the form's button, unseen by policy and by the ledger.
        Action::Press { key, .. } if Key::parse(key).is_some_and(|key| key.name == "Enter") => {
            let submits = control.form().is_some() && control.role().is_field() && !control.is_text_entry();
            submits.then(|| "it could submit the form; click the form's button".into())
        }
        _ => None,
    }
}

/// The origin that a link or a form leads to.
fn destination(step: &Step, target: Option<NodeRef>) -> Option<String> {
    let control = target?.control().filter(|_| matches!(step.verb(), Verb::Click | Verb::Press | Verb::Extract))?;
    let form = control.form().filter(|_| control.submits_form() || step.verb() == Verb::Press);
    let own = control.facts().attribute("href").or(control.facts().attribute("formaction"));
    let address = own.or(form.and_then(|form| form.facts().attribute("action")))?;
    let base = Url::parse(&control.origin()).or(Url::parse(&control.page.url)).ok()?;
    origin_of(base.join(address).ok()?.as_str())
}

fn takes_secret(run: &Run, field: NodeRef, secret: &str, is_guest: bool) -> bool {
    let names = || field.names().into_iter().chain([field.display_name()]);
    let is_named = |label: &String| names().any(|name| fit(&name, &label_key(label)) == Some(Fit::Whole));
    let own_field = run.task.secrets.get(secret).and_then(|secret| secret.field.as_ref());
    (field.is_input(&["password"]) || own_field.is_some_and(is_named))
        && run.task.secret_belongs_on(secret, &field.origin(), !is_guest)
}
