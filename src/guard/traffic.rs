//! Which requests an action caused, and what the server said to them. Traffic forbids a retry; it never proves success.

use serde::{Deserialize, Serialize};

use super::{Answer, Channel, Request};
use crate::observation::Map;

/// A request this soon after an input, or after an answer to one, follows from it.
const PROMPT_MS: u32 = 300;
/// A request this soon after the end of one like it, with no input between, is the next round of a long poll.
const CHAINED_MS: u32 = 100;
/// A request this soon after an input was most likely sent by its handler.
const DIRECT_MS: u32 = 80;
/// How long a read gets to come round again and show itself a poll; and the most, when its period can be guessed.
const ROUND_MS: u32 = 5500;
const LONGEST_ROUND_MS: u32 = 15_000;
/// How late a round may be, at least, behind a slow answer or on a busy computer.
const LATE_ROUND_MS: u32 = 1000;
/// The `may_poll_until` of a read that is known not to be the action's answer.
const FOR_EVER: u32 = u32::MAX;
/// Finished reads are forgotten after this long.
const MEMORY_MS: u32 = 60_000;
const MOST_READS: usize = 200;

/// What the server said to the run's writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Server {
    Accepted,
    Refused,
    Unseen,
}

/// The action that requests are put down to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// Its number in the trace.
    pub step: u32,
    /// Equal for two tries at the same thing.
    pub deed: u64,
    /// It only closed an overlay, so the server's answer says nothing of the task.
    pub is_aside: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exchange {
    request: Request,
    sent_at: u32,
    cause: Option<Cause>,
    is_prompt: bool,
    is_background: bool,
    /// A read may be one round of a poll until this time, by which the next would have come.
    may_poll_until: u32,
    answer: Option<(Answer, u32)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Traffic {
    pub(crate) exchanges: Vec<Exchange>,
    cause: Option<Cause>,
    /// The last cause that was no aside.
    own_cause: Option<Cause>,
    input_at: u32,
    /// When an answer last came to a request that is not background.
    pub answered_at: u32,
    /// When one last came to a poll, or to a read that may be one.
    pub polled_at: Option<u32>,
    /// How often each shape of request has gone out with nothing to prompt it. Keyed by text, for JSON's sake.
    idle: Map<String, u32>,
}

impl Exchange {
    fn is_open(&self) -> bool {
        self.answer.is_none() && !self.is_background && self.request.expects_answer()
    }

    fn step(&self) -> Option<u32> {
        self.cause.filter(|_| !self.is_background).map(|cause| cause.step)
    }

    /// A write that the run caused, and whose answer tells whether the task was done.
    fn is_telling(&self) -> bool {
        let is_own = self.step().is_some() && self.cause.is_some_and(|cause| !cause.is_aside);
        let request = &self.request;
        is_own
            && request.is_write
            && request.is_same_site
            && matches!(request.channel, Channel::Document | Channel::Fetch)
    }

    fn succeeded(&self) -> bool {
        self.answer.as_ref().is_some_and(|(answer, _)| answer.is_success())
    }
}

impl Traffic {
    pub fn begin(&mut self, cause: Cause, now: u32) {
        self.cause = Some(cause);
        self.own_cause = if cause.is_aside { self.own_cause } else { self.cause };
        self.input_at = self.input_at.max(now);
        self.forget_old_reads(now);
    }

    pub fn forget_old_reads(&mut self, now: u32) {
        let mut reads_to_drop =
            self.exchanges.iter().filter(|old| !old.is_telling()).count().saturating_sub(MOST_READS);
        self.exchanges.retain(|old| {
            let is_kept = old.request.is_write && old.step().is_some();
            let is_dropped = !is_kept && (reads_to_drop > 0 || now.saturating_sub(old.sent_at) > MEMORY_MS);
            reads_to_drop = reads_to_drop.saturating_sub(usize::from(is_dropped));
            !is_dropped
        });
    }

    /// The agent did something to the page, be it only a scroll.
    pub fn input(&mut self, at: u32) {
        self.input_at = self.input_at.max(at);
        // An action is saved before its input is given, and a read that left meanwhile is no answer to that input.
        for early in self.exchanges.iter_mut().filter(|it| it.cause == self.cause && it.request.is_data_read()) {
            early.may_poll_until = FOR_EVER;
        }
    }

    pub fn sent(&mut self, request: Request, at: u32) {
        let is_prompt = self.cause.is_some() && at.saturating_sub(self.input_at.max(self.answered_at)) <= PROMPT_MS;
        let idle = self.idle.entry(request.shape.to_string()).or_default();
        let mut is_poll = *idle >= if is_prompt || request.is_write { 2 } else { 1 };
        let mut is_idle = false;
        let is_direct = at.saturating_sub(self.input_at) <= DIRECT_MS;
        let mut round_ms = (!is_direct).then_some(ROUND_MS);
        if let Some(last) = self.exchanges.iter_mut().rfind(|last| last.request.shape == request.shape) {
            let ended_at = last.answer.as_ref().map(|(_, at)| *at).filter(|ended_at| *ended_at >= self.input_at);
            let is_chained = ended_at.is_some_and(|ended_at| at.saturating_sub(ended_at) <= CHAINED_MS);
            let is_retry = request.is_write && last.answer.is_some() && !last.succeeded() && last.step().is_some();
            // It came round again with no input in between.
            let recurs = last.sent_at >= self.input_at && at.saturating_sub(last.sent_at) >= PROMPT_MS && !is_retry;
            is_idle = recurs || (is_chained && last.step().is_none() && at.saturating_sub(last.sent_at) >= PROMPT_MS);
            is_poll |= is_idle && (!request.is_write || !last.is_prompt);
            last.is_background |= recurs && !last.is_prompt && last.succeeded() && !request.is_write;
            if recurs && last.may_poll_until > 0 {
                last.may_poll_until = FOR_EVER;
            }
            let is_same_deed = last.cause.map(|cause| cause.deed) == self.cause.map(|cause| cause.deed);
            if !is_same_deed || last.is_background || last.may_poll_until == FOR_EVER {
                let period = at.saturating_sub(last.sent_at);
                let longest = if is_direct { ROUND_MS } else { LONGEST_ROUND_MS };
                let round = period + LATE_ROUND_MS.max(period / 4) + PROMPT_MS;
                round_ms = Some(round).filter(|round| *round <= longest).or(round_ms);
            }
        }
        *idle += u32::from(is_idle || (self.cause.is_none() && *idle == 0));
        let is_foreign_beacon = request.channel == Channel::Beacon && !request.is_same_site;
        let is_foreign_aside =
            !request.is_same_site && (request.channel == Channel::Asset || !is_prompt && !request.is_write);
        let is_background = request.is_analytics
            || is_foreign_beacon
            || (request.channel != Channel::Document && (is_poll || is_foreign_aside));
        // A write that closing an overlay did not prompt may be that of the action before it, come late.
        let belated = self.own_cause.filter(|own| request.is_write && !is_prompt && !self.wrote_for(own.step));
        let cause = belated.or(self.cause);
        let may_poll_until = round_ms.filter(|_| request.is_data_read()).map_or(0, |round| at + round);
        let answer = None;
        self.exchanges.push(Exchange { request, sent_at: at, cause, is_prompt, is_background, may_poll_until, answer });
    }

    pub fn answered(&mut self, id: &str, answer: Answer, at: u32) {
        if let Some(exchange) = self.exchanges.iter_mut().rfind(|open| open.request.id == id && open.answer.is_none()) {
            if exchange.is_open() {
                self.answered_at = at;
            }
            let may_be_poll = exchange.is_background || exchange.may_poll_until > at;
            if may_be_poll && exchange.request.channel == Channel::Fetch && !exchange.request.is_analytics {
                self.polled_at = Some(at);
            }
            exchange.answer = Some((answer, at));
        }
    }

    fn of_step(&self, step: u32) -> impl Iterator<Item = &Exchange> {
        self.exchanges.iter().filter(move |exchange| exchange.step() == Some(step))
    }

    /// Whether anything but background traffic left the page because of this step.
    pub fn left_for(&self, step: u32) -> bool {
        self.of_step(step).next().is_some()
    }

    /// The same, leaving out the reads that may yet prove to be polls.
    pub fn surely_left_for(&self, step: u32, now: u32) -> bool {
        self.of_step(step).any(|exchange| exchange.may_poll_until <= now)
    }

    pub fn wrote_for(&self, step: u32) -> bool {
        self.of_step(step).any(|exchange| exchange.request.is_write)
    }

    /// The step of each write.
    pub fn writers(&self) -> impl Iterator<Item = u32> {
        self.exchanges.iter().filter(|exchange| exchange.request.is_write).filter_map(Exchange::step)
    }

    /// Whether the site was sent a write straight away. One that was put off may be another step's.
    pub fn wrote_promptly_for(&self, step: u32) -> bool {
        self.of_step(step).any(|it| it.is_telling() && it.is_prompt && !it.request.may_be_analytics)
    }

    /// Whether a write left as an overlay was closed, later than this step.
    pub fn wrote_aside_after(&self, step: u32) -> bool {
        let is_aside = |it: &Exchange| it.cause.is_some_and(|cause| cause.is_aside);
        self.exchanges.iter().any(|it| it.request.is_write && is_aside(it) && it.step() > Some(step))
    }

    /// Whether the server accepted a write of this step or a later one.
    pub fn accepted_since(&self, step: u32) -> bool {
        self.exchanges
            .iter()
            .any(|it| it.is_telling() && it.step() >= Some(step) && it.succeeded() && !it.request.may_be_analytics)
            || self
                .exchanges
                .iter()
                .rfind(|it| it.is_telling())
                .is_some_and(|it| it.step() >= Some(step) && it.succeeded() && it.is_prompt)
    }

    /// The oldest write of the run that has no answer yet, and when it was sent.
    pub fn open_write(&self) -> Option<(&str, u32)> {
        let is_awaited = |it: &&Exchange| it.is_open() && it.step().is_some() && it.request.is_write;
        self.exchanges.iter().find(is_awaited).map(|it| (it.request.endpoint.as_str(), it.sent_at))
    }

    /// When the youngest open read was sent: of those that an action caused, or with `any`, of all but polls.
    pub fn open_read(&self, any: bool) -> Option<u32> {
        let is_awaited = |it: &&Exchange| it.is_open() && (any || (it.cause.is_some() && it.cause == self.cause));
        self.exchanges.iter().rfind(is_awaited).map(|it| it.sent_at)
    }

    /// The write whose last attempt failed, in words, with the step that caused it.
    pub fn refusal(&self) -> Option<(String, Cause)> {
        let writes: Vec<_> = self.exchanges.iter().filter(|exchange| exchange.is_telling()).collect();
        writes.iter().enumerate().find_map(|(index, write)| {
            let failure = write.answer.as_ref()?.0.failure()?;
            let cause = write.cause?;
            let is_next_attempt = |later: &&Exchange| {
                later.request.endpoint == write.request.endpoint && later.cause.is_some_and(|it| it.deed == cause.deed)
            };
            let is_real_write =
                |other: &&Exchange| other.cause == write.cause && other.succeeded() && !other.request.may_be_analytics;
            let is_excused = write.request.may_be_analytics && writes.iter().any(is_real_write);
            let stands = !is_excused && !writes[index + 1..].iter().any(is_next_attempt);
            stands.then(|| (format!("the server refused {} with {failure}", write.request.endpoint), cause))
        })
    }

    /// A write of this step or a later one whose answer was never heard, and that no accepted one makes up for;
    /// and whether a document has loaded since.
    pub fn abandoned_write(&self, since: u32) -> Option<(&str, bool)> {
        let index = self.exchanges.iter().rposition(|it| {
            let is_abandoned = matches!(it.answer, Some((Answer::Abandoned, _))) && !it.request.may_be_analytics;
            is_abandoned && it.is_telling() && it.step().is_some_and(|step| step >= since && !self.accepted_since(step))
        })?;
        let is_document = |it: &Exchange| it.request.channel == Channel::Document && it.succeeded();
        Some((&self.exchanges[index].request.endpoint, self.exchanges[index..].iter().any(is_document)))
    }

    /// Why the last document that the run asked for is not the page that it wanted.
    pub fn failed_document(&self) -> Option<String> {
        let document = self.exchanges.iter().rfind(|it| it.request.channel == Channel::Document)?;
        Some(format!("{} was answered with {}", document.request.endpoint, document.answer.as_ref()?.0.failure()?))
    }

    pub fn server(&self) -> Server {
        match self.refusal() {
            Some(_) => Server::Refused,
            None if self
                .exchanges
                .iter()
                .rfind(|it| it.is_telling() && (it.succeeded() || !it.request.may_be_analytics))
                .is_some_and(Exchange::succeeded) =>
            {
                Server::Accepted
            }
            None => Server::Unseen,
        }
    }

    /// The steps with a write that went out and got no answer.
    pub fn in_doubt(&self) -> impl Iterator<Item = u32> {
        let is_unanswered = |it: &&Exchange| !matches!(it.answer, Some((Answer::Status(_) | Answer::GraphqlErrors, _)));
        let is_answerable = |it: &&Exchange| matches!(it.request.channel, Channel::Document | Channel::Fetch);
        self.exchanges
            .iter()
            .filter(|it| it.request.is_write)
            .filter(is_answerable)
            .filter(is_unanswered)
            .filter_map(Exchange::step)
    }

    /// What the server said to this step's writes, and to any read that failed.
    pub fn answers_to(&self, step: u32) -> Option<String> {
        let is_notable = |it: &&Exchange| {
            let has_failed = it.answer.as_ref().is_some_and(|(answer, _)| answer.failure().is_some());
            it.request.expects_answer() && (it.request.is_write || (has_failed && it.request.is_same_site))
        };
        let describe = |it: &Exchange| {
            let endpoint = &it.request.endpoint[..it.request.endpoint.floor_char_boundary(80)];
            match it.answer.as_ref().map(|(answer, _)| (answer, answer.failure())) {
                Some((_, Some(failure))) => format!("refused {endpoint} with {failure}"),
                Some((Answer::Status(status), _)) => format!("accepted {endpoint} with {status}"),
                _ => format!("has not answered {endpoint}"),
            }
        };
        let answers: Vec<String> = self.of_step(step).filter(is_notable).take(3).map(describe).collect();
        (!answers.is_empty()).then(|| answers.join(", "))
    }

    /// Whether the server answered a write of this step, one way or the other.
    pub fn has_outcome(&self, step: u32) -> bool {
        self.of_step(step)
            .any(|it| it.request.is_write && matches!(it.answer, Some((Answer::Status(_) | Answer::GraphqlErrors, _))))
    }
}
