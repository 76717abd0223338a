//! The network log: from the debugger, which also sees sockets and service workers, or else from `webRequest`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use url::{Position, Url};
use wasm_bindgen_futures::spawn_local;

use super::chrome::{tab_id, text};
use super::session::{self, OpenRequest, Session};
use super::{clients, debugger};
use crate::agent::Happening;
use crate::guard::{Answer, Channel, Request};
use crate::protocol::client::HostRequest;

/// A body that the page never reads never finishes loading.
const BODY_MS: u32 = 1000;

fn site(url: &Url) -> Option<&str> {
    url.domain().and_then(psl::domain_str).or(url.host_str())
}

fn sent(tab: i32, id: String, channel: Channel, method: &str, url: &str, body: &str) {
    let Some(url) = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss")) else {
        return;
    };
    let is_write = session::live(|session| {
        let mut listed = session.run.task().origins.iter().filter_map(|origin| Url::parse(origin).ok());
        let request =
            Request::new(id.clone(), channel, method, &url, body, listed.any(|origin| site(&origin) == site(&url)));
        if request.expects_answer() {
            let (is_document, is_graphql_write) =
                (channel == Channel::Document, request.is_graphql && request.is_write);
            session.open_requests.insert(id, OpenRequest { tab, is_document, is_graphql_write, status: None });
        }
        if channel == Channel::Document {
            session.destinations.insert(url[..Position::AfterQuery].into(), None);
        }
        let is_write = request.is_write;
        session.note(Happening::Sent(request));
        is_write
    });
    if is_write == Some(true) {
        drop(session::save());
        journal_late_write();
    }
}

/// A write that a page puts off, or that a fill sets off, is in no draft yet: a crash now would hide it.
fn journal_late_write() {
    let draft = session::live(|session| {
        let is_news = session.is_hosted && session.unheard_writes() == 1 && session.run.report().doubt_last_step();
        is_news.then(|| Box::new(session.report(0)))
    });
    if let Some(draft) = draft.flatten() {
        spawn_local(async { drop(clients::ask_host(HostRequest::Journal { draft }).await) });
    }
}

fn answered(id: &str, answer: Answer) {
    let was_open = session::live(|session| {
        session.open_requests.remove(id)?;
        session.note(Happening::Answered { id: id.into(), answer });
        Some(())
    });
    if was_open.flatten().is_some() {
        drop(session::save());
    }
}

fn failed(id: &str, error: &str) {
    answered(id, if error == "net::ERR_ABORTED" { Answer::Abandoned } else { Answer::Dropped(error.into()) });
}

fn status_of(value: &Value) -> u16 {
    value.as_u64().unwrap_or_default() as u16
}

pub fn on_debugger_event(source: &Value, event: &str, params: &Value) {
    let (tab, id) = (tab_id(&source["tabId"]), text(&params["requestId"]));
    match event {
        "requestWillBeSent" => {
            if let Some(redirect) = params.get("redirectResponse") {
                answered(id, Answer::Status(status_of(&redirect["status"])));
            }
            let request = &params["request"];
            let is_top = || {
                session::live(|session| session.tabs.get(&tab).is_some_and(|tab| params["frameId"] == tab.top_frame))
                    == Some(true)
            };
            let channel = match text(&params["type"]) {
                "Document" if request["method"] != "GET" || is_top() => Channel::Document,
                "Document" | "Script" | "Stylesheet" => Channel::Asset,
                "XHR" | "Fetch" => Channel::Fetch,
                "Ping" => Channel::Beacon,
                _ => return,
            };
            sent(tab, id.into(), channel, text(&request["method"]), text(&request["url"]), text(&request["postData"]));
        }
        "responseReceived" => {
            let status = status_of(&params["response"]["status"]);
            let awaits_body = session::live(|session| {
                let now = session.now();
                let open = session.open_requests.get_mut(id).filter(|open| open.is_graphql_write && status < 400)?;
                open.status = Some((status, now));
                Some(())
            });
            if awaits_body.flatten().is_none() {
                answered(id, Answer::Status(status));
            }
        }
        "loadingFinished" => {
            if let Some((status, _)) = session::live(|session| session.open_requests.get(id)?.status).flatten() {
                let (id, body) =
                    (id.to_string(), debugger::send_to(source, "Network.getResponseBody", json!({ "requestId": id })));
                spawn_local(async move {
                    answered(&id, Answer::of_graphql(status, text(&body.await.unwrap_or_default()["body"])))
                });
            }
        }
        "loadingFailed" => failed(id, text(&params["errorText"])),
        "webSocketFrameSent" => {
            let payload = text(&params["response"]["payloadData"]);
            sent(tab, id.into(), Channel::Socket, "SEND", "ws://socket.invalid/socket", payload);
        }
        _ => {}
    }
}

/// Reads the answer to a GraphQL mutation on its way to the page. Any other is let through at once.
pub fn on_held_answer(source: &Value, params: &Value) {
    let (source, id, held) =
        (source.clone(), text(&params["networkId"]).to_string(), json!({ "requestId": params["requestId"] }));
    let status = status_of(&params["responseStatusCode"]);
    let is_json = |header: &Value| {
        text(&header["name"]).eq_ignore_ascii_case("content-type")
            && text(&header["value"]).split(';').next().is_some_and(|kind| kind.ends_with("json"))
    };
    let is_awaited = session::live(|session| session.open_requests.get(&id).is_some_and(|open| open.is_graphql_write));
    let is_telling = is_awaited == Some(true)
        && status == 200
        && params["responseHeaders"].as_array().into_iter().flatten().any(is_json);
    spawn_local(async move {
        if is_telling && let Ok(reply) = debugger::send_to(&source, "Fetch.getResponseBody", held.clone()).await {
            let body = STANDARD.decode(text(&reply["body"])).unwrap_or_default();
            answered(&id, Answer::of_graphql(status, &String::from_utf8_lossy(&body)));
        }
        drop(debugger::send_to(&source, "Fetch.continueRequest", held));
    });
}

/// For tabs with no debugger, and for a new tab's first page, which is asked for before the debugger can attach.
pub fn on_web_request(event: &str, details: &Value) {
    let (tab, id) = (tab_id(&details["tabId"]), format!("web-{}", text(&details["requestId"])));
    match event {
        "onBeforeRequest" if tab < 0 => sent_by_site_worker(id, details),
        "onBeforeRequest" => {
            let is_top = details["type"] == "main_frame";
            let is_unseen = session::live(|session| {
                session.tabs.get(&tab).is_some_and(|tab| !tab.is_attached || (tab.is_opening && is_top))
            });
            let channel = match text(&details["type"]) {
                _ if is_unseen != Some(true) => return,
                "main_frame" => Channel::Document,
                "sub_frame" if details["method"] != "GET" => Channel::Document,
                "sub_frame" | "script" | "stylesheet" => Channel::Asset,
                "xmlhttprequest" => Channel::Fetch,
                "ping" => Channel::Beacon,
                _ => return,
            };
            sent(tab, id, channel, text(&details["method"]), text(&details["url"]), "");
        }
        "onErrorOccurred" => failed(&id, text(&details["error"])),
        _ => answered(&id, Answer::Status(status_of(&details["statusCode"]))),
    }
}

/// A site's service worker belongs to no tab, and may write for a page that only sent it a message. It may as well be
/// passing on a request that the debugger has seen, so this counts as a beacon: it forbids a retry and proves nothing.
fn sent_by_site_worker(id: String, details: &Value) {
    let is_listed = session::live(|session| session.run.task().lists_origin(text(&details["initiator"])));
    if is_listed == Some(true) && details["method"] != "GET" {
        sent(-1, id, Channel::Beacon, text(&details["method"]), text(&details["url"]), "");
    }
}

pub fn give_up_on_unread_bodies() {
    let overdue = session::live(|session| {
        let is_overdue = |(id, open): (&String, &OpenRequest)| {
            open.status.filter(|(_, at)| session.now() - at > BODY_MS).map(|(status, _)| (id.clone(), status))
        };
        session.open_requests.iter().filter_map(is_overdue).collect::<Vec<_>>()
    });
    for (id, status) in overdue.unwrap_or_default() {
        answered(&id, Answer::Status(status));
    }
}

/// A document that is gone hears no more answers.
pub fn abandon_requests(session: &mut Session, tab: i32) {
    let is_closed = !session.tabs.contains_key(&tab);
    let lost: Vec<_> =
        session.open_requests.extract_if(.., |_, open| open.tab == tab && (is_closed || !open.is_document)).collect();
    for (id, open) in lost {
        session.note(Happening::Answered {
            id,
            answer: open.status.map_or(Answer::Abandoned, |(status, _)| Answer::Status(status)),
        });
    }
}
