//! The session in `storage.session`, where it outlives the worker.

use std::cell::RefCell;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Session;
use crate::hosts::worker::chrome::{self, text};
use crate::protocol::client::Phase;
use crate::run::{Lists, Omitted};

/// The session with its run abridged, and the lists that complete it, which are seldom written.
const SESSION: &str = "session";
const LISTS: &str = "lists";
/// The lists are written again once the run has this many items that they have not.
const MOST_NEW_ITEMS: usize = 100;

thread_local! {
    static KEPT: RefCell<Lists> = RefCell::default();
}

pub async fn load() -> Option<Session> {
    let stored = chrome::call("storage.session.get", json!([[SESSION, LISTS]])).await.ok()?;
    let (mut session, omitted): (Session, Omitted) = read(&stored[SESSION])?;
    let kept: Lists = read(&stored[LISTS]).unwrap_or_default();
    session.run.restore(kept.clone(), omitted);
    KEPT.set(kept);
    Some(session)
}

fn read<T: DeserializeOwned>(stored: &Value) -> Option<T> {
    serde_json::from_str(text(stored)).ok()
}

/// What to set, all at once.
pub fn entries(session: Option<&mut Session>) -> Value {
    let session = match session {
        Some(session) if session.phase != Phase::Finished => session,
        over => {
            KEPT.take();
            let remains = over.map(|session| to_text(&(session.remains(), Omitted::default())));
            return json!({ SESSION: remains, LISTS: null });
        }
    };
    KEPT.with_borrow_mut(|kept| {
        let whole = session.run.replace_lists(Lists::default());
        let (mut omitted, mut ends) = whole.beyond(kept);
        let mut entries = json!({});
        if ends.items() > MOST_NEW_ITEMS {
            kept.amend(omitted, ends);
            entries[LISTS] = to_text(kept).into();
            (omitted, ends) = whole.beyond(kept);
        }
        session.run.replace_lists(ends);
        entries[SESSION] = to_text(&(&session, omitted)).into();
        session.run.replace_lists(whole);
        entries
    })
}

fn to_text(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
