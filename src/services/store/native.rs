//! Either of the command line's stores.

use super::{Change, Place, RedisStore, SqliteStore, Store, StoreError};

/// Both block the thread while they work, which is normally for milliseconds.
pub enum NativeStore {
    Sqlite(Box<SqliteStore>),
    Redis(Box<RedisStore>),
}

impl Store for NativeStore {
    async fn get(&self, place: &Place) -> Result<Option<String>, StoreError> {
        match self {
            Self::Sqlite(store) => store.get(place).await,
            Self::Redis(store) => store.get(place).await,
        }
    }

    async fn list(&self, kind: &str) -> Result<Vec<(String, String)>, StoreError> {
        match self {
            Self::Sqlite(store) => store.list(kind).await,
            Self::Redis(store) => store.list(kind).await,
        }
    }

    async fn commit(&self, change: &Change) -> Result<bool, StoreError> {
        match self {
            Self::Sqlite(store) => store.commit(change).await,
            Self::Redis(store) => store.commit(change).await,
        }
    }

    async fn remove_expired(&self, now: u64) -> Result<(), StoreError> {
        match self {
            Self::Sqlite(store) => store.remove_expired(now).await,
            Self::Redis(store) => store.remove_expired(now).await,
        }
    }

    async fn flush(&self) {
        if let Self::Redis(store) = self {
            store.flush().await
        }
    }
}
