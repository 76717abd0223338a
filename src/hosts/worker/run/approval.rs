//! Asking the user to approve a risky action.

use super::lifecycle;
use crate::hosts::worker::{chrome, session};

const ANSWER_POLL_MS: u32 = 100;

/// Shows the question to every client, with the run's clock stopped, until one answers.
pub async fn ask(question: String) -> bool {
    let epoch = session::live(|session| {
        let question = session.secrets.redactor().redacted(question);
        (session.dialogue.question, session.dialogue.answer) = (Some(question), None);
        session.lease.epoch()
    });
    lifecycle::set_paused(true);
    let answer = loop {
        match session::live(|it| (Some(it.lease.epoch()) == epoch).then_some(it.dialogue.answer)).flatten() {
            Some(None) => chrome::sleep(ANSWER_POLL_MS).await,
            answer => break answer.flatten(),
        }
    };
    session::with(|session| session.dialogue.question = None);
    lifecycle::set_paused(false);
    answer == Some(true)
}
