//! The state of a run: a value that takes looks and outcomes, and says what it needs next.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::fill::Job;
use super::flight::Flight;
use super::progress::{Approach, Attempt, Visit};
use super::recheck::Filled;
use super::refusal::Listening;
use super::route::{Learning, Taken};
use super::serve::Service;
use super::verify::Proving;
use super::{Contact, DriverKind, Gesture, Look, PageState, Sight, Source, Status, TraceEntry};
use crate::guard::{Gate, Ledger, Presses, Traffic};
use crate::observation::Observation;
use crate::plan::{Briefing, Dialogue, Plan, Script, Shown};
use crate::proof::{Evidence, Timers};
use crate::task::{Action, Expect, Step, Task};

/// The longest wait between looks, for what no mutation announces: answers, frames, the end of an animation.
pub(super) const POLL_MS: u32 = 50;

/// How long an action that shows no effect is watched with quick looks.
const QUICK_MS: u32 = 700;

#[derive(Debug)]
pub enum Need {
    Wait(u32),
    Gesture(Gesture),
    Fill(Box<Job>),
    Capture(Evidence),
    Consult(Box<Briefing>),
    Serve(u32, Option<Box<Shown>>),
    Ask(String),
    OtherTab,
    Finish,
}

/// A stage of the decision either lets the next one go on, or says what must happen first.
pub(super) type Flow<T = ()> = Result<T, Need>;

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub(super) task: Task,
    pub(super) driver: DriverKind,
    pub(super) plan: Plan,
    pub(super) script: Script,
    pub(super) dialogue: Dialogue,
    pub(super) service: Service,
    pub(super) learning: Learning,
    /// What a model that says "done" is held to, and what the page showed before its last action.
    pub(super) claim: Option<Expect>,
    pub(super) seen_before: String,
    pub(super) trace: Vec<TraceEntry>,
    pub(super) observations: u32,
    pub(super) data: BTreeMap<String, String>,
    pub(super) traffic: Traffic,
    pub(super) gate: Gate,
    pub(super) ledger: Ledger,
    pub(super) presses: Presses,
    pub(super) listening: Listening,
    pub(super) timers: Timers,
    /// When the first of the latest fills began.
    pub(super) typing_since: u32,
    /// The steps whose writes nothing could have stopped.
    pub(super) unwatched: Vec<u32>,
    pub(super) page: Option<PageState>,
    pub(super) downloads: Vec<String>,
    /// The action that has been traced and not yet judged.
    pub(super) flight: Option<Flight>,
    pub(super) attempt: Attempt,
    pub(super) filled: Vec<Filled>,
    pub(super) proving: Proving,
    /// A dialog that had to be declined.
    pub(super) declined: Option<String>,
    pub(super) ending: Option<(Status, Option<String>)>,
    pub(super) failed_step: Option<u32>,
    /// No model may take over from this ending.
    pub(super) is_final: bool,
    pub(super) heard: u32,
    pub(super) now: u32,
    pub(super) unix_ms: u64,
    #[serde(skip)]
    pub(super) visit: Visit,
}

impl Run {
    pub fn new(mut task: Task, plan: Plan, driver: DriverKind) -> Self {
        let script = match &plan.recalled {
            _ if plan.client.is_some() => Script::new(Source::Client, []),
            _ if !task.steps.is_empty() => Script::of_task(&task.steps),
            Some(recalled) => {
                task.params.extend(recalled.params.clone());
                task.files.extend(recalled.files.clone());
                recalled.script.clone()
            }
            None => Script::new(Source::Model, []),
        };
        let mut dialogue = Dialogue::default();
        dialogue.view.with_screenshot = plan.sees_by_screenshot;
        dialogue.last_reference = plan.client.as_ref().map_or(0, |handover| handover.last_reference);
        let mut run = Self {
            script,
            task,
            plan,
            dialogue,
            service: Service::default(),
            learning: Learning::default(),
            claim: None,
            seen_before: String::new(),
            is_final: false,
            driver,
            trace: Vec::new(),
            observations: 0,
            data: BTreeMap::new(),
            traffic: Traffic::default(),
            gate: Gate::default(),
            ledger: Ledger::default(),
            presses: Presses::default(),
            listening: Listening::default(),
            timers: Timers::default(),
            typing_since: 0,
            unwatched: Vec::new(),
            page: None,
            failed_step: None,
            downloads: Vec::new(),
            flight: None,
            attempt: Attempt::default(),
            filled: Vec::new(),
            proving: Proving::default(),
            declined: None,
            ending: None,
            heard: 0,
            now: 0,
            unix_ms: 0,
            visit: Visit::default(),
        };
        if run.script.source == Source::Model && !run.plan.has_model {
            let why = run.plan.why_not.as_deref().unwrap_or("this goal has not been taught on this site");
            run.stop_for_good(Status::Blocked, format!("{why}, and no model is set"));
        }
        run
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn heard(&self) -> u32 {
        self.heard
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether the action in flight has leave to accept a `confirm()`.
    pub fn approves_confirm(&self) -> bool {
        self.flight.as_ref().is_some_and(Flight::is_step) && self.script.current().is_some_and(Step::approves_confirm)
    }

    /// Whether loading the page afresh would lose no input and send no write again.
    pub fn may_reload(&self) -> bool {
        self.trace.iter().all(|entry| entry.source == Source::Recovery || entry.action == "goto")
            && self.flight.is_none()
    }

    pub fn sight(&self) -> Sight {
        let steps = self.script.current().into_iter().chain(self.filled.iter().map(|filled| &filled.step));
        let expect = self.expect().into_iter().flat_map(Expect::templates);
        let sought = self.script.current().into_iter().flat_map(|step| match step.action {
            Action::Fill { .. } if !self.visit.approach.seeks_secret => {
                [step.subject()].into_iter().chain(step.within.as_deref()).collect()
            }
            _ => step.templates(),
        });
        let sought = sought.chain(expect);
        let secrets = sought.flat_map(crate::task::placeholders).filter(|name| self.task.secrets.contains_key(*name));
        Sight {
            heard: self.heard,
            selectors: steps.flat_map(|step| self.selectors_of(step)).chain(self.expectation().selector).collect(),
            secrets: secrets.map(String::from).collect(),
            foreign_frames: self.visit.approach.clearing.reads_frames,
            is_thorough: self.needs_whole_page(),
            rest_ms: self.rest_before_look(),
        }
    }

    /// A quick look is enough to act on what it finds. That something is missing, that nothing happened or that the
    /// task is done is never concluded from one, and nor is a value read by the place of its column.
    fn needs_whole_page(&self) -> bool {
        match self.script.current() {
            None => !self.script.source.is_planner() || self.claim.is_some(),
            Some(step) => {
                let goes_by_column = step.verb() == "read" || (step.verb() == "fill" && step.within.is_some());
                match &self.flight {
                    Some(flight) => {
                        self.now - flight.started_at > QUICK_MS
                            && self.visit.trial.as_ref().is_none_or(|trial| trial.effect().is_none())
                    }
                    None => goes_by_column || self.visit.approach.has_waited,
                }
            }
        }
    }

    pub fn advance(&mut self, look: Look) -> Need {
        self.visit.has_seen_all = self.needs_whole_page();
        self.hear(look.news);
        let (visit, now) = (&mut self.visit, self.now);
        if std::mem::take(&mut visit.has_acted) {
            visit.acted_at = now;
        }
        if visit.arrived_at.is_none() {
            (visit.arrived_at, visit.looked_at) = (Some(now), [now; 2]);
            if self.trace.is_empty() && self.attempt.since == 0 {
                self.attempt.since = now;
                visit.unsaved = true;
            }
        }
        let page = look.page;
        visit.still_ms = look.still_ms;
        let is_prompted = page.parsing
            || visit.stirred_at > 0 && now <= visit.stirred_at + 250
            || visit.may_follow(self.traffic.answered_at)
            || now == visit.acted_at;
        visit.looked_at = [visit.looked_at[1], now];
        visit.state = Some(visit.watch.see(page.clone(), now, is_prompted));
        self.page = Some(PageState { url: page.url.clone(), title: page.title.clone(), complaint: None });
        let Err(need) = self.decide(&page);
        self.explain(&page);
        self.visit.approach.has_waited |= matches!(need, Need::Wait(1..));
        let Some((status, Some(reason))) = self.ending.clone() else { return need };
        let goes_on = match self.has_client() {
            true => self.hand_back(status, reason),
            false => !self.is_final && self.hand_over(status, &reason),
        };
        if goes_on {
            self.ending = None;
            return Need::Wait(0);
        }
        // These have their picture, or can get none.
        self.visit.wants_picture =
            !matches!(status, Status::VisualMismatch | Status::ScreenshotError | Status::Rehearsed)
                || (status != Status::ScreenshotError && self.proving.screenshot.is_none());
        need
    }

    fn decide(&mut self, page: &Rc<Observation>) -> Flow<std::convert::Infallible> {
        if self.has_ended() {
            return Err(Need::Finish);
        }
        self.end_rehearsal()?;
        // A dialog that came while the client was thinking is no fault of its next order.
        if let Some(reason) = self.declined.take().filter(|_| !self.visit.has_answered) {
            self.conclude_by_dialog();
            return Err(self.stop(Status::Blocked, reason));
        }
        // A client must still be able to leave the page.
        let may_leave =
            self.has_client() && self.claim.is_none() && self.script.current().is_none_or(|step| step.verb() == "goto");
        if let Some(fault) = page.fault.as_ref().filter(|_| !may_leave) {
            return Err(self.stop(Status::Blocked, fault.clone()));
        }
        self.base_claim(page);
        self.watch_evidence(page);
        self.judge(page)?;
        if self.script.current().is_some() {
            self.stop_for_wrong_write()?;
        }
        self.heed_late_refusal(page)?;
        if (page.parsing || self.visit.navigating) && self.has_patience() {
            return Err(Need::Wait(POLL_MS));
        }
        self.take_order(page)?;
        self.resume_after_thought(page)?;
        self.recover(page)?;
        while let Some(step) = self.script.current().cloned() {
            self.await_remembered_page(&step, page)?;
            self.approach(&step, page)?;
            self.next_step();
            // The next step may need a different sight.
            if self.script.current().is_some_and(|next| !self.selectors_of(next).is_empty())
                || !self.task.secrets.is_empty()
            {
                return Err(Need::Wait(0));
            }
        }
        Err(match self.script.source {
            Source::Model if self.claim.is_none() => self.think(page)?,
            Source::Client if self.claim.is_none() => self.serve(page)?,
            _ => self.verify(page)?,
        })
    }

    pub(super) fn next_step(&mut self) {
        let untargeted = || {
            let by_person = self.script.cue()?.by_person;
            Some(Taken { step: self.script.current()?.clone(), seen: Default::default(), by_person, from: None })
        };
        self.learning.route.extend(self.attempt.taken.take().or_else(untargeted));
        self.script.advance();
        self.attempt = Attempt::default();
        self.gate.first_try = None;
        self.begin_again();
    }

    /// Starts the way to the target afresh, with full patience.
    pub(super) fn begin_again(&mut self) {
        self.attempt.since = self.now;
        self.visit.approach = Approach::default();
        self.visit.unsaved = true;
    }

    /// Equal for states of the page that a person would call the same.
    pub(super) fn digest(&self) -> u64 {
        self.visit.state.as_ref().map_or(0, |state| self.visit.watch.digest(state))
    }

    pub(super) fn waited(&self) -> u32 {
        self.now - self.attempt.since
    }

    pub(super) fn has_patience(&self) -> bool {
        self.waited() < self.task.patience_ms
    }

    /// A gesture that prepares an action and is none itself.
    pub(super) fn stir(&mut self, gesture: Gesture) -> Need {
        self.visit.stirred_at = self.now.max(1);
        Need::Gesture(gesture)
    }

    pub fn touched(&mut self, contact: Contact) {
        if std::mem::take(&mut self.visit.approach.is_aiming) {
            self.visit.approach.aim = Some(contact);
        } else if let Some(flight) = self.flight.as_mut().filter(|flight| flight.contact.is_none()) {
            flight.contact = Some(contact);
            self.visit.has_acted = true;
        }
    }

    /// Takes one observation from the budget.
    pub(super) fn spend(&mut self) -> Flow {
        if self.observations >= self.task.budget {
            let reason = format!(
                "all {} observations of the budget were used before completion was established",
                self.task.budget
            );
            return Err(self.stop(Status::BudgetExhausted, reason));
        }
        self.observations += 1;
        Ok(())
    }

    /// Writes an action into the trace, before it runs, and returns its number.
    pub(super) fn record(&mut self, action: &str, target: String, source: Source) -> Flow<u32> {
        self.spend()?;
        let step = self.trace.len() as u32 + 1;
        self.trace.push(TraceEntry {
            step,
            action: action.into(),
            target,
            source,
            ts: self.unix_ms,
            result: None,
            evidence: None,
        });
        self.visit.unsaved = true;
        Ok(step)
    }

    /// Whether there is something new to checkpoint.
    pub fn take_unsaved(&mut self) -> bool {
        std::mem::take(&mut self.visit.unsaved)
    }
}
