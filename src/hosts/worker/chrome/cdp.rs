//! The debugger's protocol: its commands, and those of its events that we read.
//!
//! Every field has a default, since a paused request whose event could not be read would stay paused.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Error;
use super::events::NetError;

/// A tab, or with `session_id` one of its cross-site frames or workers.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub tab_id: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
}

impl Target {
    pub fn tab(tab_id: i32) -> Self {
        Self { tab_id, session_id: None }
    }

    pub fn child(&self, session_id: &str) -> Self {
        Self { tab_id: self.tab_id, session_id: Some(session_id.into()) }
    }

    /// The command is sent at once, whether or not its answer is awaited.
    pub fn send(&self, method: &str, params: Value) -> impl Future<Output = Result<Value, Error>> + use<> {
        self.send_within(method, params, 0)
    }

    pub fn send_within(
        &self,
        method: &str,
        params: Value,
        limit_ms: u32,
    ) -> impl Future<Output = Result<Value, Error>> + use<> {
        super::call_within("debugger.sendCommand", json!([self, method, params]), limit_ms)
    }
}

#[derive(Deserialize)]
#[serde(tag = "method", content = "params", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "Network.requestWillBeSent")]
    RequestSent(Sent),
    #[serde(rename = "Network.responseReceived")]
    ResponseReceived { request_id: String, response: Response },
    #[serde(rename = "Network.loadingFinished")]
    LoadingFinished { request_id: String },
    #[serde(rename = "Network.loadingFailed")]
    LoadingFailed { request_id: String, error_text: NetError },
    #[serde(rename = "Network.webSocketCreated")]
    SocketOpened { request_id: String, url: String },
    #[serde(rename = "Network.webSocketClosed")]
    SocketClosed { request_id: String },
    #[serde(rename = "Network.webSocketFrameSent")]
    FrameSent { request_id: String, response: SocketFrame },
    #[serde(rename = "Network.webSocketFrameReceived")]
    FrameReceived { response: SocketFrame },
    #[serde(rename = "Fetch.requestPaused")]
    RequestPaused(Paused),
    #[serde(rename = "Fetch.authRequired")]
    AuthRequired(Challenged),
    #[serde(rename = "Target.attachedToTarget")]
    ChildAttached { session_id: String },
    #[serde(rename = "Target.detachedFromTarget")]
    ChildDetached { session_id: String },
    #[serde(rename = "Page.javascriptDialogOpening")]
    DialogOpening { r#type: Dialog, message: String },
    #[serde(rename = "Page.fileChooserOpened")]
    FileChooserOpened { backend_node_id: Option<u64> },
    #[serde(rename = "Page.downloadWillBegin")]
    DownloadBegan { guid: String, url: String, suggested_filename: String },
    #[serde(rename = "Page.downloadProgress")]
    DownloadProgress { guid: String, state: super::events::DownloadState },
    #[serde(rename = "Runtime.executionContextCreated")]
    ContextCreated { context: Context },
    #[serde(rename = "Runtime.executionContextsCleared")]
    ContextsCleared(serde::de::IgnoredAny),
    #[serde(rename = "Runtime.consoleAPICalled")]
    Logged { r#type: String, args: Vec<RemoteObject>, execution_context_id: u64 },
    #[serde(rename = "Runtime.exceptionThrown")]
    Thrown { exception_details: Exception },
    #[serde(rename = "Inspector.targetCrashed")]
    Crashed(serde::de::IgnoredAny),
}

impl Event {
    /// Nothing, for an event that we do not read.
    pub fn read(method: String, params: Value) -> Option<Self> {
        let event = [("method", method.into()), ("params", params)];
        serde_json::from_value(event.into_iter().collect()).ok()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sent {
    pub request_id: String,
    pub frame_id: String,
    /// Empty for a worker's script.
    pub loader_id: String,
    pub r#type: Resource,
    pub request: Request,
    pub redirect_response: Option<Response>,
}

/// A request, or with one of the `response_` fields its answer.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Paused {
    pub request_id: String,
    /// Its id in the network log.
    pub network_id: Option<String>,
    pub redirected_request_id: Option<String>,
    pub resource_type: Resource,
    pub request: Request,
    pub response_status_code: Option<u16>,
    pub response_error_reason: Option<String>,
    pub response_headers: Vec<Header>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Challenged {
    pub request_id: String,
    pub frame_id: String,
    pub resource_type: Resource,
    pub auth_challenge: Challenge,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Challenge {
    /// `Server` or `Proxy`.
    pub source: String,
    pub origin: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: BTreeMap<String, String>,
    /// In base64.
    pub post_data_entries: Vec<super::events::BodyPart>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Response {
    pub status: u16,
    pub mime_type: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Header {
    pub name: String,
    pub value: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SocketFrame {
    opcode: u8,
    pub payload_data: String,
}

impl SocketFrame {
    pub fn is_text(&self) -> bool {
        self.opcode == 1
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
pub enum Resource {
    Document,
    Script,
    Stylesheet,
    #[serde(alias = "XHR")]
    Fetch,
    Ping,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialog {
    Alert,
    Confirm,
    Prompt,
    #[serde(other)]
    BeforeUnload,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Context {
    pub id: u64,
    pub origin: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RemoteObject {
    pub value: Value,
    pub description: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Exception {
    pub text: String,
    pub exception: RemoteObject,
    pub execution_context_id: u64,
}
