//! The run's downloads. The debugger reports most; the browser's own list has those whose tab closed or had no debugger.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use crate::browser::Happening;
use crate::hosts::worker::chrome::events::{DownloadChange, DownloadState};
use crate::hosts::worker::chrome::{self, text};
use crate::hosts::worker::session;
use crate::task::placeholders;

#[derive(Default, Serialize, Deserialize)]
pub struct Downloads {
    /// The names of those under way, by their ids.
    names: BTreeMap<String, String>,
    /// The addresses that the run's tabs have gone to, and the id of the download that each turned out to be.
    destinations: BTreeMap<String, Option<String>>,
}

impl Downloads {
    /// A tab is going to this address, which may turn out to be a download.
    pub fn expect(&mut self, url: &str) {
        self.destinations.insert(address(url).into(), None);
    }
}

fn address(url: &str) -> &str {
    url.split('#').next().unwrap_or_default()
}

pub fn began(id: String, url: &str, name: String) {
    session::live(|session| {
        if let Some(download) = session.downloads.destinations.get_mut(address(url)) {
            *download = Some(id.clone());
        }
        session.downloads.names.insert(id, name.clone());
        session.log.note(Happening::DownloadBegan { name });
    });
}

pub fn completed(id: &str) {
    session::live(|session| {
        let Some(mut name) = session.downloads.names.remove(id) else { return };
        // The run knows a secret in the name that it expects only by its placeholder.
        let expected = session.run.task().expect.iter().flat_map(|expect| &expect.download);
        expected.flat_map(|template| placeholders(template)).for_each(|it| session.secrets.conceal(it, &mut name));
        session.log.note(Happening::Downloaded { name });
    });
}

pub fn on_changed(DownloadChange { id, state }: DownloadChange) {
    if state.is_none_or(|state| state.current != DownloadState::Complete) {
        return;
    }
    let found = chrome::call("downloads.search", json!([{ "id": id }]));
    spawn_local(async move {
        let item = &found.await.unwrap_or_default()[0];
        // The list names no tab: a download is the run's if one of its tabs went to that address.
        let url = address(text(&item["finalUrl"]));
        match session::live(|session| session.downloads.destinations.remove(url)).flatten() {
            None => {}
            Some(Some(id)) => completed(&id),
            Some(None) => {
                began(url.into(), url, text(&item["filename"]).rsplit(['/', '\\']).next().unwrap_or_default().into());
                completed(url);
            }
        }
    });
}
