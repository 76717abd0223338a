//! Why a model gave no answer, and what to do about it.

use std::time::Duration;

use super::MAX_REPLY_BYTES;

/// `said` quotes the server. No variant holds the key.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    #[error("{0}")]
    Settings(String),
    #[error("the model needs a key: {advice}")]
    NoKey { advice: String },
    #[error("{server} refused the key ({said}): {advice}")]
    BadKey { server: String, said: String, advice: String },
    #[error("the quota at {server} is spent ({said}): wait until it renews, add credit or name another model")]
    QuotaSpent { server: String, said: String },
    #[error("{server} is limiting requests ({said}): try again in a minute")]
    RateLimited { server: String, said: String },
    #[error("{server} takes no requests for now: try again in {} s", delay.as_secs())]
    ComeBackLater { server: String, delay: Duration },
    #[error("{server} has no model called {name} ({said}): check the name; with Ollama, pull the model first")]
    UnknownModel { server: String, name: String, said: String },
    #[error("{server} refused the extension: if it is Ollama, start it with OLLAMA_ORIGINS='chrome-extension://*'")]
    OriginRefused { server: String },
    #[error("cannot reach {server} ({cause}): check the address, and that the server is running")]
    Unreachable { server: String, cause: String },
    #[error("{server} is failing ({said}): try again later")]
    Unavailable { server: String, said: String },
    #[error("{server} gave no answer in {} s: try again, or name a faster model", limit.as_secs())]
    TimedOut { server: String, limit: Duration },
    #[error("{server} answered with a redirect, which is never followed: give the final address as the model's URL")]
    Redirected { server: String },
    #[error("{server} does not answer like this provider (HTTP {status}): check the provider and the model's URL")]
    NotTheApi { server: String, status: u16 },
    #[error("{server} rejected the request ({said}): if the model cannot do that, name another")]
    Rejected { server: String, said: String },
    #[error("the model's reply is larger than {} MiB: check the model's URL", MAX_REPLY_BYTES >> 20)]
    TooLarge,
    #[error("the model declined to answer ({0}): reword the goal or name another model")]
    Refused(String),
    /// Cut off, or not JSON. The only error for which asking again may help.
    #[error("the model's reply cannot be used ({0}): if that recurs, name a stronger model")]
    Malformed(String),
}
