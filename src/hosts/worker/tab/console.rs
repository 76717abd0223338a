//! The errors in a page's console, for an outside client. Frames from origins that are not listed are not heard.

use serde::{Deserialize, Serialize};

use crate::hosts::worker::chrome::cdp::{Event, Exception, RemoteObject, Target};
use crate::hosts::worker::session;
use crate::learn::shorten;

const MOST_ERRORS: usize = 5;
const LONGEST_ERROR: usize = 200;

#[derive(Default, Serialize, Deserialize)]
pub struct Console {
    contexts: Vec<u64>,
    /// They have passed the redactor.
    pub errors: Vec<String>,
}

pub fn on_event(source: &Target, event: Event) {
    let console = |work: &dyn Fn(&mut Console)| session::tab(source.tab_id, |tab| work(&mut tab.console)).unwrap_or(());
    let (context, words) = match event {
        Event::ContextsCleared(_) => return console(&|console| *console = Console::default()),
        Event::ContextCreated { context } => {
            let is_listed = session::live(|session| session.run.task().lists_origin(&context.origin)) == Some(true);
            return console(&|console| console.contexts.extend(is_listed.then_some(context.id)));
        }
        Event::Logged { r#type, args, execution_context_id } if r#type == "error" => {
            (execution_context_id, args.iter().map(words_of).collect())
        }
        Event::Thrown { exception_details: Exception { text, exception, execution_context_id } } => {
            (execution_context_id, vec![text, words_of(&exception)])
        }
        _ => return,
    };
    let Some(text) = session::live(|session| session.secrets.redactor().redacted(words.join(" "))) else { return };
    // The stack is left out, since its addresses may hold tokens.
    let mut error = text.split("\n    at ").next().unwrap_or_default().trim().replace(char::is_control, " ");
    shorten(&mut error, LONGEST_ERROR);
    console(&|Console { contexts, errors }| {
        if contexts.contains(&context) && !errors.contains(&error) {
            errors.push(error.clone());
            errors.drain(..errors.len().saturating_sub(MOST_ERRORS));
        }
    })
}

fn words_of(object: &RemoteObject) -> String {
    object.value.as_str().or(object.description.as_deref()).unwrap_or_default().into()
}
