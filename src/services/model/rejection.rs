//! Reads a server's error. One reader serves all providers, since gateways pass on each other's errors.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;

use super::ModelError;
use super::dialect::items;
use super::endpoint::Endpoint;
use crate::services::clock;
use crate::services::http::Response;

/// Anthropic reports an empty account as an invalid request, which only its words tell apart.
const SPENT_WORDS: [&str; 2] = ["credit balance is too low", "api usage limits"];

pub struct Rejection<'a> {
    response: &'a Response,
    /// An object, a bare string, or null for a body that is not JSON.
    error: Value,
}

impl<'a> Rejection<'a> {
    pub fn read(response: &'a Response) -> Self {
        let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        let body = body.get(0).unwrap_or(&body);
        Self { response, error: body.get("error").unwrap_or(body).clone() }
    }

    pub fn message(&self) -> &str {
        self.error.get("message").unwrap_or(&self.error).as_str().unwrap_or_default()
    }

    /// How long the server asks to be left alone.
    pub fn delay(&self) -> Option<Duration> {
        let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
        let until = |date: &str| {
            let now = UNIX_EPOCH + Duration::from_millis(clock::unix_ms());
            Some(httpdate::parse_http_date(date).ok()?.duration_since(now).unwrap_or_default())
        };
        let retry_info = self.details().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?));
        retry_info
            .or_else(|| self.response.retry_after.as_deref().and_then(|text| seconds(text).or_else(|| until(text))))
    }

    pub fn explain(&self, endpoint: &Endpoint) -> ModelError {
        let (status, server) = (self.status(), endpoint.server());
        let said = match self.message() {
            "" => format!("HTTP {status}"),
            message => format!("HTTP {status}: {}", endpoint.quote(message)),
        };
        match status {
            _ if status == 402 || self.is_quota_spent() => ModelError::QuotaSpent { server, said },
            // Ollama refuses an origin that it does not know with an empty body.
            403 if self.response.body.is_empty() && cfg!(target_arch = "wasm32") => {
                ModelError::OriginRefused { server }
            }
            _ if matches!(status, 401 | 403) || self.details().any(|detail| detail["reason"] == "API_KEY_INVALID") => {
                ModelError::BadKey { server, said, advice: endpoint.key_advice() }
            }
            // OpenRouter has "no endpoints" for a picture that the model cannot take.
            404 if self.message().contains("image input") => ModelError::Rejected { server, said },
            404 if self.message().to_lowercase().contains("model") => {
                ModelError::UnknownModel { server, name: endpoint.model.clone(), said }
            }
            429 => ModelError::RateLimited { server, said },
            200..300 | 404 | 405 => ModelError::NotTheApi { server, status },
            408 | 409 | 500 | 502.. => ModelError::Unavailable { server, said },
            _ => ModelError::Rejected { server, said },
        }
    }

    /// A gateway that has sent 200 already puts the real status in the body.
    fn status(&self) -> u16 {
        let code = self.error["code"].as_u64().and_then(|code| code.try_into().ok());
        match self.response.status {
            200 if !self.message().is_empty() => code.unwrap_or(500),
            status => status,
        }
    }

    fn details(&self) -> impl Iterator<Item = &Value> {
        items(&self.error["details"])
    }

    fn is_quota_spent(&self) -> bool {
        let mut quotas = self.details().flat_map(|detail| items(&detail["violations"]));
        let message = self.message().to_lowercase();
        quotas.any(|quota| quota["quotaId"].as_str().is_some_and(|id| id.contains("PerDay")))
            || ["code", "type"].iter().any(|key| self.error[key] == "insufficient_quota")
            || self.error["type"] == "billing_error"
            || SPENT_WORDS.iter().any(|words| message.contains(words))
    }
}
