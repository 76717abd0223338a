//! What the worker has seen beyond the DOM: inputs, requests, dialogs, downloads and tabs.

use super::{DialogKind, Happened, Happening, News, Run};
use crate::guard::Traffic;
use crate::observation::quote;

impl Happened {
    pub(super) fn inform(&self, traffic: &mut Traffic) {
        match &self.what {
            Happening::Input | Happening::UnwatchedInput => traffic.input(self.at),
            Happening::Sent(request) => traffic.sent(request.clone(), self.at),
            Happening::Screened(request) => traffic.screened(request.clone()),
            Happening::Answered { id, answer } => traffic.answered(id, answer.clone(), self.at),
            Happening::Received(failure) => traffic.received(failure.clone(), self.at),
            _ => {}
        }
    }
}

impl Run {
    pub fn hear(&mut self, news: News) {
        (self.now, self.unix_ms) = (news.now.max(self.now), news.unix_ms);
        (self.visit.navigating, self.visit.tabs) = (news.navigating, news.tabs);
        (self.visit.is_watched, self.visit.has_socket) = (news.is_watched, news.has_socket);
        for happened in news.happenings {
            if happened.number <= self.heard {
                continue;
            }
            self.heard = happened.number;
            happened.inform(&mut self.traffic);
            let effect = match happened.what {
                input @ (Happening::Input | Happening::UnwatchedInput) => {
                    self.flight.iter_mut().for_each(|flight| flight.was_sent = true);
                    let step = self.trace.len() as u32;
                    if matches!(input, Happening::UnwatchedInput) && self.unwatched.last() != Some(&step) {
                        self.unwatched.push(step);
                    }
                    None
                }
                Happening::Timers(delays) => {
                    self.timers.started(happened.at, &delays);
                    None
                }
                Happening::Sent(_) | Happening::Screened(_) | Happening::Answered { .. } | Happening::Received(_) => {
                    None
                }
                Happening::Dialog { kind, message, accepted } => Some(self.note_dialog(kind, &message, accepted)),
                Happening::DownloadBegan { name } => Some(format!("{} began to download", quote(&name))),
                Happening::Downloaded { name } => {
                    self.downloads.push(name);
                    None
                }
                Happening::Consulted(usage) => {
                    self.plan.usage += usage;
                    None
                }
                Happening::Gap => {
                    self.flight.iter_mut().for_each(|flight| flight.was_unwatched |= flight.was_sent);
                    None
                }
                Happening::TabOpened => Some("a new tab opened".into()),
            };
            if let (Some(flight), Some(effect)) = (&mut self.flight, effect) {
                flight.outside_effect = Some(effect);
            }
        }
    }

    fn note_dialog(&mut self, kind: DialogKind, message: &str, accepted: bool) -> String {
        if let (DialogKind::Alert, Some(press)) = (kind, &mut self.listening.press) {
            press.alert = Some(message.into());
        }
        let message = quote(message);
        let (question, hint) = match kind {
            DialogKind::Alert => return format!("the page said {message}"),
            DialogKind::Confirm => {
                (format!("the page asked {message}"), "; add \"confirm\": true to the step to accept")
            }
            DialogKind::Prompt => (format!("the page prompted {message}"), ""),
            DialogKind::Leave => ("the page asked whether to leave it and lose changes".into(), ""),
        };
        if !accepted {
            self.declined = Some(format!("{question}, which was declined{hint}"));
        }
        question
    }
}
