//! The content script: in the top frame it runs the loop, and in any frame it observes and aims.

mod aim;
mod dom;
mod driver;
mod facts;
mod frame;
mod frames;
mod input_guard;
mod measure;
mod mutations;
mod pointer;
mod record;
mod registry;
mod reuse;
mod snapshot;
mod synthetic;
mod worker;

use wasm_bindgen::prelude::*;

use crate::browser::Halt;
use crate::page::Observation;
use crate::protocol::page::{PageCall, ToPage};
use crate::run::run_agent;
use driver::PageDriver;
use worker::to_js;

/// Answers one message from the worker with `{Ok: …}` or `{Err: text}`.
#[wasm_bindgen]
pub async fn on_message(message: JsValue) -> JsValue {
    console_error_panic_hook::set_once();
    match serde_wasm_bindgen::from_value(message) {
        Ok(ToPage::Frame(call)) => to_js(&Ok::<_, String>(frame::answer(call).await)),
        Ok(ToPage::ReadForm) => {
            to_js(&Ok::<_, String>(Observation::new(snapshot::take(0, &[], true), Vec::new()).form()))
        }
        Ok(ToPage::StartRecording) => {
            record::start();
            to_js(&Ok::<_, String>(()))
        }
        Ok(ToPage::StopRecording) => to_js(&Ok::<_, String>(record::stop())),
        Ok(ToPage::Lend { epoch, .. }) if worker::has_loop(epoch) => to_js(&Ok::<_, String>(())),
        Ok(ToPage::Lend { epoch, mut run, has_secrets }) => {
            wasm_bindgen_futures::spawn_local(async move {
                let mut driver = PageDriver::new(epoch, has_secrets);
                if let Err(Halt::Broken(reason)) = run_agent(&mut run, &mut driver).await {
                    let _ = driver.worker.call::<()>(PageCall::Fail(reason)).await;
                }
            });
            to_js(&Ok::<_, String>(()))
        }
        Err(error) => to_js(&Err::<(), _>(error.to_string())),
    }
}
