//! The debugging connection to a browser that is already running. Its address may hold a key, so only its host is told.

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{SinkExt, StreamExt};
use percent_encoding::percent_decode_str;
use serde_json::Value as Json;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use url::Url;

use super::http;

const LOST: &str = "the connection to the browser was lost";
/// A screenshot comes in one frame.
const MAX_MESSAGE_BYTES: usize = 256 << 20;

pub struct WebSocket(WebSocketStream<MaybeTlsStream<TcpStream>>);

pub fn parse_address(address: &str) -> Result<Url> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "ws" | "wss" | "http" | "https"));
    url.context("give the browser's debugging address, such as http://localhost:9222 or wss://…")
}

impl WebSocket {
    pub async fn connect(address: &Url) -> Result<Self> {
        Self::handshake(address).await.with_context(|| format!("cannot reach the browser at {}", http::site(address)))
    }

    async fn handshake(address: &Url) -> Result<Self> {
        let url = if address.scheme().starts_with("http") { discover(address).await? } else { address.clone() };
        let mut request = url.as_str().into_client_request()?;
        if !url.username().is_empty() {
            let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
            let pair = BASE64_STANDARD.encode(percent_decode_str(&pair).collect::<Vec<_>>());
            request.headers_mut().insert("authorization", format!("Basic {pair}").parse()?);
        }
        http::install_tls();
        let limit = Some(MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default().max_frame_size(limit).max_message_size(limit);
        match connect_async_with_config(request, Some(config), true).await {
            Ok((socket, _)) => Ok(Self(socket)),
            // Its text has its cause in it already.
            Err(error) => bail!("{error}"),
        }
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
    let _ = url.set_scheme(&address.scheme().replace("http", "ws"));
    Ok(url)
}
