//! The network log: from the debugger, which also sees sockets and service workers, or else from `webRequest`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::{Position, Url, form_urlencoded};
use wasm_bindgen_futures::spawn_local;

use super::chrome::{tab_id, text};
use super::session::{self, OpenRequest, Session, Socket};
use super::{clients, debugger};
use crate::browser::Happening;
use crate::guard::{Channel, Request};
use crate::proof::{Answer, Payload, Withheld, failure_in};
use crate::protocol::client::HostRequest;

/// A body that the page never reads never finishes loading.
const BODY_MS: u32 = 1000;
/// Frames are noted for this long after the page has sent one, and no oftener than this.
const REPLY_MS: u32 = 4000;
const FRAME_GAP_MS: u32 = 40;
const LONGEST_WORDS: usize = 600;

/// A request as the browser tells of it.
pub struct Outgoing<'a> {
    tab: i32,
    id: String,
    channel: Channel,
    method: &'a str,
    url: &'a str,
    content_type: &'a str,
    body: Vec<u8>,
}

impl<'a> Outgoing<'a> {
    pub fn of_debugger(source: &Value, id: &str, channel: Channel, request: &'a Value) -> Self {
        let mut headers = request["headers"].as_object().into_iter().flatten();
        let entries = request["postDataEntries"].as_array().into_iter().flatten();
        Self {
            tab: tab_id(&source["tabId"]),
            id: id.into(),
            channel,
            method: text(&request["method"]),
            url: text(&request["url"]),
            content_type: headers
                .find(|(name, _)| name.eq_ignore_ascii_case("content-type"))
                .map_or("", |(_, value)| text(value)),
            body: entries.flat_map(|entry| BASE64_STANDARD.decode(text(&entry["bytes"])).unwrap_or_default()).collect(),
        }
    }

    /// `webRequest` has taken a form apart already, and gives any other body as text.
    fn of_web_request(id: String, channel: Channel, details: &'a Value) -> Self {
        let (form, raw) = (details["requestBody"]["formData"].as_object(), details["requestBody"]["raw"].as_array());
        let mut body = form_urlencoded::Serializer::new(String::new());
        for (name, values) in form.into_iter().flatten() {
            body.extend_pairs(values.as_array().into_iter().flatten().map(|value| (name, text(value))));
        }
        Self {
            tab: tab_id(&details["tabId"]),
            id,
            channel,
            method: text(&details["method"]),
            url: text(&details["url"]),
            content_type: if form.is_some() { "application/x-www-form-urlencoded" } else { "" },
            body: raw
                .into_iter()
                .flatten()
                .map(|part| text(&part["bytes"]))
                .fold(body.finish(), |all, part| all + part)
                .into(),
        }
    }

    /// As the run is to hear of it, and why it may not leave.
    fn screen(&self, session: &Session) -> Option<(Request, Option<Withheld>)> {
        let url = Url::parse(self.url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"))?;
        let mut listed = session.run.task().origins.iter().filter_map(|origin| Url::parse(origin).ok());
        let is_same_site = listed.any(|origin| site(&origin) == site(&url));
        let body = String::from_utf8_lossy(&self.body);
        let mut request = Request::new(self.id.clone(), self.channel, self.method, &url, &body, is_same_site);
        let payload = match self.channel {
            Channel::Script | Channel::Asset => return Some((request, None)),
            Channel::Socket => Payload::default(),
            _ => Payload::decode(&url, self.content_type, &self.body),
        };
        let reveal =
            |text: &crate::task::Text| text.reveal(|name| session.secrets.get(name).cloned().unwrap_or_default());
        let mut withheld = session.run.screen(&mut request, &payload, &session.happenings, reveal);
        match &mut withheld {
            Some(Withheld::Wrong { instead: Some(text), .. }) => session.redactor().redact(text),
            Some(Withheld::Rehearsal(fields)) => *fields = session.redactor().fields(std::mem::take(fields)),
            _ => {}
        }
        Some((request, withheld))
    }

    fn note(&self, request: Request, session: &mut Session) {
        if request.expects_answer() {
            let (tab, is_document, is_write) = (self.tab, self.channel == Channel::Document, request.is_write);
            session.open_requests.insert(self.id.clone(), OpenRequest { tab, is_document, is_write, status: None });
        }
        if let (Channel::Document, Ok(url)) = (self.channel, Url::parse(self.url)) {
            session.destinations.insert(url[..Position::AfterQuery].into(), None);
        }
        session.note(Happening::Sent(request));
    }
}

fn site(url: &Url) -> Option<&str> {
    url.domain().and_then(psl::domain_str).or(url.host_str())
}

/// The log and the pause each tell of a write, in either order. Says whether the other has already.
fn is_known(id: &str, session: &mut Session) -> bool {
    session.half_seen.remove(id) || !session.half_seen.insert(id.into())
}

fn withhold(id: &str, why: Withheld, session: &mut Session) {
    session.open_requests.remove(id);
    session.note(Happening::Answered { id: id.into(), answer: Answer::Withheld(why) });
}

/// For a request that the log tells of, and cannot stop.
fn sent(outgoing: Outgoing) {
    let is_write = session::live(|session| {
        let is_paused = outgoing.channel != Channel::Socket && !matches!(outgoing.method, "GET" | "HEAD" | "OPTIONS");
        if is_paused && is_known(&outgoing.id, session) {
            return None;
        }
        let (request, withheld) = outgoing.screen(session)?;
        let is_write = request.is_write;
        if outgoing.channel == Channel::Socket && !request.is_analytics {
            session.spoke_at = Some(session.now());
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
pub fn withholds(outgoing: Outgoing) -> bool {
    let ruling = session::live(|session| {
        let (request, withheld) = outgoing.screen(session)?;
        let is_news = !is_known(&outgoing.id, session);
        let is_write = request.is_write;
        if is_news {
            outgoing.note(request, session)
        } else {
            session.note(Happening::Screened(request))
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
        let is_news = session.is_hosted && session.unheard_writes() == 1 && session.run.report().doubt_last_step();
        is_news.then(|| Box::new(session.report(0)))
    });
    if let Some(draft) = draft.flatten() {
        spawn_local(async { drop(clients::ask_host(HostRequest::Journal { draft }).await) });
    }
}

pub fn answered(id: &str, mut answer: Answer) {
    let was_open = session::live(|session| {
        session.open_requests.remove(id)?;
        if let Answer::Failure { words, .. } = &mut answer {
            session.redactor().redact(words);
            crate::learn::shorten(words, LONGEST_WORDS);
        }
        session.note(Happening::Answered { id: id.into(), answer });
        Some(())
    });
    if was_open.flatten().is_some() {
        drop(session::save());
    }
}

fn failed(id: &str, error: &str) {
    let lost = if error == "net::ERR_ABORTED" { Answer::Abandoned } else { Answer::Dropped(error.into()) };
    answered(id, status_awaiting_body(id).map_or(lost, Answer::Status));
}

fn status_awaiting_body(id: &str) -> Option<u16> {
    session::live(|session| Some(session.open_requests.get(id)?.status?.0)).flatten()
}

pub fn status_of(value: &Value) -> u16 {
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
                "Script" => Channel::Script,
                "Document" | "Stylesheet" => Channel::Asset,
                "XHR" | "Fetch" => Channel::Fetch,
                "Ping" => Channel::Beacon,
                _ => return,
            };
            sent(Outgoing::of_debugger(source, id, channel, request));
        }
        "responseReceived" => {
            let status = status_of(&params["response"]["status"]);
            let kind = text(&params["response"]["mimeType"]);
            let may_report = status < 400 && (kind.ends_with("json") || matches!(kind, "text/plain" | "text/html"));
            let awaits_body = session::live(|session| {
                let now = session.now();
                let open = session
                    .open_requests
                    .get_mut(id)
                    .filter(|open| open.is_write && !open.is_document && may_report)?;
                open.status = Some((status, now));
                Some(())
            });
            if awaits_body.flatten().is_none() {
                answered(id, Answer::Status(status));
            }
        }
        "loadingFinished" => {
            if let Some(status) = status_awaiting_body(id) {
                let (id, body) =
                    (id.to_string(), debugger::send_to(source, "Network.getResponseBody", json!({ "requestId": id })));
                spawn_local(
                    async move { answered(&id, Answer::of(status, text(&body.await.unwrap_or_default()["body"]))) },
                );
            }
        }
        "loadingFailed" => failed(id, text(&params["errorText"])),
        "webSocketCreated" => socket_opened(id, tab, text(&params["url"])),
        "webSocketClosed" => drop(session::live(|session| session.sockets.remove(id))),
        "webSocketFrameSent" => {
            // One that was opened before the debugger came has no known address.
            let url = session::live(|session| Some(session.sockets.get(id)?.url.clone())).flatten();
            let (url, body) =
                (url.unwrap_or("ws://socket.invalid/".into()), text(&params["response"]["payloadData"]).into());
            sent(Outgoing {
                tab,
                id: id.into(),
                channel: Channel::Socket,
                method: "SEND",
                url: &url,
                content_type: "",
                body,
            });
        }
        "webSocketFrameReceived" => received(&params["response"]),
        _ => {}
    }
}

fn socket_opened(id: &str, tab: i32, url: &str) {
    session::live(|session| {
        session.sockets.insert(id.into(), Socket { tab, url: url.into(), opened_at: session.now() })
    });
}

fn received(frame: &Value) {
    session::live(|session| {
        let now = session.now();
        session.spoke_at.filter(|at| now - at < REPLY_MS)?;
        let failure = failure_in(text(&frame["payloadData"])).filter(|_| frame["opcode"] == 1);
        let is_told = session
            .happenings
            .last()
            .is_some_and(|last| matches!(last.what, Happening::Received(_)) && now - last.at < FRAME_GAP_MS);
        (failure.is_some() || !is_told)
            .then(|| session.note(Happening::Received(failure.map(|words| session.redactor().redacted(words)))))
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
                "script" => Channel::Script,
                "sub_frame" | "stylesheet" => Channel::Asset,
                "websocket" => return socket_opened(&id, tab, text(&details["url"])),
                "xmlhttprequest" => Channel::Fetch,
                "ping" => Channel::Beacon,
                _ => return,
            };
            sent(Outgoing::of_web_request(id, channel, details));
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
        sent(Outgoing::of_web_request(id, Channel::Beacon, details));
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
    let (is_closed, left_at) = (!session.tabs.contains_key(&tab), session.navigated_at);
    session.sockets.retain(|_, socket| socket.tab != tab || (socket.opened_at >= left_at && !is_closed));
    let lost: Vec<_> =
        session.open_requests.extract_if(.., |_, open| open.tab == tab && (is_closed || !open.is_document)).collect();
    for (id, open) in lost {
        session.note(Happening::Answered {
            id,
            answer: open.status.map_or(Answer::Abandoned, |(status, _)| Answer::Status(status)),
        });
    }
}
