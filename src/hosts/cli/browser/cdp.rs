//! As much of the Chrome DevTools Protocol as the bridge needs: one call at a time, and events in order.

use std::collections::VecDeque;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::pipe::Pipe;
use super::websocket::WebSocket;

pub enum Wire {
    Pipe(Pipe),
    WebSocket(Box<WebSocket>),
}

pub struct Cdp {
    wire: Wire,
    last_id: u64,
    /// Those that arrived while a call waited for its answer.
    events: VecDeque<Event>,
}

pub struct Event {
    pub method: String,
    pub params: Json,
}

/// An answer has an `id`; an event has a `method`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    id: Option<u64>,
    result: Json,
    error: Option<Failure>,
    method: Option<String>,
    params: Json,
}

#[derive(Deserialize)]
struct Failure {
    message: String,
}

impl Cdp {
    pub fn new(wire: Wire) -> Self {
        Self { wire, last_id: 0, events: VecDeque::new() }
    }

    /// Sends a command to the tab that `session` is attached to, or else to the browser, and does not wait.
    pub async fn send(&mut self, session: Option<&str>, method: &str, params: Json) -> Result<()> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        match &mut self.wire {
            Wire::Pipe(pipe) => Ok(pipe.send(&command.to_string()).await?),
            Wire::WebSocket(socket) => socket.send(command.to_string()).await,
        }
    }

    pub async fn call(&mut self, session: Option<&str>, method: &str, params: Json) -> Result<Json> {
        self.send(session, method, params).await?;
        loop {
            let message = self.read().await?;
            match message.error {
                _ if message.id != Some(self.last_id) => {}
                Some(Failure { message }) => bail!("{method} failed: {message}"),
                None => return Ok(message.result),
            }
        }
    }

    pub async fn next_event(&mut self) -> Result<Event> {
        loop {
            match self.events.pop_front() {
                Some(event) => return Ok(event),
                None => self.read().await?,
            };
        }
    }

    /// Reads one message, and queues it if it is an event.
    async fn read(&mut self) -> Result<Message> {
        let bytes = match &mut self.wire {
            Wire::Pipe(pipe) => pipe.receive().await?,
            Wire::WebSocket(socket) => socket.receive().await?,
        };
        let mut message: Message = serde_json::from_slice(&bytes).context("the browser sent something unreadable")?;
        if let Some(method) = message.method.take() {
            self.events.push_back(Event { method, params: message.params.take() });
        }
        Ok(message)
    }
}
