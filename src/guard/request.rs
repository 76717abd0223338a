//! A request, reduced to what the guard needs: no header, query or body is kept.

use serde::{Deserialize, Serialize};

use crate::observation::{Words, hash, words_of};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: String,
    pub channel: Channel,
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
    /// Its answer says in its body whether it failed.
    pub is_graphql: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Document,
    Fetch,
    /// A script or a style sheet, which the next view may need.
    Asset,
    /// `sendBeacon` and socket frames, which get no answer that the page could show.
    Beacon,
    Socket,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Status(u16),
    GraphqlErrors,
    /// The connection failed, for this reason.
    Dropped(String),
    /// The page gave it up, or went away, before an answer came.
    Abandoned,
}

impl Request {
    pub fn new(id: String, channel: Channel, method: &str, url: &url::Url, body: &str, is_same_site: bool) -> Self {
        let operations = graphql_operations(body);
        let is_graphql = !operations.is_empty();
        let is_query = is_graphql && operations.iter().all(|is_mutation| !is_mutation);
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
            endpoint: format!("{method} {}", url.path()),
            shape: hash((method, url.host_str(), without_numbers(url.path()), without_numbers(body))),
            is_write: !is_safe && !is_query,
            is_same_site,
            is_analytics: is_keepalive || (names(Words::Analytics) && matches!(method, "GET" | "POST")),
            may_be_analytics: names(Words::MaybeAnalytics),
            is_graphql,
        }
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

impl Answer {
    /// The answer to a GraphQL request that came with this status and body.
    pub fn of_graphql(status: u16, body: &str) -> Self {
        let has_errors =
            |reply: &serde_json::Value| reply["errors"].as_array().is_some_and(|errors| !errors.is_empty());
        let reply: serde_json::Value = serde_json::from_str(body).unwrap_or_default();
        let failed = reply.as_array().map_or_else(|| has_errors(&reply), |batch| batch.iter().any(has_errors));
        if failed { Self::GraphqlErrors } else { Self::Status(status) }
    }

    pub fn is_success(&self) -> bool {
        matches!(self, Self::Status(..400))
    }

    pub fn failure(&self) -> Option<String> {
        match self {
            Self::Status(status @ 400..) => Some(format!("status {status}")),
            Self::GraphqlErrors => Some("GraphQL errors".into()),
            Self::Dropped(reason) => Some(format!("a lost connection ({reason})")),
            Self::Status(_) | Self::Abandoned => None,
        }
    }
}
