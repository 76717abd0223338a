//! What a run came to, and so whether it may be run again.

use serde::{Deserialize, Serialize};

use super::Report;
use crate::guard::{Fate, Server, Write};
use crate::state::{Source, Status, TraceEntry};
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
                || matches!(entry.action, Verb::Fill | Verb::Hover | Verb::Read)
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

    /// The last step whose effect a second run could repeat.
    pub fn step_at_risk(&self) -> Option<&TraceEntry> {
        let entry = |step: u32| self.trace.iter().find(|entry| entry.step == step);
        let may_stand = |step: &u32| {
            let mut writes = self.writes.iter().filter(|write| write.step == *step).peekable();
            match writes.peek() {
                // Sending a field's value again changes nothing.
                _ if entry(*step).is_some_and(|entry| entry.action == Verb::Fill) => false,
                Some(_) => writes.any(Write::may_be_stored),
                None => !(self.server == Server::Refused && self.commits.last() == Some(step)),
            }
        };
        let doubt = self.beyond_sign_in(&self.in_doubt).next_back();
        entry(doubt.or_else(|| self.beyond_sign_in(&self.commits).rfind(may_stand))?)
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
