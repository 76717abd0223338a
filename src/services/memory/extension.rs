//! The extension's memory.

use serde::{Deserialize, Serialize};

use super::transaction::{self, Stored};
use super::{ApprovalKey, Memory};
use crate::services::clock;
use crate::services::model::ModelSettings;
use crate::services::store::{IndexedDbStore, StoreError};

const DATABASE: &str = "surefoot";
const PLANNER: &str = "planner";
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

impl Memory<IndexedDbStore> {
    pub async fn model_settings(&self) -> Result<Option<ModelSettings>, StoreError> {
        Ok(transaction::get::<StoredModel>(&self.store, PLANNER).await?.and_then(|stored| stored.settings))
    }

    pub async fn set_model_settings(&self, settings: Option<ModelSettings>) -> Result<(), StoreError> {
        let stored = StoredModel { settings };
        transaction::update(&self.store, async |transaction| {
            transaction.claim::<StoredModel>(PLANNER).await?;
            transaction.put(PLANNER, &stored, None);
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
