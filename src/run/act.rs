//! Journalling an action, with all that its verdict will need to know of the page before it.

use super::agent::{Agent, Flow};
use super::driver::Driver;
use super::{effect, refusal, rehearsal, values};
use crate::fill::{self, Gap, Want};
use crate::guard::{Motive, risk_of, risk_unasked};
use crate::page::{Locator, NodeRef, Role, label_key, quote};
use crate::proof::signs_in;
use crate::state::{Landmark, Purpose, Run, Source, Stop, Taken};
use crate::task::{Action, Step, Value, Verb};

/// Of one `until`, since a page may have no end of new states.
const MOST_REPEATS: u32 = 1000;
const MOST_WORDS: usize = 40;
const LONGEST_NAME: usize = 200;

/// Makes the step's action the pending one. Its input is the caller's to give.
pub async fn begin(
    agent: &mut Agent<'_, impl Driver>,
    step: &Step,
    purpose: Purpose,
    target: Option<NodeRef<'_>>,
) -> Flow {
    check_round(agent, step)?;
    check_budget(agent)?;
    let signs_in = agent.script.is_signing_in() && agent.script.is_by_person();
    let motive = if signs_in && step.verb() != Verb::Fill { Motive::SignIn } else { motive_of(step, target) };
    if agent.journal.plan().is_dry_run && motive != Motive::SignIn {
        rehearsal::check_action(agent, step, target)?;
        if motive == Motive::Press {
            agent.take_picture().await?;
        }
    }
    let (run, planner) = (&mut agent.journal.run, &mut *agent.journal.planner);
    let (page, key, now, follows_fill) = (run.page(), run.key_of(step), run.now, run.follows_fill());
    values::forget_sent(run);
    let is_retry = run.attempt.dead.is_some() || run.attempt.resends > 0 || purpose == Purpose::Refill;
    let source = if is_retry { Source::Recovery } else { run.script.source };
    let number = run.record(step.verb(), run.target_of(step), source)?;

    let is_own = |layer: &NodeRef| {
        layer.role() == Role::Dialog || target.is_some_and(|it| run.document.is_own_layer(*layer, it))
    };
    let layer = target.and_then(NodeRef::layer).filter(is_own);
    run.document.own_layers.extend(layer.map(|layer| layer.id));
    run.document.previous = Some(page.clone());
    let is_press = matches!(step.verb(), Verb::Click | Verb::Press);
    let form = if is_press { values::sent_by(run, target, &page) } else { Vec::new() };
    run.gate.bind(&Vec::from_iter(form.iter().map(|step| run.key_of(step))));

    let (control, is_click) = (target.and_then(NodeRef::control), step.verb() == Verb::Click);
    let submits = control.is_some_and(NodeRef::submits_form);
    // Enter in a field presses the form's first button.
    let is_risky = step.activates() || (is_click && target.and_then(risk_of).is_some());
    let is_button = is_click && control.is_some_and(|it| it.role() == Role::Button);
    let commits = is_risky || submits || (is_button && run.script.is_at_last() && step.until().is_none() && !is_retry);
    let (places, sends) = (run.places(&page).unwrap_or_default(), (is_button || is_risky) && !form.is_empty());
    let is_baseline = run.findings.mark(&places, &page, number, commits, sends);
    planner.before_action(run, step, is_baseline);

    let words = step.templates().into_iter().map(|text| run.task.render(text).to_string());
    run.words.extend(words.filter(|words| words.len() < LONGEST_NAME));
    run.words.drain(..run.words.len().saturating_sub(MOST_WORDS));
    run.presses.sign_ins.extend((signs_in && motive == Motive::Fill).then_some(number));
    let commit = target.map_or(key, |target| run.commit_of(target));
    let action = run.begin(key, motive, purpose, target);
    (action.commit, action.is_risky, action.submits) = (commit, is_risky, submits);
    let (cause, risk) = (action.cause, risk_unasked(step, target, &run.task));
    run.route.risks.extend(risk);
    run.presses.begin(cause, target, risk);
    if motive == Motive::Fill {
        run.typing_since = if follows_fill { run.typing_since } else { now };
    } else if step.verb() != Verb::Hover {
        refusal::listen_to(run, cause, form, is_risky || submits, target, &page);
        let first = run.attempt.dead.is_some().then(|| run.attempt.tries.map_or((number, now), |it| (it.0, it.1)));
        run.gate.first_try = first.map(|(step, _)| step);
        run.attempt.tries = Some(first.map_or((number, now, now), |(step, at)| (step, at, now)));
    }
    Ok(())
}

fn motive_of(step: &Step, target: Option<NodeRef>) -> Motive {
    let control = target.map(|target| target.control().unwrap_or(target));
    let presses = step.activates() || (step.verb() == Verb::Click && control.is_some_and(|it| !it.role().is_field()));
    match step.verb() {
        Verb::Fill => Motive::Fill,
        _ if presses && control.is_some_and(signs_in) => Motive::SignIn,
        _ => Motive::Press,
    }
}

/// Before the first action: stops if the steps that are left cannot all be taken. A value that is right costs nothing.
fn check_budget(run: &Run) -> Result<(), Stop> {
    let is_first = || !run.trace.iter().any(|entry| entry.action.works_control());
    let Some(budget) = run.task.budget.filter(|_| !run.script.source.improvises() && is_first()) else { return Ok(()) };
    let page = run.page();
    let is_right = |step: &Step| {
        let field =
            |(locator, want): (Locator, Want)| Some((fill::field_at(*locator.find(&page)?.nodes.first()?), want));
        values::wish(run, step, &page)
            .and_then(field)
            .is_some_and(|(field, want)| fill::gap(&field, &want) == Gap::None)
    };
    let left = run.script.steps.get(run.script.number().unwrap_or(1) as usize..).unwrap_or_default();
    let room = budget.saturating_sub(run.observations) as usize;
    if left.len() < room {
        return Ok(());
    }
    let needed =
        run.observations + 1 + left.iter().filter(|step| step.until().is_none() && !is_right(step)).count() as u32;
    if needed > budget { Err(Stop::SmallBudget { needed, budget }) } else { Ok(()) }
}

/// Stops an `until` that has come round to a state that it has seen.
fn check_round(run: &mut Run, step: &Step) -> Result<(), Stop> {
    let Some(until) = step.until().filter(|_| run.attempt.dead.is_none() && run.attempt.misses == 0) else {
        return Ok(());
    };
    let state = run.document.digest();
    if let Some(period) = run.attempt.rounds.period(state) {
        return Err(Stop::Circles { target: quote(&run.target_of(step)), period, until: quote(&run.text(until)) });
    }
    run.attempt.repeats += 1;
    if run.attempt.repeats > MOST_REPEATS && run.task.budget.is_none() {
        let why = format!("{MOST_REPEATS} clicks have not shown {}", quote(&run.text(until)));
        return Err(Stop::Loop { action: run.describe(step), why });
    }
    run.attempt.rounds.record(state, 0, String::new());
    Ok(())
}

/// Notes for the route where the current step is taken, and on what.
pub fn note_target(run: &mut Run, step: &Step, target: Option<NodeRef>, in_part: bool) {
    let words = |text: String| Some(run.task.parameterise(&text)).filter(|text| text.len() < LONGEST_NAME);
    let is_news = |name: &String| step.verb() != Verb::Press && label_key(name) != label_key(step.subject());
    let seen = Landmark {
        path: Landmark::pattern_of(&run.page().url, &run.task.param_values()),
        role: target.map(NodeRef::role).filter(|role| *role != Role::Generic).map(|role| role.name().into()),
        name: target.map(NodeRef::display_name).and_then(words).filter(is_news),
        under: target.and_then(NodeRef::heading).and_then(words),
        in_part,
        ..Landmark::default()
    };
    let step = step.clone();
    if let Action::Fill { value: Value::Text(text), .. } = &step.action
        && target.is_some_and(|field| field.is_input(&["password"]))
        && !run.route.passwords.contains(text)
    {
        run.route.passwords.push(text.clone());
    }
    let (by_person, has_pin) = run.script.cue().map_or((false, false), |cue| (cue.by_person, cue.pin.is_some()));
    let from = run.script.source.improvises().then(|| run.document.digest());
    if has_pin {
        let flaw = format!("no words single out the target of {}", run.describe(&step));
        run.route.flaw.get_or_insert(flaw);
        run.route.has_pin = true;
    }
    let signs_in = motive_of(&step, target) == Motive::SignIn;
    (run.attempt.taken, run.attempt.address) =
        (Some(Taken { step, seen, by_person, signs_in, from }), effect::address_of(&run.page()));
}
