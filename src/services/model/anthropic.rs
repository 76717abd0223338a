//! Anthropic's messages.

use serde_json::{Value, json};

use super::Usage;
use super::dialect::{Dialect, Feature, Question, StopReason, tokens};

pub struct Anthropic;

impl Dialect for Anthropic {
    fn origin(&self) -> &'static str {
        "https://api.anthropic.com"
    }

    fn method(&self, _model: &str) -> String {
        "/messages".into()
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        let mut headers = vec![("anthropic-version", "2023-06-01".into())];
        headers.extend(key.map(|key| ("x-api-key", key.into())));
        if cfg!(target_arch = "wasm32") {
            headers.push(("anthropic-dangerous-direct-browser-access", "true".into()));
        }
        headers
    }

    fn body(&self, question: &Question) -> Value {
        let image = question.png_base64.iter().map(
            |data| json!({ "type": "image", "source": { "type": "base64", "media_type": "image/png", "data": data } }),
        );
        let content: Vec<Value> = image.chain([json!({ "type": "text", "text": question.user })]).collect();
        let mut config = json!({ "format": { "type": "json_schema", "schema": question.schema } });
        if question.may_use(Feature::LowEffort) {
            config["effort"] = "low".into();
        }
        json!({
            "model": question.endpoint.model,
            "max_tokens": question.token_limit(),
            "system": question.system,
            "messages": [{ "role": "user", "content": content }],
            "output_config": config,
        })
    }

    fn objections(&self) -> &'static [(&'static str, Feature)] {
        &[("effort", Feature::LowEffort)]
    }

    fn usage(&self, reply: &Value) -> Usage {
        let input = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
        tokens(&reply["usage"], &input, &["output_tokens"])
    }

    fn ending(&self, reply: &Value) -> Option<StopReason> {
        let blocks = reply["content"].as_array()?;
        Some(match reply["stop_reason"].as_str() {
            Some("refusal") => {
                StopReason::Refused(reply["stop_details"]["explanation"].as_str().unwrap_or("no reason given").into())
            }
            Some("max_tokens" | "model_context_window_exceeded" | "schema_enforcement_failed") => StopReason::CutOff,
            _ => StopReason::Text(blocks.iter().filter_map(|block| block["text"].as_str()).collect()),
        })
    }
}
