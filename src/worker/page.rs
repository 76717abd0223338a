//! Answers the loop's calls, if they come from the document that has the run.

use serde::Serialize;
use serde_json::{Value, json};

use super::chrome::{self, text};
use super::session::{self, Standing};
use super::{capture, clients, counsel, input, lifecycle, orders, rehearsal, scripts, tabs};
use crate::browser::{Contact, Halt};
use crate::page::same_value;
use crate::protocol::client::{HostRequest, Phase};
use crate::protocol::page::{FrameCall, FrameInfo, FrameReply, FromPage, PageCall, ToPage};
use crate::run::{Journal, Lists, Omitted};
use crate::state::Stop;
use crate::task::{Task, origin_of};

/// A frame that takes longer than this to answer is left out of the look.
const FRAME_MS: u32 = 5000;
const PAUSE_POLL_MS: u32 = 100;

pub async fn answer(message: &str, sender: &Value) -> String {
    serde_json::to_string(&serve(message, sender).await).unwrap_or_default()
}

async fn serve(message: &str, sender: &Value) -> Result<Value, Halt> {
    let FromPage::<Box<Journal>> { epoch, call } =
        serde_json::from_str(message).map_err(|error| Halt::Broken(error.to_string()))?;
    let admit = || {
        let phase = session::live(|session| {
            let has_run =
                session.epoch == epoch && session.standing == Standing::Lent(text(&sender["documentId"]).into());
            session.heard_at = if has_run { session.now() } else { session.heard_at };
            has_run.then_some(session.phase)
        });
        phase.flatten().ok_or(Halt::Superseded)
    };
    // A pause holds the loop between actions, never in the middle of one.
    while admit()? == Phase::Paused && matches!(call, PageCall::Checkpoint(..)) {
        chrome::sleep(PAUSE_POLL_MS).await;
    }
    let reply = match call {
        PageCall::News { heard } => to_json(session::live(|session| session.news(heard))),
        PageCall::Checkpoint(run, omitted) => {
            return checkpoint(*run, omitted).await.map(|()| Value::Null).map_err(Halt::Broken);
        }
        PageCall::Input { frame, input } => to_json(input::give(frame, input).await),
        PageCall::Frames => to_json(frames().await.into_iter().map(|(info, _)| info).collect::<Vec<_>>()),
        // These two would hand one frame's passwords, or the worker's secrets, to another.
        PageCall::Frame { call: FrameCall::Values(_) | FrameCall::Synthesize(_), .. } => {
            return Err(Halt::Broken("not the loop's call to make".into()));
        }
        PageCall::Frame { frame, call } => {
            // A frame that went while it was being clicked has acted on the click.
            let lost = if matches!(call, FrameCall::Disarm) { Contact::Unconfirmed } else { Contact::Missed };
            to_json(ask_frame(frame, call, FRAME_MS).await.unwrap_or(FrameReply::Contact(lost)))
        }
        PageCall::Holds { fields, text } => {
            let held =
                ask_frame(fields.first().map_or(0, |field| field.frame), FrameCall::Values(fields), FRAME_MS).await;
            to_json(matches!(held, Ok(FrameReply::Text(held)) if same_value(&held, &input::reveal(&text))))
        }
        PageCall::Conceal { secrets, mut texts } => {
            for name in secrets {
                let Some(value) = session::with(|session| session.secrets.get(&name).cloned()).flatten() else {
                    continue;
                };
                texts.iter_mut().for_each(|text| *text = text.replace(&value, &format!("{{{{{name}}}}}")));
            }
            to_json(texts)
        }
        PageCall::Capture { witness, screen } => to_json(capture::capture(&witness, &screen).await),
        PageCall::Consult { briefing, screen } => to_json(counsel::consult(&briefing, screen).await),
        PageCall::Serve { order, shown, screen } => to_json(orders::serve(order, shown, screen).await),
        PageCall::Ask(question) => to_json(counsel::ask(question).await),
        PageCall::SwitchTab => {
            tabs::switch();
            Value::Null
        }
        PageCall::Fail(reason) => {
            lifecycle::end(Stop::Failed(reason));
            Value::Null
        }
    };
    admit().map(|_| reply)
}

fn to_json(value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

async fn checkpoint(mut run: Journal, omitted: Omitted) -> Result<(), String> {
    let has_ended = run.has_ended();
    let draft = session::live(|session| {
        session.happenings.retain(|happened| happened.number > run.heard());
        run.restore(session.run.replace_lists(Lists::default()), omitted);
        session.run = run;
        session.is_hosted.then(|| session.report(omitted.trace))
    });
    if has_ended {
        lifecycle::finish();
        return Ok(());
    }
    let saved = session::save();
    clients::show_progress(omitted.trace);
    if let Some(draft) = draft.flatten() {
        clients::ask_host(HostRequest::Journal { draft: Box::new(draft) }).await?;
    }
    rehearsal::enforce().await?;
    saved.await.map(drop)
}

/// The frames of the run's tab, parents first, each with its document's id.
async fn frames() -> Vec<(FrameInfo, String)> {
    let Some(tab) = session::live(|session| session.tab) else { return Vec::new() };
    let all = chrome::call("webNavigation.getAllFrames", json!([{ "tabId": tab }])).await.unwrap_or_default();
    let all = all
        .as_array()
        .into_iter()
        .flatten()
        .filter(|frame| frame["documentLifecycle"] == "active" && frame["errorOccurred"] != true);
    let describe = |task: &Task, frame: &Value| {
        let url = text(&frame["url"]);
        // A blank or `srcdoc` frame is its parent's, and is foreign if that is.
        let is_listed = origin_of(url.trim_start_matches("blob:"))
            .map_or(url.starts_with("about:"), |origin| task.lists_origin(&origin));
        let (id, parent) = (frame["frameId"].as_u64()? as u32, frame["parentFrameId"].as_u64()? as u32);
        Some((FrameInfo { id, parent, is_listed }, text(&frame["documentId"]).to_string()))
    };
    let mut frames: Vec<_> =
        session::live(|session| all.filter_map(|frame| describe(session.run.task(), frame)).collect())
            .unwrap_or_default();
    // A frame is made after its parent.
    frames.sort_by_key(|(info, _)| info.id);
    frames
}

pub async fn ask_frame(frame: u32, call: FrameCall, limit_ms: u32) -> Result<FrameReply, String> {
    let (tab, standing) =
        session::live(|session| (session.tab, session.standing.clone())).ok_or("the run has ended")?;
    let is_private = matches!(
        call,
        FrameCall::Values(_)
            | FrameCall::SetFile { .. }
            | FrameCall::Synthesize(crate::protocol::page::Input::Type { .. })
    );
    let document = match standing {
        Standing::Lent(document) if frame == 0 => Some(document),
        _ => frames()
            .await
            .into_iter()
            .find(|(info, _)| info.id == frame && (info.is_listed || !is_private))
            .map(|(_, document)| document),
    };
    scripts::send(tab, &document.ok_or("the frame has gone")?, &to_json(ToPage::Frame(call)), limit_ms).await
}
