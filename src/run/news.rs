//! Taking in a look: the page, and what the worker has seen beyond the DOM.

use crate::browser::{DialogKind, Happened, Happening, Look, News};
use crate::guard::Traffic;
use crate::page::quote;
use crate::state::{Run, Source, Stop};
use crate::timing::*;

pub fn see(run: &mut Run, Look { page, news, still_ms, idle_ms }: Look, follows_input: bool) {
    hear(run, news);
    let (document, now) = (&mut run.document, run.now);
    if follows_input {
        document.acted_at = now;
    }
    if document.arrived_at.is_none() {
        (document.arrived_at, document.looked_at) = (Some(now), [now; 2]);
        if run.trace.is_empty() && run.attempt.since == 0 {
            (run.attempt.since, run.is_unsaved) = (now, true);
        }
    }
    // A fill is many touches, and the page answers to them until it has settled.
    if run.pending.as_ref().is_some_and(|action| action.is_fill() && action.contact.is_some()) {
        document.touched_at = Some(now);
    }
    let is_prompted = page.parsing
        || follows_input
        || document.touched_at.is_some_and(|at| now <= at + TOUCH_ECHO_MS)
        || document.may_follow(run.traffic.answered_at);
    (document.looked_at, document.still_ms) = ([document.looked_at[1], now], still_ms);
    document.idle_until = now + idle_ms;
    document.state = Some(document.tracker.see(page, now, is_prompted));
}

pub fn inform(traffic: &mut Traffic, Happened { at, what, .. }: &Happened) {
    match what {
        Happening::Input | Happening::UnwatchedInput => traffic.input(*at),
        Happening::Sent(request) => traffic.sent(request.clone(), *at),
        Happening::Screened(request) => traffic.screened(request.clone()),
        Happening::Answered { id, answer } => traffic.answered(id, answer.clone(), *at),
        Happening::Received(failure) => traffic.received(failure.clone(), *at),
        _ => {}
    }
}

pub fn hear(run: &mut Run, news: News) {
    (run.now, run.unix_ms) = (news.now.max(run.now), news.unix_ms);
    (run.document.is_navigating, run.document.tabs) = (news.navigating, news.tabs);
    (run.document.is_watched, run.document.has_socket) = (news.is_watched, news.has_socket);
    let heard = run.heard;
    for happened in news.happenings.into_iter().filter(|happened| happened.number > heard) {
        run.heard = happened.number;
        inform(&mut run.traffic, &happened);
        let mut effect = None;
        match happened.what {
            input @ (Happening::Input | Happening::UnwatchedInput) => {
                run.pending.iter_mut().for_each(|action| action.was_sent = true);
                let step = run.trace.len() as u32;
                if matches!(input, Happening::UnwatchedInput) && run.unwatched.last() != Some(&step) {
                    run.unwatched.push(step);
                }
            }
            Happening::Timers(delays) => run.timers.started(happened.at, &delays),
            Happening::Downloaded { name } => run.downloads.push(name),
            Happening::Consulted(usage) => run.usage += usage,
            Happening::Gap => run.pending.iter_mut().for_each(|action| action.was_unwatched |= action.was_sent),
            Happening::Dialog { kind, message, accepted } => effect = Some(note_dialog(run, kind, &message, accepted)),
            Happening::DownloadBegan { name } => effect = Some(format!("{} began to download", quote(&name))),
            Happening::TabOpened => effect = Some("a new tab opened".into()),
            Happening::Sent(_) | Happening::Screened(_) | Happening::Answered { .. } | Happening::Received(_) => {}
        }
        if let Some(action) = run.pending.as_mut().filter(|_| effect.is_some()) {
            action.outside_effect = effect;
        }
    }
}

fn note_dialog(run: &mut Run, kind: DialogKind, message: &str, accepted: bool) -> String {
    if let (DialogKind::Alert, Some(press)) = (kind, &mut run.press) {
        press.alert = Some(message.into());
    }
    let message = quote(message);
    let (to_accept, to_answer) = match run.script.source {
        Source::Model => ("; give the value \"confirm\" to accept", "; give the value \"prompt: TEXT\" to answer"),
        _ => ("; add \"confirm\": true to the step to accept", "; add \"prompt\" to the step to answer"),
    };
    let (question, hint) = match kind {
        DialogKind::Alert => return format!("the page said {message}"),
        DialogKind::Confirm => (format!("the page asked {message}"), to_accept),
        DialogKind::Prompt => (format!("the page prompted {message}"), to_answer),
        DialogKind::Leave => ("the page asked whether to leave it and lose changes".into(), ""),
    };
    if !accepted {
        run.declined = Some(Stop::Declined { question: question.clone(), remedy: hint.into() });
    }
    question
}
