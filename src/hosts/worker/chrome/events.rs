//! The events of the extension API, as `extension/worker.ts` passes them on: a name, and a list of arguments.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::cdp::Target;

#[derive(Deserialize)]
#[serde(tag = "name", content = "arguments")]
pub enum Event {
    #[serde(rename = "port.onConnect")]
    PortOpened(u32, String),
    #[serde(rename = "port.onMessage")]
    PortMessage(u32, Value),
    #[serde(rename = "port.onDisconnect")]
    PortClosed([u32; 1]),
    #[serde(rename = "debugger.onEvent")]
    Debugger(Target, String, #[serde(default)] Value),
    #[serde(rename = "debugger.onDetach")]
    Detached(Target, DetachReason),
    #[serde(rename = "downloads.onChanged")]
    DownloadChanged([DownloadChange; 1]),
    #[serde(rename = "webRequest.onBeforeRequest")]
    RequestSent([WebRequest; 1]),
    #[serde(rename = "webRequest.onResponseStarted", alias = "webRequest.onBeforeRedirect")]
    RequestAnswered([WebRequest; 1]),
    #[serde(rename = "webRequest.onErrorOccurred")]
    RequestFailed([WebRequest; 1]),
    #[serde(rename = "webNavigation.onBeforeNavigate")]
    NavigationBegan([Navigation; 1]),
    #[serde(rename = "webNavigation.onCommitted")]
    NavigationCommitted([Navigation; 1]),
    #[serde(rename = "webNavigation.onErrorOccurred")]
    NavigationFailed([Navigation; 1]),
    #[serde(rename = "webNavigation.onCreatedNavigationTarget")]
    TabOpened([Navigation; 1]),
    #[serde(rename = "tabs.onRemoved")]
    TabClosed(i32, IgnoredAny),
    #[serde(rename = "tabs.onActivated")]
    TabActivated(IgnoredAny),
    #[serde(rename = "tick")]
    Tick(IgnoredAny),
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DetachReason {
    CanceledByUser,
    #[serde(other)]
    Other,
}

/// One of Chromium's network errors, such as `net::ERR_CONNECTION_RESET`.
#[derive(Default, Deserialize)]
pub struct NetError(pub String);

impl NetError {
    /// By the page or the browser, not by the network.
    pub fn is_aborted(&self) -> bool {
        self.0 == "net::ERR_ABORTED"
    }

    /// The server answered with a failing status and no page.
    pub fn is_failing_status(&self) -> bool {
        self.0 == "net::ERR_HTTP_RESPONSE_CODE_FAILURE"
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Navigation {
    pub tab_id: i32,
    pub source_tab_id: i32,
    frame_id: i64,
    pub document_id: String,
    pub url: String,
    pub error: NetError,
    transition_type: String,
    transition_qualifiers: Vec<String>,
}

impl Navigation {
    pub fn is_of_top_frame(&self) -> bool {
        self.frame_id == 0
    }

    /// The address bar, a bookmark, Back or Forward: no click in the page explains it.
    pub fn is_by_browser(&self) -> bool {
        matches!(&*self.transition_type, "typed" | "auto_bookmark")
            || self.transition_qualifiers.iter().any(|qualifier| qualifier == "forward_back")
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WebRequest {
    pub request_id: String,
    /// Below 0 for a site's service worker.
    pub tab_id: i32,
    pub r#type: WebResource,
    pub method: String,
    pub url: String,
    pub initiator: String,
    pub request_body: WebBody,
    pub status_code: u16,
    pub error: NetError,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WebResource {
    MainFrame,
    SubFrame,
    Script,
    Stylesheet,
    Websocket,
    Xmlhttprequest,
    Ping,
    #[default]
    #[serde(other)]
    Other,
}

/// `webRequest` has taken a form apart already, and gives any other body as text.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WebBody {
    pub form_data: Option<BTreeMap<String, Vec<String>>>,
    pub raw: Vec<BodyPart>,
}

/// A part that is a file has no bytes.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct BodyPart {
    pub bytes: String,
}

#[derive(Deserialize)]
pub struct DownloadChange {
    pub id: u64,
    pub state: Option<StateChange>,
}

#[derive(Deserialize)]
pub struct StateChange {
    pub current: DownloadState,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DownloadState {
    #[serde(alias = "completed")]
    Complete,
    #[serde(other)]
    Other,
}

/// Who sent a content script's message.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sender {
    pub tab: Option<SenderTab>,
    pub frame_id: u32,
    pub origin: String,
    pub document_id: String,
}

#[derive(Deserialize)]
pub struct SenderTab {
    pub id: i32,
    #[serde(default)]
    pub url: String,
}
