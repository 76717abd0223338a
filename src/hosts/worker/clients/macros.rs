//! The saved macros, as the popup manages them.

use crate::hosts::worker::run::lifecycle;
use crate::protocol::client::{MacroCall, WorkerMessage};
use crate::services::memory::{Imported, Memory};
use crate::services::store::IndexedDbStore;

pub fn explain(error: impl std::fmt::Display) -> String {
    error.to_string()
}

pub async fn memory() -> Result<Memory<IndexedDbStore>, String> {
    Memory::open().await.map_err(explain)
}

pub async fn serve(call: MacroCall) -> Result<WorkerMessage, String> {
    let memory = memory().await?;
    Ok(match call {
        MacroCall::List => {
            WorkerMessage::Macros { macros: memory.macros().await.map_err(explain)?.iter().map(Into::into).collect() }
        }
        MacroCall::Forget { id } => memory.forget(&id).await.map(|_| WorkerMessage::Done).map_err(explain)?,
        MacroCall::Export => WorkerMessage::Exported { json: memory.export().await.map_err(explain)? },
        MacroCall::Import { json } => {
            let Imported { added, replaced, expired } = memory.import(&json).await.map_err(explain)?;
            WorkerMessage::Imported { added, replaced, expired }
        }
    })
}

/// The secrets and files that a task needs, with those of the macro that would serve its goal.
pub async fn needs(json: &str, tab: i32) -> Result<WorkerMessage, String> {
    let (mut task, _) = lifecycle::read_task(json, Some(tab)).await?;
    let mut files = task.files();
    if let (Some(goal), []) = (&task.goal, &task.steps[..])
        && let Some(known) = memory().await?.macro_for(&task.origins[0], goal).await.map_err(explain)?
    {
        task.declare_secrets(known.secrets.keys());
        files.extend(known.recall(&task, None).into_iter().flat_map(|recalled| recalled.files));
    }
    Ok(WorkerMessage::Needs { files, secrets: task.secrets.into_keys().collect() })
}
