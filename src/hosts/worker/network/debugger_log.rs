//! The debugger's account of a tab's requests and sockets.

use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::{Outgoing, answered, failed, sent, socket_opened, status_awaiting_body};
use crate::browser::Happening;
use crate::guard::Channel;
use crate::hosts::worker::chrome::cdp::{Event, Resource, Response, Sent, SocketFrame, Target};
use crate::hosts::worker::chrome::text;
use crate::hosts::worker::session;
use crate::proof::{Answer, failure_in};
use crate::timing::ANSWER_MS;

/// A socket's frames are noted no oftener than this.
const FRAME_GAP_MS: u32 = 40;

pub fn on_event(source: &Target, event: Event) {
    let tab = source.tab_id;
    match event {
        Event::RequestSent(request) => on_sent(tab, request),
        Event::ResponseReceived { request_id, response } => on_response(&request_id, response),
        Event::LoadingFinished { request_id: id } => {
            if let Some(status) = status_awaiting_body(&id) {
                let body = source.send("Network.getResponseBody", json!({ "requestId": id }));
                spawn_local(async move {
                    answered(&id, Answer::of(status, text(&body.await.unwrap_or_default()["body"])));
                });
            }
        }
        Event::LoadingFailed { request_id, error_text } => failed(&request_id, &error_text),
        Event::SocketOpened { request_id, url } => socket_opened(&request_id, tab, &url),
        Event::SocketClosed { request_id } => drop(session::live(|it| it.requests.close_socket(&request_id))),
        Event::FrameSent { request_id, response } => {
            // One that was opened before the debugger came has no known address.
            let url = session::live(|session| session.requests.socket_url(&request_id)).flatten();
            let url = url.as_deref().unwrap_or("ws://socket.invalid/");
            sent(Outgoing::of_socket(tab, request_id, url, response.payload_data));
        }
        Event::FrameReceived { response } => on_frame(&response),
        _ => {}
    }
}

fn on_sent(tab: i32, Sent { request_id, frame_id, loader_id, r#type, request, redirect_response }: Sent) {
    if let Some(redirect) = redirect_response {
        answered(&request_id, Answer::Status(redirect.status));
    }
    let is_top = || session::tab(tab, |tab| tab.top_frame == frame_id) == Some(true);
    let channel = match r#type {
        Resource::Document if request.method != "GET" || is_top() => Channel::Document,
        // Its answer is told to the worker's own debugger.
        Resource::Script if loader_id.is_empty() => return,
        Resource::Script => Channel::Script,
        Resource::Document | Resource::Stylesheet => Channel::Asset,
        Resource::Fetch => Channel::Fetch,
        Resource::Ping => Channel::Beacon,
        Resource::Other => return,
    };
    sent(Outgoing::of_debugger(tab, &request_id, channel, &request));
}

fn on_response(id: &str, Response { status, mime_type }: Response) {
    let may_report = status < 400 && (mime_type.ends_with("json") || matches!(&*mime_type, "text/plain" | "text/html"));
    if !may_report || session::live(|it| it.requests.await_body(id, status, it.log.now())) != Some(true) {
        answered(id, Answer::Status(status));
    }
}

fn on_frame(frame: &SocketFrame) {
    session::live(|session| {
        let now = session.log.now();
        session.requests.spoke_at.filter(|at| now - at < ANSWER_MS)?;
        let failure = failure_in(&frame.payload_data).filter(|_| frame.is_text());
        let last = session.log.happenings().last();
        let is_told = last.is_some_and(|it| matches!(it.what, Happening::Received(_)) && now - it.at < FRAME_GAP_MS);
        let failure = failure.map(|words| session.secrets.redactor().redacted(words));
        (failure.is_some() || !is_told).then(|| session.log.note(Happening::Received(failure)))
    });
}
