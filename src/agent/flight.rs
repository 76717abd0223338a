//! An action from its entry in the trace to its verdict.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::progress::Attempt;
use super::recover::NOTHING_MUCH_MS;
use super::run::{Flow, POLL_MS};
use super::{Contact, Need, Run, Source, Status, Verdict};
use crate::guard::{Cause, Motive, Setting, Trial, commit_key, risk_unasked};
use crate::observation::{NodeId, NodeRef, Observation, Role, hash, quote};
use crate::proof::signs_in;
use crate::task::{Action, Click, Key, Step};

const DISMISSAL_MS: u32 = 1500;
const MOST_MISSES: u8 = 8;
/// Of the page's text, against which a model's evidence must be new.
const LONGEST_MEMORY: usize = 500_000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Flight {
    /// Its number in the trace.
    pub step: u32,
    pub deed: u64,
    motive: Motive,
    pub purpose: Purpose,
    pub started_at: u32,
    pub target: Option<NodeId>,
    pub is_fill: bool,
    /// It pays, sends or deletes, so that its arrival alone forbids another try.
    pub is_risky: bool,
    pub submits: bool,
    /// One round of an `until`.
    pub is_repeating: bool,
    /// Its name in the ledger.
    pub commit: u64,
    state_before: u64,
    /// The worker let its input through. An action without this never reached the page.
    pub was_sent: bool,
    /// It may have sent a request that nobody saw.
    pub was_unwatched: bool,
    pub contact: Option<Contact>,
    /// What it did beyond the DOM: a dialog, a download, a tab; or what a fill read back.
    pub outside_effect: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Purpose {
    Step,
    /// Puts back a value that the page lost.
    Refill,
    Dismissal {
        overlay: NodeId,
    },
    /// A rung of the recovery ladder.
    Nudge,
}

impl Flight {
    pub fn cause(&self) -> Cause {
        Cause { step: self.step, deed: self.deed, motive: self.motive }
    }

    pub fn is_step(&self) -> bool {
        self.purpose == Purpose::Step
    }

    pub fn may_commit(&self) -> bool {
        self.is_step() && !self.is_fill && !matches!(self.contact, Some(Contact::Covered(_) | Contact::Missed))
    }
}

fn motive_of(step: &Step, target: Option<NodeRef>) -> Motive {
    let presses = match &step.action {
        Action::Fill { .. } => return Motive::Fill,
        Action::Click(_) => target.is_some_and(|it| it.control().is_none_or(|it| !it.role().is_field())),
        Action::Press { key, .. } => Key::parse(key).is_some_and(|key| key.activates()),
        _ => false,
    };
    let control = target.map(|target| target.control().unwrap_or(target));
    if presses && control.is_some_and(signs_in) { Motive::SignIn } else { Motive::Press }
}

impl Run {
    pub(super) fn deed_of(&self, step: &Step) -> u64 {
        hash((step.verb(), self.target_of(step)))
    }

    /// Traces a step's action and takes note of the page before it.
    pub(super) fn launch(&mut self, step: &Step, purpose: Purpose, target: Option<NodeRef>) -> Flow {
        let state = self.visit.state.clone().expect("a look comes before any action");
        let is_repeating = matches!(step.action, Action::Click(Click { until: Some(_), .. }));
        if is_repeating && self.attempt.dead.is_none() && self.attempt.misses == 0 {
            self.check_for_cycle(step, self.visit.watch.digest(&state))?;
        }
        let motive = motive_of(step, target);
        self.rehearse(step, target, motive)?;
        self.turn_over();
        let is_retry = self.attempt.dead.is_some() || self.attempt.resends > 0 || purpose == Purpose::Refill;
        let follows_fill = self.trace.last().is_some_and(|entry| entry.action == "fill");
        let number = self.record(
            step.verb(),
            self.target_of(step),
            if is_retry { Source::Recovery } else { self.script.source },
        )?;
        let submits = target.and_then(NodeRef::control).is_some_and(NodeRef::submits_form);
        let is_risky = self.is_risky(step, target);
        if let Some(layer) = target.and_then(|target| {
            target.layer().filter(|layer| layer.role() == Role::Dialog || self.is_own_layer(*layer, target))
        }) {
            self.visit.own_layers.push(layer.id);
        }
        self.visit.previous = Some(state.page.clone());
        let form =
            if matches!(step.verb(), "click" | "press") { self.sent_by(target, &state.page) } else { Vec::new() };
        self.gate.bind(&Vec::from_iter(form.iter().map(|step| self.deed_of(step))));
        let is_button =
            step.verb() == "click" && target.and_then(NodeRef::control).is_some_and(|it| it.role() == Role::Button);
        let commits = is_risky || submits || (is_button && self.script.is_at_last() && !is_repeating && !is_retry);
        self.mark_baseline(&state.page, number, commits, (is_button || is_risky) && !form.is_empty());
        self.listening.note_words(step.templates().into_iter().map(|text| self.task.render(text).to_string()));
        let cause = Cause { step: number, deed: self.deed_of(step), motive };
        if motive == Motive::Fill {
            self.typing_since = if follows_fill { self.typing_since } else { self.now };
        } else if step.verb() != "hover" {
            self.listen_to(cause, form, is_risky || submits, target, &state.page);
            let (first, first_at, _) = self.attempt.tries.unwrap_or((number, self.now, 0));
            let has_tried = self.attempt.dead.is_some();
            self.attempt.tries =
                Some(if has_tried { (first, first_at, self.now) } else { (number, self.now, self.now) });
            self.gate.first_try = has_tried.then_some(first);
        }
        if self.plan.has_model && !matches!(step.verb(), "fill" | "hover") {
            let shown = state.page.root().folded();
            self.seen_before = shown[..shown.floor_char_boundary(LONGEST_MEMORY)].into();
        }
        let risk = risk_unasked(step, target, &self.task);
        self.learning.risks.extend(risk);
        self.presses.begin(cause, target, risk);
        let flight = self.take_off(cause, purpose, target);
        (flight.is_repeating, flight.commit) = (is_repeating, target.map_or(flight.deed, commit_key));
        (flight.is_fill, flight.is_risky, flight.submits) =
            (matches!(step.action, Action::Fill { .. }), is_risky, submits);
        Ok(())
    }

    fn check_for_cycle(&mut self, step: &Step, digest: u64) -> Flow {
        let Some(period) = self.attempt.visited.visit(digest) else { return Ok(()) };
        let until = match &step.action {
            Action::Click(Click { until: Some(text), .. }) => self.task.render(text).to_string(),
            _ => String::new(),
        };
        let reason = format!(
            "{} leads round the same {period} states, and none shows {}",
            quote(&self.target_of(step)),
            quote(&until)
        );
        Err(self.stop(Status::Stalled, reason))
    }

    pub(super) fn take_off(&mut self, cause: Cause, purpose: Purpose, target: Option<NodeRef>) -> &mut Flight {
        let Cause { step, deed, motive } = cause;
        let state = self.visit.state.clone().expect("a look comes before any action");
        let state_before = self.visit.watch.digest(&state);
        self.visit.trial = Some(Trial::new(state, target, self.now));
        self.visit.stirred_at = 0;
        // What leaves the page during a nudge may be the dead action's, come late.
        if purpose != Purpose::Nudge {
            self.traffic.begin(cause, self.now);
        }
        self.flight.insert(Flight {
            step,
            deed,
            motive,
            purpose,
            started_at: self.now,
            target: target.map(|node| node.id),
            is_fill: false,
            is_risky: false,
            submits: false,
            is_repeating: false,
            commit: deed,
            state_before,
            was_sent: false,
            was_unwatched: false,
            contact: None,
            outside_effect: None,
        })
    }

    pub(super) fn pronounce(&mut self, step: u32, verdict: Verdict, evidence: String) {
        let entry = &mut self.trace[step as usize - 1];
        (entry.result, entry.evidence) = (Some(verdict), Some(evidence));
        self.visit.unsaved = true;
    }

    pub(super) fn land(&mut self, verdict: Verdict, evidence: String) {
        if let Some(flight) = self.flight.take() {
            self.pronounce(flight.step, verdict, evidence);
        }
    }

    pub(super) fn conclude_by_dialog(&mut self) {
        if let Some(effect) = self.flight.as_ref().and_then(|flight| flight.outside_effect.clone()) {
            self.land(Verdict::StateChanged, effect);
        }
    }

    /// Returns `Ok` once no action is in flight.
    pub(super) fn judge(&mut self, page: &Rc<Observation>) -> Flow {
        let Some(flight) = self.flight.clone() else { return Ok(()) };
        self.mend_wrong_write(&flight, page)?;
        self.traffic.adopt_slow_writes(flight.step, self.now);
        let is_resumed = self.visit.trial.is_none();
        let has_traffic = self.traffic.left_for(flight.step);
        match &flight.contact {
            None if !flight.was_sent && !has_traffic => {
                return self.miss(&flight, "the page changed before the action reached it");
            }
            Some(Contact::Covered(_)) => {
                return self.miss(&flight, "something came over the target; nothing reached the page");
            }
            Some(Contact::Missed) if !has_traffic || flight.is_fill => {
                return self.miss(&flight, "the target moved or went; nothing reached it");
            }
            Some(Contact::Refused(reason)) => {
                self.land(Verdict::Error, reason.clone());
                return Err(self.stop(Status::Blocked, reason.clone()));
            }
            _ => {}
        }
        let effect = self.effect_of(&flight, page);
        let elapsed = self.now - self.visit.acted_at.max(flight.started_at);
        match flight.purpose {
            Purpose::Dismissal { overlay } => self.judge_dismissal(&flight, page.get(overlay), effect, elapsed, page),
            Purpose::Nudge if elapsed < NOTHING_MUCH_MS => Err(Need::Wait(POLL_MS)),
            Purpose::Nudge => {
                let verdict = if effect.is_some() { Verdict::StateChanged } else { Verdict::NoChange };
                self.land(verdict, effect.unwrap_or("nothing changed".into()));
                Ok(())
            }
            Purpose::Step | Purpose::Refill => {
                self.hear_undo_offer(page);
                if is_resumed && self.owed_step().is_some() {
                    return Err(Need::Wait(POLL_MS));
                }
                if effect.is_some() && flight.is_step() && self.script.is_at_last() && !flight.is_fill {
                    self.prove_early(page)?;
                }
                if effect.is_some() || is_resumed || has_traffic {
                    self.settle(&flight, page, effect.is_some())?;
                }
                if !flight.is_fill && (effect.is_some() || elapsed >= NOTHING_MUCH_MS) {
                    self.hear_objection(page);
                    self.heed_refusal(flight.cause(), Some(flight.commit))?;
                }
                match effect {
                    _ if flight.is_fill => self.conclude_fill(&flight, page, is_resumed),
                    Some(effect) => self.conclude_change(&flight, effect, page),
                    None => self.conclude_no_change(flight, elapsed, page),
                }
            }
        }
    }

    fn effect_of(&mut self, flight: &Flight, page: &Observation) -> Option<String> {
        let state = self.visit.state.clone()?;
        let verb = self.trace[flight.step as usize - 1].action.clone();
        let has_traffic = self.traffic.surely_left_for(flight.step, self.now);
        let setting = match self.traffic.polled_at {
            _ if has_traffic || verb == "hover" || self.shows_what_is_awaited(page) => Setting::Trusted,
            Some(polled_at) if self.visit.may_follow(polled_at) => Setting::Polled,
            _ => Setting::Quiet,
        };
        let Some(trial) = &mut self.visit.trial else {
            let is_same = self.visit.watch.digest(&state) == flight.state_before
                && !self.traffic.wrote_for(flight.step)
                && verb != "goto";
            return (!is_same || flight.outside_effect.is_some()).then(|| format!("{} loaded", page.url));
        };
        trial.weigh(&state, &mut self.visit.watch, self.now, setting);
        let focus = page.focus().filter(|focus| {
            let has_moved = trial.before.page.focus().map(|old| old.id) != Some(focus.id);
            let is_target = flight
                .target
                .and_then(|id| page.get(id))
                .is_some_and(|target| target == *focus || focus.labels().any(|label| label.contains(target)));
            // A submit that fails may point at a field, and a click on the field just filled is meant for something else.
            let is_entering = match has_moved {
                true => is_target || !(flight.submits || flight.is_risky),
                false => is_target && self.filled.last().is_none_or(|filled| filled.node != Some(focus.id)),
            };
            (verb == "press" && has_moved)
                || (verb == "click" && focus.role().is_field() && !focus.role().is_toggle() && is_entering)
        });
        let focused = || focus.map(|focus| format!("{} has the focus", quote(&focus.display_name())));
        flight.outside_effect.clone().or(trial.effect().map(String::from)).or_else(focused)
    }

    /// The action never arrived, so it is safe to aim again.
    fn miss(&mut self, flight: &Flight, why: &str) -> Flow {
        self.land(Verdict::Error, why.into());
        self.visit.approach.aim = None;
        if let (Purpose::Dismissal { .. }, Some(contact)) = (flight.purpose, &flight.contact) {
            self.retract_exit(contact);
            return Ok(());
        }
        self.attempt.misses += 1;
        if self.attempt.misses >= MOST_MISSES {
            let target = quote(&self.trace[flight.step as usize - 1].target);
            return Err(
                self.stop(Status::Blocked, format!("{target} could not be reached in {MOST_MISSES} tries: {why}"))
            );
        }
        Ok(())
    }

    fn judge_dismissal(
        &mut self,
        flight: &Flight,
        overlay: Option<NodeRef>,
        effect: Option<String>,
        elapsed: u32,
        page: &Observation,
    ) -> Flow {
        let is_gone = !overlay
            .is_some_and(|overlay| overlay.is_on_screen() && overlay.subtree().skip(1).any(NodeRef::is_on_screen));
        if is_gone || effect.is_some() || self.traffic.left_for(flight.step) {
            self.settle(flight, page, true)?;
        }
        let (verdict, evidence) = match effect {
            _ if is_gone => (Verdict::StateChanged, "it is gone".into()),
            Some(effect) => (Verdict::StateChanged, effect),
            None if elapsed < DISMISSAL_MS => return Err(Need::Wait(POLL_MS)),
            None => (Verdict::NoChange, "it is still there".into()),
        };
        self.land(verdict, evidence);
        self.begin_again();
        Ok(())
    }

    fn conclude_change(&mut self, flight: &Flight, effect: String, page: &Observation) -> Flow {
        self.await_undo(page)?;
        self.await_copies()?;
        let difference = self.compare_effect(flight, page)?;
        let was_confirmed = self.approves_confirm() && flight.outside_effect.is_some();
        let has_written = self.traffic.wrote_for(flight.step);
        if flight.is_risky || was_confirmed || has_written || flight.was_unwatched {
            // A question or a spinner is a change, and no outcome: the write may still be to come.
            let awaits_outcome = (was_confirmed || self.script.is_at_last()) && self.complaint(page).is_none();
            self.ledger.enter(flight.step, flight.commit, has_written || !awaits_outcome);
        }
        self.land(Verdict::StateChanged, effect);
        self.release_values(flight, page);
        self.presses.arrive(flight.step, page);
        let number = self.script.number();
        self.finish_action(flight);
        match difference {
            Some(difference) if self.script.source == Source::Macro => {
                let need = self.stop(Status::Blocked, format!("the macro no longer fits: {difference}"));
                self.failed_step = number;
                return Err(need);
            }
            Some(difference) => self.dialogue.note(difference),
            None => {}
        }
        Ok(())
    }

    pub(super) fn finish_action(&mut self, flight: &Flight) {
        self.ledger.correct(flight.step);
        self.proving.last_action =
            Some((flight.step, flight.started_at, flight.is_risky || flight.submits || flight.is_fill));
        if flight.is_repeating {
            let Attempt { visited, permitted, taken, .. } = std::mem::take(&mut self.attempt);
            self.attempt = Attempt { visited, permitted, taken, ..Attempt::default() };
            self.begin_again();
        } else {
            self.next_step();
        }
    }
}
