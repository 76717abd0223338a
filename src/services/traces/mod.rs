//! Sends finished runs to an OpenTelemetry collector or to W&B Weave. `docs/traces.md` is the manual.

pub mod otlp;
mod spans;
mod weave;

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use prost::Message;
use serde_json::{Value, json};
use url::Url;

use self::otlp::{
    ExportTraceServiceRequest, ExportTraceServiceResponse, InstrumentationScope, Resource, ResourceSpans, ScopeSpans,
    Span,
};
use super::http::{Client, Failure};
use super::memory::RunRecord;
use super::review::PastFailure;
pub use crate::protocol::review::TraceSettings;

const TIMEOUT: Duration = Duration::from_secs(10);
const OTLP_PATH: &str = "/v1/traces";
const WEAVE_OTLP_PATH: &str = "/otel/v1/traces";

pub struct Tracer {
    url: Url,
    headers: Vec<(String, String)>,
    /// `ENTITY/PROJECT`
    weave: Option<String>,
}

impl Tracer {
    /// Checks the settings, and sends nothing. No error repeats the address or the secret.
    pub fn new(settings: &TraceSettings) -> Result<Self, String> {
        let [url, weave, secret] = [&settings.url, &settings.weave, &settings.secret]
            .map(|text| text.as_deref().map(str::trim).filter(|text| !text.is_empty()));
        let url = url.or(weave.map(|_| weave::URL)).and_then(|url| Url::parse(url).ok());
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("the collector's URL must be an address such as http://localhost:4318")?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("the collector's URL may not hold a user or a password: give a header instead".into());
        }
        if secret.is_some() && !super::is_private(&url) {
            return Err("the collector's URL must be https://, since no key or header is sent over plain http to another machine".into());
        }
        let headers = match weave {
            Some(project) => weave_headers(project, secret)?,
            None => secret.into_iter().flat_map(|list| list.split(',')).map(header).collect::<Result<_, _>>()?,
        };
        Ok(Self { url, headers, weave: weave.map(String::from) })
    }

    /// The run's spans and, for Weave, its scores as feedback.
    pub async fn send(&self, run: &RunRecord) -> Result<(), String> {
        self.export(spans::spans(run)).await?;
        for feedback in self.weave.iter().flat_map(|project| weave::feedback(project, run)) {
            self.call("/feedback/create", &feedback).await?;
        }
        Ok(())
    }

    /// An export with no spans, to show that the address and the secret work.
    pub async fn test(&self) -> Result<(), String> {
        self.export(Vec::new()).await
    }

    /// `None` unless this is Weave, and it answers.
    pub async fn past_failures(&self, task_id: &str) -> Option<Vec<PastFailure>> {
        let query = weave::failures_query(self.weave.as_ref()?, task_id);
        weave::read_failures(&self.call("/calls/stream_query", &query).await.ok()?, task_id)
    }

    async fn export(&self, spans: Vec<Span>) -> Result<(), String> {
        let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        let (entity, project) = self.weave.as_ref().and_then(|project| project.split_once('/')).unzip();
        let attributes = otlp::attributes(json!({
            "service.name": name,
            "service.version": version,
            "wandb.entity": entity,
            "wandb.project": project,
        }));
        let scope = Some(InstrumentationScope { name: name.into(), version: version.into() });
        let all =
            ResourceSpans { resource: Some(Resource { attributes }), scope_spans: vec![ScopeSpans { scope, spans }] };
        let body = ExportTraceServiceRequest { resource_spans: vec![all] }.encode_to_vec();
        let answer = self.post(self.otlp_path(), &[("content-type", "application/x-protobuf")], body).await?;
        // Weave answers in JSON.
        let rejected = match serde_json::from_slice::<Value>(&answer) {
            Ok(answer) => answer["partial_success"]["rejected_spans"].as_i64(),
            Err(_) => ExportTraceServiceResponse::decode(&*answer)
                .ok()
                .and_then(|it| Some(it.partial_success?.rejected_spans)),
        };
        match rejected {
            Some(count @ 1..) => {
                Err(format!("{} rejected {count} of the spans", self.url.origin().ascii_serialization()))
            }
            _ => Ok(()),
        }
    }

    fn otlp_path(&self) -> &'static str {
        if self.weave.is_some() { WEAVE_OTLP_PATH } else { OTLP_PATH }
    }

    async fn call(&self, path: &str, body: &Value) -> Result<Vec<u8>, String> {
        let types = [("content-type", "application/json"), ("accept", "application/jsonl, application/json")];
        self.post(path, &types, body.to_string().into()).await
    }

    async fn post(&self, path: &str, types: &[(&str, &str)], body: Vec<u8>) -> Result<Vec<u8>, String> {
        // People give the base, or the whole address for traces.
        let (mut url, given) = (self.url.clone(), self.url.path().trim_end_matches('/'));
        url.set_path(&format!("{}{path}", given.strip_suffix(self.otlp_path()).unwrap_or(given)));
        let headers = self.headers.iter().map(|(name, value)| (&**name, &**value)).chain(types.iter().copied());
        let server = url.origin().ascii_serialization();
        match Client::new(url, headers)?.post(body, TIMEOUT).await {
            Ok(response) if (200..300).contains(&response.status) => Ok(response.body),
            Ok(response) if matches!(response.status, 401 | 403) => {
                Err(format!("{server} refused the key or the headers (HTTP {})", response.status))
            }
            Ok(response) => Err(format!("{server} answered {path} with HTTP {}", response.status)),
            Err(Failure::Unreachable(cause)) => Err(format!("cannot reach {server} ({cause})")),
            Err(Failure::TimedOut) => Err(format!("{server} gave no answer in {} s", TIMEOUT.as_secs())),
            Err(Failure::Redirected) => Err(format!("{server} answered with a redirect, which is never followed")),
            Err(Failure::Dropped | Failure::TooLarge) => {
                Err(format!("{server} does not answer as a collector of OTLP over HTTP does"))
            }
        }
    }
}

fn weave_headers(project: &str, key: Option<&str>) -> Result<Vec<(String, String)>, String> {
    let is_name = |name: &str| !name.is_empty() && !name.contains(['/', ':', '\\', '#', '?', '%']);
    if !project.split_once('/').is_some_and(|(entity, project)| is_name(entity) && is_name(project)) {
        return Err("write Weave's project as ENTITY/PROJECT".into());
    }
    let advice = if cfg!(target_arch = "wasm32") { "enter it in the settings" } else { "put it in WANDB_API_KEY" };
    let key = key.filter(|key| key.bytes().all(|byte| byte.is_ascii_graphic()));
    let key = key.ok_or(format!("Weave needs a valid key: {advice}"))?;
    let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("api:{key}")));
    Ok(vec![("wandb-api-key".into(), key.into()), ("authorization".into(), basic)])
}

/// As in OpenTelemetry's own variable, a value may be percent-encoded.
fn header(pair: &str) -> Result<(String, String), &'static str> {
    let (name, value) = pair.split_once('=').unwrap_or_default();
    let (name, value) = (name.trim(), percent_decode_str(value.trim()).decode_utf8_lossy());
    let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let is_value = value.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ');
    (is_name && is_value).then(|| (name.into(), value.into())).ok_or("write the headers as name=value,name=value")
}
