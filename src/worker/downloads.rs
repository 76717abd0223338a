//! The run's downloads. The debugger reports most; the browser's own list has those whose tab closed or had no debugger.

use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use super::chrome::{self, text};
use super::session::{self, Session};
use crate::browser::Happening;
use crate::task::placeholders;

fn address(url: &Value) -> &str {
    text(url).split('#').next().unwrap_or_default()
}

pub fn began(params: &Value) {
    let (id, name) = (text(&params["guid"]), text(&params["suggestedFilename"]));
    session::live(|session| {
        if let Some(download) = session.destinations.get_mut(address(&params["url"])) {
            *download = Some(id.into());
        }
        begin(session, id, name);
    });
}

pub fn completed(params: &Value) {
    session::live(|session| complete(session, text(&params["guid"])));
}

pub fn on_changed(change: &Value) {
    if change["state"]["current"] != "complete" {
        return;
    }
    let found = chrome::call("downloads.search", json!([{ "id": change["id"] }]));
    spawn_local(async move {
        let item = &found.await.unwrap_or_default()[0];
        session::live(|session| {
            // The list names no tab: a download is the run's if one of its tabs went to that address.
            let url = address(&item["finalUrl"]);
            match session.destinations.remove(url) {
                None => {}
                Some(Some(id)) => complete(session, &id),
                Some(None) => {
                    begin(session, url, text(&item["filename"]).rsplit(['/', '\\']).next().unwrap_or_default());
                    complete(session, url);
                }
            }
        });
    });
}

fn begin(session: &mut Session, id: &str, name: &str) {
    session.downloads.insert(id.into(), name.into());
    session.note(Happening::DownloadBegan { name: name.into() });
}

fn complete(session: &mut Session, id: &str) {
    if let Some(mut name) = session.downloads.remove(id) {
        // The run knows a secret in the name that it expects only by its placeholder.
        let expected = session.run.task().expect.iter().flat_map(|expect| &expect.download);
        for secret in expected.flat_map(|template| placeholders(template)) {
            name =
                session.secrets.get(secret).map_or(name.clone(), |it| name.replace(it, &format!("{{{{{secret}}}}}")));
        }
        session.note(Happening::Downloaded { name });
    }
}
