//! The model, the user's approval and memory, for a run in this worker. The CLI serves its own runs' model and memory.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::{capture, chrome, clients, lifecycle, session, settings};
use crate::browser::Happening;
use crate::learn::Turn;
use crate::plan::{Briefing, Consultation, Plan};
use crate::protocol::client::{HostReply, HostRequest};
use crate::protocol::page::Screen;
use crate::protocol::review::ModelRole;
use crate::services::memory::Memory;
use crate::services::{Redactor, planner, recall};
use crate::task::Task;

const ANSWER_POLL_MS: u32 = 100;
const KEEP_ALIVE_MS: u32 = 20_000;

pub async fn prepare(task: &Task, redactor: &Redactor) -> Result<Plan, String> {
    let memory = Memory::open().await.map_err(|error| error.to_string())?;
    let plan = recall::prepare(&memory, settings::model(ModelRole::Planner).await?.as_ref(), task, redactor).await;
    Ok(Plan { can_ask: true, ..plan.map_err(|error| error.to_string())? })
}

pub async fn consult(briefing: &Briefing, screen: Option<Screen>) -> Consultation {
    let asked = session::live(|session| {
        session.consulting = Some(session.epoch);
        (session.epoch, planner::user_text(briefing, &session.redactor()))
    });
    let (epoch, user) = asked.ok_or("the run has ended")?;
    let consultation = ask_model(user, briefing, screen).await;
    // The loop of a later document may be waiting for an answer of its own.
    session::live(|session| {
        (session.epoch == epoch).then(|| (session.consulting, session.heard_at) = (None, session.now()))
    });
    consultation
}

async fn ask_model(user: String, briefing: &Briefing, screen: Option<Screen>) -> Consultation {
    let png = match (screen, &briefing.marks) {
        (Some(screen), Some(marks)) => capture::for_model(&screen, marks).await.ok(),
        _ => None,
    };
    let turn = Turn { ts: chrome::unix_ms(), seen: user.clone(), has_screenshot: png.is_some(), ..Turn::default() };
    let (consultation, usage) = if session::live(|session| session.is_hosted) == Some(true) {
        match clients::ask_host(HostRequest::Consult { user, png: png.map(|png| STANDARD.encode(png)) }).await? {
            HostReply::Consulted { consultation, usage } => (consultation, usage),
            _ => return Err("the command line has no model".into()),
        }
    } else {
        let model = settings::model(ModelRole::Planner).await?.ok_or("no model is set")?;
        kept_awake(planner::consult(&model, user, png)).await
    };
    session::live(|session| {
        session.note(Happening::Consulted(usage));
        let redactor = Redactor::for_records(&session.masks, session.run.task());
        let after_step = session.run.report().trace.len() as u32;
        let turn = Turn { elapsed_ms: chrome::unix_ms().saturating_sub(turn.ts) as u32, after_step, ..turn };
        turn.answered(&consultation, usage, |text| redactor.redact(text)).append_to(&mut session.turns);
    });
    consultation
}

/// A call to the browser now and then keeps the worker from being stopped as idle while `work` waits.
pub async fn kept_awake<T>(work: impl Future<Output = T>) -> T {
    let working = Rc::new(());
    let watched = Rc::downgrade(&working);
    wasm_bindgen_futures::spawn_local(async move {
        while watched.strong_count() > 0 {
            chrome::tell("runtime.getPlatformInfo", json!([]));
            chrome::sleep(KEEP_ALIVE_MS).await;
        }
    });
    work.await
}

/// Shows the question to every client, with the run's clock stopped, until one answers.
pub async fn ask(question: String) -> bool {
    let epoch = session::live(|session| {
        let mut question = question;
        session.redactor().redact(&mut question);
        (session.question, session.answer) = (Some(question), None);
        session.epoch
    });
    lifecycle::set_paused(true);
    let answer = loop {
        match session::live(|session| (Some(session.epoch) == epoch).then_some(session.answer)).flatten() {
            Some(None) => chrome::sleep(ANSWER_POLL_MS).await,
            answer => break answer.flatten(),
        }
    };
    session::with(|session| session.question = None);
    lifecycle::set_paused(false);
    answer == Some(true)
}
