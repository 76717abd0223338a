//! A dry run: it goes as far as its first write, which its host withholds, and stops short of what no host could.

use super::run::Flow;
use super::{Run, Status, Verdict};
use crate::guard::{Motive, risk_of};
use crate::observation::{NodeRef, Role, quote};
use crate::task::{Action, Key, Step};

/// What a dry run is doing, which tells its host what to let out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    SigningIn,
    /// Reads that are sent as writes are, such as GraphQL's, may leave.
    Browsing,
    Typing,
    Committing,
}

impl Stance {
    pub fn withholds(self) -> bool {
        self != Self::SigningIn
    }
}

impl Run {
    /// `None` unless this is a dry run.
    pub fn rehearsal(&self) -> Option<Stance> {
        let commits = |flight: &super::flight::Flight| {
            flight.is_step() && (flight.is_risky || flight.submits || self.script.is_at_last())
        };
        self.plan.is_dry_run.then(|| match self.traffic.cause().map(|cause| cause.motive) {
            Some(Motive::SignIn) => Stance::SigningIn,
            Some(Motive::Fill) => Stance::Typing,
            _ if self.flight.as_ref().is_some_and(commits) => Stance::Committing,
            _ => Stance::Browsing,
        })
    }

    /// Stops before an action whose write could not be withheld.
    pub(super) fn rehearse(&mut self, step: &Step, target: Option<NodeRef>, motive: Motive) -> Flow {
        if !self.plan.is_dry_run || motive == Motive::SignIn {
            return Ok(());
        }
        let control = target.and_then(NodeRef::control);
        let address = control.filter(|it| it.role() == Role::Link).and_then(|link| link.facts().attribute("href"));
        let is_link = address.is_some_and(|address| !address.starts_with('#') && !address.starts_with("javascript:"));
        let is_get = is_link
            || control.is_some_and(|it| it.submits_form() && it.form().is_some_and(|form| form.is("method", "get")));
        let may_send = match &step.action {
            Action::Hover { .. } | Action::Goto { .. } => false,
            Action::Fill { .. } => !self.visit.is_watched,
            Action::Press { key, .. } => Key::parse(key).is_none_or(|key| key.name != "Escape"),
            _ => !is_link,
        };
        let why = match () {
            () if may_send && self.visit.has_socket => "the page has a socket open, whose messages cannot be withheld",
            () if is_get && target.and_then(risk_of).is_some() => {
                "it may act by loading a page, which cannot be withheld"
            }
            () => {
                self.visit.wants_picture = motive == Motive::Press;
                return Ok(());
            }
        };
        let reason = format!("the dry run stopped before {} {}: {why}", step.verb(), quote(&self.target_of(step)));
        Err(self.stop_for_good(Status::Blocked, reason))
    }

    pub(super) fn end_rehearsal(&mut self) -> Flow {
        let Some(endpoint) = self.traffic.writes().rehearsed().map(String::from) else { return Ok(()) };
        self.land(Verdict::NoChange, format!("{endpoint} was withheld"));
        Err(self.stop_for_good(Status::Rehearsed, format!("this is a dry run, so {endpoint} was withheld")))
    }
}
