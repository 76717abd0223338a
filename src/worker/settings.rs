//! The model's settings and the retention of runs. They lie in the extension's own database, which no content script
//! can open.

use std::rc::Rc;

use serde_json::json;

use super::chrome;
use super::counsel::KEEP_ALIVE_MS;
use super::library::{explain, memory};
use crate::protocol::client::{SettingsCall, WorkerMessage};
use crate::services::memory::Retention;
use crate::services::model::{Model, ModelSettings};

pub async fn model() -> Result<Option<Model>, String> {
    let stored = memory().await?.model_settings().await.map_err(explain)?;
    stored.as_ref().map(Model::new).transpose().map_err(explain)
}

pub async fn serve(call: SettingsCall) -> Result<WorkerMessage, String> {
    let memory = memory().await?;
    let stored = async || memory.model_settings().await.map_err(explain);
    match call {
        SettingsCall::Read => {}
        SettingsCall::SetModel { model } => {
            let model = with_kept_key(model, stored().await.unwrap_or_default());
            Model::new(&model).map_err(explain)?;
            memory.set_model_settings(Some(model)).await.map_err(explain)?;
        }
        SettingsCall::TestModel { model } => test(&with_kept_key(model, stored().await?)).await?,
        SettingsCall::RemoveModel => memory.set_model_settings(None).await.map_err(explain)?,
        SettingsCall::SetRetention { run_days, step_days } => {
            memory.set_retention(Retention { run_days, step_days }).await.map_err(explain)?;
            memory.prune(chrome::unix_ms()).await.map_err(explain)?;
        }
    }
    let Retention { run_days, step_days } = memory.retention().await.map_err(explain)?;
    Ok(WorkerMessage::Settings { model: stored().await?.map(Into::into), run_days, step_days })
}

/// The stored key goes only to the server that it was given for.
fn with_kept_key(given: ModelSettings, stored: Option<ModelSettings>) -> ModelSettings {
    let kept = stored.filter(|stored| (stored.provider, &stored.url) == (given.provider, &given.url));
    ModelSettings { key: given.key.or(kept.and_then(|kept| kept.key)), ..given }
}

async fn test(settings: &ModelSettings) -> Result<(), String> {
    let testing = Rc::new(());
    let watched = Rc::downgrade(&testing);
    wasm_bindgen_futures::spawn_local(async move {
        while watched.strong_count() > 0 {
            chrome::tell("runtime.getPlatformInfo", json!([]));
            chrome::sleep(KEEP_ALIVE_MS).await;
        }
    });
    Model::new(settings).map_err(explain)?.test().await.map_err(explain)
}
