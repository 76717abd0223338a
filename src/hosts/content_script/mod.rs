//! The content script. It is built twice: the top frame's runs the loop, and every other frame's only observes and aims.

// The top frame's build finds the dead code.
#[cfg_attr(not(feature = "content-script"), allow(dead_code))]
mod frame;
#[cfg(feature = "content-script")]
mod top;

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[cfg(not(feature = "content-script"))]
use self::frame::answer;
#[cfg(feature = "content-script")]
use self::top::answer;

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

/// Answers one message from the worker with `{Ok: …}` or `{Err: text}`.
#[wasm_bindgen]
pub async fn on_message(message: JsValue) -> JsValue {
    console_error_panic_hook::set_once();
    to_js(&match serde_wasm_bindgen::from_value(message) {
        Ok(message) => Ok(answer(message).await),
        Err(error) => Err(error.to_string()),
    })
}
