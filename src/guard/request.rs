//! A request, reduced to what the guard needs: no header, query or body is kept.

use serde::{Deserialize, Serialize};

use crate::page::{Words, hash, words_of};
use crate::proof::Grade;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: String,
    pub channel: Channel,
    pub origin: String,
    /// The method and the path, such as `POST /api/pay`.
    pub endpoint: String,
    /// Equal for requests that differ only in their numbers, as polls do.
    pub shape: u64,
    pub is_write: bool,
    /// To the site of an origin that the task lists.
    pub is_same_site: bool,
    /// Its address, or its whole content, says that it only measures.
    pub is_analytics: bool,
    pub may_be_analytics: bool,
    /// Equal for two copies of one write. This and the rest are set by the gate.
    pub digest: u64,
    /// The grade of each value that it was looked through for, by label.
    pub values: Vec<(String, Grade)>,
    /// A press sent it, with a value that cannot be there by chance. Then it is the task's, whatever it is called.
    pub carries_values: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Document,
    Fetch,
    Script,
    /// A style sheet or a frame, which the next view may need.
    Asset,
    /// `sendBeacon` and socket frames, which get no answer that the page could show.
    Beacon,
    Socket,
}

impl Request {
    pub fn new(id: String, channel: Channel, method: &str, url: &url::Url, body: &str, is_same_site: bool) -> Self {
        let operations = graphql_operations(body);
        let is_query = !operations.is_empty() && operations.iter().all(|is_mutation| !is_mutation);
        let is_safe = matches!(method, "GET" | "HEAD" | "OPTIONS");
        let without_numbers =
            |text: &str| -> String { text.chars().filter(|letter| !letter.is_ascii_digit()).collect() };
        let host = if is_same_site { "" } else { url.host_str().unwrap_or_default() };
        let segments = || {
            host.split(['.', '-']).chain(url.path().split(['/', '.'])).map(|part| part.trim_matches('_').to_lowercase())
        };
        // A resource such as `/metrics/12/delete` or `/payments/collect` is the task's own business.
        let is_business = [Words::Pay, Words::Delete].iter().any(|words| words.occur_in(&words_of(url.path())));
        let names =
            |words: Words| channel != Channel::Document && !is_business && segments().any(|part| words.include(&part));
        let is_keepalive = channel == Channel::Socket
            && (body.len() < 3 || (body.len() < 80 && Words::Analytics.occur_in(&words_of(body))));
        Self {
            id,
            channel,
            origin: url.origin().ascii_serialization(),
            endpoint: format!("{method} {}", url.path()),
            shape: hash((method, url.host_str(), without_numbers(url.path()), without_numbers(body))),
            is_write: !is_safe && !is_query,
            is_same_site,
            is_analytics: is_keepalive || (names(Words::Analytics) && matches!(method, "GET" | "POST")),
            may_be_analytics: names(Words::MaybeAnalytics) || names(Words::Analytics),
            digest: 0,
            values: Vec::new(),
            carries_values: false,
        }
    }

    pub(super) fn graded(&self, wanted: Grade) -> impl Iterator<Item = &str> {
        self.values.iter().filter(move |(_, grade)| *grade == wanted).map(|(label, _)| label.as_str())
    }

    pub(super) fn confirmed(&self) -> impl Iterator<Item = &str> {
        self.graded(Grade::Confirmed)
    }

    pub(super) fn confirms(&self, label: &str) -> bool {
        self.confirmed().any(|other| other == label)
    }

    /// By its name, unless its content says otherwise.
    pub fn only_measures(&self) -> bool {
        self.is_analytics && !(self.carries_values && self.expects_answer())
    }

    pub(super) fn is_data_read(&self) -> bool {
        self.channel == Channel::Fetch && !self.is_write
    }

    pub fn expects_answer(&self) -> bool {
        !matches!(self.channel, Channel::Beacon | Channel::Socket)
    }
}

/// For each GraphQL operation in a request's body, whether it may be a mutation.
fn graphql_operations(body: &str) -> Vec<bool> {
    let is_mutation = |operation: &serde_json::Value| match operation["query"].as_str() {
        Some(document) if document.contains('{') => Some(words_of(document).split(' ').any(|word| word == "mutation")),
        _ => operation["operationName"].is_string().then_some(true),
    };
    match serde_json::from_str(body).unwrap_or_default() {
        serde_json::Value::Array(batch) => batch.iter().filter_map(is_mutation).collect(),
        single => is_mutation(&single).into_iter().collect(),
    }
}
