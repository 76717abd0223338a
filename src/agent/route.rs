//! The route that a run takes: noted for learning, and compared with the macro that it replays.

use serde::{Deserialize, Serialize};

use super::claim::{ANSWER, lasting_part};
use super::flight::Flight;
use super::run::{Flow, POLL_MS};
use super::{Need, Run, Source, Status};
use crate::observation::{Found, Match, NodeRef, Observation, Role, fold, label_key, quote};
use crate::plan::{Effect, Landmark, Prediction, path_of};
use crate::task::{Action, Expect, Risk, Step, Value, placeholders};

/// How long after an action the write or the page that it is known to bring may come.
const EFFECT_MS: u32 = 2000;
/// The secret that stands for a password which the task gave in plain text.
const PASSWORD: &str = "password";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Learning {
    /// Learned in place of a question's quote, which holds an answer that will differ next time.
    pub read_label: Option<String>,
    pub route: Vec<Taken>,
    pub risks: Vec<Risk>,
    pub macro_failed: bool,
    /// A step was aimed at a node that no words single out.
    pub has_pin: bool,
    /// A step that may have mattered showed no effect, so no replay could verify it.
    pub has_gap: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Taken {
    pub step: Step,
    pub seen: Landmark,
    pub by_person: bool,
    /// The state that a model took it from.
    pub from: Option<u64>,
}

/// What a finished run has to teach.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lesson {
    pub goal: String,
    pub is_complete: bool,
    /// The macro that was replayed, and whether the fault was its own if it did not get through.
    pub replayed: Option<(String, bool)>,
    /// Empty unless it can be replayed.
    pub route: Vec<Taken>,
    pub expect: Expect,
    pub has_used_model: bool,
    pub needed_screenshots: bool,
}

impl Run {
    pub fn lesson(&self) -> Option<Lesson> {
        if self.plan.is_dry_run {
            return None;
        }
        let recalled = self.plan.recalled.as_ref();
        let mut expect = self.expect().cloned().unwrap_or_default();
        if self.has_client() {
            expect.templates_mut().for_each(|text| *text = self.task.parameterise(text));
        }
        if self.claim.is_some() && self.task.expect.is_none() {
            expect.text = self.learning.read_label.clone().or(expect.text.as_deref().map(lasting_part));
        }
        // An answer that the model worked out would not come from a replay.
        let is_worked_out = self.dialogue.turns > 0 && self.data.contains_key(ANSWER) && self.data.len() == 1;
        let is_replayable = !(self.learning.has_pin || self.learning.has_gap || is_worked_out);
        Some(Lesson {
            goal: recalled.map(|recalled| &recalled.goal).or(self.task.goal.as_ref())?.clone(),
            is_complete: self.report().status == Status::Complete,
            replayed: recalled.map(|recalled| (recalled.id.clone(), self.learning.macro_failed)),
            route: if is_replayable { self.route() } else { Vec::new() },
            expect,
            has_used_model: self.dialogue.turns > 0 || self.has_client(),
            needed_screenshots: self.learning.has_pin,
        })
    }

    /// A client names its parameters only at the end. A route that never used one of them would ignore it next time.
    fn route(&self) -> Vec<Taken> {
        let mut route = self.learning.route.clone();
        if !self.has_client() {
            return route;
        }
        for Taken { step, seen, .. } in &mut route {
            let texts = step.templates_mut().into_iter().chain(&mut seen.name).chain(&mut seen.under);
            texts.for_each(|text| *text = self.task.parameterise(text));
            seen.path = Landmark::pattern_of(&seen.path, &self.task.param_values());
        }
        let used = || route.iter().flat_map(|taken| taken.step.templates()).flat_map(placeholders);
        if self.task.params.keys().all(|name| used().any(|used| used == name)) { route } else { Vec::new() }
    }

    fn remembered(&self) -> Option<&Landmark> {
        self.script.cue()?.seen.as_ref()
    }

    /// A macro's step waits for its own page, and is not tried on another.
    pub(super) fn await_remembered_page(&mut self, step: &Step, page: &Observation) -> Flow {
        match self.remembered().filter(|seen| !seen.is_at(&page.url) && step.verb() != "goto") {
            None => Ok(()),
            Some(_) if self.has_patience() => Err(Need::Wait(POLL_MS)),
            Some(seen) => Err(self.stop(
                Status::Blocked,
                format!("the macro expects to be at {}, and the page is {}", seen.path, path_of(&page.url)),
            )),
        }
    }

    /// Keeps only the matches that are what the macro saw, and not merely like it.
    pub(super) fn recognise<'a>(&self, mut found: Found<'a>, template: &str) -> Option<Found<'a>> {
        let Some(seen) =
            self.remembered().filter(|_| self.script.current().is_some_and(|step| step.subject() == template))
        else {
            return Some(found);
        };
        let key = |template: &String| label_key(&self.task.render(template).to_string());
        // A match that was whole takes no less: "Mary Ann Lee" is not "Ann Lee".
        let has_parameter = |template: &str| placeholders(template).next().is_some();
        if found.is_in_part && !seen.in_part && self.script.current()?.within.as_deref().is_some_and(has_parameter) {
            return None;
        }
        let is_sure = found.quality > Match::PartOfName || (has_parameter(template) && seen.name.is_some());
        let page = found.nodes[0].page;
        let is_elsewhere = |node: &NodeRef| {
            let under = seen.under.as_ref().map(key);
            let still_has_it =
                page.nodes().any(|heading| heading.role() == Role::Heading && Some(label_key(heading.text())) == under);
            still_has_it && node.heading().map(|heading| label_key(&heading)) != under
        };
        let is_kind = |node: &NodeRef| {
            seen.role
                .as_deref()
                .and_then(Role::parse)
                .is_none_or(|role| role.is_field() == node.role().is_field() || !node.is_control())
        };
        found.nodes.retain(|node| {
            is_kind(node) && (is_sure || seen.name.as_ref().map(key) == Some(label_key(&node.display_name())))
        });
        // Under another heading it will do only if it is the one match, and harmless.
        if found.nodes.iter().any(|node| !is_elsewhere(node))
            || found.nodes.iter().any(|node| crate::guard::risk_of(*node).is_some())
        {
            found.nodes.retain(|node| !is_elsewhere(node));
        }
        (!found.nodes.is_empty()).then_some(found)
    }

    /// Asks policy about the current step, and notes where it is taken, and on what.
    pub(super) fn admit(&mut self, step: &Step, target: Option<NodeRef>, page: &Observation) -> Flow {
        self.permit(step, target)?;
        if self.attempt.taken.is_none() {
            self.note_target(step, target, page);
        }
        Ok(())
    }

    fn note_target(&mut self, step: &Step, target: Option<NodeRef>, page: &Observation) {
        let words = |text: &str| self.task.parameterise(text);
        let name = target
            .map(|node| words(&node.display_name()))
            .filter(|name| step.verb() != "press" && label_key(name) != label_key(step.subject()));
        let seen = Landmark {
            path: Landmark::pattern_of(&page.url, &self.task.param_values()),
            role: target.map(NodeRef::role).filter(|role| *role != Role::Generic).map(|role| role.name().into()),
            name: name.filter(|name| name.len() < 200),
            under: target
                .and_then(NodeRef::heading)
                .map(|heading| words(&heading))
                .filter(|heading| heading.len() < 200),
            in_part: self.visit.approach.is_in_part,
            effect: None,
        };
        let mut step = step.clone();
        if let Action::Fill { value: Value::Text(text), .. } = &mut step.action
            && target.is_some_and(|field| field.is_input(&["password"]))
            && placeholders(text).next().is_none()
        {
            *text = format!("{{{{{PASSWORD}}}}}");
        }
        let by_person = self.script.cue().is_some_and(|cue| cue.by_person);
        let from = self.script.source.is_planner().then(|| self.digest());
        self.learning.has_pin |= self.script.cue().is_some_and(|cue| cue.pin.is_some());
        self.attempt.taken = Some(Taken { step, seen, by_person, from });
        self.attempt.address = fold(page.url.split('#').next().unwrap_or_default());
    }

    /// Notes what the action did, and says how that differs from what was foreseen.
    pub(super) fn compare_effect(&mut self, flight: &Flight, page: &Observation) -> Flow<Option<String>> {
        let navigates = self.attempt.address != fold(page.url.split('#').next().unwrap_or_default());
        let effect = Effect { navigates, writes: self.traffic.wrote_promptly_for(flight.step) };
        let has_written = self.traffic.wrote_for(flight.step);
        let difference = match (self.remembered().and_then(|seen| seen.effect), self.dialogue.prediction) {
            // The evidence will judge the last step.
            _ if self.script.is_at_last() || flight.is_repeating => None,
            (Some(known), _) if known.writes && !has_written => Some("sent nothing, where it used to save something"),
            (Some(known), _) if known.navigates && !navigates => {
                Some("stayed on the page, where it used to open another")
            }
            (Some(known), _) if !known.writes && effect.writes => {
                Some("sent something to the server, which it used not to")
            }
            _ if self.script.source != Source::Model || !self.script.later().is_empty() => None,
            (_, Prediction::OpensPage) if !navigates => Some("did not open another page, as was predicted"),
            (_, Prediction::Saves) if !self.traffic.left_for(flight.step) => {
                Some("sent nothing to the server, though that was predicted")
            }
            _ => None,
        };
        if difference.is_some() && self.script.source == Source::Macro && self.now - flight.started_at < EFFECT_MS {
            return Err(Need::Wait(POLL_MS));
        }
        if let Some(taken) = &mut self.attempt.taken {
            taken.seen.effect = Some(effect);
        }
        Ok(difference.map(|difference| format!("{} {difference}", quote(&self.trace[flight.step as usize - 1].target))))
    }
}
