//! The debugging connection to a browser that is already running. Its address may hold a key, so only its host is told.

use anyhow::{Context, Result, ensure};
use futures_util::{SinkExt, StreamExt};
use reqwest::{StatusCode, Upgraded, Version};
use serde_json::Value as Json;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use url::Url;

use super::http;

const LOST: &str = "the connection to the browser was lost";
/// A screenshot comes in one frame.
const MAX_MESSAGE_BYTES: usize = 256 << 20;

pub struct WebSocket(WebSocketStream<Upgraded>);

pub fn parse_address(address: &str) -> Result<Url> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "ws" | "wss" | "http" | "https"));
    url.context("give the browser's debugging address, such as http://localhost:9222 or wss://…")
}

impl WebSocket {
    pub async fn connect(address: &Url) -> Result<Self> {
        Self::handshake(address).await.with_context(|| format!("cannot reach the browser at {}", http::site(address)))
    }

    /// The HTTP client makes it, so that it goes through the environment's proxy.
    async fn handshake(address: &Url) -> Result<Self> {
        let mut url = if address.scheme().starts_with("http") { discover(address).await? } else { address.clone() };
        let _ = url.set_scheme(&url.scheme().replace("ws", "http"));
        let request = (http::client(&url)?.get(url).version(Version::HTTP_11))
            .header("connection", "Upgrade")
            .header("upgrade", "websocket")
            .header("sec-websocket-version", "13")
            .header("sec-websocket-key", generate_key());
        let response = request.send().await.map_err(http::explain)?;
        ensure!(response.status() == StatusCode::SWITCHING_PROTOCOLS, "it answered {}", response.status());
        let limit = Some(MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default().max_frame_size(limit).max_message_size(limit);
        let stream = response.upgrade().await.map_err(http::explain)?;
        Ok(Self(WebSocketStream::from_raw_socket(stream, Role::Client, Some(config)).await))
    }

    pub async fn send(&mut self, message: String) -> Result<()> {
        self.0.send(Message::text(message)).await.ok().context(LOST)
    }

    pub async fn receive(&mut self) -> Result<Vec<u8>> {
        loop {
            let message = self.0.next().await.and_then(Result::ok).context(LOST)?;
            if message.is_text() || message.is_binary() {
                return Ok(message.into_data().into());
            }
        }
    }
}

/// Asks the browser for its socket. Only the path is taken: behind a proxy, the host that it names is not ours to reach.
async fn discover(address: &Url) -> Result<Url> {
    let mut url = address.clone();
    url.set_path(&format!("{}/json/version", address.path().trim_end_matches('/').trim_end_matches("/json/version")));
    let (status, answer) = http::send(http::client(address)?.get(url.clone())).await?;
    ensure!(status.is_success(), "/json/version answered {status}");
    let named = answer.get("webSocketDebuggerUrl").and_then(Json::as_str).and_then(|named| Url::parse(named).ok());
    let named = named.context("that is not a browser's debugging port")?;
    url.set_path(named.path());
    url.set_query(named.query().or(address.query()));
    Ok(url)
}
