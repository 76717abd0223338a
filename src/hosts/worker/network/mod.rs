//! The network log: from the debugger, which also sees sockets and service workers, or else from `webRequest`.

pub mod auth;
pub mod debugger_log;
pub mod intercept;
mod outgoing;
pub mod web_request;

use wasm_bindgen_futures::spawn_local;

use self::outgoing::Outgoing;
use super::chrome::events::NetError;
use super::clients;
use super::session::{self, Session};
use crate::browser::Happening;
use crate::guard::Channel;
use crate::proof::{Answer, Withheld};
use crate::protocol::client::HostRequest;

/// A body that the page never reads never finishes loading.
const BODY_MS: u32 = 1000;
const LONGEST_WORDS: usize = 600;

fn withhold(id: &str, why: Withheld, session: &mut Session) {
    session.requests.close(id);
    session.log.note(Happening::Answered { id: id.into(), answer: Answer::Withheld(why) });
}

/// For a request that the log tells of, and cannot stop.
fn sent(outgoing: Outgoing) {
    let is_write = session::live(|session| {
        if outgoing.is_paused() && !session.requests.first_sight_of(&outgoing.id) {
            return None;
        }
        let (request, withheld) = outgoing.screen(session)?;
        let is_write = request.is_write;
        if outgoing.channel == Channel::Socket && !request.is_analytics {
            session.requests.spoke_at = Some(session.log.now());
        }
        outgoing.note(request, session);
        // The browser's own rules have blocked it.
        if let Some(why @ Withheld::Rehearsal(_)) = withheld {
            withhold(&outgoing.id, why, session);
            return None;
        }
        Some(is_write)
    });
    if is_write.flatten() == Some(true) {
        drop(session::save());
        journal_late_write();
    }
}

/// For a write that is paused. Says whether it is to be stopped.
fn withholds(outgoing: Outgoing) -> bool {
    let ruling = session::live(|session| {
        let (request, withheld) = outgoing.screen(session)?;
        let (is_news, is_write) = (session.requests.first_sight_of(&outgoing.id), request.is_write);
        if is_news {
            outgoing.note(request, session)
        } else {
            session.log.note(Happening::Screened(request))
        }
        Some((is_news && is_write, withheld.map(|why| withhold(&outgoing.id, why, session)).is_some()))
    });
    let (is_new_write, is_withheld) = ruling.flatten().unwrap_or_default();
    spawn_local(async move {
        drop(session::save());
        if is_new_write && !is_withheld {
            journal_late_write();
        }
    });
    is_withheld
}

/// A write that a page puts off, or that a fill sets off, is in no draft yet: a crash now would hide it.
fn journal_late_write() {
    let draft = session::live(|session| {
        let is_first = session.options.is_hosted && session.log.count_writes() == 1;
        (is_first && session.run.report().doubt_last_step()).then(|| Box::new(session.report(0)))
    });
    if let Some(draft) = draft.flatten() {
        spawn_local(async { drop(clients::ask_host(HostRequest::Journal { draft }).await) });
    }
}

fn answered(id: &str, mut answer: Answer) {
    // A read whose answer is lost in a restart is only waited for a while.
    let must_save = session::live(|session| {
        let must_save = session.requests.is_open_write(id) || !answer.is_success();
        session.requests.close(id).then(|| {
            if let Answer::Failure { words, .. } = &mut answer {
                session.secrets.redactor().redact(words);
                crate::learn::shorten(words, LONGEST_WORDS);
            }
            session.log.note(Happening::Answered { id: id.into(), answer });
            must_save
        })
    });
    if must_save.flatten() == Some(true) {
        drop(session::save());
    }
}

fn failed(id: &str, error: &NetError) {
    let lost = if error.is_aborted() { Answer::Abandoned } else { Answer::Dropped(error.0.clone()) };
    answered(id, status_awaiting_body(id).map_or(lost, Answer::Status));
}

fn status_awaiting_body(id: &str) -> Option<u16> {
    session::live(|session| session.requests.status_awaiting_body(id)).flatten()
}

fn socket_opened(id: &str, tab: i32, url: &str) {
    session::live(|session| session.requests.open_socket(id, tab, url, session.log.now()));
}

pub fn give_up_on_unread_bodies() {
    let overdue = session::live(|it| it.requests.awaiting_body_since(it.log.now().saturating_sub(BODY_MS)));
    for (id, status) in overdue.unwrap_or_default() {
        answered(&id, Answer::Status(status));
    }
}

/// For a tab that has closed, or left its document.
pub fn abandon_requests(session: &mut Session, tab: i32) {
    let left_at = session.tabs.all.contains_key(&tab).then_some(session.tabs.navigated_at);
    for (id, answer) in session.requests.abandon(tab, left_at) {
        session.log.note(Happening::Answered { id, answer });
    }
}
