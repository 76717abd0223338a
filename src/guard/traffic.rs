//! Which requests an action caused. Traffic forbids a retry; it never proves success.

use serde::{Deserialize, Serialize};

use super::Floods;
use super::{Channel, Request};
use crate::page::Map;
use crate::proof::{Answer, Withheld, is_sign_in_address};
use crate::timing::*;

/// The `may_poll_until` of a read that is known not to be the action's answer.
const FOR_EVER: u32 = u32::MAX;
const MOST_READS: usize = 200;

/// The action that requests are put down to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// Its number in the trace.
    pub step: u32,
    /// Equal for two tries at the same thing.
    pub key: u64,
    pub motive: Motive,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Motive {
    /// A click, a key, or any other step that is no fill.
    Press,
    Fill,
    SignIn,
    /// It only closed an overlay, so the server's answer says nothing of the task.
    Aside,
}

/// The page has turned an action down, whatever the server's status was.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Objection {
    pub cause: Cause,
    pub reason: String,
    /// The same thing has been pressed again since.
    pub is_superseded: bool,
    /// It was only for want of a session, and is to be sent again.
    pub is_forgiven: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exchange {
    pub(super) request: Request,
    sent_at: u32,
    pub(super) cause: Option<Cause>,
    pub(super) is_prompt: bool,
    is_background: bool,
    /// A read may be one round of a poll until this time, by which the next would have come.
    may_poll_until: u32,
    answer: Option<(Answer, u32)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Traffic {
    pub(crate) exchanges: Vec<Exchange>,
    pub(super) objections: Vec<Objection>,
    cause: Option<Cause>,
    /// The last cause that was no aside.
    own_cause: Option<Cause>,
    input_at: u32,
    /// When an answer last came to a request that is not background.
    pub answered_at: u32,
    /// When one last came to a poll, or to a read that may be one.
    pub polled_at: Option<u32>,
    /// When the current action's last frame left, and when the socket last spoke after it.
    socket_turn: Option<(u32, Option<u32>)>,
    /// How often each shape of request has gone out with nothing to prompt it. Keyed by text, for JSON's sake.
    idle: Map<String, u32>,
    pub floods: Floods,
}

impl Exchange {
    fn is_open(&self) -> bool {
        self.answer.is_none() && !self.is_background && self.request.expects_answer()
    }

    /// The step that made it leave the page.
    pub(super) fn step(&self) -> Option<u32> {
        self.cause.filter(|_| !self.is_background && self.withheld().is_none()).map(|cause| cause.step)
    }

    pub(super) fn motive(&self) -> Option<Motive> {
        self.cause.map(|cause| cause.motive)
    }

    pub(super) fn answer(&self) -> Option<&Answer> {
        self.answer.as_ref().map(|(answer, _)| answer)
    }

    pub(super) fn withheld(&self) -> Option<&Withheld> {
        if let Some(Answer::Withheld(why)) = self.answer() { Some(why) } else { None }
    }

    /// One of the task's steps set it off, whether or not it left.
    pub(super) fn is_asked_for(&self) -> bool {
        !self.is_background && self.motive().is_some_and(|motive| motive != Motive::Aside)
    }

    /// A write that the run caused, and whose answer tells whether the task was done. Another site's does if it has the
    /// task's values, or if it is a press's own and is turned down.
    pub(super) fn is_telling(&self) -> bool {
        let request = &self.request;
        let is_turned_down = || {
            self.is_prompt
                && self.motive() != Some(Motive::Fill)
                && self.answer().is_some_and(|it| it.status().is_some() && !it.is_success())
        };
        self.is_asked_for()
            && self.withheld().is_none()
            && request.is_write
            && (request.is_same_site || request.carries_values || is_turned_down())
            && matches!(request.channel, Channel::Document | Channel::Fetch)
    }

    pub(super) fn is_own_frame(&self) -> bool {
        self.request.channel == Channel::Socket && self.is_asked_for()
    }

    pub(super) fn succeeded(&self) -> bool {
        self.answer().is_some_and(Answer::is_success)
    }
}

impl Traffic {
    pub fn begin(&mut self, cause: Cause, now: u32) {
        self.cause = Some(cause);
        if cause.motive != Motive::Aside {
            (self.own_cause, self.socket_turn) = (self.cause, None);
        }
        self.objections.iter_mut().for_each(|it| it.is_superseded |= it.cause.key == cause.key);
        self.input_at = self.input_at.max(now);
        self.forget_old_reads(now);
    }

    pub fn cause(&self) -> Option<Cause> {
        self.cause
    }

    pub fn object(&mut self, cause: Cause, reason: String) {
        self.objections.push(Objection { cause, reason, is_superseded: false, is_forgiven: false });
    }

    pub fn has_objection(&self, cause: Cause) -> bool {
        self.objections.iter().any(|objection| objection.cause == cause)
    }

    pub fn forget_old_reads(&mut self, now: u32) {
        let mut reads_to_drop =
            self.exchanges.iter().filter(|old| !old.is_telling()).count().saturating_sub(MOST_READS);
        self.exchanges.retain(|old| {
            let is_kept = old.request.is_write && old.cause.is_some() && !old.is_background;
            let is_dropped = !is_kept && (reads_to_drop > 0 || now.saturating_sub(old.sent_at) > READ_MEMORY_MS);
            reads_to_drop = reads_to_drop.saturating_sub(usize::from(is_dropped));
            !is_dropped
        });
    }

    /// The agent did something to the page, be it only a scroll.
    pub fn input(&mut self, at: u32) {
        self.input_at = self.input_at.max(at);
        self.floods.input();
        // An action is saved before its input is given, and a read that left meanwhile is no answer to that input.
        for early in self.exchanges.iter_mut().filter(|it| it.cause == self.cause && it.request.is_data_read()) {
            early.may_poll_until = FOR_EVER;
        }
    }

    pub fn sent(&mut self, request: Request, at: u32) {
        let is_prompt = self.cause.is_some() && at.saturating_sub(self.input_at.max(self.answered_at)) <= PROMPT_MS;
        let (is_poll, round_ms) = self.note_rhythm(&request, at, is_prompt);
        let is_poll = self.floods.sent(&request, at) || is_poll;
        let is_foreign_aside = !request.is_same_site
            && (matches!(request.channel, Channel::Script | Channel::Asset) || !is_prompt && !request.is_write);
        let is_background = match request.channel {
            _ if request.only_measures() => true,
            Channel::Beacon if !request.is_same_site => true,
            // Only a request that shows none of the task's values is left to be judged by its timing.
            _ if request.carries_values => false,
            channel => channel != Channel::Document && (is_poll || is_foreign_aside),
        };
        if request.channel == Channel::Socket && !is_background && self.cause.is_some() {
            self.socket_turn = Some((at, None));
        }
        // A write that closing an overlay did not prompt may be that of the action before it, come late.
        let belated = self.own_cause.filter(|own| request.is_write && !is_prompt && !self.wrote_for(own.step));
        let cause = belated.or(self.cause);
        let may_poll_until = round_ms.filter(|_| request.is_data_read()).map_or(0, |round| at + round);
        let answer = None;
        self.exchanges.push(Exchange { request, sent_at: at, cause, is_prompt, is_background, may_poll_until, answer });
    }

    /// Compares a request with the last of its shape. Says whether it is a poll, and how long a round may take if it
    /// could yet prove to be one.
    fn note_rhythm(&mut self, request: &Request, at: u32, is_prompt: bool) -> (bool, Option<u32>) {
        let idle = self.idle.entry(request.shape.to_string()).or_default();
        let is_known_poll = *idle >= if is_prompt || request.is_write { 2 } else { 1 };
        let is_direct = at.saturating_sub(self.input_at) <= HANDLER_MS;
        let usual_round = (!is_direct).then_some(ROUND_MS);
        let is_unasked = self.cause.is_none() && *idle == 0;
        *idle += u32::from(is_unasked);
        let Some(last) = self.exchanges.iter_mut().rfind(|last| last.request.shape == request.shape) else {
            return (is_known_poll, usual_round);
        };
        let period = at.saturating_sub(last.sent_at);
        let ended_at = last.answer.as_ref().map(|(_, at)| *at).filter(|ended_at| *ended_at >= self.input_at);
        let is_chained = last.step().is_none() && ended_at.is_some_and(|end| at.saturating_sub(end) <= CHAINED_MS);
        let is_retry = request.is_write && last.answer.is_some() && !last.succeeded() && last.step().is_some();
        // It came round again with no input in between.
        let recurs = last.sent_at >= self.input_at && period >= PROMPT_MS && !is_retry;
        let is_idle = recurs || (is_chained && period >= PROMPT_MS);
        *idle += u32::from(is_idle && !is_unasked);
        last.is_background |= recurs && !last.is_prompt && last.succeeded() && !request.is_write;
        if recurs && last.may_poll_until > 0 {
            last.may_poll_until = FOR_EVER;
        }
        let is_same_action = last.cause.map(|cause| cause.key) == self.cause.map(|cause| cause.key);
        let tells_period = !is_same_action || last.is_background || last.may_poll_until == FOR_EVER;
        let round = period + LATE_ROUND_MS.max(period / 4) + PROMPT_MS;
        let is_usable = tells_period && round <= if is_direct { ROUND_MS } else { LONGEST_ROUND_MS };
        (
            is_known_poll || (is_idle && !(request.is_write && last.is_prompt)),
            is_usable.then_some(round).or(usual_round),
        )
    }

    /// A write that was first heard of without its whole body has now been read.
    pub fn screened(&mut self, request: Request) {
        if let Some(exchange) = self.exchanges.iter_mut().rfind(|it| it.request.id == request.id) {
            exchange.is_background &= !(request.carries_values && request.expects_answer());
            exchange.request = request;
        }
    }

    /// A frame has come over a socket, and may report a failure in these words.
    pub fn received(&mut self, failure: Option<String>, at: u32) {
        let Some((sent_at, heard_at)) =
            self.socket_turn.as_mut().filter(|(sent_at, _)| at.saturating_sub(*sent_at) < ANSWER_MS)
        else {
            return;
        };
        let frame = self.exchanges.iter_mut().rfind(|it| it.is_own_frame() && it.sent_at == *sent_at);
        if let (Some(frame), Some(words)) = (frame.filter(|it| it.motive() != Some(Motive::Fill)), failure) {
            frame.answer = Some((Answer::Failure { status: 101, words }, at));
        }
        *heard_at = Some(at);
    }

    /// When the current action's last frame left, and when the socket last spoke after it.
    pub fn socket_turn(&self) -> Option<(u32, Option<u32>)> {
        self.socket_turn
    }

    pub fn answered(&mut self, id: &str, answer: Answer, at: u32) {
        let index = self.exchanges.iter().rposition(|open| open.request.id == id && open.answer.is_none());
        // What a page asks as it loads is its own business, and its answers have conventions of their own.
        let is_of_later_page = |index: usize| {
            let (earlier, write) = (&self.exchanges[..index], &self.exchanges[index]);
            let mut of_step = earlier.iter().rev().take_while(|it| it.cause == write.cause);
            !write.request.carries_values && of_step.any(|it| it.request.channel == Channel::Document)
        };
        let answer = match answer {
            Answer::Failure { status: status @ ..400, .. } if index.is_some_and(is_of_later_page) => {
                Answer::Status(status)
            }
            other => other,
        };
        if let Some(exchange) = index.map(|index| &mut self.exchanges[index]) {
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

    /// The step of each press that the site was asked something for.
    pub fn readers(&self) -> impl Iterator<Item = u32> {
        let is_read = |it: &&Exchange| !it.request.is_write && it.request.is_same_site;
        let is_pressed = |it: &&Exchange| it.motive() == Some(Motive::Press);
        self.exchanges.iter().filter(is_read).filter(is_pressed).filter_map(Exchange::step)
    }

    /// Whether the site was sent a write straight away. One that was put off may be another step's.
    pub fn wrote_promptly_for(&self, step: u32) -> bool {
        self.of_step(step).any(|it| it.is_telling() && it.is_prompt && !it.request.may_be_analytics)
    }

    /// Whether a write left as an overlay was closed, later than this step.
    pub fn wrote_aside_after(&self, step: u32) -> bool {
        self.exchanges
            .iter()
            .any(|it| it.request.is_write && it.motive() == Some(Motive::Aside) && it.step() > Some(step))
    }

    pub fn navigated_for(&self, step: u32) -> bool {
        self.of_step(step).any(|it| it.request.channel == Channel::Document)
    }

    /// The id of a request that this step sent with the value of this label.
    pub fn carrier_of(&self, label: &str, step: u32) -> Option<&str> {
        self.of_step(step).find(|it| it.request.confirms(label)).map(|it| it.request.id.as_str())
    }

    /// Whether a read has taken this value to the server since this step, as a filter's does.
    pub fn has_read_with(&self, label: &str, since: u32) -> bool {
        self.exchanges.iter().any(|it| !it.request.is_write && it.step() >= Some(since) && it.request.confirms(label))
    }

    /// The writes that have left since this step. Those named like measurement are among them, and polls are not.
    fn written_since(&self, step: u32) -> impl Iterator<Item = &Exchange> {
        self.exchanges.iter().filter(move |it| {
            let is_own = !it.is_background || it.request.is_analytics;
            it.request.is_write && is_own && it.withheld().is_none() && it.cause.is_some_and(|cause| cause.step >= step)
        })
    }

    /// Whether the same write has left since this step, and not failed in a way that the page may try again itself.
    pub fn has_copy_of(&self, request: &Request, step: u32) -> bool {
        self.written_since(step).any(|it| {
            let has_failed = it.answer().is_some_and(|answer| answer.failure().is_some() && answer.may_be_retried());
            let is_same = (&it.request.endpoint, it.request.digest) == (&request.endpoint, request.digest);
            is_same && it.request.id != request.id && !has_failed
        })
    }

    pub fn first_write_since(&self, step: u32) -> Option<u32> {
        self.written_since(step).find(|it| !it.is_background).map(|it| it.sent_at)
    }

    /// Measurement is answered at once. What the site is still at work on is this step's own write, whatever its name.
    pub fn adopt_slow_writes(&mut self, step: u32, now: u32) {
        for write in self.exchanges.iter_mut().filter(|it| it.cause.is_some_and(|cause| cause.step == step)) {
            let request = &write.request;
            let is_at_work =
                request.is_write && request.is_same_site && request.expects_answer() && write.answer.is_none();
            write.is_background &= !(request.is_analytics
                && write.is_prompt
                && is_at_work
                && now.saturating_sub(write.sent_at) >= MEASURING_MS);
        }
    }

    pub fn is_redirected_to_sign_in(&self, step: u32) -> bool {
        let is_hop_of = |write: &Exchange, hop: &Exchange| hop.request.id == write.request.id && !hop.request.is_write;
        let last_hop = |write: &Exchange| self.exchanges.iter().rfind(|hop| is_hop_of(write, hop));
        let mut hops = self.of_step(step).filter(|it| it.is_telling()).filter_map(last_hop);
        hops.any(|hop| is_sign_in_address(&hop.request.endpoint))
    }

    /// Whether each write of this step was itself turned away for want of a session. One that was taken, and only then
    /// led on to a sign-in, was not. With `is_asked`, the page now asks for one.
    pub fn is_turned_away(&self, step: u32, is_asked: bool) -> bool {
        let is_turned_away = |(index, write): (usize, &Exchange)| {
            let later = || self.exchanges[index + 1..].iter();
            match write.answer().and_then(Answer::status) {
                Some(401 | 419 | 440) => true,
                Some(403) => is_asked,
                Some(300..=303 | 307 | 308) => later()
                    .find(|hop| hop.request.id == write.request.id)
                    .is_some_and(|hop| is_sign_in_address(&hop.request.endpoint)),
                Some(_) if write.request.channel == Channel::Document => {
                    is_asked && !later().any(|it| it.request.channel == Channel::Document)
                }
                _ => is_asked && write.answer().is_some_and(|it| it.failure().is_some() && !it.is_inconclusive()),
            }
        };
        let mut writes = self.exchanges.iter().enumerate().filter(|(_, it)| it.step() == Some(step) && it.is_telling());
        writes.clone().next().is_some() && writes.all(is_turned_away)
    }

    /// Whether a script's write met a status that servers also give for want of a session, and the page said nothing.
    pub fn is_refused_bluntly(&self, cause: Cause) -> bool {
        let is_blunt = |it: &Exchange| {
            it.request.channel != Channel::Document && matches!(it.answer().and_then(Answer::status), Some(400 | 403))
        };
        !self.has_objection(cause) && self.exchanges.iter().any(|it| it.step() == Some(cause.step) && is_blunt(it))
    }

    /// Has the refusal of this action's writes no longer count against the run.
    pub fn forgive(&mut self, cause: Cause) {
        self.objections.retain(|objection| objection.cause != cause);
        self.objections.push(Objection { cause, reason: String::new(), is_superseded: true, is_forgiven: true });
    }

    /// When the youngest of the site's own scripts that has not come yet was asked for.
    pub fn open_script(&self) -> Option<u32> {
        self.exchanges.iter().rfind(|it| it.is_open() && it.request.channel == Channel::Script).map(|it| it.sent_at)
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

    /// Why the last document that the run asked for is not the page that it wanted.
    pub fn failed_document(&self) -> Option<String> {
        let document = self.exchanges.iter().rfind(|it| it.request.channel == Channel::Document)?;
        Some(format!("{} was answered with {}", document.request.endpoint, document.answer.as_ref()?.0.failure()?))
    }
}
