//! The model's turns, and the plan that memory has for a run. The CLI serves its own runs' model and memory.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::browser::Happening;
use crate::hosts::worker::clients::{self, settings};
use crate::hosts::worker::tab::capture;
use crate::hosts::worker::{chrome, session};
use crate::learn::{Choice, Turn};
use crate::plan::{Briefing, Consultation, Plan};
use crate::protocol::client::{HostReply, HostRequest};
use crate::protocol::page::Screen;
use crate::protocol::review::ModelRole;
use crate::services::memory::Memory;
use crate::services::{Redactor, planner, recall};
use crate::task::Task;

pub async fn prepare(task: &Task, redactor: &Redactor, choice: Choice) -> Result<Plan, String> {
    let memory = Memory::open().await.map_err(|error| error.to_string())?;
    let plan =
        recall::prepare(&memory, settings::model(ModelRole::Planner).await?.as_ref(), task, redactor, choice).await;
    Ok(Plan { can_ask: true, ..plan.map_err(|error| error.to_string())? })
}

pub async fn consult(briefing: &Briefing, screen: Option<Screen>) -> Consultation {
    let asked = session::live(|session| {
        session.lease.set_consulting(true, session.log.now());
        (session.lease.epoch(), planner::user_text(briefing, &session.secrets.redactor()))
    });
    let (epoch, user) = asked.ok_or("the run has ended")?;
    let consultation = ask_model(user, briefing, screen).await;
    // The loop of a later document may be waiting for an answer of its own.
    session::live(|session| {
        (session.lease.epoch() == epoch).then(|| session.lease.set_consulting(false, session.log.now()))
    });
    consultation
}

async fn ask_model(user: String, briefing: &Briefing, screen: Option<Screen>) -> Consultation {
    let png = match (screen, &briefing.marks) {
        (Some(screen), Some(marks)) => capture::for_model(&screen, marks).await.ok(),
        _ => None,
    };
    let turn = Turn { ts: chrome::unix_ms(), seen: user.clone(), has_screenshot: png.is_some(), ..Turn::default() };
    let (consultation, usage) = if session::live(|session| session.options.is_hosted) == Some(true) {
        let (png, is_for_stronger) = (png.map(|png| STANDARD.encode(png)), briefing.is_for_stronger);
        match clients::ask_host(HostRequest::Consult { user, png, is_for_stronger }).await? {
            HostReply::Consulted { consultation, usage } => (consultation, usage),
            _ => return Err("the command line has no model".into()),
        }
    } else {
        let model = settings::model(ModelRole::Planner).await?.ok_or("no model is set")?;
        chrome::kept_awake(planner::consult(&model, user, png)).await
    };
    session::live(|session| {
        session.log.note(Happening::Consulted(usage));
        let redactor = Redactor::for_records(&session.secrets.masks, session.run.task());
        let after_step = session.run.report().trace.len() as u32;
        let turn = Turn { elapsed_ms: chrome::unix_ms().saturating_sub(turn.ts) as u32, after_step, ..turn };
        turn.answered(&consultation, usage, |text| redactor.redact(text)).append_to(&mut session.dialogue.turns);
    });
    consultation
}
