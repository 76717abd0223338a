//! `surefoot mcp`: the guard as a browser tool for other agents.
//!
//! `server` speaks the protocol, `tools` says what each call means, `pilot` steers the run, and `reply` puts what came
//! of it into words. The judging is the core's, as in any run.

mod arguments;
mod pilot;
mod reply;
mod rights;
mod server;
mod tools;

use std::process::ExitCode;
use std::rc::Rc;

use anyhow::{Context, Result};
use clap::Args;
use tokio::sync::mpsc;

use crate::browser::{BrowserOptions, Launcher};
use crate::options::memory::MemoryOptions;
use crate::options::model::ModelArgs;
use crate::options::review::ReviewArgs;
use crate::running::interrupt::Interrupts;
use crate::running::runner::Runner;
use crate::running::steering::Steering;
use crate::terminal::progress;
use pilot::Pilot;
pub use reply::Answer;
use rights::Rights;
pub use server::{Call, Message};
use tools::Tools;

#[derive(Args, Debug)]
pub struct Options {
    #[command(flatten)]
    rights: Rights,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    review: ReviewArgs,
    #[command(flatten)]
    memory: MemoryOptions,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let code = serve(options, server::listen).await?;
    // After a signal a thread is still reading standard input, and the runtime would wait for it.
    std::process::exit(code)
}

/// Answers the calls that `listen` passes on, until that returns. Gives the exit status.
pub async fn serve(
    Options { rights, model, review, memory, browser }: Options,
    listen: impl AsyncFnOnce(mpsc::UnboundedSender<Message>) -> Result<()>,
) -> Result<i32> {
    let masks = rights.check()?;
    let review = review.open(&model, true)?;
    let (model, memory) = (model.open()?, memory.open()?);
    let launcher = Launcher::new(browser, rights.secret_variables())?;
    let mut interrupts = Interrupts::listen().context("cannot listen for Ctrl-C")?;

    let (steering, helm) = Steering::new();
    let mut runner = Runner::new(&memory, model.as_ref(), &launcher, review)?;
    runner.steering = Some(Rc::new(steering));
    let (mut pilot, engine) = Pilot::new(helm, runner, &memory);
    pilot.masks = masks;
    let mut tools = Tools::new(pilot, rights, &memory);

    let (calls, to_answer) = mpsc::unbounded_channel();
    let session = async {
        let outcome = tokio::select! {
            outcome = listen(calls) => outcome,
            _ = interrupts.next() => Ok(()),
            () = answer(to_answer, &mut tools) => Ok(()),
        };
        tools.close().await;
        outcome
    };
    let (outcome, ()) = tokio::join!(session, engine);
    Ok(outcome.inspect_err(progress::complain).is_err().into())
}

/// One call at a time, in the order that they came: there is one page.
async fn answer(mut messages: mpsc::UnboundedReceiver<Message>, tools: &mut Tools<'_>) {
    let mut last_answered = None;
    while let Some(message) = messages.recv().await {
        let noted = match message {
            Message::Cancelled(id) if last_answered.as_ref() == Some(&id) => tools.undeliver().await,
            Message::Cancelled(_) => continue,
            Message::Call(_, reply) if reply.is_closed() => continue,
            Message::Call(call, mut reply) => {
                let (id, acts) = (call.id.clone(), matches!(&*call.tool, "act" | "finish" | "run"));
                let answer = tokio::select! {
                    answer = tools.call(call) => Some(answer),
                    () = reply.closed(), if acts => None,
                };
                if answer.is_some_and(|answer| reply.send(answer).is_ok()) {
                    last_answered = Some(id);
                    tools.delivered().await
                } else {
                    if acts {
                        tools.cancel().await;
                    }
                    continue;
                }
            }
        };
        noted.unwrap_or_else(|error| progress::complain(&error));
    }
}
