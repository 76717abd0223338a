//! OpenAI's chat completions, which OpenRouter, Ollama and llama.cpp also speak.

use serde_json::{Value, json};

use super::dialect::{Dialect, Feature, Question, StopReason, tokens};
use super::{Usage, schema};

pub struct OpenAi;

impl Dialect for OpenAi {
    fn origin(&self) -> &'static str {
        "https://api.openai.com"
    }

    fn has_free_paths(&self) -> bool {
        true
    }

    fn method(&self, _model: &str) -> String {
        "/chat/completions".into()
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
    }

    fn body(&self, question: &Question) -> Value {
        let content = match &question.png_base64 {
            Some(data) => json!([
                { "type": "image_url", "image_url": { "url": format!("data:image/png;base64,{data}") } },
                { "type": "text", "text": question.user },
            ]),
            None => question.user.into(),
        };
        // OpenAI's newer models refuse the old name, and other servers may ignore the new one.
        let has_new_name = question.endpoint.is_providers_own || !question.may_use(Feature::MaxTokens);
        let limit = if has_new_name { "max_completion_tokens" } else { "max_tokens" };
        // Strict mode refuses a schema with an optional property.
        let strict = schema::requires_all(&question.schema);
        let format = if question.may_use(Feature::Schema) {
            json!({ "type": "json_schema", "json_schema": { "name": "reply", "strict": strict, "schema": question.schema } })
        } else {
            json!({ "type": "json_object" })
        };
        let mut body = json!({
            "model": question.endpoint.model,
            "messages": [{ "role": "system", "content": question.system }, { "role": "user", "content": content }],
            "response_format": format,
            limit: question.token_limit(),
        });
        if question.endpoint.is_providers_own && question.may_use(Feature::LowEffort) {
            body["reasoning_effort"] = "low".into();
        }
        body
    }

    fn objections(&self) -> &'static [(&'static str, Feature)] {
        &[
            ("max_completion_tokens", Feature::MaxTokens),
            ("reasoning_effort", Feature::LowEffort),
            ("response_format", Feature::Schema),
            ("json_schema", Feature::Schema),
        ]
    }

    fn usage(&self, reply: &Value) -> Usage {
        tokens(&reply["usage"], &["prompt_tokens"], &["completion_tokens"])
    }

    fn ending(&self, reply: &Value) -> Option<StopReason> {
        let choice = reply["choices"].get(0)?;
        let refusal = choice["message"]["refusal"].as_str().filter(|refusal| !refusal.is_empty());
        // LM Studio puts some models' whole answer in the second.
        let mut texts = ["content", "reasoning_content"].into_iter().filter_map(|key| choice["message"][key].as_str());
        Some(match (refusal, choice["finish_reason"].as_str()) {
            (Some(cause), _) | (_, Some(cause @ "content_filter")) => StopReason::Refused(cause.into()),
            (_, Some("length")) => StopReason::CutOff,
            _ => StopReason::Text(texts.find(|text| !text.trim().is_empty()).unwrap_or_default().into()),
        })
    }
}
