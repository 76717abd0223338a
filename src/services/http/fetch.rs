//! HTTP through the browser's `fetch`. reqwest's wasm client always follows redirects, so it cannot serve.

use std::time::Duration;

use js_sys::{Promise, Uint8Array};
use url::Url;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCredentials, RequestInit,
    RequestRedirect, ResponseType,
};

use super::{Failure, Response};

#[wasm_bindgen]
extern "C" {
    fn fetch(url: &str, options: &RequestInit) -> Promise;
}

pub struct Client {
    url: Url,
    headers: Headers,
}

impl Client {
    pub fn new<'a>(url: Url, mut pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Self, String> {
        let headers = Headers::new()
            .and_then(|headers| pairs.try_for_each(|(name, value)| headers.set(name, value)).map(|()| headers));
        headers
            .map(|headers| Self { url, headers })
            .map_err(|_| "the browser cannot send the key: copy it again".into())
    }

    pub async fn post(&self, body: Vec<u8>, timeout: Duration) -> Result<Response, Failure> {
        let deadline = AbortSignal::timeout_with_f64(timeout.as_millis() as f64);
        let unless_late = |failure| if deadline.aborted() { Failure::TimedOut } else { failure };
        let options = RequestInit::new();
        options.set_method("POST");
        options.set_headers(&self.headers);
        options.set_body(&Uint8Array::from(&body[..]));
        options.set_credentials(RequestCredentials::Omit);
        options.set_redirect(RequestRedirect::Manual);
        options.set_signal(Some(&deadline));

        // `fetch` does not say why it failed.
        let incoming = JsFuture::from(fetch(self.url.as_str(), &options)).await;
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
