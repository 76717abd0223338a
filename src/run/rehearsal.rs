//! A dry run: it goes as far as its first write, which its host withholds, and stops short of what no host could.

use crate::guard::{Motive, Verdict, risk_of};
use crate::page::{NodeRef, Role};
use crate::state::{Pending, Run, Stop};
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
    pub(super) fn of(run: &Run) -> Self {
        let commits = |it: &Pending| it.is_step() && (it.is_risky || it.submits || run.script.is_at_last());
        match run.traffic.cause().map(|cause| cause.motive) {
            Some(Motive::SignIn) => Self::SigningIn,
            Some(Motive::Fill) => Self::Typing,
            _ if run.pending.as_ref().is_some_and(commits) => Self::Committing,
            _ => Self::Browsing,
        }
    }

    pub fn withholds(self) -> bool {
        self != Self::SigningIn
    }
}

/// Stops before an action whose write could not be withheld.
pub fn check_action(run: &Run, step: &Step, target: Option<NodeRef>) -> Result<(), Stop> {
    let control = target.and_then(NodeRef::control);
    let address = control.filter(|it| it.role() == Role::Link).and_then(|link| link.facts().attribute("href"));
    let is_link = address.is_some_and(|address| !address.starts_with('#') && !address.starts_with("javascript:"));
    let is_get = is_link
        || control.is_some_and(|it| it.submits_form() && it.form().is_some_and(|form| form.is("method", "get")));
    let may_send = match &step.action {
        Action::Hover { .. } | Action::Goto { .. } | Action::Back => false,
        Action::Fill { .. } => !run.document.is_watched,
        Action::Press { key, .. } => Key::parse(key).is_none_or(|key| key.name != "Escape"),
        _ => !is_link,
    };
    let why = match () {
        () if may_send && run.document.has_socket => "the page has a socket open, whose messages cannot be withheld",
        () if is_get && target.and_then(risk_of).is_some() => "it may act by loading a page, which cannot be withheld",
        () => return Ok(()),
    };
    Err(Stop::CannotRehearse { action: run.describe(step), why: why.into() })
}

pub fn check_end(run: &mut Run) -> Result<(), Stop> {
    let Some(endpoint) = run.traffic.writes().rehearsed().map(String::from) else { return Ok(()) };
    if run.pending.is_some() {
        run.conclude(Verdict::NoChange, format!("{endpoint} was withheld"));
    }
    Err(Stop::Rehearsed(endpoint))
}
