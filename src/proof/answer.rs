//! What came back for a request. Most applications refuse with status 200, so a body is read for a failure too.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::likeness::without_markup;
use crate::page::{quote, quote_at_length};

/// The keys under which a body explains itself, and those that only wrap a reply.
const MESSAGES: [&str; 10] =
    ["message", "msg", "errormessage", "error", "errors", "usererrors", "detail", "reason", "description", "data"];
const WRAPPERS: [&str; 5] = ["data", "result", "response", "payload", "d"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Status(u16),
    /// A refusal that the body reports or explains, in these words, which may be none.
    Failure {
        status: u16,
        words: String,
    },
    /// The connection failed, for this reason.
    Dropped(String),
    /// The page gave it up, or went away, before an answer came.
    Abandoned,
    /// It never left.
    Withheld(Withheld),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Withheld {
    /// It had this text in the place of the value with this label. A password's is not told.
    Wrong { label: String, instead: Option<String> },
    /// It followed such a write, from the same press.
    Sequel,
    /// A retry or a refill of the run's own set off a second copy.
    Repeat,
    /// The run is a dry one. These are its fields.
    Rehearsal(BTreeMap<String, String>),
}

impl Answer {
    pub fn of(status: u16, body: &str) -> Self {
        let words = match status {
            ..400 => failure_in(body),
            _ => serde_json::from_str(body).ok().map(|json| words_in(&json)).filter(|words| !words.is_empty()),
        };
        words.map_or(Self::Status(status), |words| Self::Failure { status, words })
    }

    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Status(status) | Self::Failure { status, .. } => Some(*status),
            _ => None,
        }
    }

    pub fn is_success(&self) -> bool {
        matches!(self, Self::Status(..400))
    }

    /// How it failed, to follow "refused with".
    pub fn failure(&self) -> Option<String> {
        let (how, words) = match self {
            Self::Status(status @ 400..) => (format!("status {status}"), ""),
            Self::Failure { status: status @ 400.., words } => (format!("status {status}"), words.as_str()),
            Self::Failure { words, .. } => ("an error in its answer".into(), words.as_str()),
            Self::Dropped(reason) => (format!("a lost connection ({reason})"), ""),
            _ => return None,
        };
        Some(if words.is_empty() { how } else { format!("{how}: {}", quote_at_length(words)) })
    }

    /// The server may have done it all the same.
    pub fn is_inconclusive(&self) -> bool {
        self.status().is_none_or(|status| status >= 500 || status == 408)
    }

    /// Pages try these again by themselves: after a pause, or with a fresh token.
    pub fn may_be_retried(&self) -> bool {
        self.is_inconclusive() || matches!(self.status(), Some(401 | 403 | 409 | 419 | 429))
    }
}

impl Withheld {
    pub fn describe(&self) -> String {
        match self {
            Self::Wrong { label, instead } => {
                let instead = match instead.as_deref().map(str::trim) {
                    None => "another value".into(),
                    Some("") => "nothing".into(),
                    Some(text) => quote(text),
                };
                format!("the page was about to send {instead} for {}", quote(label))
            }
            Self::Sequel => "it followed a wrong write".into(),
            Self::Repeat => "it was a second copy".into(),
            Self::Rehearsal(_) => "this is a dry run".into(),
        }
    }
}

/// The words, perhaps none, with which a JSON body or socket frame reports a failure in one of the common conventions.
pub fn failure_in(body: &str) -> Option<String> {
    // Socket protocols put a number before the JSON, and some servers a guard against its being run as a script.
    let start = body.find(['{', '[']).filter(|start| *start <= 8)?;
    failure_of(&serde_json::from_str(&body[start..]).ok()?, 0)
}

fn failure_of(json: &Value, depth: usize) -> Option<String> {
    let reply = match json {
        Value::Array(batch) if depth == 0 => return batch.iter().find_map(|reply| failure_of(reply, 0)),
        Value::Object(reply) if depth <= 2 => reply,
        Value::String(nested) if depth <= 1 => return failure_of(&serde_json::from_str(nested).ok()?, depth + 1),
        _ => return None,
    };
    let flag = ["success", "ok", "succeeded", "issuccess"].iter().find_map(|key| member(reply, key)?.as_bool());
    // A record that is sent back may have a state or an error of its own.
    let has_id = member(reply, "id").is_some();
    let is_record = has_id && reply.len() > 4;
    let has_errors =
        ["error", "errors", "usererrors", "errormessage"].iter().filter_map(|key| member(reply, key)).any(is_set);
    let has_message = member(reply, "message").or(member(reply, "msg")).is_some_and(is_set);
    let says_so = |state: &Value| match state {
        Value::String(state) => ["error", "fail", "failed", "failure"].contains(&&*state.to_ascii_lowercase()),
        Value::Number(code) => has_message && code.as_u64().is_some_and(|code| (400..600).contains(&code)),
        other => has_message && *other == false,
    };
    let has_failed_state =
        ["status", "result", "code", "statuscode"].iter().filter_map(|key| member(reply, key)).any(says_so);
    match flag {
        Some(true) => None,
        Some(false) if !is_record => Some(words_in(json)),
        _ if (has_errors && !is_record) || (has_failed_state && !has_id) => Some(words_in(json)),
        // GraphQL has a reply for each mutation, under that mutation's name.
        _ if depth == 1 && reply.len() == 1 => reply.values().find_map(|inner| failure_of(inner, 2)),
        _ => WRAPPERS.iter().find_map(|key| failure_of(member(reply, key)?, depth + 1)),
    }
}

/// By its key in lower case, with no underscores.
fn member<'a>(object: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    object.iter().find(|(name, _)| name.replace('_', "").eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !["", "0", "false", "none", "null", "ok"].contains(&&*text.trim().to_ascii_lowercase()),
        Value::Array(items) => items.iter().any(|item| item.is_object() || is_set(item)),
        Value::Object(members) => match member(members, "code") {
            Some(code) if code.is_number() => is_set(code),
            _ => members.values().any(is_set),
        },
    }
}

fn words_in(json: &Value) -> String {
    fn texts(json: &Value) -> Vec<&str> {
        match json {
            Value::String(text) => vec![text],
            Value::Array(items) => items.iter().take(3).flat_map(texts).collect(),
            Value::Object(members) => {
                let messages = MESSAGES.iter().filter_map(|key| member(members, key));
                // An object with no message has one for each field.
                let by_field = members.values().filter(|value| value.is_array() || members.len() == 1);
                let (first, others) = (messages.map(texts).find(|texts| !texts.is_empty()), by_field.take(3));
                first.unwrap_or_else(|| others.flat_map(texts).collect())
            }
            _ => Vec::new(),
        }
    }
    without_markup(&texts(json).join(" ")).trim().into()
}
