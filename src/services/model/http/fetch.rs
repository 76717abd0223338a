//! HTTP through the browser's `fetch`. reqwest's wasm client always follows redirects, so it cannot serve.

use std::time::Duration;

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCredentials, RequestInit,
    RequestRedirect, ResponseType,
};

use super::{Failure, Response};
use crate::services::model::endpoint::Endpoint;

#[wasm_bindgen]
extern "C" {
    fn fetch(url: &str, options: &RequestInit) -> Promise;
}

pub struct Client(Headers);

impl Client {
    pub fn new(endpoint: &Endpoint) -> Result<Self, String> {
        let headers = Headers::new().and_then(|headers| {
            endpoint.headers.iter().try_for_each(|(name, value)| headers.set(name, value)).map(|()| headers)
        });
        headers.map(Self).map_err(|_| "the browser cannot send the model's key: copy it again".into())
    }

    pub async fn post(&self, endpoint: &Endpoint, body: String, timeout: Duration) -> Result<Response, Failure> {
        let deadline = AbortSignal::timeout_with_f64(timeout.as_millis() as f64);
        let unless_late = |failure| if deadline.aborted() { Failure::TimedOut } else { failure };
        let options = RequestInit::new();
        options.set_method("POST");
        options.set_headers(&self.0);
        options.set_body(&body.into());
        options.set_credentials(RequestCredentials::Omit);
        options.set_redirect(RequestRedirect::Manual);
        options.set_signal(Some(&deadline));

        // `fetch` does not say why it failed.
        let incoming = JsFuture::from(fetch(endpoint.url.as_str(), &options)).await;
        let incoming: web_sys::Response =
            incoming.map_err(|_| unless_late(Failure::Unreachable("no connection".into())))?.unchecked_into();
        if incoming.type_() == ResponseType::Opaqueredirect {
            return Err(Failure::Redirected);
        }
        let retry_after = incoming.headers().get("retry-after").unwrap_or_default();
        let mut response = Response { status: incoming.status(), retry_after, body: Vec::new() };
        if let Some(stream) = incoming.body() {
            let reader = stream.get_reader().unchecked_into();
            while let Some(chunk) = next_chunk(&reader).await.map_err(|_| unless_late(Failure::Dropped))? {
                response.append(&chunk).inspect_err(|_| drop(reader.cancel()))?;
            }
        }
        Ok(response)
    }
}

async fn next_chunk(reader: &ReadableStreamDefaultReader) -> Result<Option<Vec<u8>>, JsValue> {
    let read: ReadableStreamReadResult = JsFuture::from(reader.read()).await?.unchecked_into();
    Ok(read.get_value().dyn_ref().map(Uint8Array::to_vec))
}
