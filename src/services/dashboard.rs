//! The dashboard's calls, over any memory.

use super::memory::{EditFailure, Memory, RuleFailure};
use super::store::{Store, StoreError};
use crate::protocol::dashboard::{DashboardAnswer as Answer, DashboardCall as Call, LiveRun, Preview};

/// What the worker and the command line each keep in a way of their own.
#[allow(async_fn_in_trait, reason = "both hosts have one thread, so no future needs to be Send")]
pub trait Host {
    /// `None` for the extension's own.
    fn memory_name(&self) -> Option<String>;

    /// The oldest first.
    fn live_runs(&self) -> Vec<LiveRun>;

    async fn preview(&self, id: &str) -> Preview;

    /// Of a run on record: the PNG, in base64.
    async fn screenshot(&self, id: &str) -> Result<Option<String>, StoreError>;
}

#[derive(Debug, thiserror::Error)]
pub enum DashboardError {
    #[error("that run has expired")]
    NoSuchRun,
    #[error(transparent)]
    Rule(#[from] RuleFailure),
    #[error(transparent)]
    Edit(#[from] EditFailure),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub async fn answer(memory: &Memory<impl Store>, host: &impl Host, call: Call) -> Result<Answer, DashboardError> {
    Ok(match call {
        Call::Live => Answer::Live { memory: host.memory_name(), runs: host.live_runs() },
        Call::Preview { id } => Answer::Preview { preview: host.preview(&id).await },
        Call::Runs => {
            let mut runs = memory.runs().await?;
            for run in &mut runs {
                run.report.data.clear();
                run.stages.clear();
            }
            Answer::Runs { runs }
        }
        Call::Search { text } => {
            let found = memory.runs().await?.into_iter().filter(|run| run.mentions(&text));
            Answer::Search { ids: found.map(|run| run.id).collect() }
        }
        Call::Run { id } => Answer::Run { run: memory.run(&id).await?.map(Box::new) },
        Call::Screenshot { id } => {
            // An expired run's may not have been cleared away yet.
            let png = if memory.run(&id).await?.is_some() { host.screenshot(&id).await? } else { None };
            Answer::Screenshot { url: png.map(|png| format!("data:image/png;base64,{png}")) }
        }
        Call::Pin { id, is_pinned } => {
            memory.pin(&id, is_pinned).await?.then_some(Answer::Done).ok_or(DashboardError::NoSuchRun)?
        }
        Call::Macros => Answer::Macros { macros: memory.macros().await?.iter().map(Into::into).collect() },
        Call::EditMacro { edit, may_replace } => {
            memory.edit_macro(*edit, may_replace).await?.map_or(Answer::Done, |goal| Answer::Taken { goal })
        }
        Call::ForgetMacro { id } => memory.forget(&id).await.map(|_| Answer::Done)?,
        Call::Rules => Answer::Rules { rules: memory.rules().await? },
        Call::AddRule { site, text } => memory.add_rule(&site, &text).await.map(|_| Answer::Done)?,
        Call::EditRule { id, text } => memory.edit_rule(&id, &text).await.map(|_| Answer::Done)?,
        Call::DeleteRule { id } => memory.delete_rule(&id).await.map(|_| Answer::Done)?,
    })
}
