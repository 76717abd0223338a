//! Gemini's `generateContent`.

use serde_json::{Value, json};

use super::Usage;
use super::dialect::{Dialect, Feature, Question, StopReason, items, tokens};

pub struct Gemini;

impl Dialect for Gemini {
    fn origin(&self) -> &'static str {
        "https://generativelanguage.googleapis.com"
    }

    fn version(&self) -> &'static str {
        "/v1beta"
    }

    fn method(&self, model: &str) -> String {
        format!("/models/{}:generateContent", model.trim_start_matches("models/"))
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("x-goog-api-key", key.into())).into_iter().collect()
    }

    fn body(&self, question: &Question) -> Value {
        let image =
            question.png_base64.iter().map(|data| json!({ "inlineData": { "mimeType": "image/png", "data": data } }));
        let parts: Vec<Value> = image.chain([json!({ "text": question.user })]).collect();
        let mut config = json!({
            "responseMimeType": "application/json",
            "responseJsonSchema": question.schema,
            "maxOutputTokens": question.token_limit(),
        });
        if question.may_use(Feature::LowEffort) {
            config["thinkingConfig"] = json!({ "thinkingLevel": "LOW" });
        }
        json!({
            "systemInstruction": { "parts": [{ "text": question.system }] },
            "contents": [{ "role": "user", "parts": parts }],
            "generationConfig": config,
        })
    }

    /// Older models have no thinking level.
    fn objections(&self) -> &'static [(&'static str, Feature)] {
        &[("thinking", Feature::LowEffort)]
    }

    fn usage(&self, reply: &Value) -> Usage {
        tokens(&reply["usageMetadata"], &["promptTokenCount"], &["candidatesTokenCount", "thoughtsTokenCount"])
    }

    fn ending(&self, reply: &Value) -> Option<StopReason> {
        if let Some(reason) = reply["promptFeedback"]["blockReason"].as_str() {
            return Some(StopReason::Refused(format!("the prompt was blocked: {reason}")));
        }
        let candidate = &reply["candidates"][0];
        if candidate.is_null() && reply["usageMetadata"].is_null() {
            return None;
        }
        Some(match candidate["finishReason"].as_str() {
            None | Some("STOP" | "FINISH_REASON_UNSPECIFIED" | "OTHER" | "MALFORMED_RESPONSE") => {
                let parts = items(&candidate["content"]["parts"]).filter(|part| part["thought"] != true);
                StopReason::Text(parts.filter_map(|part| part["text"].as_str()).collect())
            }
            Some("MAX_TOKENS") => StopReason::CutOff,
            Some(reason) => StopReason::Refused(reason.into()),
        })
    }
}
