//! The popup's last run, on disk for as long as it is neither complete nor dismissed. Closing the browser empties
//! `storage.session`, and the user must still hear what that run may have done.

use std::cell::Cell;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{lifecycle, review};
use crate::hosts::worker::chrome::{self, text};
use crate::hosts::worker::clients::macros::{explain, memory};
use crate::hosts::worker::session::{self, Session};
use crate::learn::RunRecord;
use crate::page::hash;
use crate::protocol::client::Phase;
use crate::state::Status;

const KEY: &str = "unfinished";
const VERSION: u32 = 1;
/// Of a run that is under way, since all of it is written again each time.
const MOST_STEPS: usize = 200;

#[derive(Serialize, Deserialize)]
struct Unfinished {
    version: u32,
    /// Its job's key in the record of what may have been sent.
    key: String,
    run: RunRecord,
}

thread_local! {
    static KEPT: Cell<u64> = const { Cell::new(0) };
}

/// The write begins at once. It is made only when the run has taken a step or heard of a write.
pub fn keep() -> impl Future<Output = ()> {
    let draft = |session: &mut Session| {
        let (key, id) = session.review.entry().cloned()?;
        let mut report = session.report(session.run.steps_taken().saturating_sub(MOST_STEPS));
        if session.phase != Phase::Finished {
            report = report.cut_short(Status::Cancelled, "the browser was closed during the run".into());
        }
        report.screenshot = None;
        let answers: Vec<_> = report.writes.iter().map(|write| write.answer as u8).collect();
        let state = hash((&id, session.run.steps_taken(), &report.in_doubt, answers, &report.reason));
        (KEPT.replace(state) != state).then(|| Unfinished {
            version: VERSION,
            key,
            run: review::record_of(session, id, report),
        })
    };
    let write = session::with(draft).flatten().map(|unfinished| match unfinished.run.report.status {
        Status::Complete => chrome::call("storage.local.remove", json!([KEY])),
        _ => {
            chrome::call("storage.local.set", json!([{ KEY: serde_json::to_string(&unfinished).unwrap_or_default() }]))
        }
    });
    async {
        if let Some(write) = write {
            let _ = write.await;
        }
    }
}

pub fn forget() {
    chrome::tell("storage.local.remove", json!([KEY]));
}

/// For a worker that wakes with no run under way: puts that run on record, and shows it if nothing else is shown.
pub async fn recover() {
    chrome::tell("storage.local.setAccessLevel", json!([{ "accessLevel": "TRUSTED_CONTEXTS" }]));
    let stored = chrome::call("storage.local.get", json!([KEY])).await.unwrap_or_default();
    let Ok(Unfinished { version: VERSION, key, run }) = serde_json::from_str(text(&stored[KEY])) else { return };
    let record = async {
        let memory = memory().await?;
        if memory.run(&run.id).await.map_err(explain)?.is_none() && !session::is_live() {
            // Only the end of a long run was kept, which cannot say that the rest is safe to repeat.
            if run.report.trace.first().is_none_or(|first| first.step == 1) {
                memory.settle_run(&key, &run.id, &(&run.report).into(), true).await.map_err(explain)?;
            }
            memory.record_run(run.clone()).await.map_err(explain)?;
        }
        Ok::<_, String>(())
    };
    let _ = record.await;
    if session::with(|_| ()).is_none() {
        session::replace(Some(Session::of_record(run)));
        drop(session::save());
        lifecycle::announce();
    }
}
