//! What a request carries, as named texts: its query, and its form, multipart or JSON body.

use std::collections::BTreeMap;

use futures_util::{FutureExt, stream};
use serde_json::Value;
use url::{Url, form_urlencoded};

use super::likeness::is_generated;
use crate::page::{Words, hash, words_of};

/// A larger body is not read, and its values are opaque.
const LONGEST_BODY: usize = 8 << 20;
const MOST_FIELDS: usize = 20_000;
/// Of what a dry run shows.
const MOST_SHOWN: usize = 500;
const LONGEST_SHOWN: usize = 2000;
const MASK: &str = "••••";

#[derive(Clone, Debug, Default)]
pub struct Payload {
    pub fields: Vec<Sent>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sent {
    /// In JSON, the keys and the places in lists that lead to it, joined by dots.
    pub name: String,
    pub text: String,
    /// It comes from JSON inside another field's text.
    pub is_inner: bool,
}

impl Payload {
    pub fn decode(url: &Url, content_type: &str, body: &[u8]) -> Self {
        let mut payload = Self::default();
        url.query_pairs().for_each(|(name, text)| payload.add(&name, &text, false));
        if body.is_empty() || body.len() > LONGEST_BODY {
            return payload;
        }
        // JSON is often sent under another type, to spare a preflight.
        if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_slice(body) {
            payload.add_json("", &json, false);
        } else if let Ok(boundary) = multer::parse_boundary(content_type) {
            payload.add_parts(body, boundary).now_or_never();
        } else if content_type.to_ascii_lowercase().contains("x-www-form-urlencoded") {
            form_urlencoded::parse(body).for_each(|(name, text)| payload.add(&name, &text, false));
        } else if let Ok(text) = str::from_utf8(body) {
            payload.add("", text, false);
        }
        if payload.fields.len() > MOST_FIELDS {
            payload.fields.clear();
        }
        payload
    }

    fn add(&mut self, name: &str, text: &str, is_inner: bool) {
        self.fields.push(Sent { name: name.into(), text: text.into(), is_inner });
        if let (true, Ok(json)) = (text.starts_with(['{', '[']), serde_json::from_str(text)) {
            self.add_json(name, &json, true);
        }
    }

    fn add_json(&mut self, name: &str, json: &Value, is_inner: bool) {
        let below = |key: &str| if name.is_empty() { key.into() } else { format!("{name}.{key}") };
        match json {
            Value::Object(members) => members.iter().for_each(|(key, it)| self.add_json(&below(key), it, is_inner)),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    let name = if item.is_object() { below(&index.to_string()) } else { name.into() };
                    self.add_json(&name, item, is_inner);
                }
            }
            Value::String(text) => self.add(name, text, is_inner),
            Value::Null => self.add(name, "", is_inner),
            other => self.add(name, &other.to_string(), is_inner),
        }
    }

    /// The whole body is there, so this never has to wait. A file counts by its name.
    async fn add_parts(&mut self, body: &[u8], boundary: String) {
        let mut parts = multer::Multipart::new(stream::iter([Ok::<_, multer::Error>(body.to_vec())]), boundary);
        while let Ok(Some(part)) = parts.next_field().await {
            let name = part.name().unwrap_or_default().to_string();
            let text = match part.file_name() {
                Some(file) => file.to_string(),
                None => part.text().await.unwrap_or_default(),
            };
            self.add(&name, &text, false);
        }
    }

    /// For a person, with a name's several texts joined by commas, and without the page's own passwords and tokens.
    pub fn shown(&self) -> BTreeMap<String, String> {
        let is_secret = |sent: &Sent| Words::Secret.occur_in_words(&words_of(&sent.name));
        let mut shown: BTreeMap<String, String> = BTreeMap::new();
        for (index, sent) in self.fields.iter().enumerate().filter(|(_, sent)| !sent.is_inner).take(MOST_SHOWN) {
            let mut inner = self.fields[index + 1..].iter().take_while(|inner| inner.is_inner);
            let text = match &sent.text {
                text if !text.is_empty() && (is_secret(sent) || inner.any(is_secret)) => MASK.into(),
                text if text.len() > LONGEST_SHOWN => format!("({} characters)", text.chars().count()),
                text => text.clone(),
            };
            shown.entry(sent.name.clone()).and_modify(|all| all.extend([", ", &text])).or_insert(text);
        }
        shown
    }

    /// Equal for two copies of one write, whatever time or token each was stamped with.
    pub fn digest(&self) -> u64 {
        let is_stamp = |text: &str| is_generated(text) || text.bytes().filter(u8::is_ascii_digit).count() >= 13;
        hash(Vec::from_iter(self.fields.iter().map(|it| (&it.name, Some(&it.text).filter(|text| !is_stamp(text))))))
    }
}
