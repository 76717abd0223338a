//! The model, the user's approval and memory, for a run in this worker. The CLI serves its own runs' model and memory.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::{capture, chrome, clients, lifecycle, session, settings};
use crate::agent::{Consultation, Happening};
use crate::plan::{Briefing, Plan};
use crate::protocol::client::{HostReply, HostRequest};
use crate::protocol::page::Screen;
use crate::services::memory::{Memory, RunRecord};
use crate::services::{Redactor, coach, planner};
use crate::task::Task;

const ANSWER_POLL_MS: u32 = 100;
/// A call to the browser keeps the worker from being stopped as idle while a slow model thinks.
pub const KEEP_ALIVE_MS: u32 = 20_000;

pub async fn prepare(task: &Task, redactor: &Redactor) -> Result<Plan, String> {
    let memory = Memory::open().await.map_err(|error| error.to_string())?;
    let plan = coach::prepare(&memory, settings::model().await?.as_ref(), task, redactor).await;
    Ok(Plan { can_ask: true, ..plan.map_err(|error| error.to_string())? })
}

/// Learns from a finished run that the popup started, and records it.
pub async fn learn() -> Result<(), String> {
    let finished = session::with(|session| (session.run.task().clone(), session.view(), session.redactor()));
    let Some((task, view, redactor)) = finished else { return Ok(()) };
    let now = chrome::unix_ms();
    let started_at = now - u64::from(view.report.elapsed_ms);
    let (mut goal, mut url) = (task.goal.clone(), task.url.clone());
    goal.iter_mut().chain([&mut url]).for_each(|text| redactor.redact(text));
    let record = RunRecord::new(started_at.to_string(), goal, url, started_at, view.report);
    let screenshot = record.report.screenshot.as_ref().and(clients::kept_screenshot());
    let stored = async {
        let memory = Memory::open().await?;
        if let Some(lesson) = &view.lesson {
            coach::learn(&memory, &task, lesson, now).await?;
        }
        let id = record.id.clone();
        memory.record_run(record).await?;
        if let Some(png) = screenshot {
            memory.keep_screenshot(&id, png).await?;
        }
        memory.prune(now).await
    };
    stored.await.map_err(|error| error.to_string())
}

pub async fn consult(briefing: &Briefing, screen: Option<Screen>) -> Consultation {
    let user = session::live(|session| {
        session.is_consulting = true;
        planner::user_text(briefing, &session.redactor())
    });
    let consultation = ask_model(user.ok_or("the run has ended")?, briefing, screen).await;
    session::live(|session| (session.is_consulting, session.heard_at) = (false, session.now()));
    consultation
}

async fn ask_model(user: String, briefing: &Briefing, screen: Option<Screen>) -> Consultation {
    let png = match (screen, &briefing.marks) {
        (Some(screen), Some(marks)) => capture::for_model(&screen, marks).await.ok(),
        _ => None,
    };
    let (consultation, usage) = if session::live(|session| session.is_hosted) == Some(true) {
        match clients::ask_host(HostRequest::Consult { user, png: png.map(|png| STANDARD.encode(png)) }).await? {
            HostReply::Consulted { consultation, usage } => (consultation, usage),
            _ => return Err("the command line has no model".into()),
        }
    } else {
        wasm_bindgen_futures::spawn_local(stay_awake());
        planner::consult(&settings::model().await?.ok_or("no model is set")?, user, png).await
    };
    session::live(|session| session.note(Happening::Consulted(usage)));
    consultation
}

async fn stay_awake() {
    while session::live(|session| session.is_consulting) == Some(true) {
        chrome::tell("runtime.getPlatformInfo", json!([]));
        chrome::sleep(KEEP_ALIVE_MS).await;
    }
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
