//! The values on their way out: which press is held to which, and what follows when a write is withheld.

use super::fill::{self, Stage, Want};
use super::flight::Flight;
use super::run::{Flow, POLL_MS};
use super::{Happened, Need, Run, Status, Verdict};
use crate::guard::{Channel, Motive, Request};
use crate::observation::{Field, NodeRef, Observation, Role, quote};
use crate::proof::{Payload, Withheld};
use crate::task::{Step, Text};

const MOST_RESENDS: u8 = 2;
/// The longest timer that is taken for a field's debounce.
const DEBOUNCE_MS: u32 = 3000;
/// Times the number of resends: the time that a page gets to take in a value that it has been given again.
const CATCH_UP_MS: u32 = 1500;
/// The longest wait for the copy of a write that a later try may have set off.
const COPY_MS: u32 = 15_000;
const COPY_MARGIN_MS: u32 = 400;

impl Run {
    /// For whoever holds a request before it leaves. `unheard` is what has happened since the run's last look.
    pub fn screen(
        &self,
        request: &mut Request,
        payload: &Payload,
        unheard: &[Happened],
        reveal: impl Fn(&Text) -> String,
    ) -> Option<Withheld> {
        let mut traffic = std::borrow::Cow::Borrowed(&self.traffic);
        for happened in unheard.iter().filter(|happened| request.is_write && happened.number > self.heard) {
            happened.inform(traffic.to_mut());
        }
        let withheld = self.gate.screen(request, payload, &traffic, reveal);
        let is_rehearsed = request.is_write
            && request.channel != Channel::Socket
            && self.rehearsal().is_some_and(|stance| stance.withholds());
        if is_rehearsed { Some(Withheld::Rehearsal(payload.shown())) } else { withheld }
    }

    pub(super) fn enter_value(&mut self, step: &Step, field: &Field, want: &Want, stage: Stage) {
        let (deed, label) = (self.deed_of(step), self.task.render(step.subject()).to_string());
        let label = if self.gate.has_label(&label, deed) { self.target_of(step) } else { label };
        self.gate.enter(deed, fill::entered(field, want, label, stage));
    }

    /// Before an action: forgets the values that the press before it has sent.
    pub(super) fn turn_over(&mut self) {
        let Some(press) = self.traffic.cause().filter(|cause| cause.motive != Motive::Fill) else { return };
        let on_page: Vec<u64> = self.filled.iter().map(|filled| self.deed_of(&filled.step)).collect();
        // What was refused is still to be sent.
        if self.traffic.writes().refusal().is_none_or(|refusal| refusal.cause != press) {
            self.gate.turn_over(&self.traffic, press.step, |deed| on_page.contains(&deed));
        }
    }

    /// The fills whose values a press on `target` is meant to send.
    pub(super) fn sent_by(&self, target: Option<NodeRef>, page: &Observation) -> Vec<Step> {
        if self.filled.is_empty() {
            return Vec::new();
        }
        // A row, and a form with fields of its own, send only what is in them.
        let is_bound = |up: &NodeRef| {
            up.is_record()
                || (target.and_then(NodeRef::form) == Some(*up) && up.subtree().any(NodeRef::is_usable_field))
        };
        let scope = target.and_then(|target| target.ancestors().find(is_bound));
        let next = self.script.later().first().filter(|next| next.verb() == "click");
        let next = next.and_then(|next| self.target_in(next, page)).filter(|next| next.role() == Role::Button);
        let is_sent = |field: NodeRef| {
            let is_submitted = target.is_some_and(|it| it.submits_form() && it.form() == field.form());
            // The field's own button comes next, and this one is in a later section.
            let is_elsewhere = next.zip(target).is_some_and(|(next, target)| {
                field.index < next.index
                    && page.nodes_in(next.index..target.index).any(|node| node.role() == Role::Heading)
            });
            // The sections of one form may look like a list's items.
            let is_section = |scope: NodeRef| scope.is_record() && !scope.is_listed();
            is_submitted || (!is_elsewhere && scope.is_none_or(|scope| scope.contains(field) || is_section(scope)))
        };
        let unsent = self.filled.iter().filter(|filled| {
            let label = self.gate.label_of(self.deed_of(&filled.step));
            label.is_some_and(|label| !self.traffic.has_read_with(label, filled.number))
                && filled.node.and_then(|id| page.get(id)).is_none_or(is_sent)
        });
        unsent.map(|filled| filled.step.clone()).collect()
    }

    /// Before a press: lets the page's script arrive, and what the typing set off come to an end. A press would
    /// otherwise send an older value, or get the credit for a preview.
    pub(super) fn await_typing(&self) -> Flow {
        let Some(filled) = self.filled.last().filter(|_| self.trace.last().is_some_and(|entry| entry.action == "fill"))
        else {
            return Ok(());
        };
        let is_catching_up = filled.at.is_some_and(|at| self.now - at < u32::from(self.attempt.resends) * CATCH_UP_MS);
        if is_catching_up || self.timers.are_running(self.typing_since, DEBOUNCE_MS, self.now) || self.awaits_script() {
            return Err(Need::Wait(POLL_MS));
        }
        Ok(())
    }

    /// If the press's write was withheld for a wrong value, has that value filled again before the next try.
    pub(super) fn mend_wrong_write(&mut self, flight: &Flight, page: &Observation) -> Flow {
        let writes = self.traffic.writes();
        let Some((withheld, _)) = writes.wrong().filter(|(_, cause)| cause.step == flight.step) else { return Ok(()) };
        self.settle(flight, page, true)?;
        let what = withheld.describe();
        let deeds: Vec<_> = writes.contradicted(flight.step).filter_map(|label| self.gate.deed_of(label)).collect();
        self.land(Verdict::Error, format!("{what}, so the write was withheld"));
        if self.traffic.wrote_for(flight.step) {
            self.ledger.enter(flight.step, flight.commit, true);
            return Err(self.stop(Status::Unverified, format!("{what}; that write was withheld, but another had left")));
        }
        if self.attempt.resends >= MOST_RESENDS || !self.doubt_values(&deeds, page) {
            return Err(self.stop(Status::Blocked, format!("{what}, so nothing was sent")));
        }
        self.attempt.resends += 1;
        self.begin_again();
        Err(Need::Wait(0))
    }

    /// A wrong write that came too late for its step to be tried again, or that could not be stopped.
    pub(super) fn stop_for_wrong_write(&mut self) -> Flow {
        let writes = self.traffic.writes();
        if let Some((endpoint, label)) = writes.escaped() {
            let reason = format!("{endpoint} could not be stopped, and sent another value for {}", quote(label));
            return Err(self.stop_for_good(Status::Unverified, reason));
        }
        let is_mending = self.attempt.resends > 0 || (self.script.source.is_planner() && self.claim.is_none());
        match writes.wrong().filter(|_| !is_mending) {
            Some((withheld, _)) => {
                Err(self.stop(Status::Blocked, format!("{}, so nothing was sent", withheld.describe())))
            }
            None => Ok(()),
        }
    }

    /// The write that followed several tries may be the first one's, come late. The gate must then still be there
    /// when the last one's comes.
    pub(super) fn await_copies(&self) -> Flow {
        let Some((step, first_at, last_at)) = self.attempt.tries.filter(|(_, first, last)| last > first) else {
            return Ok(());
        };
        match self.traffic.first_write_since(step) {
            Some(at) if self.now < last_at + at.saturating_sub(first_at).min(COPY_MS) + COPY_MARGIN_MS => {
                Err(Need::Wait(POLL_MS))
            }
            _ => Ok(()),
        }
    }
}
