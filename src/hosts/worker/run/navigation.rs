//! Following the run from document to document, and from tab to tab.

use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::lifecycle;
use crate::browser::Happening;
use crate::hosts::worker::chrome::cdp::Target;
use crate::hosts::worker::chrome::events::Navigation;
use crate::hosts::worker::chrome::{self, Document, tab_id, text};
use crate::hosts::worker::clients::host;
use crate::hosts::worker::network;
use crate::hosts::worker::session::{self, Holder, Session, Tab};
use crate::hosts::worker::tab::{debugger, scripts};
use crate::protocol::page::ToPage;
use crate::state::Stop;
use crate::task::origin_of;

pub const BLANK: &str = "about:blank";
/// For a script that never returns to be ended.
const TERMINATE_MS: u32 = 2000;

/// Does `work` for the top frame of one of the run's tabs, and tells it whether that is the current tab.
fn follow(navigation: &Navigation, is_under_way: bool, work: impl FnOnce(&mut Session, bool)) {
    if !navigation.is_of_top_frame() {
        return;
    }
    if session::tab(navigation.tab_id, |tab| tab.is_navigating = is_under_way).is_some() {
        session::live(|session| work(session, navigation.tab_id == session.tabs.current));
    }
    drop(session::save());
}

pub fn on_began(navigation: &Navigation) {
    follow(navigation, navigation.url != BLANK, |session, is_current| {
        if is_current {
            session.tabs.navigated_at = session.log.now();
        }
    });
}

pub fn on_committed(navigation @ Navigation { tab_id: id, url, .. }: &Navigation) {
    follow(navigation, false, |session, is_current| {
        let is_news = url != BLANK || (is_current && *session.lease.holder() != Holder::Awaited);
        let Some(tab) = session.tabs.all.get_mut(id).filter(|_| is_news) else { return };
        tab.is_listed = session.run.task().lists_url(url);
        let takes_over = is_current || (tab.is_opening && tab.is_listed);
        tab.is_opening &= !takes_over;
        network::abandon_requests(session, *id);
        if takes_over {
            move_to(session, *id);
            spawn_local(enter(*id));
        }
    });
}

pub fn on_failed(navigation @ Navigation { tab_id, url, error, .. }: &Navigation) {
    follow(navigation, false, |session, is_current| {
        // A download, an empty answer or a second navigation aborts one, and the old page stays.
        if is_current && !error.is_aborted() {
            network::abandon_requests(session, *tab_id);
            session.tabs.url = url.clone();
            let stop =
                Stop::NotLoaded { url: url.clone(), error: error.0.clone(), was_answered: error.is_failing_status() };
            session.pass_to(Holder::Nobody(stop));
        }
    });
}

fn move_to(session: &mut Session, tab: i32) {
    session.tabs.current = tab;
    session.pass_to(Holder::Awaited);
}

pub async fn create() -> Result<i32, String> {
    let blank = json!([{ "url": BLANK }]);
    let tab = match chrome::call("tabs.create", blank.clone()).await {
        Ok(tab) => tab_id(&tab["id"]),
        // A browser can be running with no window.
        Err(_) => tab_id(&chrome::call("windows.create", blank).await?["tabs"][0]["id"]),
    };
    host::opened(tab);
    Ok(tab)
}

pub fn on_tab_opened(Navigation { tab_id: tab, source_tab_id: opener, url, .. }: &Navigation) {
    if session::tab(*opener, |_| ()).is_some() {
        let opening = Tab { is_opening: true, is_navigating: url != BLANK, ..Tab::default() };
        session::live(|session| session.tabs.all.insert(*tab, opening));
        session::note(Happening::TabOpened);
        host::opened(*tab);
        // At once, or a dialog in the new tab could never be answered.
        spawn_local(debugger::attach(*tab));
    }
}

pub fn on_removed(tab: i32) {
    session::live(|session| {
        session.tabs.all.remove(&tab);
        network::abandon_requests(session, tab);
    });
    if session::current_tab() == Some(tab) && !switch() {
        lifecycle::end(Stop::Cancelled("the tab was closed".into()));
    }
}

/// Moves the run to the tab before this one. Says whether there was another.
pub fn switch() -> bool {
    let next = session::live(|session| session.tabs.previous().inspect(|tab| move_to(session, *tab)));
    next.flatten().map(|tab| spawn_local(enter(tab))).is_some()
}

/// Moves the run to another of its tabs.
pub async fn select(tab: i32) -> Result<(), String> {
    let found = chrome::call("tabs.get", json!([tab])).await?;
    let url = text(&found["url"]);
    let has_moved = session::live(|session| session.run.task().lists_url(url).then(|| move_to(session, tab)));
    has_moved
        .flatten()
        .ok_or(format!("that tab is at {}, which \"origins\" does not list", origin_of(url).unwrap_or_default()))?;
    enter(tab).await;
    Ok(())
}

/// After a restart of the worker, which may have missed a navigation, or been stopped while it was lending the run.
pub async fn resume() {
    let Some((tab, holder)) = session::live(|it| (it.tabs.current, it.lease.holder().clone())) else { return };
    match chrome::top_document(tab).await {
        Ok(shown) if holder == Holder::Document(shown.document_id.clone()) => lend(tab, &shown.document_id).await,
        Ok(shown) if shown.url == BLANK => {}
        Ok(_) => enter(tab).await,
        Err(_) => on_removed(tab),
    }
}

/// Lends the run to the document that the tab shows, if the task lets it work there.
pub async fn enter(tab: i32) {
    let current_epoch = || session::live(|session| session.lease.epoch());
    let Some(epoch) = current_epoch() else { return };
    debugger::attach(tab).await;
    let Document { url, document_id } = chrome::top_document(tab).await.unwrap_or_default();
    let lent = session::live(|session| {
        (session.lease.epoch() == epoch).then_some(())?;
        session.tabs.url = url.clone();
        let is_listed = session.run.task().lists_url(&url);
        session.tabs.all.get_mut(&tab)?.is_listed = is_listed;
        let astray = || Holder::Nobody(Stop::Astray(origin_of(&url).unwrap_or(url.clone())));
        session.pass_to(if is_listed { Holder::Document(document_id.clone()) } else { astray() });
        is_listed.then(|| session.lease.epoch())
    });
    let _ = session::save().await;
    if lent.flatten().is_some_and(|epoch| current_epoch() == Some(epoch)) {
        lend(tab, &document_id).await;
    }
}

async fn lend(tab: i32, document: &str) {
    let loan = session::live(|it| {
        let terms = || (it.lease.epoch(), it.tabs.url.clone(), json!(it.run), !it.secrets.masks.is_empty());
        it.lease.is_held_by(document).then(terms)
    });
    let Some((epoch, url, run, has_secrets)) = loan.flatten() else { return };
    let lent = scripts::ask_top(tab, document, |reply| ToPage::Lend { epoch, run, has_secrets, reply }, 0).await;
    if let Err(cause) = lent {
        let nobody = Holder::Nobody(Stop::Failed(format!("Surefoot cannot work in {url}: {cause}")));
        session::live(|it| (it.lease.epoch() == epoch && !it.tabs.awaits_page()).then(|| it.pass_to(nobody)));
    }
}

/// Loads the address afresh. A script that never returns would hold the navigation up, so it is ended first.
pub async fn reopen(tab: i32, url: String) {
    let _ = Target::tab(tab).send_within("Runtime.terminateExecution", json!({}), TERMINATE_MS).await;
    chrome::tell("tabs.update", json!([tab, { "url": url.split('#').next() }]));
}
