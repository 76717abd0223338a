//! For tabs with no debugger, and for a new tab's first page, which is asked for before the debugger can attach.

use super::{Outgoing, answered, failed, sent, socket_opened};
use crate::guard::Channel;
use crate::hosts::worker::chrome::events::{WebRequest, WebResource};
use crate::hosts::worker::session;
use crate::proof::Answer;

fn id_of(request: &WebRequest) -> String {
    format!("web-{}", request.request_id)
}

pub fn on_sent(request: &WebRequest) {
    if request.tab_id < 0 {
        return on_sent_by_site_worker(request);
    }
    let is_top = request.r#type == WebResource::MainFrame;
    let is_unseen = session::tab(request.tab_id, |tab| !tab.is_attached || (tab.is_opening && is_top));
    let channel = match request.r#type {
        _ if is_unseen != Some(true) => return,
        WebResource::MainFrame => Channel::Document,
        WebResource::SubFrame if request.method != "GET" => Channel::Document,
        WebResource::Script => Channel::Script,
        WebResource::SubFrame | WebResource::Stylesheet => Channel::Asset,
        WebResource::Websocket => return socket_opened(&id_of(request), request.tab_id, &request.url),
        WebResource::Xmlhttprequest => Channel::Fetch,
        WebResource::Ping => Channel::Beacon,
        WebResource::Other => return,
    };
    sent(Outgoing::of_web_request(id_of(request), channel, request));
}

/// A site's service worker belongs to no tab, and may write for a page that only sent it a message. It may as well be
/// passing on a request that the debugger has seen, so this counts as a beacon: it forbids a retry and proves nothing.
fn on_sent_by_site_worker(request: &WebRequest) {
    let is_listed = session::live(|session| session.run.task().lists_origin(&request.initiator));
    if is_listed == Some(true) && request.method != "GET" {
        sent(Outgoing::of_web_request(id_of(request), Channel::Beacon, request));
    }
}

pub fn on_answered(request: &WebRequest) {
    answered(&id_of(request), Answer::Status(request.status_code));
}

pub fn on_failed(request: &WebRequest) {
    failed(&id_of(request), &request.error);
}
