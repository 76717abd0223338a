//! Policy for steps that the user did not write: a model's, and those of a macro that someone else taught.
//! Nothing that a page, a model or a macro says can widen it.

use super::run::Flow;
use super::{Need, Run, Source, Status};
use crate::guard::{commit_key, risk_of, risk_unasked};
use crate::observation::{Fit, NodeRef, fit, hash, label_key, quote};
use crate::task::{Action, Key, Risk, Step, Value, placeholders};

pub const MAY_HAVE_COMMITTED: &str = "may have done that on the server already";

impl Run {
    /// Returns `Ok` if the step may run on this target.
    pub(super) fn permit(&mut self, step: &Step, target: Option<NodeRef>) -> Flow {
        // A name or an amount that has changed since is another question.
        let key = hash(target.filter(|_| step.verb() != "fill").map(NodeRef::display_name));
        if self.script.cue().is_none_or(|cue| cue.by_person) {
            return Ok(());
        }
        // Asked at every look, since the page can put another element under the same name.
        self.forbid(step, target)?;
        if self.attempt.permitted == Some(key) {
            return Ok(());
        }
        let name = format!("{} {}", step.verb(), quote(&self.target_of(step)));
        let risk = risk_unasked(step, target, &self.task);
        match self.script.source {
            Source::Model => self.refuse_repeat(step, target, risk, &name)?,
            Source::Client if risk.is_none_or(|risk| self.task.allow.contains(&risk)) => {
                self.refuse_client_repeat(step, target, risk, &name)?
            }
            _ => {}
        }
        let last_payment = self.last_allowed_payment().filter(|_| risk == Some(Risk::Pay) && !self.has_client());
        match (
            risk.filter(|risk| !self.task.allow.contains(risk) || last_payment.is_some()),
            self.visit.answer.take().filter(|_| self.visit.asked == key),
        ) {
            (None, _) | (_, Some(true)) => {}
            (Some(risk), None) if self.plan.can_ask => {
                let (name, site) = target.map_or((name, self.task.origins[0].clone()), |node| {
                    (format!("{} {}", step.verb(), quote(&node.display_name())), node.origin())
                });
                self.visit.asked = key;
                let again = if last_payment.is_some() { " once more" } else { "" };
                return Err(Need::Ask(format!("{name} on {site}, which may {}{again}", risk.name())));
            }
            // A model may yet see that it has finished.
            (Some(_), None) if let Some(earlier) = last_payment => {
                let why = format!("step {earlier} may have paid already, and \"payments\" allows no more");
                return Err(self.stop(Status::Blocked, format!("{name} is refused: {why}")));
            }
            (Some(risk), answer) => {
                let why = if self.has_client() {
                    "the user does not allow that".into()
                } else if answer.is_some() {
                    "it was not approved".into()
                } else {
                    format!("nobody is there to approve it; add \"{}\" to \"allow\" to let it", risk.name())
                };
                return Err(self.stop_for_good(Status::Blocked, format!("{name} may {}, and {why}", risk.name())));
            }
        }
        self.attempt.permitted = Some(key);
        if self.script.source == Source::Model {
            self.dialogue.try_from(self.digest(), self.deed_of(step), name);
        }
        Ok(())
    }

    /// The step that used up the payments that the task allows.
    fn last_allowed_payment(&self) -> Option<u32> {
        let writes = self.traffic.writes();
        let may_have_paid = |step: &&u32| writes.may_stand(**step) || self.ledger.in_doubt().any(|it| it == **step);
        let mut paid = self.presses.payments.iter().filter(may_have_paid);
        paid.nth(self.task.payments as usize - 1).copied().filter(|_| self.task.allow.contains(&Risk::Pay))
    }

    /// A selector that tests a part of an attribute could spell out a secret that the page mirrors there.
    pub(super) fn probes_secret(&self, selector: &str) -> bool {
        let tests_part =
            |test: &str| test.split('=').next().is_some_and(|name| name.contains(['^', '$', '*', '|', '~']));
        !self.task.secrets.is_empty() && selector.split('[').skip(1).any(tests_part)
    }

    /// Stops a step that no approval could make right.
    pub(super) fn forbid(&mut self, step: &Step, target: Option<NodeRef>) -> Flow {
        let Some(why) = self.objection(step, target) else { return Ok(()) };
        let reason = format!("{} {} is refused: {why}", step.verb(), quote(&self.target_of(step)));
        Err(self.stop(Status::Blocked, reason))
    }

    pub fn answered(&mut self, is_approved: bool) {
        self.visit.answer = Some(is_approved);
        // The page had time to change.
        self.visit.approach.aim = None;
    }

    fn refuse_repeat(&mut self, step: &Step, target: Option<NodeRef>, risk: Option<Risk>, name: &str) -> Flow {
        let commit = target
            .filter(|_| !matches!(step.action, Action::Fill { .. } | Action::Hover { .. }))
            .map_or(self.deed_of(step), commit_key);
        let doubt = self.unanswered_step().filter(|_| risk.is_some());
        let why = if let Some(earlier) = self.ledger.step_of(commit).or(doubt) {
            format!("step {earlier} {MAY_HAVE_COMMITTED}")
        } else if self.dialogue.dead_at(self.digest()).any(|(deed, _)| deed == self.deed_of(step)) {
            "it was tried from this very state, and led nowhere".into()
        } else {
            return Ok(());
        };
        Err(self.stop(Status::Stalled, format!("{name} is refused: {why}")))
    }

    /// A step that may have committed, and whose outcome nobody has seen.
    pub(super) fn unanswered_step(&self) -> Option<u32> {
        self.ledger
            .in_doubt()
            .chain(self.traffic.writes().in_doubt())
            .find(|step| !self.traffic.writes().has_outcome(*step))
    }

    fn objection(&self, step: &Step, target: Option<NodeRef>) -> Option<String> {
        let is_secret = |name: &&str| self.task.secrets.contains_key(*name);
        let mut secrets = step.templates().into_iter().flat_map(placeholders).filter(is_secret);
        if let Some(secret) = secrets.next() {
            let is_whole_value = matches!(&step.action, Action::Fill { value: Value::Text(text), .. } if self.task.render(text).to_string() == format!("{{{{{secret}}}}}"));
            if !(is_whole_value
                && secrets.next().is_none()
                && target.is_some_and(|field| self.takes_secret(field, secret)))
            {
                return Some(format!("the secret \"{secret}\" may go only into its own field, on its own site"));
            }
        }
        if let Action::Press { key, .. } = &step.action
            && Key::parse(key).is_some_and(|key| key.control || key.meta || (key.shift && key.name == "Delete"))
            && target.is_some_and(|focus| focus.subtree().any(|node| node.is_secret))
        {
            return Some("it could copy a secret out of its field".into());
        }
        if let Action::Upload { file, .. } = &step.action
            && !self.task.files().contains(&self.task.render(file).to_string())
        {
            return Some("the task's \"files\" does not name that file".into());
        }
        let control = target
            .and_then(NodeRef::control)
            .filter(|_| matches!(step.action, Action::Click(_) | Action::Press { .. }))?;
        let form = control.form().filter(|_| control.submits_form() || matches!(step.action, Action::Press { .. }));
        match &step.action {
            Action::Click(click) if click.count > 1 && (risk_of(control).is_some() || control.submits_form()) => {
                return Some("a double click could do it twice".into());
            }
            // Enter on a checkbox presses the form's button, unseen by policy and by the ledger.
            Action::Press { key, .. }
                if Key::parse(key).is_some_and(|key| key.name == "Enter")
                    && form.is_some()
                    && control.role().is_field()
                    && !control.is_text_entry() =>
            {
                return Some("it could submit the form; click the form's button".into());
            }
            _ => {}
        }
        let address = control
            .facts()
            .attribute("href")
            .or(control.facts().attribute("formaction"))
            .or(form.and_then(|form| form.facts().attribute("action")))?;
        origin_in(address, &control.origin())
            .filter(|origin| !self.task.lists_origin(origin))
            .map(|origin| format!("it leads to {origin}, which \"origins\" does not list"))
    }

    fn takes_secret(&self, field: NodeRef, secret: &str) -> bool {
        let is_named = |label: &String| {
            field
                .names()
                .into_iter()
                .chain([field.display_name()])
                .any(|name| fit(&name, &label_key(label)) == Some(Fit::Whole))
        };
        let own_field = self.task.secrets.get(secret).and_then(|secret| secret.field.as_ref());
        (field.is_input(&["password"]) || own_field.is_some_and(is_named))
            && self.task.secret_belongs_on(secret, &field.origin(), !self.has_client())
    }
}

/// The origin that an address names, if it names one. Browsers ignore tabs and new lines in it, and read `\` as `/`.
fn origin_in(address: &str, here: &str) -> Option<String> {
    let address = address.trim().replace(['\t', '\n', '\r'], "").replace('\\', "/").to_lowercase();
    let (scheme, rest) = address.split_once("//").filter(|(scheme, _)| matches!(*scheme, "" | "http:" | "https:"))?;
    let host = rest.trim_start_matches('/').split(['/', '?', '#']).next()?.rsplit('@').next()?;
    Some(format!("{}//{host}", if scheme.is_empty() { here.split("//").next()? } else { scheme }))
}
