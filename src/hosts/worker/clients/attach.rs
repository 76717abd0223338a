//! The popup's switch that lets the command line into this browser, and its gift of a tab.

use serde_json::json;

use super::host;
use crate::hosts::worker::chrome;
use crate::hosts::worker::run::lifecycle;
use crate::protocol::client::{AttachCall, WorkerMessage};
use crate::task::origin_of;

const KEY: &str = "may_attach";

pub async fn wake() {
    // Without this, a content script could throw the switch.
    chrome::tell("storage.local.setAccessLevel", json!([{ "accessLevel": "TRUSTED_CONTEXTS" }]));
    chrome::link(is_on().await).await;
}

async fn is_on() -> bool {
    chrome::call("storage.local.get", json!([KEY])).await.is_ok_and(|stored| stored[KEY] == true)
}

pub async fn serve(call: AttachCall) -> Result<WorkerMessage, String> {
    match call {
        AttachCall::Read => {}
        AttachCall::Allow { is_on } => {
            chrome::call("storage.local.set", json!([{ KEY: is_on }])).await?;
            if !is_on {
                host::take_back(None);
            }
        }
        AttachCall::Give { tab } => {
            host::give(tab, origin_of(&lifecycle::workable_url(tab).await?).unwrap_or_default())
        }
        AttachCall::TakeBack { tab } => host::take_back(Some(tab)),
    }
    let is_on = is_on().await;
    // A link that failed is tried again, since the user may have run `surefoot connect` by now.
    let problem = chrome::link(is_on).await;
    let given = host::given().await.into_keys().collect();
    Ok(WorkerMessage::Attach { is_on, problem, is_in_use: host::is_attached(), given })
}
