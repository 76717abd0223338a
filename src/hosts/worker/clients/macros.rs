//! The saved macros, as the popup manages them.

use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use crate::hosts::worker::run::lifecycle;
use crate::hosts::worker::tab::scripts;
use crate::hosts::worker::{chrome, clients};
use crate::learn::Choice;
use crate::protocol::client::{MacroCall, Start, WorkerMessage};
use crate::protocol::page::{FrameCall, ToPage};
use crate::services::memory::{Imported, Memory};
use crate::services::store::IndexedDbStore;
use crate::task::Verb;

const POINTED: &str = "pointed";
const SCRIPT_MS: u32 = 15_000;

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
        MacroCall::Edit { edit, may_replace } => saved(memory.edit_macro(*edit, may_replace).await.map_err(explain)?),
        MacroCall::Point { tab, verb } => point(tab, verb).await?,
        MacroCall::TakePointed => {
            let stored = chrome::call("storage.session.get", json!([POINTED])).await?;
            chrome::tell("storage.session.remove", json!([POINTED]));
            WorkerMessage::Pointed { outcome: serde_json::from_value(stored[POINTED].clone()).ok() }
        }
        MacroCall::Export => WorkerMessage::Exported { json: memory.export().await.map_err(explain)? },
        MacroCall::Import { json } => {
            let Imported { added, replaced, expired } = memory.import(&json).await.map_err(explain)?;
            WorkerMessage::Imported { added, replaced, expired }
        }
    })
}

/// The answer to a save, which another macro's goal may have stood in the way of.
pub fn saved(taken: Option<String>) -> WorkerMessage {
    taken.map_or(WorkerMessage::Done, |goal| WorkerMessage::Taken { goal })
}

/// A click on the page closes the toolbar's popup, so the outcome waits in storage, and the popup is opened again.
async fn point(tab: i32, verb: Verb) -> Result<WorkerMessage, String> {
    lifecycle::workable_url(tab).await?;
    let document = chrome::top_document(tab).await?.document_id;
    // It answers once the script is there, and so the click that follows cannot come too soon.
    scripts::ask_top(tab, &document, |reply| ToPage::Frame(FrameCall::Disarm, reply), SCRIPT_MS).await?;
    chrome::tell("storage.session.remove", json!([POINTED]));
    spawn_local(chrome::kept_awake(async move {
        let pointed = scripts::ask_top(tab, &document, |reply| ToPage::Point(verb, reply), 0).await;
        let outcome = pointed.unwrap_or_else(|_| Err("The page changed before anything was pointed at.".into()));
        let _ = chrome::call("storage.session.set", json!([{ POINTED: outcome }])).await;
        if clients::has_viewers() {
            clients::tell_viewers(&WorkerMessage::Pointed { outcome: Some(outcome) });
        } else {
            chrome::tell("action.openPopup", json!([]));
        }
    }));
    Ok(WorkerMessage::Done)
}

/// The secrets and files that a task needs, with those of the macro that would serve its goal.
pub async fn needs(task: String, tab: i32) -> Result<WorkerMessage, String> {
    let (mut task, _) = lifecycle::read_task(&Start { task, tab: Some(tab), ..Start::default() }).await?;
    let mut files = task.files();
    if let (Some(goal), []) = (&task.goal, &task.steps[..])
        && let Some(known) = memory().await?.macro_for(&task.origins[0], goal).await.map_err(explain)?
    {
        task.declare_secrets(known.secrets.keys());
        files.extend(known.recall(&task, Choice::Person).into_iter().flat_map(|recalled| recalled.files));
    }
    Ok(WorkerMessage::Needs { files, secrets: task.secrets.into_keys().collect() })
}
