//! The way to the extension's worker: a tab at `bridge.html`, which relays messages (see extension/bridge).

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Value as Json, json};
use surefoot::protocol::client::{ClientMessage, WorkerMessage};

use super::cdp::Cdp;
use super::pipe::Pipe;

const TO_HOST: &str = "surefootToHost";
const TO_WORKER: &str = "surefootToWorker";

pub struct Bridge {
    cdp: Cdp,
    /// The debugging session of the bridge's tab, the only one that the CLI attaches to.
    session: String,
}

impl Bridge {
    /// Loads the extension, and returns when its worker has answered.
    pub async fn open(pipe: Pipe, extension: &Path) -> Result<Self> {
        let mut cdp = Cdp::new(pipe);
        let loaded = cdp.call(None, "Extensions.loadUnpacked", json!({ "path": extension.to_string_lossy() })).await?;
        let url = format!("chrome-extension://{}/bridge.html", text(&loaded, "id")?);

        // The tab starts blank so that the binding is there before the page's script runs.
        let tab = cdp.call(None, "Target.createTarget", json!({ "url": "about:blank" })).await?;
        let attach = json!({ "targetId": text(&tab, "targetId")?, "flatten": true });
        let session = text(&cdp.call(None, "Target.attachToTarget", attach).await?, "sessionId")?.to_owned();
        cdp.send(Some(&session), "Runtime.enable", json!({})).await?;
        cdp.send(Some(&session), "Runtime.addBinding", json!({ "name": TO_HOST })).await?;
        let navigated = cdp.call(Some(&session), "Page.navigate", json!({ "url": url })).await?;
        if let Ok(error) = text(&navigated, "errorText") {
            bail!("the extension's page did not open: {error}");
        }

        let mut bridge = Self { cdp, session };
        bridge.wait_until_idle().await?;
        Ok(bridge)
    }

    pub async fn wait_until_idle(&mut self) -> Result<()> {
        while !matches!(self.receive().await?, WorkerMessage::Run { run: None }) {}
        Ok(())
    }

    /// Shows another of the extension's pages in the bridge's tab. That page must relay messages too.
    pub async fn move_to(&mut self, page: &str) -> Result<()> {
        let expression = format!("location.replace({})", Json::from(page));
        self.cdp.send(Some(&self.session), "Runtime.evaluate", json!({ "expression": expression })).await
    }

    pub async fn download_into(&mut self, folder: &Path) -> Result<()> {
        let behavior = json!({ "behavior": "allow", "downloadPath": folder.to_string_lossy() });
        self.cdp.call(None, "Browser.setDownloadBehavior", behavior).await.map(drop)
    }

    /// Does not wait for the tab: if that has died, [`Self::receive`] says so.
    pub async fn send(&mut self, message: &ClientMessage) -> Result<()> {
        let expression = format!("{TO_WORKER}({})", Json::String(serde_json::to_string(message)?));
        self.cdp.send(Some(&self.session), "Runtime.evaluate", json!({ "expression": expression })).await
    }

    pub async fn receive(&mut self) -> Result<WorkerMessage> {
        loop {
            let event = self.cdp.next_event().await?;
            match event.method.as_str() {
                "Runtime.bindingCalled" => {
                    let payload = text(&event.params, "payload")?;
                    return serde_json::from_str(payload).context("the extension sent something unreadable");
                }
                "Runtime.exceptionThrown" => {
                    let thrown = text(&event.params["exceptionDetails"]["exception"], "description");
                    bail!("the extension's page failed: {}", thrown.unwrap_or_default());
                }
                "Inspector.targetCrashed" => bail!("the extension crashed"),
                "Target.detachedFromTarget" => bail!("the browser, or Surefoot's own tab in it, was closed"),
                _ => {}
            }
        }
    }
}

fn text<'a>(object: &'a Json, key: &str) -> Result<&'a str> {
    object[key].as_str().with_context(|| format!("the browser's message has no {key}"))
}
