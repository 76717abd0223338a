//! Answers the loop's calls, if they come from the document that has the run.

use serde_json::Value;

use super::{approval, lifecycle, model, navigation, orders, rehearsal, unfinished};
use crate::browser::{Contact, Halt};
use crate::hosts::worker::chrome::events::Sender;
use crate::hosts::worker::tab::{capture, frames, input};
use crate::hosts::worker::{chrome, clients, session};
use crate::page::same_value;
use crate::protocol::client::{HostRequest, Phase};
use crate::protocol::page::{FrameCall, FrameReply, FromPage, PageCall};
use crate::run::{Journal, Lists, Omitted};
use crate::state::Stop;

/// A frame that takes longer than this to answer is left out of the look.
const FRAME_MS: u32 = 5000;
const PAUSE_POLL_MS: u32 = 100;

pub async fn answer(message: &str, sender: &Sender) -> String {
    serde_json::to_string(&serve(message, sender).await).unwrap_or_default()
}

async fn serve(message: &str, sender: &Sender) -> Result<Value, Halt> {
    let FromPage::<Box<Journal>> { epoch, call } =
        serde_json::from_str(message).map_err(|error| Halt::Broken(error.to_string()))?;
    let admit = || {
        let phase = session::live(|session| {
            let has_run = session.lease.epoch() == epoch && session.lease.is_held_by(&sender.document_id);
            has_run.then(|| session.lease.renew(session.log.now())).map(|()| session.phase)
        });
        phase.flatten().ok_or(Halt::Superseded)
    };
    // A pause holds the loop between actions, never in the middle of one.
    while admit()? == Phase::Paused && matches!(call, PageCall::Checkpoint(..)) {
        chrome::sleep(PAUSE_POLL_MS).await;
    }
    let reply = match call {
        PageCall::News { heard, reply } => reply.with(session::live(|it| it.news(heard)).ok_or(Halt::Superseded)?),
        PageCall::Checkpoint(run, omitted, reply) => {
            return checkpoint(*run, omitted).await.map(|done| reply.with(done)).map_err(Halt::Broken);
        }
        PageCall::Input { frame, input, reply } => reply.with(input::give(frame, input).await),
        PageCall::Frames(reply) => reply.with(frames::list().await.into_iter().map(|(info, _)| info).collect()),
        PageCall::Snapshots { frames, selectors, is_thorough, reply } => {
            let call = |frame| (frame, FrameCall::Snapshot { frame, selectors: selectors.clone(), is_thorough });
            reply.with(frames::ask_each(frames.into_iter().map(call).collect(), FRAME_MS).await)
        }
        // These two would hand one frame's passwords, or the worker's secrets, to another.
        PageCall::Frame { call: FrameCall::Values(_) | FrameCall::Synthesize(_), .. } => {
            return Err(Halt::Broken("not the loop's call to make".into()));
        }
        PageCall::Frame { frame, call, reply } => {
            // A frame that went while it was being clicked has acted on the click.
            let lost = if matches!(call, FrameCall::Disarm) { Contact::Unconfirmed } else { Contact::Missed };
            reply.with(frames::ask(frame, call, FRAME_MS).await.unwrap_or(FrameReply::Contact(lost)))
        }
        PageCall::Holds { fields, text, reply } => {
            let held = frames::ask(fields.first().map_or(0, |it| it.frame), FrameCall::Values(fields), FRAME_MS).await;
            reply.with(matches!(held, Some(FrameReply::Text(held)) if same_value(&held, &input::reveal(&text))))
        }
        PageCall::Conceal { secrets, mut texts, reply } => {
            for name in secrets {
                session::with(|session| texts.iter_mut().for_each(|text| session.secrets.conceal(&name, text)));
            }
            reply.with(texts)
        }
        PageCall::Capture { witness, screen, reply } => reply.with(capture::capture(&witness, &screen).await),
        PageCall::Consult { briefing, screen, reply } => reply.with(model::consult(&briefing, screen).await),
        PageCall::Serve { order, shown, screen, reply } => reply.with(orders::serve(order, shown, screen).await),
        PageCall::Ask(question, reply) => reply.with(approval::ask(question).await),
        PageCall::SwitchTab(reply) => {
            navigation::switch();
            reply.with(())
        }
        PageCall::Fail(reason, reply) => {
            lifecycle::end(Stop::Failed(reason));
            reply.with(())
        }
    };
    admit().map(|_| reply)
}

async fn checkpoint(mut run: Journal, omitted: Omitted) -> Result<(), String> {
    let has_ended = run.has_ended();
    let draft = session::live(|session| {
        session.log.forget_up_to(run.heard());
        run.restore(session.run.replace_lists(Lists::default()), omitted);
        session.run = run;
        session.options.is_hosted.then(|| session.report(omitted.trace))
    });
    if has_ended {
        lifecycle::finish();
        return Ok(());
    }
    let (saved, kept) = (session::save(), unfinished::keep());
    clients::show_progress(omitted.trace);
    if let Some(draft) = draft.flatten() {
        clients::ask_host(HostRequest::Journal { draft: Box::new(draft) }).await?;
    }
    rehearsal::enforce().await?;
    saved.await?;
    kept.await;
    Ok(())
}
