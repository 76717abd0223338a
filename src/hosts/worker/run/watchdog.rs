//! The deadlines that hold when no loop is there to keep them.

use wasm_bindgen_futures::spawn_local;

use super::{lifecycle, navigation};
use crate::hosts::worker::network;
use crate::hosts::worker::session::{self, Holder};
use crate::hosts::worker::tab::capture;
use crate::protocol::client::Phase;
use crate::state::{Status, Stop};

/// The least time that a page gets to load, or to answer, whatever the patience.
const SILENCE_MS: u32 = 30_000;
/// An error page gets this long to be left again, by Back or by the browser's own retry.
const ERROR_PAGE_MS: u32 = 3000;

pub fn tick() {
    network::give_up_on_unread_bodies();
    let overdue = session::live(|session| {
        let (run, patience) = (&session.run, session.run.task().patience_ms);
        let limit = match session.lease.holder() {
            Holder::Nobody(stop) if !session.tabs.awaits_page() => match stop.status() {
                Status::Error if run.report().trace.is_empty() || run.plan().is_dry_run => 0,
                Status::Error => ERROR_PAGE_MS.min(patience),
                _ => patience,
            },
            _ => patience.max(SILENCE_MS),
        };
        let is_overdue = session.phase == Phase::Running && session.lease.silent_ms(session.log.now()) > limit;
        is_overdue.then(|| session.lease.holder().clone())
    });
    match overdue.flatten() {
        None => {}
        Some(Holder::Nobody(stop)) => spawn_local(end_without_page(stop)),
        Some(Holder::Awaited) => spawn_local(end_without_page(Stop::Failed("the page did not load in time".into()))),
        Some(Holder::Document(_)) => reload_or_end(),
    }
}

/// For a run whose page is gone or of no use, where a refusal by the server is the better reason.
async fn end_without_page(stop: Stop) {
    let state = session::live(|session| {
        session.pass_to(Holder::Awaited);
        // Another origin's page is not the run's to look at.
        let is_shown = stop.status() == Status::Error && !session.run.plan().is_dry_run;
        (session.lease.epoch(), session.tabs.current, is_shown)
    });
    let Some((epoch, tab, is_shown)) = state else { return };
    let picture = if is_shown { capture::without_page(tab).await } else { None };
    let is_still_lost = session::live(|session| {
        (session.lease.epoch() == epoch).then(|| {
            session.run.hear(session.news(0));
            picture.into_iter().for_each(|path| session.run.set_picture(path));
            session.run.strand(stop, session.tabs.url.clone());
        })
    });
    if is_still_lost.flatten().is_some() {
        lifecycle::finish();
    }
}

/// A page that no longer answers gets one reload, where that loses no input and sends nothing again.
fn reload_or_end() {
    let reload = session::live(|session| {
        (session.run.may_reload() && session.lease.take_reload()).then(|| {
            session.pass_to(Holder::Awaited);
            (session.tabs.current, session.tabs.url.clone())
        })
    });
    match reload.flatten() {
        Some((tab, url)) => spawn_local(navigation::reopen(tab, url)),
        None => lifecycle::end(Stop::Unresponsive),
    }
}
