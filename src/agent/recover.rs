//! After an action that changed nothing: wait if it may have committed, and else climb the recovery ladder.

use super::flight::{Flight, Purpose};
use super::run::{Flow, POLL_MS};
use super::{Contact, Gesture, Need, Run, Source, Status, Verdict};
use crate::guard::{Cause, Motive, Rung, Trial, escape_is_harmless};
use crate::observation::{Observation, Point, quote};
use crate::task::Key;

/// How long nothing must happen before an action is said to have done nothing. A form's submit gets longer,
/// since pages often validate first; a hover or a recovery gets less, since nothing hangs on it.
const NOTHING_MS: u32 = 1300;
const NOTHING_AFTER_SUBMIT_MS: u32 = 3000;
pub(super) const NOTHING_MUCH_MS: u32 = 400;
/// The longest wait to learn whether a change was the action's or the page's own.
const DOUBT_MS: u32 = 20_000;
/// A timer of up to this length is waited for, however short the patience.
pub(super) const TIMER_MS: u32 = 10_000;

impl Run {
    pub(super) fn conclude_no_change(&mut self, flight: Flight, elapsed: u32, page: &Observation) -> Flow {
        self.await_undo(page)?;
        let entry = &self.trace[flight.step as usize - 1];
        let (verb, target) = (entry.action.clone(), quote(&entry.target));
        let has_traffic = self.traffic.left_for(flight.step);
        // A pointer at rest, or a key that moves a caret, need not show.
        let may_be_idle = !has_traffic && (verb == "hover" || (verb == "press" && !flight.is_risky));
        let is_in_doubt = !may_be_idle && self.visit.trial.as_ref().is_some_and(Trial::is_in_doubt);
        let may_have_committed = !may_be_idle
            && (has_traffic
                || is_in_doubt
                || flight.is_risky
                || flight.was_unwatched
                || verb != "click" && verb != "drag"
                || flight.contact != Some(Contact::Made));
        let nothing_ms = match () {
            () if may_be_idle => NOTHING_MUCH_MS,
            () if self.script.is_at_last()
                && self.traffic.writes().accepted_since(flight.step)
                && self.holds_now(page) =>
            {
                0
            }
            () if may_have_committed && self.traffic.writes().refusal().is_none() => {
                self.task.patience_ms.max(NOTHING_MS)
            }
            () if flight.submits => NOTHING_AFTER_SUBMIT_MS,
            () => NOTHING_MS,
        };
        let is_owed = self.timers.are_running(flight.started_at, self.task.patience_ms.max(TIMER_MS), self.now);
        if elapsed < nothing_ms
            || (is_owed && !may_be_idle && nothing_ms > 0)
            || (nothing_ms >= NOTHING_MS && !self.visit.has_seen_all)
            || (is_in_doubt && elapsed < DOUBT_MS)
            || (self.visit.navigating && elapsed < self.task.patience_ms)
        {
            return Err(Need::Wait(POLL_MS));
        }
        self.await_copies()?;
        self.land(
            Verdict::NoChange,
            if has_traffic { "a request left the page, and nothing changed" } else { "nothing changed" }.into(),
        );
        if may_be_idle {
            self.finish_action(&flight);
            return Ok(());
        }
        if may_have_committed {
            self.ledger.enter(flight.step, flight.commit, false);
            self.learning.has_gap |= !self.script.is_at_last();
            if self.script.is_at_last() && self.holds_now(page) {
                self.finish_action(&flight);
                return Ok(());
            }
            let sent = if has_traffic { "a request left the page" } else { "it may have been acted on" };
            let refusal =
                self.traffic.writes().refusal().map(|refusal| format!("; {}", refusal.reason)).unwrap_or_default();
            let reason =
                format!("nothing changed after {verb} {target}, but {sent}, so it was not tried again{refusal}");
            return Err(self.stop(Status::Unverified, reason));
        }
        self.attempt.rung = self.attempt.ladder.climb().filter(|_| self.task.recover);
        if self.attempt.rung.is_none() {
            let tries = self.attempt.ladder.failed_attempts;
            let tries = if tries == 1 { "1 attempt".into() } else { format!("{tries} attempts") };
            return Err(self.stop(Status::Stalled, format!("{verb} {target} changed nothing in {tries}")));
        }
        self.attempt.dead = Some(flight);
        self.begin_again();
        Ok(())
    }

    /// Takes the recovery ladder's next rung, and makes sure that the dead action has not come to life meanwhile.
    pub(super) fn recover(&mut self, page: &Observation) -> Flow {
        let Some(dead) = self.attempt.dead.clone() else { return Ok(()) };
        if self.traffic.left_for(dead.step) || self.visit.trial.is_none() {
            self.attempt.dead = None;
            self.flight = Some(dead);
            self.visit.unsaved = true;
            return Err(Need::Wait(0));
        }
        let target = dead.target.and_then(|id| page.get(id));
        let (action, name, gesture) = match self.attempt.rung.take() {
            Some(Rung::Escape) if escape_is_harmless(page, target) => {
                ("press", "Escape", Gesture::Press { key: Key::named("Escape"), times: 1, within: None })
            }
            Some(Rung::Scroll) if target.is_none_or(|target| target.layer().is_none()) => {
                ("scroll", "down", Gesture::Scroll { node: page.root().id, by: Point { x: 0.0, y: 120.0 } })
            }
            _ => return Ok(()),
        };
        let number = self.record(action, name.into(), Source::Recovery)?;
        self.take_off(Cause { step: number, deed: 0, motive: Motive::Aside }, Purpose::Nudge, None);
        Err(Need::Gesture(gesture))
    }
}
