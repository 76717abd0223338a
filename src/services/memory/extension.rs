//! The extension's memory.

use serde::{Deserialize, Serialize};

use super::transaction::{self, Stored};
use super::{ApprovalKey, Memory};
use crate::services::clock;
use crate::services::store::{IndexedDbStore, StoreError};

const DATABASE: &str = "surefoot";
const APPROVAL: &str = "approval";

/// The database belongs to the extension's origin, which no page or content script has, so the key can lie in it.
#[derive(Serialize, Deserialize)]
struct LocalKey {
    key: ApprovalKey,
}

impl Stored for LocalKey {
    const KIND: &'static str = "key";
}

impl Memory<IndexedDbStore> {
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
