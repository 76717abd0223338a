//! What the worker has seen beyond the DOM: inputs, requests, dialogs, downloads and tabs.

use super::{DialogKind, Happening, News, Run};
use crate::observation::quote;

impl Run {
    pub fn hear(&mut self, news: News) {
        (self.now, self.unix_ms) = (news.now.max(self.now), news.unix_ms);
        (self.visit.navigating, self.visit.tabs) = (news.navigating, news.tabs);
        for happened in news.happenings {
            if happened.number <= self.heard {
                continue;
            }
            self.heard = happened.number;
            let effect = match happened.what {
                Happening::Input => {
                    self.traffic.input(happened.at);
                    self.flight.iter_mut().for_each(|flight| flight.was_sent = true);
                    None
                }
                Happening::Sent(request) => {
                    self.traffic.sent(request, happened.at);
                    None
                }
                Happening::Answered { id, answer } => {
                    self.traffic.answered(&id, answer, happened.at);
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
