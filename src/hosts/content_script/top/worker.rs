//! Calls to the worker.

use std::cell::Cell;

use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::browser::Halt;
use crate::hosts::content_script::frame::dom;
use crate::hosts::content_script::to_js;
use crate::protocol::page::{FromPage, PageCall, Reply};
use crate::run::Journal;

const MOST_TRIES: u32 = 20;
const RETRY_MS: u32 = 100;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "runtime"], js_name = sendMessage)]
    fn send_message(message: &JsValue) -> Result<js_sys::Promise, JsValue>;
}

/// The message leaves at once, whether or not its answer is awaited.
pub fn post(message: &JsValue) -> impl Future<Output = Result<JsValue, JsValue>> + use<> {
    let answer = send_message(message).map(wasm_bindgen_futures::JsFuture::from);
    async { answer?.await }
}

thread_local! {
    /// The epoch of the loop that this document was last lent.
    static EPOCH: Cell<u32> = const { Cell::new(0) };
}

pub struct Worker {
    epoch: u32,
}

pub fn has_loop(epoch: u32) -> bool {
    EPOCH.get() == epoch
}

impl Worker {
    pub fn new(epoch: u32) -> Self {
        EPOCH.set(epoch);
        Self { epoch }
    }

    /// For a call that may be made twice: a worker that was stopped in the middle of it is asked again.
    pub async fn call<'a, T: DeserializeOwned>(
        &self,
        call: impl FnOnce(Reply<T>) -> PageCall<&'a Journal>,
    ) -> Result<T, Halt> {
        let reply = self.send(to_js(&FromPage { epoch: self.epoch, call: call(Reply::default()) }), MOST_TRIES).await?;
        read(reply.ok_or_else(|| Halt::Broken("the extension's worker does not answer".into()))?)
    }

    /// For input, which is never sent again. Gives nothing if the answer was lost.
    pub async fn call_once<'a, T: DeserializeOwned>(
        &self,
        call: impl FnOnce(Reply<T>) -> PageCall<&'a Journal>,
    ) -> Result<Option<T>, Halt> {
        self.send(to_js(&FromPage { epoch: self.epoch, call: call(Reply::default()) }), 1).await?.map(read).transpose()
    }

    async fn send(&self, message: JsValue, tries: u32) -> Result<Option<JsValue>, Halt> {
        for _ in 0..tries {
            let reply = post(&message).await;
            if EPOCH.get() != self.epoch {
                return Err(Halt::Superseded);
            }
            match reply {
                Ok(reply) if reply.is_object() => return Ok(Some(reply)),
                _ => dom::sleep(RETRY_MS).await,
            }
        }
        Ok(None)
    }
}

fn read<T: DeserializeOwned>(reply: JsValue) -> Result<T, Halt> {
    serde_wasm_bindgen::from_value(reply).unwrap_or_else(|error| Err(Halt::Broken(error.to_string())))
}
