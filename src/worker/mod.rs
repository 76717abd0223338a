//! The service worker. It owns the run and lends it to one document at a time; it gives trusted input, watches the
//! network and the tabs, and takes the screenshot. It may be stopped at any moment, so all that it knows is in
//! [`session::Session`], which is kept in `storage.session`.

mod attach;
mod capture;
mod chrome;
mod clients;
mod counsel;
mod dashboard;
mod debugger;
mod dom_snapshot;
mod downloads;
mod host;
mod input;
mod intercept;
mod keeping;
mod library;
mod lifecycle;
mod network;
mod orders;
mod page;
mod preview;
mod recording;
mod rehearsal;
mod review;
mod scripts;
mod session;
mod settings;
mod tabs;
mod timers;
mod uploads;

use serde_json::Value;
use wasm_bindgen::prelude::*;

/// Called once, before any event.
#[wasm_bindgen]
pub async fn wake() {
    console_error_panic_hook::set_once();
    lifecycle::wake().await;
}

/// A browser event: its name, and its arguments as a JSON array. Events are handled in the order that they came.
#[wasm_bindgen]
pub fn on_event(name: &str, arguments: &str) {
    let arguments: Value = serde_json::from_str(arguments).unwrap_or_default();
    let (first, second) = (&arguments[0], &arguments[1]);
    match name.split_once('.').unwrap_or((name, "")) {
        ("port", "onConnect") => clients::connected(first, second),
        ("port", "onMessage") => clients::received(first, second),
        ("port", "onDisconnect") => clients::disconnected(first),
        ("debugger", "onEvent") => debugger::on_event(first, second.as_str().unwrap_or_default(), &arguments[2]),
        ("debugger", "onDetach") => debugger::on_detach(first, second),
        ("downloads", "onChanged") => downloads::on_changed(first),
        ("webRequest", event) => network::on_web_request(event, first),
        ("webNavigation", event) => {
            recording::on_navigation(event, first);
            tabs::on_navigation(event, first);
        }
        ("tabs", "onRemoved") => {
            recording::on_removed(first);
            tabs::on_removed(first);
        }
        ("tabs", "onActivated") => capture::on_activated(),
        ("tick", _) => lifecycle::tick(),
        _ => {}
    }
}

/// A call from a content script, and who sent it, as JSON. Answers with JSON.
#[wasm_bindgen]
pub async fn on_message(message: String, sender: String) -> String {
    let sender = serde_json::from_str(&sender).unwrap_or_default();
    if recording::heard(&message, &sender) {
        return true.to_string();
    }
    page::answer(&message, &sender).await
}
