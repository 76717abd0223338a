//! A local HTTP server that gives scripted replies, and a model that asks it and never really waits.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use surefoot::services::model::{Answer, Model, ModelError, ModelSettings, Prompt};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

pub const KEY: &str = "sk-heron-gravel-58213";
pub const PNG_BASE64: &str = "iVBORw==";

#[derive(Clone)]
pub enum Reply {
    Http { status: u16, headers: String, body: String },
    Endless,
    HangUp,
    Silence,
}

pub fn reply(status: u16, body: impl ToString) -> Reply {
    Reply::Http { status, headers: String::new(), body: body.to_string() }
}

impl Reply {
    pub fn with(mut self, header: &str) -> Self {
        if let Self::Http { headers, .. } = &mut self {
            *headers += &format!("{header}\r\n");
        }
        self
    }
}

#[derive(Clone)]
pub struct Request {
    pub line: String,
    pub headers: BTreeMap<String, String>,
    pub text: String,
    pub json: Value,
}

pub struct Server {
    pub settings: ModelSettings,
    requests: Arc<Mutex<Vec<Request>>>,
    waits: Rc<RefCell<Vec<Duration>>>,
}

impl Server {
    /// The last reply repeats.
    pub async fn start(model: &str, replies: &[Reply]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = Some(format!("http://{}", listener.local_addr().unwrap()));
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let (seen, replies) = (requests.clone(), replies.to_vec());
        tokio::spawn(async move {
            for reply in replies.iter().chain(replies.last().into_iter().cycle()) {
                let mut stream = BufReader::new(listener.accept().await.unwrap().0);
                let request = read(&mut stream).await;
                seen.lock().unwrap().push(request);
                match reply {
                    Reply::Http { status, headers, body } => {
                        let text = format!("HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}\r\n{body}");
                        // The client leaves early when a reply is too large.
                        let _ = stream.write_all(text.as_bytes()).await;
                    }
                    Reply::Endless => {
                        let mut endless = b"HTTP/1.1 200 OK\r\n\r\n".chain(tokio::io::repeat(b' '));
                        let _ = tokio::io::copy(&mut endless, &mut stream).await;
                    }
                    Reply::HangUp => {}
                    Reply::Silence => std::future::pending().await,
                }
            }
        });
        let settings = ModelSettings { url, key: Some(KEY.into()), ..model.parse().unwrap() };
        Self { settings, requests, waits: Rc::default() }
    }

    pub fn model(&self) -> Model {
        let waits = self.waits.clone();
        Model::new(&self.settings).unwrap().with_sleep(move |delay| {
            waits.borrow_mut().push(delay);
            async {}
        })
    }

    pub async fn ask(&self) -> Answer {
        let answer = self.model().ask(&prompt()).await;
        assert_eq!(answer.usage.calls as usize, self.requests().len());
        assert!(!format!("{answer:?}").contains("heron"), "{answer:?}");
        answer
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn waits_ms(&self) -> Vec<u128> {
        self.waits.borrow().iter().map(Duration::as_millis).collect()
    }
}

async fn read(stream: &mut BufReader<TcpStream>) -> Request {
    let mut lines = stream.lines();
    let line = lines.next_line().await.unwrap().unwrap();
    let mut headers = BTreeMap::<String, String>::new();
    while let Some((name, value)) = lines.next_line().await.unwrap().unwrap().split_once(": ") {
        headers.insert(name.into(), value.into());
    }
    let mut text = String::new();
    stream.take(headers["content-length"].parse().unwrap()).read_to_string(&mut text).await.unwrap();
    Request { line, headers, json: serde_json::from_str(&text).unwrap(), text }
}

pub fn schema() -> Value {
    let properties = json!({ "action": { "type": "string" }, "why": { "type": "string" } });
    json!({ "type": "object", "properties": properties, "required": ["why", "action"], "additionalProperties": false })
}

pub fn prompt() -> Prompt {
    Prompt { system: "Plan.".into(), user: "A page".into(), image_png: Some(b"\x89PNG".into()), schema: schema() }
}

/// The error that `reply` causes, which must not be tried again.
pub async fn final_error(model: &str, reply: Reply) -> ModelError {
    let answer = Server::start(model, &[reply]).await.ask().await;
    assert_eq!(answer.usage.calls, 1, "{answer:?}");
    answer.json.unwrap_err()
}

pub async fn assert_advice(model: &str, cases: impl IntoIterator<Item = (Reply, &str)>) {
    for (reply, advice) in cases {
        let error = final_error(model, reply).await.to_string();
        assert!(error.contains(advice), "{error}");
    }
}
