//! The store in IndexedDB: one object store, keyed by kind and key, with an index on the expiry time.

use idb::event::VersionChangeEvent;
use idb::{
    Database, DatabaseEvent, Error, Factory, KeyPath, KeyRange, ObjectStore, ObjectStoreParams, TransactionMode,
};
use js_sys::Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use super::{Change, Document, Place, STORE_VERSION, Store, StoreError};

const NAME: &str = "the extension's database";
const DOCUMENTS: &str = "documents";
const EXPIRY: &str = "expires_at";

pub struct IndexedDbStore(Database);

#[derive(Serialize, Deserialize)]
struct Row {
    kind: String,
    key: String,
    json: String,
    /// Without it, the row is not in the index.
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<f64>,
}

impl IndexedDbStore {
    pub async fn open(database: &str) -> Result<Self, StoreError> {
        let mut request = Factory::new()?.open(database, Some(STORE_VERSION))?;
        // If the layout cannot be made, the first use says so.
        request.on_upgrade_needed(|event| drop(lay_out(&event)));
        match request.await {
            Ok(database) => Ok(Self(database)),
            Err(Error::DomException(error)) if error.name() == "VersionError" => {
                Err(StoreError::Newer { what: NAME.into() })
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Answers once the transaction has committed. `work` may await only its requests, or it commits early.
    async fn transact<T>(
        &self,
        mode: TransactionMode,
        work: impl AsyncFnOnce(&ObjectStore) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let transaction = self.0.transaction(&[DOCUMENTS], mode)?;
        match work(&transaction.object_store(DOCUMENTS)?).await {
            Ok(outcome) if mode == TransactionMode::ReadOnly => Ok(outcome),
            Ok(outcome) => {
                let is_committed = transaction.await?.is_committed();
                is_committed.then_some(outcome).ok_or(StoreError::failed(NAME, "a write failed; the disk may be full"))
            }
            Err(error) => {
                // This fails only when the browser has aborted it already.
                let _ = transaction.abort();
                Err(error)
            }
        }
    }
}

/// An open connection would hold up a later version's upgrade.
impl Drop for IndexedDbStore {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn lay_out(event: &VersionChangeEvent) -> Result<(), Error> {
    let mut params = ObjectStoreParams::new();
    params.key_path(Some(KeyPath::new_array(["kind", "key"])));
    let documents = event.database()?.create_object_store(DOCUMENTS, params)?;
    documents.create_index(EXPIRY, KeyPath::new_single(EXPIRY), None).map(drop)
}

fn key_of(Place { kind, key }: &Place) -> JsValue {
    Array::of2(&(*kind).into(), &key.into()).into()
}

async fn select(documents: &ObjectStore, place: &Place) -> Result<Option<String>, StoreError> {
    documents.get(key_of(place))?.await?.map(|row| Ok(read_row(row)?.json)).transpose()
}

fn read_row(row: JsValue) -> Result<Row, StoreError> {
    serde_wasm_bindgen::from_value(row).map_err(|error| StoreError::failed(NAME, error))
}

fn write_row(Place { kind, key }: &Place, Document { json, expires_at }: &Document) -> Result<JsValue, StoreError> {
    let expires_at = expires_at.map(|time| time as f64);
    let row = Row { kind: (*kind).into(), key: key.clone(), json: json.clone(), expires_at };
    serde_wasm_bindgen::to_value(&row).map_err(|error| StoreError::failed(NAME, error))
}

impl Store for IndexedDbStore {
    async fn get(&self, place: &Place) -> Result<Option<String>, StoreError> {
        self.transact(TransactionMode::ReadOnly, async |documents| select(documents, place).await).await
    }

    async fn list(&self, kind: &str) -> Result<Vec<(String, String)>, StoreError> {
        // An array sorts after every string.
        let (first, last) = (Array::of1(&kind.into()), Array::of2(&kind.into(), &Array::new()));
        let range = KeyRange::bound(&first, &last, None, None)?;
        self.transact(TransactionMode::ReadOnly, async |documents| {
            let rows = documents.get_all(Some(range.into()), None)?.await?;
            rows.into_iter().map(|row| read_row(row).map(|row| (row.key, row.json))).collect()
        })
        .await
    }

    async fn commit(&self, change: &Change) -> Result<bool, StoreError> {
        self.transact(TransactionMode::ReadWrite, async |documents| {
            for (place, json) in &change.reads {
                if select(documents, place).await? != *json {
                    return Ok(false);
                }
            }
            for (place, document) in &change.writes {
                match document {
                    Some(document) => drop(documents.put(&write_row(place, document)?, None)?.await?),
                    None => documents.delete(key_of(place))?.await?,
                }
            }
            Ok(true)
        })
        .await
    }

    async fn remove_expired(&self, now: u64) -> Result<(), StoreError> {
        let range = KeyRange::upper_bound(&(now as f64).into(), None)?;
        self.transact(TransactionMode::ReadWrite, async |documents| {
            for key in documents.index(EXPIRY)?.get_all_keys(Some(range.into()), None)?.await? {
                documents.delete(key)?.await?;
            }
            Ok(())
        })
        .await
    }
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        Self::failed(NAME, error)
    }
}
