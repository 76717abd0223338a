//! HTTP to a remote browser and its provider. An address may hold a key, so no error repeats one.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, StatusCode};
use serde_json::Value as Json;
use surefoot::services::is_local;
use url::Url;

const TIME_LIMIT: Duration = Duration::from_secs(40);
const MAX_ANSWER_BYTES: usize = 16 << 20;

/// It follows no redirect, which would carry a key elsewhere.
pub fn client(url: &Url) -> Result<Client> {
    // This fails only when a provider is installed already.
    #[allow(deprecated, reason = "ring lacks only post-quantum algorithms, and is far quicker to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder().redirect(Policy::none()).timeout(TIME_LIMIT);
    if is_local(url) {
        builder = builder.no_proxy();
    }
    if url.scheme() == "http" {
        // Loading the system's certificates fails where there are none.
        builder = builder.tls_certs_only([]);
    }
    Ok(builder.build()?)
}

pub fn explain(error: reqwest::Error) -> anyhow::Error {
    anyhow!("{}", anyhow::Error::from(error.without_url()).root_cause())
}

/// The body is null unless it is JSON.
pub async fn send(request: RequestBuilder) -> Result<(StatusCode, Json)> {
    let (mut response, mut body) = (request.send().await.map_err(explain)?, Vec::new());
    while let Some(chunk) = response.chunk().await.map_err(explain)? {
        body.extend_from_slice(&chunk);
        ensure!(body.len() <= MAX_ANSWER_BYTES, "its answer is larger than {} MiB", MAX_ANSWER_BYTES >> 20);
    }
    Ok((response.status(), serde_json::from_slice(&body).unwrap_or_default()))
}

/// The part of an address that is safe to show.
pub fn site(url: &Url) -> String {
    url.origin().ascii_serialization()
}
