//! A request as the browser tells of it, and its reading against the task.

use base64::prelude::{BASE64_STANDARD, Engine};
use url::{Url, form_urlencoded};

use crate::browser::Happening;
use crate::guard::{Channel, Request};
use crate::hosts::worker::chrome::cdp;
use crate::hosts::worker::chrome::events::{WebBody, WebRequest};
use crate::hosts::worker::session::Session;
use crate::proof::{Payload, Withheld};

pub struct Outgoing<'a> {
    tab: i32,
    pub id: String,
    pub channel: Channel,
    method: &'a str,
    url: &'a str,
    content_type: &'a str,
    body: Vec<u8>,
}

pub fn may_write(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS")
}

fn site(url: &Url) -> Option<&str> {
    url.domain().and_then(psl::domain_str).or(url.host_str())
}

impl<'a> Outgoing<'a> {
    pub fn of_debugger(tab: i32, id: &str, channel: Channel, request: &'a cdp::Request) -> Self {
        let cdp::Request { method, url, headers, post_data_entries } = request;
        let kind = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let body = post_data_entries.iter().flat_map(|part| BASE64_STANDARD.decode(&part.bytes).unwrap_or_default());
        Self {
            tab,
            id: id.into(),
            channel,
            method,
            url,
            content_type: kind.map_or("", |it| it.1),
            body: body.collect(),
        }
    }

    pub fn of_web_request(id: String, channel: Channel, request: &'a WebRequest) -> Self {
        let WebRequest { tab_id, method, url, request_body: WebBody { form_data, raw }, .. } = request;
        let mut form = form_urlencoded::Serializer::new(String::new());
        for (name, values) in form_data.iter().flatten() {
            form.extend_pairs(values.iter().map(|value| (name, value)));
        }
        let content_type = if form_data.is_some() { "application/x-www-form-urlencoded" } else { "" };
        let body = raw.iter().fold(form.finish(), |all, part| all + &part.bytes).into();
        Self { tab: *tab_id, id, channel, method, url, content_type, body }
    }

    pub fn of_socket(tab: i32, id: String, url: &'a str, message: String) -> Self {
        Self { tab, id, channel: Channel::Socket, method: "SEND", url, content_type: "", body: message.into() }
    }

    pub fn is_paused(&self) -> bool {
        self.channel != Channel::Socket && may_write(self.method)
    }

    /// As the run is to hear of it, and why it may not leave.
    pub fn screen(&self, session: &Session) -> Option<(Request, Option<Withheld>)> {
        let Session { run, log, secrets, .. } = session;
        let url = Url::parse(self.url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"))?;
        let mut listed = run.task().origins.iter().filter_map(|origin| Url::parse(origin).ok());
        let is_same_site = listed.any(|origin| site(&origin) == site(&url));
        let body = String::from_utf8_lossy(&self.body);
        let mut request = Request::new(self.id.clone(), self.channel, self.method, &url, &body, is_same_site);
        let payload = match self.channel {
            Channel::Script | Channel::Asset => return Some((request, None)),
            Channel::Socket => Payload::default(),
            _ => Payload::decode(&url, self.content_type, &self.body),
        };
        let mut withheld = run.screen(&mut request, &payload, log.happenings(), |text| secrets.reveal(text));
        match &mut withheld {
            Some(Withheld::Wrong { instead: Some(text), .. }) => secrets.redactor().redact(text),
            Some(Withheld::Rehearsal(fields)) => *fields = secrets.redactor().fields(std::mem::take(fields)),
            _ => {}
        }
        Some((request, withheld))
    }

    pub fn note(&self, request: Request, session: &mut Session) {
        let is_document = self.channel == Channel::Document;
        if request.expects_answer() {
            session.requests.open(&self.id, self.tab, is_document, request.is_write);
        }
        if is_document {
            session.downloads.expect(self.url);
        }
        session.log.note(Happening::Sent(request));
    }
}
