//! The service worker. It owns the run and lends it to one document at a time; it gives trusted input, watches the
//! network and the tabs, and takes the screenshot. It may be stopped at any moment, so what it knows of a run is in
//! the parts of a [`session::Session`], which is kept in `storage.session`.

mod chrome;
mod clients;
mod network;
mod run;
mod session;
mod tab;

use wasm_bindgen::prelude::*;

use self::chrome::events::Event;
use self::clients::recording;
use self::network::web_request;
use self::run::{calls, lifecycle, navigation, watchdog};
use self::tab::{capture, debugger, downloads};

/// Called once, before any event.
#[wasm_bindgen]
pub async fn wake() {
    console_error_panic_hook::set_once();
    lifecycle::wake().await;
}

/// A browser event, as JSON. Events are handled in the order that they came.
#[wasm_bindgen]
pub fn on_event(event: &str) {
    let Ok(event) = serde_json::from_str(event) else { return };
    match event {
        Event::PortOpened(port, name) => clients::connected(port, name),
        Event::PortMessage(port, message) => clients::received(port, message),
        Event::PortClosed([port]) => clients::disconnected(port),
        Event::Debugger(source, method, params) => debugger::on_event(&source, method, params),
        Event::Detached(source, reason) => debugger::on_detach(source.tab_id, reason),
        Event::DownloadChanged([change]) => downloads::on_changed(change),
        Event::RequestSent([request]) => web_request::on_sent(&request),
        Event::RequestAnswered([request]) => web_request::on_answered(&request),
        Event::RequestFailed([request]) => web_request::on_failed(&request),
        Event::NavigationBegan([details]) => navigation::on_began(&details),
        Event::NavigationCommitted([details]) => {
            recording::on_committed(&details);
            navigation::on_committed(&details);
        }
        Event::NavigationFailed([details]) => navigation::on_failed(&details),
        Event::TabOpened([details]) => {
            recording::on_tab_opened(&details);
            navigation::on_tab_opened(&details);
        }
        Event::TabClosed(tab, _) => {
            recording::on_removed(tab);
            navigation::on_removed(tab);
        }
        Event::TabActivated(_) => capture::on_activated(),
        Event::Tick(_) => watchdog::tick(),
    }
}

/// A call from a content script, and who sent it, as JSON. Answers with JSON.
#[wasm_bindgen]
pub async fn on_message(message: String, sender: String) -> String {
    let sender = serde_json::from_str(&sender).unwrap_or_default();
    if recording::heard(&message, &sender) {
        return true.to_string();
    }
    calls::answer(&message, &sender).await
}
