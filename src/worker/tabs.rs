//! Following the run from document to document, and from tab to tab.

use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use super::chrome::{self, tab_id, text};
use super::session::{self, Session, Standing, Tab};
use super::{debugger, host, lifecycle, network, scripts};
use crate::browser::Happening;
use crate::state::Stop;
use crate::task::origin_of;

pub fn on_navigation(event: &str, details: &Value) {
    let (id, url) = (tab_id(&details["tabId"]), text(&details["url"]));
    if event == "onCreatedNavigationTarget" {
        return opened(tab_id(&details["sourceTabId"]), id, url);
    }
    if details["frameId"] != 0 {
        return;
    }
    let should_enter = session::live(|session| {
        let is_current = id == session.tab;
        if is_current && event == "onBeforeNavigate" {
            session.navigated_at = session.now();
        }
        let tab = session.tabs.get_mut(&id)?;
        tab.is_navigating = event == "onBeforeNavigate" && url != "about:blank";
        let error = text(&details["error"]);
        match event {
            "onCommitted" if url != "about:blank" || (is_current && session.standing != Standing::Starting) => {
                tab.is_listed = origin_of(url).is_some_and(|origin| session.run.task().lists_origin(&origin));
                let takes_over = is_current || (tab.is_opening && tab.is_listed);
                tab.is_opening &= !takes_over;
                network::abandon_requests(session, id);
                return takes_over.then(|| move_to(session, id));
            }
            // A download, an empty answer or a second navigation aborts one, and the old page stays.
            "onErrorOccurred" if is_current && error != "net::ERR_ABORTED" => {
                network::abandon_requests(session, id);
                session.url = url.into();
                session.stand(Standing::Adrift(Stop::Failed(format!("{url} could not be loaded ({error})"))));
            }
            _ => {}
        }
        None
    });
    if should_enter.flatten().is_some() {
        spawn_local(enter(id));
    }
    drop(session::save());
}

fn move_to(session: &mut Session, tab: i32) {
    session.tab = tab;
    session.stand(Standing::Starting);
}

pub async fn create() -> Result<i32, String> {
    let blank = json!([{ "url": "about:blank" }]);
    let tab = match chrome::call("tabs.create", blank.clone()).await {
        Ok(tab) => tab_id(&tab["id"]),
        // A browser can be running with no window.
        Err(_) => tab_id(&chrome::call("windows.create", blank).await?["tabs"][0]["id"]),
    };
    host::opened(tab);
    Ok(tab)
}

fn opened(opener: i32, tab: i32, url: &str) {
    let is_ours = session::live(|session| {
        session.tabs.contains_key(&opener).then(|| {
            session.tabs.insert(tab, Tab { is_opening: true, is_navigating: url != "about:blank", ..Tab::default() });
            session.note(Happening::TabOpened);
        })
    });
    if is_ours.flatten().is_some() {
        host::opened(tab);
        // At once, or a dialog in the new tab could never be answered.
        spawn_local(debugger::attach(tab));
    }
}

pub fn on_removed(tab: &Value) {
    let tab = tab_id(tab);
    let was_current = session::live(|session| {
        session.tabs.remove(&tab);
        network::abandon_requests(session, tab);
        session.tab == tab
    });
    if was_current == Some(true) && !switch() {
        lifecycle::end(Stop::Cancelled("the tab was closed".into()));
    }
}

/// Moves the run to the tab before this one, going round. Says whether there was another.
pub fn switch() -> bool {
    let next = session::live(|session| {
        let others = session.tabs.iter().filter(|(id, tab)| tab.is_listed && **id != session.tab).map(|(id, _)| *id);
        let next = others.clone().rfind(|id| *id < session.tab).or(others.max())?;
        move_to(session, next);
        Some(next)
    });
    next.flatten().map(|tab| spawn_local(enter(tab))).is_some()
}

/// Moves the run to another of its tabs.
pub async fn select(tab: i32) -> Result<(), String> {
    let found = chrome::call("tabs.get", json!([tab])).await?;
    let url = text(&found["url"]);
    let has_moved = session::live(|session| session.lists(url).then(|| move_to(session, tab)));
    has_moved
        .flatten()
        .ok_or(format!("that tab is at {}, which \"origins\" does not list", origin_of(url).unwrap_or_default()))?;
    enter(tab).await;
    Ok(())
}

/// After a restart of the worker, which may have missed a navigation, or been stopped while it was lending the run.
pub async fn resume() {
    let Some((tab, standing)) = session::live(|session| (session.tab, session.standing.clone())) else { return };
    match chrome::call("webNavigation.getFrame", json!([{ "tabId": tab, "frameId": 0 }])).await {
        Ok(frame) if standing == Standing::Lent(text(&frame["documentId"]).into()) => {
            lend(tab, text(&frame["documentId"])).await
        }
        Ok(frame) if frame["url"] == "about:blank" => {}
        Ok(frame) if !frame.is_null() => enter(tab).await,
        _ => on_removed(&tab.into()),
    }
}

/// Lends the run to the document that the tab shows, if the task lets it work there.
pub async fn enter(tab: i32) {
    let Some(epoch) = session::live(|session| session.epoch) else { return };
    debugger::attach(tab).await;
    let frame =
        chrome::call("webNavigation.getFrame", json!([{ "tabId": tab, "frameId": 0 }])).await.unwrap_or_default();
    let (url, document) = (text(&frame["url"]), text(&frame["documentId"]));
    let loan = session::live(|session| {
        if session.epoch != epoch {
            return None;
        }
        session.url = url.into();
        let origin = origin_of(url).unwrap_or_else(|| url.into());
        let is_listed = session.run.task().lists_origin(&origin);
        session.tabs.get_mut(&tab)?.is_listed = is_listed;
        if !is_listed {
            session.stand(Standing::Adrift(Stop::Astray(format!(
                "the run came to {origin}, which the task's \"origins\" does not list"
            ))));
            return None;
        }
        session.stand(Standing::Lent(document.into()));
        Some(session.epoch)
    });
    let _ = session::save().await;
    if loan.flatten().is_some_and(|epoch| session::live(|session| session.epoch) == Some(epoch)) {
        lend(tab, document).await;
    }
}

async fn lend(tab: i32, document: &str) {
    let loan = session::live(|session| {
        let has_secrets = !session.masks.is_empty();
        let message = || json!({ "Lend": { "epoch": session.epoch, "run": session.run, "has_secrets": has_secrets } });
        (session.standing == Standing::Lent(document.into())).then(|| (session.epoch, session.url.clone(), message()))
    });
    let Some((epoch, url, message)) = loan.flatten() else { return };
    if let Err(cause) = scripts::send::<()>(tab, document, &message, 0).await {
        let adrift = Standing::Adrift(Stop::Failed(format!("Surefoot cannot work in {url}: {cause}")));
        session::live(|session| {
            (session.epoch == epoch && !session.news(u32::MAX).navigating).then(|| session.stand(adrift))
        });
    }
}

/// Loads the address afresh. A script that never returns would hold the navigation up, so it is ended first.
pub async fn reopen(tab: i32, url: String) {
    let _ = debugger::send_within(tab, "Runtime.terminateExecution", json!({}), 2000).await;
    chrome::tell("tabs.update", json!([tab, { "url": url.split('#').next() }]));
}
