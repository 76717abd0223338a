//! What came of the run's own writes, by the server's answers and the page's objections.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::traffic::{Exchange, Objection};
use super::{Cause, Channel, Motive};
use crate::proof::{Answer, Grade, Withheld};

/// What the server said to the run's writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Server {
    Accepted,
    Refused,
    #[default]
    Unseen,
}

/// One of the run's writes, as the result gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Write {
    pub step: u32,
    pub method: String,
    /// With no query.
    pub url: String,
    pub values: BTreeMap<String, Grade>,
    pub answer: Fate,
    pub status: Option<u16>,
    /// In a dry run, what it would have sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub fields: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Accepted,
    Refused,
    Unanswered,
    Withheld,
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub reason: String,
    pub cause: Cause,
    /// Nothing of it can have been stored, so it may be corrected and sent again.
    pub is_clear: bool,
    /// The page may yet try again by itself.
    pub may_be_retried: bool,
    /// What the answer's body said.
    pub words: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Writes<'a> {
    pub(super) exchanges: &'a [Exchange],
    pub(super) objections: &'a [Objection],
}

impl super::Traffic {
    pub fn writes(&self) -> Writes<'_> {
        Writes { exchanges: &self.exchanges, objections: &self.objections }
    }
}

impl<'a> Writes<'a> {
    fn telling(self) -> impl DoubleEndedIterator<Item = &'a Exchange> + Clone {
        self.exchanges.iter().filter(|it| it.is_telling())
    }

    fn of_step(self, step: u32) -> impl Iterator<Item = &'a Exchange> {
        self.exchanges.iter().filter(move |it| it.step() == Some(step))
    }

    fn objection_to(self, write: &Exchange) -> Option<&'a Objection> {
        self.objections.iter().find(|objection| Some(objection.cause) == write.cause)
    }

    fn is_accepted(self, write: &Exchange) -> bool {
        write.succeeded() && self.objection_to(write).is_none()
    }

    /// Whether the server accepted a write of this step or a later one. A sign-in vouches for nothing.
    pub fn accepted_since(self, step: u32) -> bool {
        let mut writes = self.telling().filter(|it| it.motive() != Some(Motive::SignIn));
        let counts = |it: &Exchange| it.step() >= Some(step) && self.is_accepted(it);
        writes.clone().any(|it| counts(it) && (!it.request.may_be_analytics || it.request.carries_values))
            || writes.next_back().is_some_and(|it| counts(it) && it.is_prompt)
    }

    /// The first refusal that nothing has made up for.
    pub fn refusal(self) -> Option<Refusal> {
        let by_server = self.exchanges.iter().enumerate().find_map(|(index, write)| {
            let (answer, cause) = (write.answer()?, write.cause?);
            let failure = answer.failure().filter(|_| write.is_telling() || write.is_own_frame())?;
            let is_forgiven = self.objection_to(write).is_some_and(|objection| objection.is_forgiven);
            (!is_forgiven && !self.is_excused(write) && !self.is_made_up_for(write, &self.exchanges[index + 1..])).then(
                || Refusal {
                    reason: format!("the server refused {} with {failure}", write.request.endpoint),
                    cause,
                    is_clear: !answer.is_inconclusive()
                        && !self.of_step(cause.step).any(|it| it.is_telling() && it.succeeded()),
                    may_be_retried: answer.may_be_retried(),
                    words: if let Answer::Failure { words, .. } = answer { Some(words.clone()) } else { None },
                },
            )
        });
        by_server.or_else(|| self.objections.iter().find_map(|objection| self.refusal_by_page(objection)))
    }

    fn refusal_by_page(self, objection: &Objection) -> Option<Refusal> {
        let cause = objection.cause;
        let mut writes = self.of_step(cause.step).filter(|it| it.is_telling());
        let first = writes.next();
        let later =
            &self.exchanges[self.exchanges.partition_point(|it| it.cause.is_none_or(|it| it.step <= cause.step))..];
        if objection.is_superseded || first.is_some_and(|write| self.is_made_up_for(write, later)) {
            return None;
        }
        let reason = match first {
            Some(write) => format!("the server refused {}: {}", write.request.endpoint, objection.reason),
            None if self.of_step(cause.step).any(Exchange::is_own_frame) => {
                format!("it was refused: {}", objection.reason)
            }
            None => format!("nothing was sent: {}", objection.reason),
        };
        // Of several writes, the page does not say which it means.
        let is_clear =
            writes.next().is_none() && first.is_none_or(|it| it.answer().is_some_and(|it| !it.is_inconclusive()));
        Some(Refusal { reason, cause, is_clear, may_be_retried: false, words: None })
    }

    /// What may only measure, or goes to another site, is not the action's write if a likelier one was accepted.
    fn is_excused(self, write: &Exchange) -> bool {
        let is_likelier = |other: &Exchange| {
            let is_real =
                other.request.carries_values || !(other.request.may_be_analytics || write.request.carries_values);
            other.request.is_write && other.succeeded() && is_real
        };
        (write.request.may_be_analytics || !write.request.is_same_site)
            && write.step().is_some_and(|step| self.of_step(step).any(is_likelier))
    }

    /// By another attempt at it, or by a write that was accepted with its values.
    fn is_made_up_for(self, write: &Exchange, later: &[Exchange]) -> bool {
        let has_its_values = |other: &Exchange| write.request.confirmed().all(|label| other.request.confirms(label));
        let has_values = write.request.confirmed().next().is_some();
        later.iter().filter(|other| other.is_telling() || other.is_own_frame()).any(|other| {
            let is_same_action = other.cause.map(|it| it.key) == write.cause.map(|it| it.key);
            let is_same_place = other.request.endpoint == write.request.endpoint;
            // A check of a form that is half filled in fails by design.
            let is_check = write.motive() == Some(Motive::Fill)
                && (has_values || write.answer().and_then(Answer::status) < Some(400));
            let is_sent_after_all = (is_check || (has_values && is_same_place)) && has_its_values(other);
            (is_same_place && is_same_action) || (is_sent_after_all && self.is_accepted(other))
        })
    }

    /// Whether a write with this value was refused, and has not been made up for.
    pub fn refusal_of(self, label: &str) -> Option<Refusal> {
        self.refusal().filter(|refusal| self.of_step(refusal.cause.step).any(|it| it.request.confirms(label)))
    }

    /// The last write that was withheld for a wrong value, unless its press has written since or sent that value too.
    pub fn wrong(self) -> Option<(&'a Withheld, Cause)> {
        let (withheld, label, cause) = self.exchanges.iter().rev().find_map(|it| match it.withheld()? {
            withheld @ Withheld::Wrong { label, .. } => Some((withheld, label, it.cause?)),
            _ => None,
        })?;
        let is_sent = |it: &Exchange| {
            let is_later_try = it.cause.is_some_and(|later| later.key == cause.key && later.step > cause.step);
            is_later_try
                || (it.step() >= Some(cause.step) && it.motive() != Some(Motive::Fill) && it.request.confirms(label))
        };
        (!self.telling().any(is_sent)).then_some((withheld, cause))
    }

    /// The labels whose values the withheld writes of this step contradicted.
    pub fn contradicted(self, step: u32) -> impl Iterator<Item = &'a str> {
        let writes = self.exchanges.iter().filter(move |it| it.cause.is_some_and(|cause| cause.step == step));
        writes.flat_map(|it| it.request.graded(Grade::Contradicted))
    }

    pub fn has_contradicted(self, label: &str) -> bool {
        self.exchanges.iter().any(|it| it.request.graded(Grade::Contradicted).any(|other| other == label))
    }

    /// A write that left with another value for this label, because nothing could stop it.
    pub fn escaped(self) -> Option<(&'a str, &'a str)> {
        self.telling()
            .filter(|it| it.answer().is_some())
            .find_map(|it| Some((&*it.request.endpoint, it.request.graded(Grade::Contradicted).next()?)))
    }

    /// The first write that a dry run has withheld, of those that an action asked for.
    pub fn rehearsed(self) -> Option<&'a str> {
        let is_rehearsed = |it: &&Exchange| it.is_asked_for() && matches!(it.withheld(), Some(Withheld::Rehearsal(_)));
        self.exchanges.iter().find(is_rehearsed).map(|it| it.request.endpoint.as_str())
    }

    /// A write of this step or a later one whose answer was never heard, and that no accepted one makes up for;
    /// and whether a document has loaded since.
    pub fn abandoned(self, since: u32) -> Option<(&'a str, bool)> {
        let index = self.exchanges.iter().rposition(|it| {
            let is_abandoned = it.answer() == Some(&Answer::Abandoned) && !it.request.may_be_analytics;
            let is_alone = |step| step >= since && !self.accepted_since(step);
            is_abandoned && it.is_telling() && it.step().is_some_and(is_alone)
        })?;
        let is_document = |it: &Exchange| it.request.channel == Channel::Document && it.succeeded();
        Some((&self.exchanges[index].request.endpoint, self.exchanges[index..].iter().any(is_document)))
    }

    /// `latest` is the last press. A sign-in does not answer for one that came after it.
    pub fn server(self, latest: Option<Cause>) -> Server {
        let last = self.telling().rfind(|it| it.succeeded() || !it.request.may_be_analytics);
        let is_outdated = |it: &Exchange| it.motive() == Some(Motive::SignIn) && it.cause != latest;
        match self.refusal() {
            Some(_) => Server::Refused,
            None if self.wrong().is_none() && last.is_some_and(|it| self.is_accepted(it) && !is_outdated(it)) => {
                Server::Accepted
            }
            None => Server::Unseen,
        }
    }

    /// The steps with a write that went out and got no answer.
    pub fn in_doubt(self) -> impl Iterator<Item = u32> {
        let is_unanswered =
            |it: &&Exchange| it.request.expects_answer() && it.answer().and_then(Answer::status).is_none();
        self.exchanges.iter().filter(|it| it.request.is_write).filter(is_unanswered).filter_map(Exchange::step)
    }

    /// Whether the server answered a write of this step, one way or the other.
    pub fn has_outcome(self, step: u32) -> bool {
        self.of_step(step).any(|it| it.request.is_write && it.answer().and_then(Answer::status).is_some())
    }

    /// Whether this step sent a write that was not clearly refused.
    pub fn may_stand(self, step: u32) -> bool {
        let is_open = |it: &Exchange| it.answer().is_none_or(|it| it.is_inconclusive());
        self.of_step(step).any(|it| it.request.is_write && (is_open(it) || self.is_accepted(it)))
    }

    /// What the server said to this step's writes, and to any read that failed.
    pub fn answers_to(self, step: u32) -> Option<String> {
        let is_notable = |it: &&Exchange| {
            let has_failed = it.answer().is_some_and(|answer| answer.failure().is_some());
            it.request.expects_answer() && (it.request.is_write || (has_failed && it.request.is_same_site))
        };
        let describe = |it: &Exchange| {
            let endpoint = &it.request.endpoint[..it.request.endpoint.floor_char_boundary(80)];
            match (it.answer().and_then(Answer::failure), it.answer().and_then(Answer::status)) {
                (Some(failure), _) => format!("refused {endpoint} with {failure}"),
                (_, Some(_)) if !self.is_accepted(it) => format!("refused {endpoint}"),
                (_, Some(status)) => format!("accepted {endpoint} with {status}"),
                _ => format!("has not answered {endpoint}"),
            }
        };
        let answers: Vec<String> = self.of_step(step).filter(is_notable).take(3).map(describe).collect();
        (!answers.is_empty()).then(|| answers.join(", "))
    }

    /// For the result, from this step on.
    pub fn list(self, since: u32) -> Vec<Write> {
        let is_listed = |it: &&Exchange| {
            // The next hop is the same write, and keystrokes over a socket are none.
            let is_passed_on = matches!(it.answer(), Some(Answer::Status(307 | 308)));
            let is_typing = it.request.channel == Channel::Socket && it.motive() == Some(Motive::Fill);
            it.request.is_write && it.is_asked_for() && !is_passed_on && !is_typing
        };
        let writes: Vec<_> =
            self.exchanges.iter().filter(is_listed).filter(|it| it.cause.is_some_and(|it| it.step >= since)).collect();
        let steps = writes.chunk_by(|one, other| one.cause == other.cause);
        steps.flat_map(|step| (0..step.len()).filter_map(move |index| self.entry(step, index))).collect()
    }

    /// Where one press makes several writes, a value is opaque once, and only if none of them tells more.
    fn entry(self, step: &[&Exchange], index: usize) -> Option<Write> {
        let write = step[index];
        let is_told = |label: &str| {
            let tells = |(at, other): (usize, &&Exchange)| {
                other.request.values.iter().any(|(it, grade)| it == label && (*grade != Grade::Opaque || at < index))
            };
            step.iter().enumerate().any(tells)
        };
        let values = write.request.values.iter().filter(|(label, grade)| *grade != Grade::Opaque || !is_told(label));
        let (method, path) = write.request.endpoint.split_once(' ')?;
        let answer = match write.answer() {
            Some(Answer::Withheld(_)) => Fate::Withheld,
            None | Some(Answer::Abandoned | Answer::Dropped(_)) if write.request.expects_answer() => Fate::Unanswered,
            None if self.objection_to(write).is_none() => Fate::Unanswered,
            _ if self.is_accepted(write) => Fate::Accepted,
            _ => Fate::Refused,
        };
        Some(Write {
            step: write.cause?.step,
            method: method.into(),
            url: write.request.origin.clone() + path,
            values: values.cloned().collect(),
            answer,
            status: write.answer().and_then(Answer::status).filter(|_| write.request.expects_answer()),
            fields: if let Some(Withheld::Rehearsal(fields)) = write.withheld() { Some(fields.clone()) } else { None },
        })
    }
}
