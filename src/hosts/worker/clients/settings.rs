//! The settings of the models, the traces and the retention of runs. They lie in the extension's own database, which
//! no content script can open.

use super::macros::{explain, memory};
use crate::hosts::worker::chrome;
use crate::hosts::worker::chrome::kept_awake;
use crate::protocol::client::{SettingsCall, WorkerMessage};
use crate::protocol::review::ModelRole;
use crate::services::memory::Retention;
use crate::services::model::{Model, ModelSettings};
use crate::services::traces::{TraceSettings, Tracer};

pub async fn model(role: ModelRole) -> Result<Option<Model>, String> {
    let stored = memory().await?.model_settings(role).await.map_err(explain)?;
    stored.as_ref().map(Model::new).transpose().map_err(explain)
}

pub async fn tracer() -> Result<Option<Tracer>, String> {
    memory().await?.trace_settings().await.map_err(explain)?.as_ref().map(Tracer::new).transpose()
}

pub async fn serve(call: SettingsCall) -> Result<WorkerMessage, String> {
    let memory = memory().await?;
    let stored = async |role| memory.model_settings(role).await.map_err(explain);
    let with_key = async |model, role| {
        let own = with_kept_key(model, stored(role).await.unwrap_or_default());
        with_kept_key(own, stored(ModelRole::Planner).await.unwrap_or_default())
    };
    let stored_traces = async || memory.trace_settings().await.map_err(explain);
    match call {
        SettingsCall::Read => {}
        SettingsCall::SetModel { model, role } => {
            let model = with_key(model, role).await;
            Model::new(&model).map_err(explain)?;
            memory.set_model_settings(role, Some(model)).await.map_err(explain)?;
        }
        SettingsCall::TestModel { model, role } => {
            kept_awake(Model::new(&with_key(model, role).await).map_err(explain)?.test()).await.map_err(explain)?
        }
        SettingsCall::RemoveModel { role } => memory.set_model_settings(role, None).await.map_err(explain)?,
        SettingsCall::SetJudging { judging } => memory.set_judging(judging).await.map_err(explain)?,
        SettingsCall::SetTraces { traces } => {
            let traces = with_kept_secret(traces, stored_traces().await.unwrap_or_default());
            Tracer::new(&traces)?;
            memory.set_trace_settings(Some(traces)).await.map_err(explain)?;
        }
        SettingsCall::TestTraces { traces } => {
            Tracer::new(&with_kept_secret(traces, stored_traces().await?))?.test().await?
        }
        SettingsCall::RemoveTraces => memory.set_trace_settings(None).await.map_err(explain)?,
        SettingsCall::SetRetention { run_days, step_days } => {
            memory.set_retention(Retention { run_days, step_days }).await.map_err(explain)?;
            memory.prune(chrome::unix_ms()).await.map_err(explain)?;
        }
    }
    let Retention { run_days, step_days } = memory.retention().await.map_err(explain)?;
    Ok(WorkerMessage::Settings {
        model: stored(ModelRole::Planner).await?.map(Into::into),
        judge: stored(ModelRole::Judge).await?.map(Into::into),
        judging: memory.judging().await.map_err(explain)?,
        traces: stored_traces().await?.map(Into::into),
        run_days,
        step_days,
    })
}

/// The stored key goes only to the server that it was given for.
fn with_kept_key(given: ModelSettings, stored: Option<ModelSettings>) -> ModelSettings {
    let kept = stored.filter(|stored| (stored.provider, &stored.url) == (given.provider, &given.url));
    ModelSettings { key: given.key.or(kept.and_then(|kept| kept.key)), ..given }
}

fn with_kept_secret(given: TraceSettings, stored: Option<TraceSettings>) -> TraceSettings {
    let kept = stored.filter(|stored| (stored.weave.is_some(), &stored.url) == (given.weave.is_some(), &given.url));
    TraceSettings { secret: given.secret.or(kept.and_then(|kept| kept.secret)), ..given }
}
