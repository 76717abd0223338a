//! The model's settings. They lie in the extension's own database, which no content script can open.

use crate::services::memory::Memory;
use crate::services::model::Model;

pub async fn model() -> Result<Option<Model>, String> {
    let stored = async { Memory::open().await?.model_settings().await }.await.map_err(|error| error.to_string())?;
    stored.as_ref().map(Model::new).transpose().map_err(|error| error.to_string())
}
