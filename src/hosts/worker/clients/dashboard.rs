//! The dashboard's calls: answered from the extension's memory, or passed on to `surefoot dashboard`.

use serde_json::json;

use super::macros::{explain, memory};
use crate::hosts::worker::tab::preview;
use crate::hosts::worker::{chrome, clients, session};
use crate::protocol::client::{HostReply, HostRequest};
use crate::protocol::dashboard::{DashboardAnswer, DashboardCall, LiveRun, Preview};
use crate::services::Redactor;
use crate::services::dashboard::{self, Host};
use crate::services::memory::Memory;
use crate::services::store::{IndexedDbStore, StoreError};

/// In `storage.session`, so that a worker that was stopped does not answer from the wrong memory.
const IS_HOSTED_KEY: &str = "is_dashboard_hosted";
/// For the run of a command line that is attached, which this memory will have no record of.
const HOSTED_ID: &str = "hosted";

struct Extension<'a>(&'a Memory<IndexedDbStore>);

pub async fn leave_to_host() -> Result<(), String> {
    chrome::call("storage.session.set", json!([{ IS_HOSTED_KEY: true }])).await.map(drop).map_err(explain)
}

pub async fn serve(call: DashboardCall) -> Result<DashboardAnswer, String> {
    if chrome::call("storage.session.get", json!([IS_HOSTED_KEY])).await?[IS_HOSTED_KEY] == true {
        return match clients::ask_host(HostRequest::Dashboard { call }).await? {
            HostReply::Dashboard { answer } => Ok(answer),
            _ => Err("the command line did not answer".into()),
        };
    }
    let memory = memory().await?;
    dashboard::answer(&memory, &Extension(&memory), call).await.map_err(explain)
}

impl Host for Extension<'_> {
    fn memory_name(&self) -> Option<String> {
        None
    }

    fn live_runs(&self) -> Vec<LiveRun> {
        Vec::from_iter(session::live(|session| {
            let (view, (goal, _), task) = (session.view(), session.caption(), session.run.task());
            let params = Redactor::for_records(&session.secrets.masks, task).params(task);
            // A pause moves the run's clock, and not the times of its steps.
            let by_clock = chrome::unix_ms() - u64::from(session.log.now());
            let started_at = view.report.trace.first().map_or(by_clock, |first| first.ts.min(by_clock));
            let (url, phase, question, report) = (view.url, view.phase, view.question, view.report);
            LiveRun {
                id: session.review.entry().map_or(HOSTED_ID, |(_, id)| id).into(),
                goal,
                params,
                url,
                started_at,
                phase,
                question,
                report,
                turns: session.dialogue.turns.clone(),
            }
        }))
    }

    async fn preview(&self, _: &str) -> Preview {
        preview::take().await
    }

    async fn screenshot(&self, id: &str) -> Result<Option<String>, StoreError> {
        self.0.screenshot(id).await
    }
}
