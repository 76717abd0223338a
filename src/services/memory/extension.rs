//! The extension's memory.

use serde::{Deserialize, Serialize};

use super::transaction::{self, Stored};
use super::{ApprovalKey, Memory};
use crate::protocol::review::{Judging, ModelRole, TraceSettings};
use crate::services::clock;
use crate::services::model::ModelSettings;
use crate::services::store::{IndexedDbStore, StoreError};

const DATABASE: &str = "surefoot";
const RUNS: &str = "runs";
const APPROVAL: &str = "approval";

/// The database belongs to the extension's origin, which no page or content script has, so the key can lie in it.
#[derive(Serialize, Deserialize)]
struct LocalKey {
    key: ApprovalKey,
}

impl Stored for LocalKey {
    const KIND: &'static str = "key";
}

#[derive(Serialize, Deserialize)]
struct StoredModel {
    settings: Option<ModelSettings>,
}

impl Stored for StoredModel {
    const KIND: &'static str = "model";
}

#[derive(Serialize, Deserialize)]
struct StoredJudging {
    judging: Judging,
}

impl Stored for StoredJudging {
    const KIND: &'static str = "judging";
}

#[derive(Serialize, Deserialize)]
struct StoredTraces {
    settings: Option<TraceSettings>,
}

impl Stored for StoredTraces {
    const KIND: &'static str = "traces";
}

fn key_of(role: ModelRole) -> &'static str {
    match role {
        ModelRole::Planner => "planner",
        ModelRole::Judge => "judge",
    }
}

impl Memory<IndexedDbStore> {
    pub async fn model_settings(&self, role: ModelRole) -> Result<Option<ModelSettings>, StoreError> {
        Ok(transaction::get::<StoredModel>(&self.store, key_of(role)).await?.and_then(|stored| stored.settings))
    }

    pub async fn set_model_settings(&self, role: ModelRole, settings: Option<ModelSettings>) -> Result<(), StoreError> {
        self.set(key_of(role), StoredModel { settings }).await
    }

    pub async fn judging(&self) -> Result<Judging, StoreError> {
        Ok(transaction::get::<StoredJudging>(&self.store, RUNS).await?.map(|stored| stored.judging).unwrap_or_default())
    }

    pub async fn set_judging(&self, judging: Judging) -> Result<(), StoreError> {
        self.set(RUNS, StoredJudging { judging }).await
    }

    pub async fn trace_settings(&self) -> Result<Option<TraceSettings>, StoreError> {
        Ok(transaction::get::<StoredTraces>(&self.store, RUNS).await?.and_then(|stored| stored.settings))
    }

    pub async fn set_trace_settings(&self, settings: Option<TraceSettings>) -> Result<(), StoreError> {
        self.set(RUNS, StoredTraces { settings }).await
    }

    async fn set<T: Stored>(&self, key: &str, setting: T) -> Result<(), StoreError> {
        transaction::update(&self.store, async |transaction| {
            transaction.claim::<T>(key).await?;
            transaction.put(key, &setting, None);
            Ok(())
        })
        .await
    }

    /// Cheap enough to call for each use, so a worker that may be stopped need not keep it.
    pub async fn open() -> Result<Self, StoreError> {
        let store = IndexedDbStore::open(DATABASE).await?;
        let key = transaction::update(&store, async |transaction| {
            if let Some(LocalKey { key }) = transaction.get(APPROVAL).await? {
                return Ok(key);
            }
            let key = ApprovalKey::random()
                .map_err(|error| StoreError::Failed { store: "the approval key".into(), cause: error.to_string() })?;
            transaction.put(APPROVAL, &LocalKey { key: key.clone() }, None);
            Ok(key)
        });
        let key = key.await?;
        Ok(Self::new(store, key, clock::unix_ms))
    }
}
