//! What only the top frame does: it runs the loop, and serves the popup. A frame has it too while it is recorded.

mod driver;
mod frames;
mod point;
mod pointer;
mod record;
mod worker;

use serde_json::Value;

use self::driver::PageDriver;
use super::frame::{self, snapshot};
use crate::browser::Halt;
use crate::page::Observation;
use crate::protocol::page::{PageCall, ToPage};
use crate::run::{Journal, run_agent};

pub async fn answer(message: ToPage<Box<Journal>>) -> Value {
    match message {
        ToPage::Frame(call, reply) => reply.with(frame::answer(call).await),
        ToPage::ReadForm(reply) => reply.with(Observation::new(snapshot::take(0, &[], true), Vec::new()).forms()),
        ToPage::Point(verb, reply) => reply.with(point::ask(verb).await),
        ToPage::StartRecording { is_first, reply } => {
            record::start(is_first);
            reply.with(())
        }
        ToPage::StopRecording(reply) => reply.with(record::stop()),
        ToPage::Lend { epoch, run, has_secrets, reply } => {
            if !worker::has_loop(epoch) {
                wasm_bindgen_futures::spawn_local(run_loop(run, PageDriver::new(epoch, has_secrets)));
            }
            reply.with(())
        }
    }
}

async fn run_loop(mut journal: Box<Journal>, mut driver: PageDriver) {
    if let Err(Halt::Broken(reason)) = run_agent(&mut journal, &mut driver).await {
        let _ = driver.worker.call(|reply| PageCall::Fail(reason, reply)).await;
    }
}
