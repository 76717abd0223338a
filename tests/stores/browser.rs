//! The services' browser half, as a wasm module of its own for `tests/browser/services.test.mjs`.
#![cfg(target_arch = "wasm32")]

mod suite;

use std::time::Duration;

use serde_json::json;
use suite::Backend;
use surefoot::services::clock::unix_ms;
use surefoot::services::memory::Memory;
use surefoot::services::model::{Model, ModelSettings, Prompt};
use surefoot::services::store::IndexedDbStore;
use wasm_bindgen::prelude::*;

struct Database(String);

impl Backend for Database {
    type Store = IndexedDbStore;

    async fn open(&self) -> IndexedDbStore {
        IndexedDbStore::open(&self.0).await.unwrap()
    }
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

macro_rules! as_exports {
    ($($case:ident,)*) => {
        #[wasm_bindgen]
        pub fn cases() -> Vec<String> {
            vec![$(stringify!($case).into()),*]
        }

        #[wasm_bindgen]
        pub async fn run_case(name: String) {
            match &*name {
                $(stringify!($case) => suite::$case(&Database(name)).await,)*
                _ => panic!("there is no case {name}"),
            }
        }
    };
}
suite::with_cases!(as_exports);

/// Teaches the extension's memory one route again. Gives its successes, if its approval has lasted.
#[wasm_bindgen]
pub async fn teach() -> Result<Option<u32>, JsError> {
    let memory = Memory::open().await?;
    memory.learn(surefoot::learn::Macro { succeeded_at: unix_ms(), ..suite::purchase() }).await?;
    let known = suite::found(&Memory::open().await?).await;
    Ok(known.filter(|known| known.steps[1].by_person).map(|known| known.successes))
}

/// Gives the answer, or the error, and the number of calls.
#[wasm_bindgen]
pub async fn ask(model: String, url: String, timeout_ms: u32) -> Result<String, JsError> {
    let settings = ModelSettings { url: Some(url), key: Some("heron".into()), ..model.parse().map_err(JsError::new)? };
    let model = Model::new(&settings)?.with_timeout(Duration::from_millis(timeout_ms.into()));
    let answer = model.ask(&Prompt::default()).await;
    let outcome = answer.json.unwrap_or_else(|error| error.to_string().into());
    Ok(json!({ "outcome": outcome, "calls": answer.usage.calls }).to_string())
}
