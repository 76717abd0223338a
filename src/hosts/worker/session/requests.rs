//! The requests that have no answer yet, and the sockets that are open.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::proof::Answer;

#[derive(Default, Serialize, Deserialize)]
pub struct Requests {
    open: BTreeMap<String, OpenRequest>,
    /// The writes that either the log or the pause has told of, and not yet both.
    #[serde(skip)]
    half_seen: BTreeSet<String>,
    sockets: BTreeMap<String, Socket>,
    /// When a page last sent a frame over one.
    pub spoke_at: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct OpenRequest {
    tab: i32,
    is_document: bool,
    is_write: bool,
    /// For a write whose answer's body is still to be read: the status, and when it came.
    status: Option<(u16, u32)>,
}

#[derive(Serialize, Deserialize)]
struct Socket {
    tab: i32,
    url: String,
    opened_at: u32,
}

impl Requests {
    pub fn open(&mut self, id: &str, tab: i32, is_document: bool, is_write: bool) {
        self.open.insert(id.into(), OpenRequest { tab, is_document, is_write, status: None });
    }

    /// Says whether it was open.
    pub fn close(&mut self, id: &str) -> bool {
        self.open.remove(id).is_some()
    }

    pub fn ids(&self) -> Vec<String> {
        self.open.keys().cloned().collect()
    }

    pub fn is_open_write(&self, id: &str) -> bool {
        self.open.get(id).is_some_and(|open| open.is_write)
    }

    /// The log and the pause each tell of a write, in either order. Says whether this is the first of the two.
    pub fn first_sight_of(&mut self, id: &str) -> bool {
        !self.half_seen.remove(id) && self.half_seen.insert(id.into())
    }

    /// Only a script's write waits for its answer's body. Says whether this is one.
    pub fn await_body(&mut self, id: &str, status: u16, now: u32) -> bool {
        let open = self.open.get_mut(id).filter(|open| open.is_write && !open.is_document);
        open.map(|open| open.status = Some((status, now))).is_some()
    }

    pub fn status_awaiting_body(&self, id: &str) -> Option<u16> {
        Some(self.open.get(id)?.status?.0)
    }

    /// Each one's id and status.
    pub fn awaiting_body_since(&self, time: u32) -> Vec<(String, u16)> {
        let status = |open: &OpenRequest| open.status.filter(|(_, at)| *at < time);
        self.open.iter().filter_map(|(id, open)| Some((id.clone(), status(open)?.0))).collect()
    }

    pub fn open_socket(&mut self, id: &str, tab: i32, url: &str, now: u32) {
        self.sockets.insert(id.into(), Socket { tab, url: url.into(), opened_at: now });
    }

    pub fn close_socket(&mut self, id: &str) {
        self.sockets.remove(id);
    }

    pub fn socket_url(&self, id: &str) -> Option<String> {
        Some(self.sockets.get(id)?.url.clone())
    }

    pub fn has_socket(&self, tab: i32) -> bool {
        self.sockets.values().any(|socket| socket.tab == tab)
    }

    /// A document that is gone hears no more answers. `left_at` is when it began to be left, or nothing if its tab
    /// has closed. Gives what became of its requests.
    pub fn abandon(&mut self, tab: i32, left_at: Option<u32>) -> Vec<(String, Answer)> {
        self.sockets.retain(|_, socket| socket.tab != tab || left_at.is_some_and(|left| socket.opened_at >= left));
        let lost = self.open.extract_if(.., |_, open| open.tab == tab && (left_at.is_none() || !open.is_document));
        lost.map(|(id, open)| (id, open.status.map_or(Answer::Abandoned, |(status, _)| Answer::Status(status))))
            .collect()
    }
}
