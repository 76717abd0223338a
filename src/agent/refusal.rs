//! The page's answer to the last press: a complaint, the browser's validation, a sign-in, or a write that it still owes.

use serde::{Deserialize, Serialize};

use super::recover::TIMER_MS;
use super::run::{Flow, POLL_MS};
use super::{Need, Run, Status, fill};
use crate::guard::{Cause, Motive};
use crate::observation::{
    NodeId, NodeRef, Observation, Role, Tone, Wanted, Words, fold, has_phrase, quote, quote_at_length,
};
use crate::proof::{
    Aftermath, Complaint, Trouble, asks_to_sign_in, complaints, is_sign_in_address, signs_out, summary, trouble_in,
    undo_offers,
};
use crate::task::{Action, Color, Step};

/// The longest that a page may offer to undo what it has not sent.
const UNDO_MS: u32 = 60_000;
const MOST_WORDS: usize = 40;

/// What is needed to tell the page's answer to a press from what it showed anyway.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Listening {
    pub press: Option<Press>,
    /// The step of the last sign-in, or 0.
    pub signed_in_at: u32,
    /// The complaints that have turned a press down, which count again whenever they are written afresh.
    heeded: Vec<u64>,
    /// What the run has lately typed and pressed.
    words: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Press {
    pub cause: Cause,
    at: u32,
    address: String,
    standing: Vec<u64>,
    /// The fills whose values it is meant to send.
    pub form: Vec<Step>,
    /// It submits a form, or pays, sends or deletes.
    commits: bool,
    /// A sign-in may rightly follow it.
    leads_to_sign_in: bool,
    /// The offers to undo that were there before it.
    undos: Vec<NodeId>,
    pub offers_undo: bool,
    pub alert: Option<String>,
}

impl Listening {
    pub fn note_words(&mut self, words: impl IntoIterator<Item = String>) {
        self.words.extend(words.into_iter().filter(|words| words.len() < 200));
        self.words.drain(..self.words.len().saturating_sub(MOST_WORDS));
    }
}

impl Run {
    /// What the user has said, which is no sign of trouble where the page repeats it.
    pub(super) fn task_words(&self) -> Vec<String> {
        let expected = self.expect().filter(|_| self.task.expect.is_some() || self.claim.is_none());
        let expected =
            expected.and_then(|expect| expect.text.as_deref()).map(|text| self.task.render(text).to_string());
        [self.task.param_values(), self.listening.words.clone()].into_iter().flatten().chain(expected).collect()
    }

    pub(super) fn listen_to(
        &mut self,
        cause: Cause,
        form: Vec<Step>,
        commits: bool,
        target: Option<NodeRef>,
        page: &Observation,
    ) {
        let key =
            |it: &Complaint| if self.listening.heeded.contains(&it.digest()) { it.identity() } else { it.digest() };
        let standing = complaints(page, &self.task_words()).iter().map(key).collect();
        if cause.motive == Motive::SignIn {
            self.listening.signed_in_at = cause.step;
        }
        self.listening.press = Some(Press {
            cause,
            at: self.now,
            address: page.url.clone(),
            standing,
            form,
            commits,
            leads_to_sign_in: cause.motive == Motive::SignIn
                || target.is_some_and(signs_out)
                || asks_to_sign_in(page)
                || is_sign_in_address(&page.url),
            undos: undo_offers(page),
            offers_undo: false,
            alert: None,
        });
    }

    fn is_new_document(&self, press: &Press) -> bool {
        self.visit.arrived_at.is_none_or(|at| at > press.at)
    }

    /// Those that have come since the last press; before any, all of them.
    fn fresh_complaints<'a>(&self, page: &'a Observation) -> Vec<Complaint<'a>> {
        let mut found = complaints(page, &self.task_words());
        if let Some(press) = &self.listening.press {
            let is_same_document = !self.is_new_document(press);
            found.retain(|it| {
                !(press.standing.contains(&it.digest()) || is_same_document && press.standing.contains(&it.identity()))
            });
        }
        found
    }

    /// The page's own words for what is wrong: what came with the last press, or else what it says outright.
    pub(super) fn complaint(&self, page: &Observation) -> Option<String> {
        let standing = || {
            summary(
                complaints(page, &self.task_words()).iter().filter(|it| it.is_outspoken() || it.node.role().is_field()),
            )
        };
        let alert = || self.listening.press.as_ref()?.alert.clone();
        validation(page).or_else(|| summary(&self.fresh_complaints(page))).or_else(alert).or_else(standing)
    }

    /// Bad news that came with the last press, and is too vague to be called a refusal.
    pub(super) fn misgiving(&self, page: &Observation) -> Option<String> {
        let press = self
            .listening
            .press
            .as_ref()
            .filter(|press| self.traffic.wrote_for(press.cause.step) || !press.form.is_empty())?;
        let complaints = self.fresh_complaints(page);
        let bad = complaints.iter().filter(|it| it.is_bad_news() && !self.is_expected(it));
        summary(bad.filter(|it| it.node.form().is_none() || !self.aftermath(press, page).is_reset))
    }

    /// Whether the expected text is only a value that the last press was to send.
    pub(super) fn expects_echo(&self) -> bool {
        let Some((text, press)) = self.expectation().text().map(fold).zip(self.listening.press.as_ref()) else {
            return false;
        };
        press.form.iter().any(|step| match &step.action {
            Action::Fill { value, .. } => has_phrase(&fold(&self.task.render(&value.to_string()).to_string()), &text),
            _ => false,
        })
    }

    /// A red notice may be the very one that the task waits for, such as "Post deleted".
    fn is_expected(&self, complaint: &Complaint) -> bool {
        let is_red =
            self.task.expect.as_ref().and_then(|it| it.color.as_deref()).and_then(Color::parse) == Some(Color::Red);
        // A word that the page showed anyway may be in any complaint by chance.
        let is_its_point = |text: &str| 2 * text.len() >= complaint.words.len() || !self.proving.was_shown_before();
        self.expectation().text().is_some_and(|text| complaint.has(text) && is_its_point(text))
            && (is_red || !(complaint.is_outspoken() || self.expects_echo()))
    }

    /// Notes it if the settled page turns the last press down.
    pub(super) fn hear_objection(&mut self, page: &Observation) {
        let Some(press) =
            self.listening.press.as_ref().filter(|press| !page.parsing && !self.traffic.has_objection(press.cause))
        else {
            return;
        };
        let (cause, has_written) = (press.cause, self.traffic.wrote_for(press.cause.step));
        let has_stayed = !self.is_new_document(press) && press.address == page.url;
        let is_submit = press.commits || !press.form.is_empty();
        // The page that a sign-in opens may say anything.
        let is_signed_in = cause.motive == Motive::SignIn && !has_stayed && !asks_to_sign_in(page);
        if !(has_written || (has_stayed && is_submit)) || is_signed_in || self.traffic.writes().wrong().is_some() {
            return;
        }
        let after = self.aftermath(press, page);
        let mut refusing = self.fresh_complaints(page);
        refusing.retain(|it| it.refuses(after) && !self.is_expected(it));
        let is_trouble = |message: &&String| {
            trouble_in(message, &self.task_words()).is_some_and(|it| it == Trouble::Certain || after.keeps_values)
        };
        let words = (validation(page).filter(|_| !has_written && !after.leads_on))
            .or_else(|| summary(&refusing))
            .or_else(|| press.alert.as_ref().filter(is_trouble).cloned());
        let reason = match words {
            Some(words) => format!("the page says {}", quote_at_length(&words)),
            None if has_written && self.is_sent_to_sign_in(press, page) => "it asks for a sign-in".into(),
            None => return,
        };
        self.listening.heeded.extend(refusing.iter().map(Complaint::digest));
        self.traffic.object(cause, reason);
        self.visit.unsaved = true;
    }

    fn is_sent_to_sign_in(&self, press: &Press, page: &Observation) -> bool {
        let is_shown = asks_to_sign_in(page) && (self.is_new_document(press) || press.address != page.url);
        let is_wanted = || match self.next_after(press) {
            Some(next) => self.target_in(next, page).is_some_and(|target| target.role() != Role::Link),
            None => self.expectation().is_shown_on(page),
        };
        let is_there = is_shown || is_sign_in_address(&page.url);
        !press.leads_to_sign_in
            && (is_shown || self.traffic.is_redirected_to_sign_in(press.cause.step))
            && !(is_there && is_wanted())
    }

    /// The same for a run whose page is gone, such as to another site's sign-in.
    pub(super) fn hear_redirect(&mut self) {
        if let Some(Press { cause, leads_to_sign_in: false, .. }) = self.listening.press
            && self.traffic.is_redirected_to_sign_in(cause.step)
        {
            self.traffic.object(cause, "it asks for a sign-in".into());
        }
    }

    fn next_after(&self, press: &Press) -> Option<&Step> {
        let is_in_flight = self.flight.as_ref().is_some_and(|flight| flight.step == press.cause.step);
        if is_in_flight { self.script.later().first() } else { self.script.current() }
    }

    pub(super) fn target_in<'a>(&self, step: &Step, page: &'a Observation) -> Option<NodeRef<'a>> {
        let wanted = if matches!(step.action, Action::Fill { .. }) { Wanted::Field } else { Wanted::Pointable };
        let found = self.locator(step.subject(), step.within.as_deref(), wanted).find(page)?;
        found.nodes.first().copied().filter(|_| !found.is_partial)
    }

    fn aftermath(&self, press: &Press, page: &Observation) -> Aftermath {
        let is_new = self.is_new_document(press);
        let holds = |step: &Step| {
            let (locator, want) = self.wish(step, page)?;
            let field = fill::field_at(*locator.find(page)?.nodes.first()?);
            let is_hidden = fill::is_unseen(&field, &want);
            Some(if is_hidden { is_new || !field.shown().is_empty() } else { fill::still_holds(&field, &want) })
        };
        let states: Vec<bool> = press.form.iter().rev().take(MOST_WORDS).filter_map(holds).collect();
        let is_good_news = |node: NodeRef| {
            node.style.paper == Tone::Green
                && node.is_visible()
                && node.control().is_none()
                && node.text().contains(' ')
        };
        let brings_next = self.next_after(press).and_then(|next| self.target_in(next, page)).is_some_and(|target| {
            if is_new { states.is_empty() && target.role() == Role::Button } else { self.is_fresh(target) }
        });
        Aftermath {
            keeps_values: states.contains(&true)
                || (press.form.is_empty() && !self.traffic.wrote_for(press.cause.step)),
            is_reset: !is_new && !states.is_empty() && !states.contains(&true),
            leads_on: brings_next || (is_new && page.nodes().any(is_good_news)),
        }
    }

    /// Ends the run if this step's write was refused, once the page has had time to try again; unless the task will.
    pub(super) fn heed_refusal(&mut self, cause: Cause, commit: Option<u64>) -> Flow {
        let Some(refusal) = self.traffic.writes().refusal().filter(|refusal| refusal.cause == cause) else {
            return Ok(());
        };
        self.await_retry(&refusal)?;
        if let Some(commit) = commit.filter(|_| self.traffic.wrote_for(cause.step)) {
            self.ledger.enter(cause.step, commit, true);
        }
        if refusal.is_clear {
            self.ledger.refuse(cause.step);
        }
        let is_in_flight = self.flight.is_some();
        let mut later = self.script.current().filter(|_| !is_in_flight).into_iter().chain(self.script.later());
        if later.any(|step| self.deed_of(step) == cause.deed) {
            return Ok(());
        }
        let effect = self.visit.trial.as_ref().and_then(|trial| trial.effect().map(String::from));
        match effect.or(self.flight.as_ref().and_then(|flight| flight.outside_effect.clone())) {
            Some(effect) => self.land(super::Verdict::StateChanged, effect),
            None if self.visit.trial.is_none() => self.land(super::Verdict::StateChanged, "a page loaded".into()),
            None => self.land(super::Verdict::NoChange, "it was refused".into()),
        }
        Err(self.stop(Status::Unverified, refusal.reason))
    }

    /// A socket's answer comes when it will, so the page is listened to until the next action.
    pub(super) fn heed_late_refusal(&mut self, page: &Observation) -> Flow {
        let Some(cause) = self.listening.press.as_ref().map(|press| press.cause) else { return Ok(()) };
        if self.script.current().is_none()
            || self.traffic.cause() != Some(cause)
            || self.traffic.socket_turn().is_none()
            || self.traffic.has_objection(cause)
        {
            return Ok(());
        }
        self.hear_objection(page);
        self.heed_refusal(cause, None)
    }

    fn is_unsent(&self, press: &Press) -> bool {
        !self.traffic.wrote_for(press.cause.step) && !self.traffic.navigated_for(press.cause.step)
    }

    /// Notes it if the last press has brought up an offer to undo it, and says whether that offer stands.
    pub(super) fn hear_undo_offer(&mut self, page: &Observation) -> bool {
        let Some(press) = self.listening.press.as_ref() else { return false };
        let is_undone = self.next_after(press).is_some_and(|next| Words::Undo.occur_in(&fold(next.subject())));
        let is_offered =
            self.is_unsent(press) && !is_undone && undo_offers(page).iter().any(|offer| !press.undos.contains(offer));
        if let Some(press) = self.listening.press.as_mut().filter(|press| is_offered && !press.offers_undo) {
            (press.offers_undo, self.visit.unsaved) = (true, true);
        }
        is_offered
    }

    /// "Sent", with an offer to undo it, is not sent until the write has left.
    pub(super) fn await_undo(&mut self, page: &Observation) -> Flow {
        let is_offered = self.hear_undo_offer(page);
        let Some(press) = self.listening.press.as_ref().filter(|press| press.offers_undo) else { return Ok(()) };
        let is_patient = self.next_after(press).is_none() && self.now - press.at < self.task.patience_ms;
        if self.owed_step().is_some() || (is_offered && is_patient) { Err(Need::Wait(POLL_MS)) } else { Ok(()) }
    }

    /// The step of the last press, if it has written nothing and a timer that it started may yet.
    pub(super) fn owed_step(&self) -> Option<u32> {
        let press = self.listening.press.as_ref().filter(|press| self.is_unsent(press))?;
        let longest_ms = if press.offers_undo { UNDO_MS } else { TIMER_MS };
        let is_withheld = self.traffic.writes().wrong().is_some_and(|(_, cause)| cause == press.cause);
        (!is_withheld && self.timers.are_running(press.at, longest_ms, self.now)).then_some(press.cause.step)
    }
}

/// What the browser's own validation said to the last input.
fn validation(page: &Observation) -> Option<String> {
    let (id, message) = page.invalid.first()?;
    let name = page.get(*id).map(NodeRef::display_name).filter(|name| !name.is_empty());
    Some(name.map_or(message.clone(), |name| format!("{}: {message}", quote(&name).trim_matches('"'))))
}
