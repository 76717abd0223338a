//! What a run came to, and so whether it may be run again.

use serde::{Deserialize, Serialize};

use super::Report;
use crate::guard::{Fate, Server, Write};
use crate::state::{Item, ItemState, Source, Spent, Status, TraceEntry};
use crate::task::Verb;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Complete,
    /// It acted, and then the application refused, or it came to a stop with no write seen.
    Failed,
    /// It may have had its effect.
    InDoubt,
    /// It did no more than sign in, fill and read.
    NotSent,
    /// A dry run reached its write.
    Rehearsed,
}

impl Report {
    pub fn outcome(&self) -> Outcome {
        // Even a link can commit, so any press counts, whether or not a write was seen.
        let is_harmless = |entry: &TraceEntry| {
            entry.source == Source::Recovery
                || entry.action.reads()
                || matches!(entry.action, Verb::Fill | Verb::Hover | Verb::Expect | Verb::Pause)
                || self.sign_ins.contains(&entry.step)
        };
        let has_written = self.beyond_sign_in(&self.commits).next().is_some();
        match self.status {
            Status::Complete => Outcome::Complete,
            Status::Rehearsed => Outcome::Rehearsed,
            _ if self.beyond_sign_in(&self.in_doubt).next().is_some() => Outcome::InDoubt,
            _ if !has_written && self.trace.iter().all(is_harmless) => Outcome::NotSent,
            _ if self.server == Server::Refused => Outcome::Failed,
            Status::Blocked | Status::Stalled if !has_written => Outcome::Failed,
            _ => Outcome::InDoubt,
        }
    }

    /// The steps whose effect a second run could repeat.
    fn steps_at_risk(&self) -> impl Iterator<Item = u32> {
        let may_stand = |step: &u32| {
            let mut writes = self.writes.iter().filter(|write| write.step == *step).peekable();
            match writes.peek() {
                // Sending a field's value again changes nothing.
                _ if self.entry(*step).is_some_and(|entry| entry.action == Verb::Fill) => false,
                Some(_) => writes.any(Write::may_be_stored),
                None => !(self.server == Server::Refused && self.commits.last() == Some(step)),
            }
        };
        self.beyond_sign_in(&self.commits).filter(may_stand).chain(self.beyond_sign_in(&self.in_doubt))
    }

    fn entry(&self, step: u32) -> Option<&TraceEntry> {
        self.trace.get(self.trace.binary_search_by_key(&step, |entry| entry.step).ok()?)
    }

    /// The last of those, or of those in doubt if there are any.
    pub fn step_at_risk(&self) -> Option<&TraceEntry> {
        self.entry(self.steps_at_risk().last()?)
    }

    /// The items that a second run must pass over, and whether that is all it needs to do to repeat nothing.
    pub fn spent_items(&self) -> (Vec<Spent>, bool) {
        let (mut indices, mut is_all) = (std::collections::BTreeSet::new(), true);
        for step in self.steps_at_risk() {
            let index = self.items.partition_point(|item| item.first_step <= step).checked_sub(1);
            let index = index.filter(|index| self.items[*index].last_step.is_none_or(|last| step <= last));
            is_all &= index.is_some();
            indices.extend(index);
        }
        let spent = |item: &Item| Spent { key: item.key, is_done: item.state == ItemState::Done };
        (indices.iter().map(|index| spent(&self.items[*index])).collect(), is_all && !indices.is_empty())
    }

    /// Whether anything that it pressed may have changed something on the server, be it by a GET.
    pub fn may_have_acted(&self) -> bool {
        let signs = [&self.commits, &self.in_doubt, &self.requests];
        signs.into_iter().any(|steps| self.beyond_sign_in(steps).next().is_some())
            || (self.server == Server::Refused && self.sign_ins.is_empty())
    }

    fn beyond_sign_in(&self, steps: &[u32]) -> impl DoubleEndedIterator<Item = u32> {
        steps.iter().copied().filter(|step| !self.sign_ins.contains(step))
    }
}

impl Write {
    fn may_be_stored(&self) -> bool {
        // A gateway that gave up waiting does not know what the application did.
        matches!(self.answer, Fate::Accepted | Fate::Unanswered) || matches!(self.status, Some(502 | 504))
    }
}

#[cfg(test)]
mod tests {
    use super::super::DriverKind;
    use super::*;

    /// Each word is a step: `s` signs in, `c` clicks, `f` fills. Then `+` was accepted, `-` refused, `?` unanswered.
    fn report(story: &str, status: Status) -> Report {
        let mut report = Report::before_start(DriverKind::Browser, status, String::new());
        for (word, step) in story.split(' ').zip(1..) {
            let action = if word.starts_with('f') { Verb::Fill } else { Verb::Click };
            let (target, source) = (word.into(), Source::Task);
            report.trace.push(TraceEntry { step, action, target, source, ts: 0, result: None, evidence: None });
            report.sign_ins.extend(word.starts_with('s').then_some(step));
            let (answer, server) = match &word[1..] {
                "+" => (Fate::Accepted, Server::Accepted),
                "-" => (Fate::Refused, Server::Refused),
                "?" => (Fate::Unanswered, Server::Unseen),
                _ => continue,
            };
            let (method, url, values) = Default::default();
            report.writes.push(Write { step, method, url, values, answer, status: None, fields: None });
            report.in_doubt.extend((answer == Fate::Unanswered).then_some(step));
            report.commits.push(step);
            report.server = server;
        }
        report
    }

    #[test]
    fn what_may_be_repeated_decides() {
        for (story, status, outcome, at_risk) in [
            ("f s+ f", Status::Blocked, Outcome::NotSent, None),
            ("f s?", Status::Error, Outcome::NotSent, None),
            ("f s-", Status::Unverified, Outcome::NotSent, None),
            ("s+ c", Status::Blocked, Outcome::Failed, None),
            ("s+ f+ c-", Status::Unverified, Outcome::Failed, None),
            ("c+ c-", Status::Unverified, Outcome::Failed, Some(1)),
            ("s+ c+ c", Status::Blocked, Outcome::InDoubt, Some(2)),
            ("c+ c?", Status::Error, Outcome::InDoubt, Some(2)),
            ("c", Status::Unverified, Outcome::InDoubt, None),
        ] {
            let report = report(story, status);
            assert_eq!((report.outcome(), report.step_at_risk().map(|it| it.step)), (outcome, at_risk), "{story}");
        }
    }
}
