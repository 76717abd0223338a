//! Asks a model for JSON of a given shape. `docs/providers.md` is the manual.

mod anthropic;
mod dialect;
mod endpoint;
mod error;
mod gemini;
mod openai;
mod rejection;
mod schema;

use std::cell::RefCell;
use std::pin::Pin;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::dialect::{Dialect, Feature, Question, StopReason};
use self::endpoint::Endpoint;
pub use self::error::ModelError;
use self::rejection::Rejection;
use super::clock;
pub use super::http::MAX_REPLY_BYTES;
use super::http::{self, Failure, Response};
pub use crate::browser::Usage;
pub use crate::protocol::model::{ModelSettings, Provider};

const MAX_CALLS: u32 = 4;
const FIRST_BACKOFF: Duration = Duration::from_secs(1);
/// A limit by the minute has passed by then.
const LONGEST_WAIT: Duration = Duration::from_secs(65);
const HOSTED_TIMEOUT: Duration = Duration::from_secs(120);
/// A server at the user's own address may be running the model on a CPU.
const OWN_SERVER_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub system: String,
    pub user: String,
    pub image_png: Option<Vec<u8>>,
    /// A JSON Schema. The model writes an object's properties in the order of its `required` list.
    pub schema: Value,
}

#[derive(Debug)]
pub struct Answer {
    /// Not checked against the schema, which some servers ignore.
    pub json: Result<Value, ModelError>,
    pub usage: Usage,
}

type Sleep = Box<dyn Fn(Duration) -> Pin<Box<dyn Future<Output = ()>>>>;

pub struct Model {
    name: String,
    dialect: &'static dyn Dialect,
    endpoint: Endpoint,
    client: http::Client,
    timeout: Duration,
    sleep: Sleep,
    /// What the server has objected to, and is not sent again.
    refused: RefCell<Vec<Feature>>,
    /// It plans in this one's place after a stall.
    pub stronger: Option<Box<Model>>,
}

/// A failed call, and whether to make another.
enum Setback {
    Final(ModelError),
    /// With the delay that the server asked for.
    Passing(ModelError, Option<Duration>),
}

impl Model {
    /// Checks the settings, and sends nothing.
    pub fn new(settings: &ModelSettings) -> Result<Self, ModelError> {
        let dialect = dialect::of(settings.provider);
        let endpoint = Endpoint::new(settings, dialect)?;
        let headers = endpoint.headers.iter().map(|(name, value)| (*name, &**value));
        Ok(Self {
            name: settings.to_string(),
            dialect,
            client: http::Client::new(endpoint.url.clone(), headers).map_err(ModelError::Settings)?,
            timeout: if endpoint.is_providers_own { HOSTED_TIMEOUT } else { OWN_SERVER_TIMEOUT },
            endpoint,
            sleep: Box::new(|delay| Box::pin(clock::sleep(delay))),
            refused: RefCell::default(),
            stronger: None,
        })
    }

    /// `PROVIDER:NAME`
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long one call may take.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Replaces the wait between calls.
    pub fn with_sleep<F: Future<Output = ()> + 'static>(self, sleep: impl Fn(Duration) -> F + 'static) -> Self {
        Self { sleep: Box::new(move |delay| Box::pin(sleep(delay))), ..self }
    }

    pub async fn ask(&self, prompt: &Prompt) -> Answer {
        let mut usage = Usage::default();
        loop {
            usage.calls += 1;
            let json = match self.call(prompt, &mut usage).await {
                Ok(json) => Ok(json),
                Err(Setback::Passing(_, delay)) if usage.calls < MAX_CALLS => {
                    (self.sleep)(delay.unwrap_or(FIRST_BACKOFF * (1 << (usage.calls - 1)))).await;
                    continue;
                }
                Err(Setback::Passing(error, _) | Setback::Final(error)) => Err(error),
            };
            return Answer { json, usage };
        }
    }

    /// One small question, to show that the address, the key and the model work.
    pub async fn test(&self) -> Result<(), ModelError> {
        let prompt = Prompt {
            system: "Answer in JSON.".into(),
            user: r#"Reply with {"ok": true}."#.into(),
            image_png: None,
            schema: json!({ "type": "object", "properties": { "ok": { "type": "boolean" } }, "required": ["ok"] }),
        };
        match self.ask(&prompt).await.json? {
            reply if reply["ok"].is_boolean() => Ok(()),
            _ => Err(ModelError::Malformed("it does not follow the schema".into())),
        }
    }

    async fn call(&self, prompt: &Prompt, usage: &mut Usage) -> Result<Value, Setback> {
        let question = Question::new(prompt, &self.endpoint, self.refused.borrow().clone());
        let body = schema::to_ordered_json(&self.dialect.body(&question));
        let response = self.client.post(body.into(), self.timeout).await;
        let response = response.map_err(|failure| self.on_failure(failure))?;
        // Some gateways report a failure with status 200.
        match serde_json::from_slice::<Value>(&response.body) {
            Ok(reply) if response.status == 200 && reply["error"].is_null() => {
                *usage += self.dialect.usage(&reply);
                self.read(&reply).map(|json| schema::respell(json, &prompt.schema)).map_err(Setback::Final)
            }
            _ => Err(self.on_rejection(&response, &question)),
        }
    }

    fn read(&self, reply: &Value) -> Result<Value, ModelError> {
        match self.dialect.ending(reply) {
            Some(StopReason::Text(text)) => {
                // A server that ignores the schema lets the model put its JSON in a Markdown fence.
                let json = text.trim().trim_start_matches("```json").trim_matches('`');
                serde_json::from_str(json).map_err(|error| ModelError::Malformed(format!("it is not JSON: {error}")))
            }
            Some(StopReason::CutOff) => Err(ModelError::Malformed("it was cut off".into())),
            Some(StopReason::Refused(cause)) => Err(ModelError::Refused(self.endpoint.quote(&cause))),
            None => Err(ModelError::NotTheApi { server: self.endpoint.server(), status: 200 }),
        }
    }

    fn on_failure(&self, failure: Failure) -> Setback {
        let server = self.endpoint.server();
        match failure {
            Failure::Unreachable(cause) => {
                let error = ModelError::Unreachable { server, cause: self.endpoint.quote(&cause) };
                // A network may come back. A server on this computer is simply not running.
                if self.endpoint.is_local() { Setback::Final(error) } else { Setback::Passing(error, None) }
            }
            Failure::Dropped => {
                Setback::Passing(ModelError::Unavailable { server, said: "the connection dropped".into() }, None)
            }
            Failure::TimedOut => Setback::Final(ModelError::TimedOut { server, limit: self.timeout }),
            Failure::Redirected => Setback::Final(ModelError::Redirected { server }),
            Failure::TooLarge => Setback::Final(ModelError::TooLarge),
        }
    }

    fn on_rejection(&self, response: &Response, question: &Question) -> Setback {
        let rejection = Rejection::read(response);
        let (error, delay) = (rejection.explain(&self.endpoint), rejection.delay());
        let message = rejection.message().to_lowercase();
        let named = self.dialect.objections().iter().find(|(word, it)| message.contains(word) && question.may_use(*it));
        match error {
            ModelError::Rejected { .. } if named.is_some() => {
                self.refused.borrow_mut().extend(named.map(|(_, feature)| feature));
                Setback::Passing(error, Some(Duration::ZERO))
            }
            ModelError::RateLimited { .. } | ModelError::Unavailable { .. } => match delay {
                Some(delay) if delay > LONGEST_WAIT => {
                    Setback::Final(ModelError::ComeBackLater { server: self.endpoint.server(), delay })
                }
                _ => Setback::Passing(error, delay),
            },
            _ => Setback::Final(error),
        }
    }
}
