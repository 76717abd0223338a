//! Renting a browser from Browserbase, with the extension in it.

use std::env;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::multipart::{Form, Part};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value as Json, json};
use url::Url;

use super::extension::Extension;
use super::{http, websocket};
use crate::terminal::progress;

/// The only folder that Browserbase lets a browser download into.
pub const DOWNLOADS: &str = "downloads";
const API: &str = "https://api.browserbase.com";
const KEY_VARIABLE: &str = "BROWSERBASE_API_KEY";
const RELEASE_TRIES: u32 = 3;
const RELEASE_PAUSE: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Browserbase {
    api: Url,
    key: String,
    project: Option<String>,
    may_record: bool,
}

/// The ids of what must be given back.
#[derive(Default)]
pub struct Lease {
    extension: Option<String>,
    session: Option<String>,
}

impl Browserbase {
    pub fn from_env(may_record: bool) -> Result<Self> {
        let variable =
            |name| env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        let key = variable(KEY_VARIABLE).with_context(|| format!("set {KEY_VARIABLE} to your key"))?;
        ensure!(HeaderValue::from_str(&key).is_ok(), "{KEY_VARIABLE} has a character that no key has");
        let api = Url::parse(variable("BROWSERBASE_BASE_URL").as_deref().unwrap_or(API)).ok();
        let api = api.filter(|api| matches!(api.scheme(), "http" | "https") && surefoot::services::is_private(api));
        let api = api.context("BROWSERBASE_BASE_URL must be an https:// address, since the key is sent there")?;
        Ok(Self { api, key, project: variable("BROWSERBASE_PROJECT_ID"), may_record })
    }

    /// Gives the session's debugging address, which is a secret.
    pub async fn rent(&self, extension: &Extension, lease: &mut Lease, is_unwanted: impl Fn() -> bool) -> Result<Url> {
        let client = http::client(&self.api)?;
        let form = Form::new().part("file", Part::bytes(extension.zip()?).file_name("surefoot.zip"));
        let uploaded = self.ask(self.request(&client, Method::POST, &["extensions"]).multipart(form)).await;
        let uploaded = uploaded.context("Browserbase did not take the extension")?;
        let extension = lease.extension.insert(text(&uploaded, "id")?.into());
        ensure!(!is_unwanted(), "stopped");

        let settings =
            json!({ "recordSession": self.may_record, "logSession": self.may_record, "solveCaptchas": false });
        // Not kept alive, the session ends with its connection even if this process is killed.
        let wanted = json!({ "extensionId": extension, "keepAlive": false, "browserSettings": settings });
        let session = self.post(&client, &["sessions"], wanted).await.context("Browserbase started no session")?;
        let id = lease.session.insert(text(&session, "id")?.into());

        let views = self.ask(self.request(&client, Method::GET, &["sessions", id, "debug"])).await;
        progress::note(&match views.and_then(|views| text(&views, "debuggerFullscreenUrl").map(String::from)) {
            Ok(link) => format!("Live view: {link}"),
            Err(error) => format!("Browserbase gave no live view: {error:#}"),
        });
        websocket::parse_address(text(&session, "connectUrl")?).ok().context("Browserbase gave a bad connectUrl")
    }

    pub async fn release(&self, lease: Lease) {
        let Ok(client) = http::client(&self.api) else { return };
        if let Some(id) = &lease.session
            && let Err(error) = self.end_session(&client, id).await
        {
            progress::complain(&error.context(format!("check that Browserbase's session {id} has ended")));
        }
        if let Some(id) = &lease.extension
            && let Err(error) = self.ask(self.request(&client, Method::DELETE, &["extensions", id])).await
        {
            progress::complain(&error.context(format!("Browserbase still has the uploaded extension {id}")));
        }
    }

    async fn end_session(&self, client: &Client, id: &str) -> Result<Json> {
        let request = async || self.post(client, &["sessions", id], json!({ "status": "REQUEST_RELEASE" })).await;
        for _ in 1..RELEASE_TRIES {
            match request().await {
                Ok(session) => return Ok(session),
                Err(_) => tokio::time::sleep(RELEASE_PAUSE).await,
            }
        }
        request().await
    }

    async fn post(&self, client: &Client, path: &[&str], mut body: Json) -> Result<Json> {
        if let Some(project) = &self.project {
            body["projectId"] = project.as_str().into();
        }
        let request = self.request(client, Method::POST, path).header(CONTENT_TYPE, "application/json");
        self.ask(request.body(body.to_string())).await
    }

    fn request(&self, client: &Client, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.api.clone();
        url.path_segments_mut().expect("an HTTP address has a path").pop_if_empty().push("v1").extend(path);
        client.request(method, url).header("X-BB-API-Key", &self.key)
    }

    async fn ask(&self, request: RequestBuilder) -> Result<Json> {
        let (status, body) = http::send(request).await?;
        let message = body["message"].as_str().map(|message| format!(": {}", message.replace(&self.key, "(your key)")));
        ensure!(status.is_success(), "{status}{}", message.unwrap_or_default());
        Ok(body)
    }
}

fn text<'a>(answer: &'a Json, key: &str) -> Result<&'a str> {
    answer[key].as_str().with_context(|| format!("Browserbase's answer has no {key}"))
}
