//! What differs between providers: how a question is written and how its reply is read.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::anthropic::Anthropic;
use super::endpoint::Endpoint;
use super::gemini::Gemini;
use super::openai::OpenAi;
use super::{Prompt, Provider, Usage, schema};

pub trait Dialect {
    /// The provider's own server.
    fn origin(&self) -> &'static str;

    /// The path's first part.
    fn version(&self) -> &'static str {
        "/v1"
    }

    /// Whether a base address with a path is complete even if the path names no version.
    fn has_free_paths(&self) -> bool {
        false
    }

    /// The path's last part.
    fn method(&self, model: &str) -> String;

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)>;

    fn body(&self, question: &Question) -> Value;

    /// The word by which a server's objection names a feature.
    fn objections(&self) -> &'static [(&'static str, Feature)];

    fn usage(&self, reply: &Value) -> Usage;

    /// `None` for a reply that is not in this dialect.
    fn ending(&self, reply: &Value) -> Option<StopReason>;
}

pub struct Question<'a> {
    pub endpoint: &'a Endpoint,
    pub system: &'a str,
    pub user: &'a str,
    pub png_base64: Option<String>,
    pub schema: Value,
    refused: Vec<Feature>,
}

/// A part of the usual request that some servers or models do not take.
#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    LowEffort,
    MaxTokens,
    Schema,
}

pub enum StopReason {
    Text(String),
    CutOff,
    Refused(String),
}

impl<'a> Question<'a> {
    pub fn new(prompt: &'a Prompt, endpoint: &'a Endpoint, refused: Vec<Feature>) -> Self {
        Self {
            endpoint,
            system: &prompt.system,
            user: &prompt.user,
            png_base64: prompt.image_png.as_ref().map(|png| BASE64_STANDARD.encode(png)),
            schema: schema::closed(prompt.schema.clone()),
            refused,
        }
    }

    pub fn may_use(&self, feature: Feature) -> bool {
        !self.refused.contains(&feature)
    }

    /// A model's thinking counts towards it. A small server may refuse a limit that is larger than its context.
    pub fn token_limit(&self) -> u32 {
        if self.endpoint.is_providers_own { 16_384 } else { 4096 }
    }
}

pub fn of(provider: Provider) -> &'static dyn Dialect {
    match provider {
        Provider::Gemini => &Gemini,
        Provider::OpenAi => &OpenAi,
        Provider::Anthropic => &Anthropic,
    }
}

/// Adds up the named counts, any of which a server may leave out.
pub fn tokens(counts: &Value, input: &[&str], output: &[&str]) -> Usage {
    let sum = |names: &[&str]| {
        let sum = names.iter().filter_map(|name| counts[name].as_u64()).fold(0, u64::saturating_add);
        sum.try_into().unwrap_or(u32::MAX)
    };
    Usage { calls: 0, input_tokens: sum(input), output_tokens: sum(output) }
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
