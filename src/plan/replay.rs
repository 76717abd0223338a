//! A macro: steps that are held to the effects they had, with a model, if there is one, to go on where they fail.

use serde::{Deserialize, Serialize};

use super::model::{Model, is_route_at_fault};
use super::planner::{Planner, Proposal};
use super::setup::Recalled;
use crate::page::quote;
use crate::state::{Effect, Run, Setback, Stop};
use crate::task::Step;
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
        run.script = std::mem::take(&mut recalled.script);
        run.script.evidence = Some(recalled.expect.clone());
        Self { model, has_handed_over: false }
    }
}

fn difference(run: &Run, effect: Effect) -> Option<&'static str> {
    // The evidence will judge the last step.
    let known = run.remembered()?.effect.filter(|_| !run.script.is_at_last())?;
    match () {
        () if run.script.current()?.until().is_some() => None,
        () if known.writes && !run.traffic.wrote_for(run.pending.as_ref()?.cause.step) => {
            Some("sent nothing, where it used to save something")
        }
        () if known.navigates && !effect.navigates => Some("stayed on the page, where it used to open another"),
        () => (!known.writes && effect.writes).then_some("sent something to the server, which it used not to"),
    }
}

impl Planner for Replay {
    /// A person who made a step twice meant it. Nobody vouches for any other.
    fn admit(&mut self, run: &Run, &Proposal { step, risk, earlier }: &Proposal) -> Result<(), Stop> {
        let is_meant = run.script.cue().is_some_and(|cue| cue.by_person) || step.until().is_some();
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
        run.route.has_macro_failed |= is_at_fault && run.traffic.failed_document().is_none();
        if let Some(model) = self.model.as_mut().filter(|_| is_at_fault) {
            model.take_over(run, &setback.reason);
            self.has_handed_over = true;
        }
        self.has_handed_over
    }
}
