//! A macro: steps that are held to the effects they had, with a model, if there is one, to go on where they fail.

use serde::{Deserialize, Serialize};

use super::model::{Model, is_route_at_fault};
use super::planner::{Planner, Proposal};
use super::setup::Recalled;
use crate::page::{Fit, fit, label_key, quote};
use crate::proof::asks_to_sign_in;
use crate::state::{Effect, Run, Setback, Stop};
use crate::task::{Step, Verb, placeholders};
use crate::timing::*;

#[derive(Serialize, Deserialize)]
pub struct Replay {
    pub(super) model: Option<Model>,
    pub(super) has_handed_over: bool,
}

impl Replay {
    pub fn new(run: &mut Run, recalled: &mut Recalled, model: Option<Model>) -> Self {
        run.task.params.extend(recalled.params.clone());
        run.task.files.extend(recalled.files.clone());
        if run.task.sign_in.is_empty() {
            (run.task.sign_in, run.sign_in.is_approved) = (recalled.sign_in.clone(), recalled.is_approved);
        }
        run.task.http_auth = run.task.http_auth.take().or(recalled.http_auth.clone().filter(|_| recalled.is_approved));
        run.task.secrets.iter_mut().for_each(|(name, secret)| secret.totp |= recalled.totp.contains(name));
        run.script = std::mem::take(&mut recalled.script);
        run.script.evidence = Some(recalled.expect.clone());
        Self { model, has_handed_over: false }
    }
}

fn difference(run: &Run, effect: Effect) -> Option<&'static str> {
    // The evidence will judge the last step.
    let known = run.remembered()?.effect.filter(|_| !run.script.is_at_last())?;
    // A page or a view may store something of its own on a first visit, and not again.
    let only_opens = (known.navigates || matches!(run.remembered()?.role.as_deref(), Some("link" | "tab")))
        && run.press.as_ref().is_some_and(|press| !press.commits && press.form.is_empty());
    match () {
        () if run.script.current()?.repeats() => None,
        () if only_opens && (effect.navigates || !known.navigates) => None,
        () if known.writes && !run.traffic.wrote_for(run.pending.as_ref()?.cause.step) => {
            Some("sent nothing, where it used to save something")
        }
        () if known.navigates && !effect.navigates => Some("stayed on the page, where it used to open another"),
        () => (!known.writes && effect.writes).then_some("sent something to the server, which it used not to"),
    }
}

/// Whether the same route could get through with other values, or on another day.
fn is_circumstance(run: &Run, stop: &Stop) -> bool {
    let (page, varies) = (run.page(), |template: &str| placeholders(template).next().is_some());
    if run.traffic.failed_document().is_some() || asks_to_sign_in(&page) {
        return !run.script.is_signing_in();
    }
    let Some(step) = run.script.current() else { return false };
    let has_record = |name: &String| {
        let key = label_key(&run.text(name));
        page.showing(&key).iter().any(|node| fit(node.phrase().text(), &key) == Some(Fit::Whole))
    };
    match stop {
        Stop::NotFound { .. } => varies(step.subject()) || step.within.as_ref().is_some_and(|name| !has_record(name)),
        Stop::OtherPage { .. } | Stop::OtherEffect { .. } | Stop::Declined { .. } | Stop::Dead { .. } => false,
        _ => step.templates().into_iter().chain(run.filled.iter().flat_map(|it| it.step.templates())).any(varies),
    }
}

impl Planner for Replay {
    /// A person who made a step twice meant it. Nobody vouches for any other.
    fn admit(&mut self, run: &Run, &Proposal { step, risk, earlier }: &Proposal) -> Result<(), Stop> {
        let is_meant = run.script.is_by_person() || step.repeats();
        match earlier.filter(|_| risk.is_some() && !is_meant) {
            Some(by) => Err(Stop::MayHaveCommitted { action: run.describe(step), by }),
            None => Ok(()),
        }
    }

    fn before_action(&mut self, run: &Run, step: &Step, is_baseline: bool) {
        self.model.iter_mut().for_each(|model| model.before_action(run, step, is_baseline));
    }

    fn awaits(&self, run: &Run, effect: Effect) -> bool {
        let is_early = run.pending.as_ref().is_some_and(|action| run.since(action.started_at) < KNOWN_EFFECT_MS);
        is_early && difference(run, effect).is_some()
    }

    fn compare(&mut self, run: &Run, effect: Effect) -> Result<(), Stop> {
        let Some((what, step)) = difference(run, effect).zip(run.script.current()) else { return Ok(()) };
        let difference = format!("{} {what}", quote(&run.target_of(step)));
        Err(Stop::OtherEffect { difference, step: run.script.number() })
    }

    fn take_back(&mut self, run: &mut Run, stop: &Stop, setback: &Setback) -> bool {
        // Its values are the user's, so no model may correct them.
        let is_at_fault = is_route_at_fault(run, stop) && run.traffic.writes().refusal().is_none();
        // Nor may one go on past a check that has failed, or begin again what is half done.
        let is_guarded = run.script.is_nested()
            || run.script.current().is_some_and(|it| it.condition().is_some() || it.verb() == Verb::Pause);
        run.route.has_macro_failed |= is_at_fault && !is_circumstance(run, stop);
        if let Some(model) = self.model.as_mut().filter(|_| is_at_fault && !is_guarded && run.items.is_empty()) {
            model.take_over(run, &setback.reason);
            self.has_handed_over = true;
        }
        self.has_handed_over
    }
}
