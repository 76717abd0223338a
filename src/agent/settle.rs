//! Waiting for what an action started, and for nothing else: a long poll, a clock or an animation is no busy page.

use super::flight::Flight;
use super::run::{Flow, POLL_MS};
use super::{Need, Run};
use crate::guard::{Busy, Refusal, indicators, is_in_motion};
use crate::observation::Observation;

/// The page has been still for long enough: more than a frame.
const QUIET_MS: u32 = 20;
/// The longest wait for a page that keeps changing, or for what is sliding in or out.
const RESTLESS_MS: u32 = 1000;
const LOADING_MS: u32 = 2000;
const FILLING_MS: u32 = 150;
const DRAWING_MS: u32 = 300;
/// A read that is still open this long after the page changed is taken for a long poll.
const READ_MS: u32 = 4000;
/// The least wait for the answer to a write, however short the patience.
const WRITE_MS: u32 = 30_000;
/// An uploader reads and previews a file before it begins to send it.
const UPLOAD_MS: u32 = 2500;
/// How long the page gets to try a failed write again.
const RETRY_MS: u32 = 3000;
/// How long a socket may be silent before it is taken to have said all that it will.
const SOCKET_MS: u32 = 1500;

impl Run {
    pub(super) fn rest_before_look(&self) -> u32 {
        if self.visit.has_acted && self.flight.as_ref().is_some_and(Flight::may_commit) { QUIET_MS } else { 0 }
    }

    /// Returns `Ok` once the page has settled after the action, or has had all the time that it gets.
    pub(super) fn settle(&self, flight: &Flight, page: &Observation, has_changed: bool) -> Flow {
        let (now, patience) = (self.now, self.task.patience_ms);
        let began_at = self.visit.acted_at.max(flight.started_at);
        let arrived_at = self.visit.arrived_at.unwrap_or(now);
        if now - flight.started_at > 2 * patience.max(WRITE_MS) {
            return Ok(());
        }
        let is_leaving = self.visit.navigating && now - began_at < patience.max(WRITE_MS);
        let is_arriving = (page.parsing && now - arrived_at < patience)
            || (page.loading && arrived_at > flight.started_at && now - arrived_at < LOADING_MS);
        let read_ms = if has_changed { READ_MS.min(patience) } else { patience };
        let is_reading = self.traffic.open_read(false).is_some_and(|sent_at| now - sent_at < read_ms)
            && now - began_at.max(arrived_at) < patience;
        let prompted_at = began_at.max(self.traffic.answered_at).max(arrived_at);
        let is_recent = now - prompted_at < RESTLESS_MS && now - began_at.max(arrived_at) < patience.max(RESTLESS_MS);
        let is_upload = self.trace[flight.step as usize - 1].action == "upload";
        let may_yet_upload = is_upload && !self.traffic.wrote_for(flight.step) && now - began_at < UPLOAD_MS;
        let is_unanswered =
            matches!(self.traffic.socket_turn(), Some((sent_at, None)) if now - sent_at < SOCKET_MS && !flight.is_fill);
        if is_leaving || is_arriving || may_yet_upload || is_reading || is_unanswered || self.is_awaiting_write() {
            return Err(Need::Wait(POLL_MS / 2));
        }
        // A script that changes a field's value makes no mutation, so after a fill only the looks can tell.
        let still_ms = if flight.is_fill { 0 } else { self.visit.still_ms };
        let is_quiet = now - prompted_at.max(self.visit.watch.changed_at) >= QUIET_MS
            || still_ms.min(now - self.traffic.answered_at.max(arrived_at)) >= QUIET_MS;
        if is_recent && (!is_quiet || (!flight.is_fill && is_in_motion(page))) {
            return Err(Need::Wait(QUIET_MS));
        }
        // On a page that has just loaded, a pulsing dot may be there to stay.
        let limit = |busy| {
            if busy == Busy::Seems && self.visit.previous.is_none() { LOADING_MS.min(patience) } else { patience }
        };
        let before = self.visit.trial.as_ref().map(|trial| &trial.before.page);
        let old: Vec<_> = before.into_iter().flat_map(|before| indicators(before)).map(|(node, _)| node.id).collect();
        let is_working = indicators(page)
            .any(|(node, busy)| !old.contains(&node.id) && now - began_at.max(arrived_at) < limit(busy));
        if is_working && !self.proving.is_proven() { Err(Need::Wait(POLL_MS)) } else { Ok(()) }
    }

    pub(super) fn is_awaiting_write(&self) -> bool {
        self.traffic.open_write().is_some_and(|(_, sent_at)| self.now - sent_at < self.task.patience_ms.max(WRITE_MS))
    }

    /// Whether a request that the run caused is open, and not for so long that it must be a long poll.
    pub(super) fn is_awaiting_answer(&self) -> bool {
        self.is_awaiting_write()
            || self
                .traffic
                .open_read(false)
                .is_some_and(|sent_at| self.now - sent_at < READ_MS && self.waited() < READ_MS)
    }

    /// Whether an answer that came after `since` may not be on the page yet.
    pub(super) fn may_be_drawing(&self, since: u32) -> bool {
        let answered_at = self.traffic.answered_at;
        answered_at > since
            && self.now - since < READ_MS
            && (self.now - answered_at < DRAWING_MS || self.visit.may_follow(answered_at))
    }

    /// Whether more may come over a socket in answer to the last action. `is_unchanged` says that none of it shows yet.
    pub(super) fn awaits_socket(&self, is_unchanged: bool) -> bool {
        self.traffic.socket_turn().is_some_and(|(sent_at, heard_at)| {
            let silence_ms = if is_unchanged || heard_at.is_none() { SOCKET_MS } else { DRAWING_MS };
            self.now - sent_at < READ_MS && self.now - heard_at.unwrap_or(sent_at) < silence_ms
        })
    }

    /// A form may be on show before the script that listens to it.
    pub(super) fn awaits_script(&self) -> bool {
        self.traffic.open_script().is_some_and(|sent_at| self.now - sent_at < READ_MS) && self.waited() < READ_MS
    }

    /// Gives the page the time to try a refused write again, or else to say why it was refused.
    pub(super) fn await_retry(&self, refusal: &Refusal) -> Flow {
        let ms = if refusal.may_be_retried { RETRY_MS.min(self.task.patience_ms) } else { DRAWING_MS };
        if self.now - self.traffic.answered_at < ms { Err(Need::Wait(POLL_MS)) } else { Ok(()) }
    }

    /// Whether there is any sign that more content is on its way.
    pub(super) fn is_busy(&self, page: &Observation) -> bool {
        let is_reading =
            self.traffic.open_read(true).is_some_and(|sent_at| self.now - sent_at < READ_MS) && self.waited() < READ_MS;
        let is_loading = page.loading && self.waited() < LOADING_MS;
        is_reading
            || is_loading
            || indicators(page).any(|(_, busy)| busy == Busy::Declared || self.waited() < 2 * READ_MS)
    }

    /// Whether a planner should wait to be shown a page that has just come. Between its script, that script's request
    /// and the drawing of the answer, there are moments with no sign of being busy.
    pub(super) fn is_filling_in(&self, page: &Observation) -> bool {
        let stirred_at = self.traffic.answered_at.max(self.visit.arrived_at.unwrap_or(self.now));
        self.is_busy(page) || self.now - stirred_at < FILLING_MS
    }

    pub(super) fn is_declared_busy(&self, page: &Observation) -> bool {
        indicators(page).any(|(_, busy)| busy == Busy::Declared)
    }
}
