//! Typed, versioned documents over a [`Store`], and changes that start again when another writer came between.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::services::store::{Change, Document, Place, Store, StoreError};

/// Each conflict means that another writer succeeded, so this is reached only by a fault.
const MAX_ATTEMPTS: u32 = 1000;

/// Stored as a JSON object, with `version` before its own keys.
pub trait Stored: Serialize + DeserializeOwned {
    const KIND: &'static str;
    const VERSION: u32 = 1;
}

#[derive(Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub struct Transaction<'a, S> {
    store: &'a S,
    change: Change,
}

pub async fn get<T: Stored>(store: &impl Store, key: &str) -> Result<Option<T>, StoreError> {
    store.get(&place::<T>(key)).await?.map(|json| decode(key, &json)).transpose()
}

pub async fn list<T: Stored>(store: &impl Store) -> Result<Vec<T>, StoreError> {
    store.list(T::KIND).await?.iter().map(|(key, json)| decode(key, json)).collect()
}

/// Runs `work` until its writes commit with all that it read unchanged.
pub async fn update<S: Store, T>(
    store: &S,
    work: impl AsyncFn(&mut Transaction<S>) -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    for _ in 0..MAX_ATTEMPTS {
        let mut transaction = Transaction { store, change: Change::default() };
        let outcome = work(&mut transaction).await?;
        if transaction.change.writes.is_empty() || store.commit(&transaction.change).await? {
            return Ok(outcome);
        }
    }
    Err(StoreError::Contended)
}

impl<S: Store> Transaction<'_, S> {
    pub async fn get<T: Stored>(&mut self, key: &str) -> Result<Option<T>, StoreError> {
        let json = self.store.get(&place::<T>(key)).await?;
        self.change.reads.push((place::<T>(key), json.clone()));
        json.map(|json| decode(key, &json)).transpose()
    }

    /// Whether there is a document to replace. A damaged one may be replaced; a newer version's may not.
    pub async fn claim<T: Stored>(&mut self, key: &str) -> Result<bool, StoreError> {
        match self.get::<T>(key).await {
            Err(StoreError::Damaged { .. }) => Ok(true),
            found => found.map(|document| document.is_some()),
        }
    }

    pub fn put<T: Stored>(&mut self, key: &str, content: &T, expires_at: Option<u64>) {
        let json = serde_json::to_string(&Versioned { version: T::VERSION, content }).expect("documents are objects");
        self.change.writes.push((place::<T>(key), Some(Document { json, expires_at })));
    }

    pub fn delete<T: Stored>(&mut self, key: &str) {
        self.change.writes.push((place::<T>(key), None));
    }
}

fn place<T: Stored>(key: &str) -> Place {
    Place { kind: T::KIND, key: key.into() }
}

fn decode<T: Stored>(key: &str, json: &str) -> Result<T, StoreError> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let damaged =
        |error: serde_json::Error| StoreError::Damaged { kind: T::KIND, key: key.into(), cause: error.to_string() };
    if serde_json::from_str::<Header>(json).map_err(damaged)?.version > T::VERSION {
        return Err(StoreError::Newer { what: format!("the stored {} {key}", T::KIND) });
    }
    serde_json::from_str(json).map_err(damaged)
}
