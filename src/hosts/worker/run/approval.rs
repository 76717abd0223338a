//! Asking the user to approve a risky action, or to do something during a pause.

use super::lifecycle;
use crate::hosts::worker::{chrome, session};
use crate::run::Ask;
use crate::services::Redactor;

const ANSWER_POLL_MS: u32 = 100;

/// Shows the question to every client, with the run's clock stopped, until one answers. An approval is for one
/// document. A pause outlasts it, and its answer waits for the loop in the next.
pub async fn ask(mut question: Ask) -> bool {
    let is_pause = question.is_pause;
    let begun = session::live(|session| {
        let (redactor, dialogue) =
            (Redactor::for_records(&session.secrets.masks, session.run.task()), &mut session.dialogue);
        question.stake.texts_mut().chain([&mut question.text]).for_each(|text| redactor.redact(text));
        let is_new = !is_pause || (dialogue.question.is_none() && dialogue.answer.is_none());
        if is_new {
            (dialogue.question, dialogue.answer) = (Some(question), None);
        }
        (session.lease.epoch(), is_new)
    });
    let Some((epoch, is_new)) = begun else { return false };
    if is_new {
        lifecycle::set_paused(true);
    }
    loop {
        match session::live(|it| (it.lease.epoch() == epoch).then(|| it.dialogue.answer.take())).flatten() {
            Some(None) => chrome::sleep(ANSWER_POLL_MS).await,
            Some(Some(answer)) => return answer,
            None if is_pause => return false,
            None => {
                close();
                session::with(|session| session.dialogue.answer = None);
                return false;
            }
        }
    }
}

pub fn answer(is_approved: bool) {
    let is_asked = session::live(|it| it.dialogue.question.as_ref().map(|_| it.dialogue.answer = Some(is_approved)));
    if is_asked.flatten().is_some() { close() } else { lifecycle::announce() }
}

/// A person is at work in the page.
pub fn is_pausing() -> bool {
    session::live(|session| session.dialogue.question.as_ref().is_some_and(|it| it.is_pause)) == Some(true)
}

fn close() {
    session::with(|session| session.dialogue.question = None);
    lifecycle::set_paused(false);
}
