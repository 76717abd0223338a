//! Completion: the DOM, the values, the server and the pixels must all agree.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::recover::TIMER_MS;
use super::run::{Flow, POLL_MS};
use super::{Capture, Need, Run, Source, Status};
use crate::guard::{Motive, indicators};
use crate::observation::{NodeRef, Observation, Wanted, Words, fold, quote_at_length};
use crate::proof::{Evidence, Expectation, Visual};
use crate::task::{Action, Expect};

/// Between tries at a screenshot of evidence that is still fading in, and how long to keep trying.
const RECAPTURE_MS: u32 = 150;
const PAINTING_MS: u32 = 3000;
const MOST_FAILED_CAPTURES: u8 = 3;
/// Evidence that goes this soon after the server's answer was taken back; it was no toast.
const WITHDRAWAL_MS: u32 = 500;
/// With no write seen, the time that a page gets to send one that it has put off.
const LINGER_MS: u32 = 700;
const LINGER_AFTER_INPUT_MS: u32 = 2000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Proving {
    /// The final check has taken its observation.
    pub is_counted: bool,
    pub screenshot: Option<String>,
    pub visual: Option<Visual>,
    /// The last action: its number, when it ran, and whether it is the kind to be saved.
    pub last_action: Option<(u32, u32, bool)>,
    baseline: Option<Baseline>,
    /// Set when the evidence is a model's quote. Unless it answers a question, such a quote must be new.
    quote_answers_question: Option<bool>,
    proof: Option<Proof>,
    /// What the screenshot being taken is of.
    pending: Option<Proof>,
    setback: Option<(Status, String)>,
    first_try_at: Option<u32>,
    last_try_at: u32,
    tries: usize,
    failures: u8,
    may_retry: bool,
}

/// How much of the evidence was there before the action that should have produced it.
#[derive(Default, Serialize, Deserialize)]
struct Baseline {
    places: usize,
    /// Those in lists, which may be drawn again without being new.
    listed: usize,
    step: u32,
    /// More of it came with a write of the run's own.
    is_earned: bool,
    has_committed: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Proof {
    is_fresh: bool,
    /// The server had yet to answer.
    is_optimistic: bool,
}

impl Proving {
    /// For another try at completion, after a model has been told why the last one failed.
    pub fn carried_over(old: &mut Self) -> Self {
        Self { last_action: old.last_action, baseline: old.baseline.take(), ..Self::default() }
    }

    /// For a model's quote, which was in this many places before its last action.
    pub fn rebase(&mut self, is_question: bool, places: usize) {
        let step = self.baseline.as_ref().map_or(0, |baseline| baseline.step);
        self.baseline = Some(Baseline { places, step, ..Baseline::default() });
        self.quote_answers_question = Some(is_question);
    }

    /// For a client's evidence, which was in this many places before the action that should have produced it.
    pub fn restate(&mut self, places: usize) {
        self.baseline.get_or_insert_default().places = places;
    }

    pub fn begin_at(&mut self, step: u32) {
        self.baseline.get_or_insert_default().step = step;
    }

    pub fn was_shown_before(&self) -> bool {
        self.baseline.as_ref().is_some_and(|baseline| baseline.places > 0)
    }

    pub fn is_proven(&self) -> bool {
        self.proof.is_some_and(|proof| proof.is_fresh)
    }
}

impl Run {
    /// The task's own comes first. A goal alone takes its macro's, until a model takes over and quotes its own.
    pub(super) fn expect(&self) -> Option<&Expect> {
        let recalled = self.plan.recalled.as_ref().filter(|_| self.script.source == Source::Macro);
        self.task.expect.as_ref().or(self.claim.as_ref()).or(recalled.map(|recalled| &recalled.expect))
    }

    pub(super) fn expectation(&self) -> Expectation {
        self.expect().map(|expect| Expectation::new(expect, &self.task, self.task_words())).unwrap_or_default()
    }

    fn places(&self, page: &Observation) -> Result<Vec<Evidence>, String> {
        self.expectation().find(page, &self.downloads)
    }

    pub(super) fn holds_now(&self, page: &Observation) -> bool {
        self.places(page).is_ok()
    }

    /// Whether what the run is waiting for has come with the action in flight: the evidence, or the next target.
    pub(super) fn shows_what_is_awaited(&self, page: &Observation) -> bool {
        let Some(before) = self.visit.trial.as_ref().map(|trial| &trial.before.page) else { return false };
        let is_there = |page: &Observation| match self.script.later().first() {
            None => self.holds_now(page),
            Some(next) => {
                let wanted = if matches!(next.action, Action::Fill { .. }) { Wanted::Field } else { Wanted::Pointable };
                self.locator(next.subject(), next.within.as_deref(), wanted)
                    .find(page)
                    .is_some_and(|found| !found.is_partial)
            }
        };
        self.visit.trial.as_ref().is_some_and(|trial| trial.is_in_doubt()) && is_there(page) && !is_there(before)
    }

    /// Called before each action. Evidence is stale if it is there before the first one, before one that commits, or
    /// before one that is to send values.
    pub(super) fn mark_baseline(&mut self, page: &Rc<Observation>, step: u32, commits: bool, sends_values: bool) {
        let is_outdated = |baseline: &Baseline| {
            (baseline.step == 0 && self.has_client()) || (commits && !baseline.is_earned) || sends_values
        };
        let places = self.places(page).unwrap_or_default();
        if self.proving.baseline.as_ref().is_none_or(is_outdated) {
            if self.has_client() {
                self.remember_baseline(page);
            }
            self.proving.baseline =
                Some(Baseline { places: places.len(), step, has_committed: commits, ..Baseline::default() });
        }
        let is_listed = |node: NodeRef| node.ancestors().take(8).any(|up| up.is_record() && up.is_listed());
        let listed = places
            .iter()
            .filter_map(|place| page.get(place.node?))
            .filter(|node| node.layer().is_none() && is_listed(*node))
            .count();
        if let Some(baseline) = &mut self.proving.baseline {
            baseline.places = baseline.places.min(places.len());
            baseline.listed = listed.min(baseline.places);
        }
        self.proving.proof = None;
    }

    /// Follows the evidence from look to look: stale evidence that goes can come back fresh, and fresh can be withdrawn.
    pub(super) fn watch_evidence(&mut self, page: &Observation) {
        if page.parsing || self.proving.baseline.is_none() || (self.has_client() && self.claim.is_none()) {
            return;
        }
        let places = self.places(page).map_or(0, |places| places.len());
        let has_written = self
            .flight
            .as_ref()
            .is_some_and(|flight| flight.cause().motive != Motive::SignIn && self.traffic.wrote_for(flight.step));
        if let Some(baseline) = &mut self.proving.baseline {
            baseline.places =
                if page.loading { baseline.places } else { baseline.places.min(places.max(baseline.listed)) };
            baseline.is_earned = places > baseline.places && (baseline.is_earned || has_written);
        }
        let follows_answer = self.now - self.traffic.answered_at < WITHDRAWAL_MS
            && self.traffic.open_write().is_none()
            && self.visit.trial.is_some();
        if places == 0
            && let Some(proof) = &mut self.proving.proof
        {
            match proof {
                Proof { is_fresh: true, is_optimistic } if !(*is_optimistic && follows_answer) => {
                    *is_optimistic = false
                }
                _ => self.proving.proof = None,
            }
        }
    }

    /// Photographs the evidence as soon as it shows, since a toast may not wait for the page to settle.
    pub(super) fn prove_early(&mut self, page: &Rc<Observation>) -> Flow {
        let is_repeating = matches!(self.script.current().map(|step| &step.action), Some(Action::Click(click)) if click.until.is_some());
        let has_budget = self.observations < self.task.budget;
        // Where a capture outlasts the pause between two, the action would otherwise never get its verdict.
        if std::mem::take(&mut self.visit.has_captured) {
            return Ok(());
        }
        match self.places(page) {
            Ok(places)
                if has_budget && !is_repeating && self.expectation().has_place() && self.proving.failures == 0 =>
            {
                // Beside bad news it is no proof yet, and the bad news might be gone before it is weighed.
                if self.misgiving(page).is_some() { Ok(()) } else { self.photograph(places) }
            }
            _ => Ok(()),
        }
    }

    fn photograph(&mut self, places: Vec<Evidence>) -> Flow {
        let proving = &self.proving;
        let is_fresh = proving.baseline.as_ref().is_some_and(|baseline| places.len() > baseline.places);
        let is_done = proving.proof.is_some_and(|proof| proof.is_fresh || !is_fresh);
        if is_done || (proving.tries > 0 && self.now - proving.last_try_at < RECAPTURE_MS) {
            return Ok(());
        }
        let page = self.visit.state.as_ref().map(|state| state.page.clone()).unwrap_or_default();
        let mut places = places;
        places.sort_by_cached_key(|place| {
            let node = place.node.and_then(|id| page.get(id));
            (node.is_none_or(|node| !self.is_fresh(node)), node.is_none_or(|node| !node.is_on_screen()))
        });
        // Where stale evidence stands beside the new, only the new will do.
        let stale = self.proving.baseline.as_ref().filter(|_| is_fresh).map_or(0, |baseline| baseline.places);
        let evidence = places.swap_remove(self.proving.tries % (places.len() - stale));
        self.proving.pending = Some(Proof { is_fresh, is_optimistic: self.traffic.open_write().is_some() });
        self.proving.first_try_at.get_or_insert(self.now);
        self.proving.tries += 1;
        self.proving.may_retry = false;
        self.proving.last_try_at = self.now;
        self.visit.stirred_at = self.now;
        self.visit.evidence = evidence.node;
        Err(Need::Capture(evidence))
    }

    pub fn captured(&mut self, capture: Capture) {
        let proving = &mut self.proving;
        (self.visit.evidence_cover, self.visit.has_captured) = (None, true);
        proving.setback = match capture {
            Capture::Inspected { path, visual, cover } => {
                self.visit.evidence_cover = cover;
                let mismatch = visual.mismatch.clone();
                proving.proof = proving.pending.filter(|_| mismatch.is_none());
                (proving.screenshot, proving.visual) = (Some(path), Some(visual));
                mismatch.map(|why| {
                    (Status::VisualMismatch, format!("the page holds the evidence, but in the screenshot {why}"))
                })
            }
            Capture::Uninspectable { path, reason } => {
                (proving.screenshot, proving.visual) = (Some(path), None);
                Some((Status::ScreenshotError, format!("the screenshot could not be inspected: {reason}")))
            }
            Capture::Failed(reason) => {
                (proving.screenshot, proving.visual) = (None, None);
                Some((Status::ScreenshotError, format!("the screenshot could not be taken: {reason}")))
            }
            Capture::Missed => {
                Some((Status::VisualMismatch, "the page holds the evidence, but it cannot be brought into view".into()))
            }
        };
        proving.failures += u8::from(matches!(proving.setback, Some((Status::ScreenshotError, _))));
        self.visit.unsaved |= proving.proof.is_some();
    }

    /// Whether the page is to be photographed as it is, for the result of a run that will not be complete.
    pub fn take_wish_for_picture(&mut self) -> bool {
        std::mem::take(&mut self.visit.wants_picture)
    }

    pub fn pictured(&mut self, capture: Capture) {
        if let Capture::Inspected { path, .. } | Capture::Uninspectable { path, .. } = capture {
            self.keep_picture(path);
        }
    }

    pub fn keep_picture(&mut self, path: String) {
        (self.proving.screenshot, self.proving.visual) = (Some(path), None);
    }

    pub(super) fn verify(&mut self, page: &Rc<Observation>) -> Flow<Need> {
        if self.observations >= self.task.budget {
            self.spend()?;
        }
        if self.proving.proof.is_none() {
            self.recheck(page)?;
        }
        let places = self.places(page);
        // After a setback it is `after_setback` that decides on another try, however slow the looks are.
        if let (Ok(places), true) = (&places, self.proving.setback.is_none() || self.proving.may_retry) {
            self.photograph(places.clone())?;
        }
        let failure = self.failure(page, places.err())?;
        self.spend()?;
        self.proving.is_counted = true;
        Ok(match failure {
            Some((status, reason)) => self.stop(status, reason),
            None => self.complete(),
        })
    }

    /// Why the run is not complete, once there is no point in waiting any longer.
    fn failure(&mut self, page: &Observation, unmet: Option<String>) -> Flow<Option<(Status, String)>> {
        let unverified = |reason: String| Ok(Some((Status::Unverified, reason)));
        if self.is_awaiting_write() || (self.visit.navigating && self.has_patience()) {
            return Err(Need::Wait(POLL_MS / 2));
        }
        if let Some((endpoint, _)) = self.traffic.open_write() {
            return unverified(format!("the server never answered {endpoint}"));
        }
        self.stop_for_wrong_write()?;
        self.hear_objection(page);
        if let Some(refusal) = self.traffic.writes().refusal() {
            self.await_retry(&refusal)?;
            if refusal.is_clear {
                self.ledger.refuse(refusal.cause.step);
            }
            return unverified(refusal.reason);
        }
        self.await_undo(page)?;
        // While the run lasts, what a timer sends is still read on its way out.
        if self.owed_step().is_some() && !self.only_reads() && (unmet.is_some() || self.visit.trial.is_none()) {
            return Err(Need::Wait(POLL_MS));
        }
        let lasting = self.expectation().unmet_lasting(page, &self.downloads);
        let Some(proof) = self.proving.proof.filter(|_| lasting.is_none()) else {
            if let (None, Some(setback)) = (&unmet, self.proving.setback.clone()) {
                return self.after_setback(page, setback).map(Some);
            }
            self.seek(page)?;
            return match (lasting.or(unmet), self.proving.setback.clone()) {
                (_, Some(setback @ (Status::ScreenshotError, _))) => Ok(Some(setback)),
                (unmet, _) => unverified(unmet.unwrap_or("the evidence did not stay".into())),
            };
        };
        let (last_step, acted_at, is_input) = self.proving.last_action.unwrap_or_default();
        let baseline = self.proving.baseline.as_ref();
        let is_vouched_for = self.proving.quote_answers_question.is_none()
            && baseline.is_some_and(|baseline| self.traffic.writes().accepted_since(baseline.step));
        // An address, old words and the form's own values may all stand beside bad news.
        let is_weak = !proof.is_fresh
            || self.expects_echo()
            || self.expect().is_some_and(|it| it.text.is_none() && it.url.is_some());
        if let Some(words) = is_weak.then(|| self.misgiving(page)).flatten() {
            return unverified(format!("the page says {}", quote_at_length(&words)));
        }
        if !proof.is_fresh && !is_vouched_for && !self.only_reads() {
            if self.proving.quote_answers_question.is_some() {
                return unverified("the quoted evidence was on the page before the last action".into());
            }
            if self.has_patience() {
                return Err(Need::Wait(POLL_MS));
            }
            return unverified(
                "the evidence was on the page before the run acted, and the server accepted no write".into(),
            );
        }
        // The page that sent it could only guess at the answer. A later page, or a download, comes from the server.
        if let Some((endpoint, has_loaded)) = self.traffic.writes().abandoned(baseline.map_or(0, |it| it.step))
            && !(has_loaded && unmet.is_none())
            && self.downloads.is_empty()
        {
            return unverified(format!("the page gave up on {endpoint} before the server answered"));
        }
        if let Some(failure) = self.traffic.failed_document().filter(|_| !self.expectation().has_place()) {
            return unverified(failure);
        }
        let linger_ms = if is_input { LINGER_AFTER_INPUT_MS } else { LINGER_MS };
        let may_yet_write = last_step > 0
            && !self.traffic.writes().accepted_since(last_step)
            && self.visit.trial.is_some()
            && !self.only_reads();
        let is_owed = || {
            let is_working = || {
                let before = self.visit.trial.as_ref().map(|trial| &trial.before.page);
                indicators(page)
                    .any(|(sign, _)| sign.control().is_some() && before.is_some_and(|it| it.get(sign.id).is_none()))
            };
            let is_unsent = !self.traffic.left_for(last_step);
            self.now - acted_at < linger_ms
                || self.awaits_socket(false)
                || (is_unsent && self.timers.are_running(acted_at, TIMER_MS, self.now))
                || (is_unsent && self.has_patience() && is_working())
        };
        if (may_yet_write && is_owed())
            || (!self.expectation().has_place() && self.is_declared_busy(page) && self.has_patience())
        {
            return Err(Need::Wait(POLL_MS));
        }
        if self
            .listening
            .press
            .as_ref()
            .is_some_and(|press| press.offers_undo && !self.traffic.wrote_for(press.cause.step))
        {
            return unverified("the page offered to undo it, and no write has left".into());
        }
        Ok(None)
    }

    fn after_setback(&mut self, page: &Observation, setback: (Status, String)) -> Flow<(Status, String)> {
        if let (Some(evidence), Some(cover)) =
            (self.visit.evidence.and_then(|id| page.get(id)), self.visit.evidence_cover)
            && page.get(cover).is_some_and(|cover| cover.layer().is_some())
            && self.has_patience()
        {
            self.proving.first_try_at = None;
            self.clear(evidence, Some(cover), "the evidence")?;
        }
        let trying_for = self.now - self.proving.first_try_at.unwrap_or(self.now);
        let may_improve = match setback.0 {
            Status::ScreenshotError => self.proving.failures < MOST_FAILED_CAPTURES,
            _ => trying_for < PAINTING_MS.min(self.task.patience_ms) && self.has_patience(),
        };
        self.proving.may_retry = may_improve;
        if may_improve { Err(Need::Wait(RECAPTURE_MS)) } else { Ok(setback) }
    }

    fn only_reads(&self) -> bool {
        if let Some(is_question) = self.proving.quote_answers_question {
            return is_question;
        }
        let has = |verbs: &[&str]| self.trace.iter().any(|entry| verbs.contains(&entry.action.as_str()));
        let is_own = |step: u32| step > self.listening.signed_in_at;
        let has_committed = self.ledger.last_step().is_some_and(is_own)
            || self.proving.baseline.as_ref().is_some_and(|baseline| baseline.has_committed && is_own(baseline.step));
        // A search or a filter is a press too, and what is read after its answer is the result.
        let is_search = |step: u32| {
            let mut asked = self.trace[..step as usize].iter().rev().take(2);
            self.traffic.left_for(step) && asked.any(|entry| Words::SearchOrSignIn.begin(&fold(&entry.target)))
        };
        let reads_answer = self.trace.last().is_some_and(|last| last.action == "read")
            && self.listening.press.as_ref().is_some_and(|press| is_search(press.cause.step));
        !has(&["click", "press", "fill", "drag", "upload"]) || (has(&["read"]) && !has_committed) || reads_answer
    }
}
