//! HTTP through reqwest.

use std::error::Error;
use std::iter;
use std::time::Duration;

use reqwest::redirect::Policy;
use url::Url;

use super::{Failure, Response};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Client {
    client: reqwest::Client,
    url: Url,
    headers: Vec<(String, String)>,
}

impl Client {
    pub fn new<'a>(url: Url, headers: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Self, String> {
        // This fails only when a provider is installed already.
        #[allow(deprecated, reason = "ring lacks only post-quantum algorithms, and is far quicker to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = reqwest::Client::builder().redirect(Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        if super::is_local(&url) {
            builder = builder.no_proxy();
        }
        if url.scheme() == "http" {
            // Loading the system's certificates takes time, and fails where there are none.
            builder = builder.tls_certs_only([]);
        }
        let client = builder.build().map_err(|error| format!("cannot set up HTTPS: {}", root_cause(error)))?;
        Ok(Self { client, url, headers: headers.map(|(name, value)| (name.into(), value.into())).collect() })
    }

    pub async fn post(&self, body: Vec<u8>, timeout: Duration) -> Result<Response, Failure> {
        let mut request = self.client.post(self.url.clone()).timeout(timeout).body(body);
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let mut incoming = request.send().await?;
        if incoming.status().is_redirection() {
            return Err(Failure::Redirected);
        }
        let retry_after = incoming.headers().get("retry-after").and_then(|value| Some(value.to_str().ok()?.into()));
        let mut response = Response { status: incoming.status().as_u16(), retry_after, body: Vec::new() };
        while let Some(chunk) = incoming.chunk().await? {
            response.append(&chunk)?;
        }
        Ok(response)
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        if error.is_connect() {
            Self::Unreachable(root_cause(error))
        } else if error.is_timeout() {
            Self::TimedOut
        } else {
            Self::Dropped
        }
    }
}

fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = iter::successors(Some::<&dyn Error>(&error), |&cause| cause.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
