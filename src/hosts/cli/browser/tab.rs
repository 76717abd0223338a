//! A tab at `bridge.html`, which relays JSON to the worker and back (see extension/bridge).

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value as Json, json};
use surefoot::task::{origin_of, site_key};

use super::cdp::{Cdp, Wire};
use super::extension;
use super::pipe::Pipe;
use super::websocket::WebSocket;

const TO_HOST: &str = "surefootToHost";
const TO_WORKER: &str = "surefootToWorker";
const CLOSING_POLL: Duration = Duration::from_millis(10);

pub struct Tab {
    cdp: Cdp,
    /// The debugging session of this tab, the only one that the CLI attaches to.
    session: String,
}

impl Tab {
    pub async fn in_own_browser(pipe: Pipe, extension: &Path, has_old_profile: bool) -> Result<Self> {
        let mut cdp = Cdp::new(Wire::Pipe(pipe));
        load(&mut cdp, extension, has_old_profile).await?;
        let mut tab = Self::blank(cdp, json!({ "url": "about:blank" })).await?;
        ensure!(tab.enter().await?, "the extension's page did not open");
        Ok(tab)
    }

    /// A hidden tab lasts only as long as the connection, however the CLI ends. It has not yet [`Self::enter`]ed.
    pub async fn in_other_browser(socket: WebSocket) -> Result<Self> {
        let hidden = json!({ "url": "about:blank", "hidden": true, "background": true });
        Self::blank(Cdp::new(Wire::WebSocket(socket.into())), hidden).await
    }

    /// The tab starts blank so that the binding is there before the page's script runs.
    async fn blank(mut cdp: Cdp, target: Json) -> Result<Self> {
        let tab = cdp.call(None, "Target.createTarget", target).await?;
        let attach = json!({ "targetId": text(&tab, "targetId")?, "flatten": true });
        let session = text(&cdp.call(None, "Target.attachToTarget", attach).await?, "sessionId")?.to_owned();
        cdp.send(Some(&session), "Runtime.enable", json!({})).await?;
        cdp.send(Some(&session), "Runtime.addBinding", json!({ "name": TO_HOST })).await?;
        Ok(Self { cdp, session })
    }

    /// Goes to the extension's page, and says whether the browser has it.
    pub async fn enter(&mut self) -> Result<bool> {
        let page = json!({ "url": format!("{}bridge.html", extension::ORIGIN) });
        Ok(self.cdp.call(Some(&self.session), "Page.navigate", page).await?["errorText"].is_null())
    }

    pub async fn move_to(&mut self, page: &str) -> Result<()> {
        let expression = format!("location.replace({})", Json::from(page));
        self.cdp.send(Some(&self.session), "Runtime.evaluate", json!({ "expression": expression })).await
    }

    pub async fn load(&mut self, extension: &Path) -> Result<()> {
        load(&mut self.cdp, extension, true).await
    }

    pub async fn download_into(&mut self, folder: &Path) -> Result<()> {
        let behavior = json!({ "behavior": "allow", "downloadPath": folder.to_string_lossy() });
        self.cdp.call(None, "Browser.setDownloadBehavior", behavior).await.map(drop)
    }

    /// The debugger's ids of the tabs that are not the extension's.
    pub async fn others(&mut self) -> Result<Vec<Json>> {
        let targets = self.cdp.call(None, "Target.getTargets", json!({})).await?;
        let is_other =
            |it: &&Json| it["type"] == "page" && !text(it, "url").is_ok_and(|url| url.starts_with(extension::ORIGIN));
        let all = targets["targetInfos"].as_array().into_iter().flatten();
        Ok(all.filter(is_other).map(|other| other["targetId"].clone()).collect())
    }

    /// Returns once they have gone, since a page may store things as it is left.
    pub async fn close_others(&mut self) -> Result<()> {
        while let others @ [_, ..] = &self.others().await?[..] {
            for other in others {
                self.cdp.send(None, "Target.closeTarget", json!({ "targetId": other })).await?;
            }
            tokio::time::sleep(CLOSING_POLL).await;
        }
        Ok(())
    }

    pub async fn forget(&mut self, origins: &[String]) -> Result<()> {
        for site in origins.iter().map(|origin| site_key(origin)) {
            for origin in [site.replacen("://", "://www.", 1), site].into_iter().filter(|it| origin_of(it).is_some()) {
                let stores = json!({ "origin": origin, "storageTypes": "all" });
                self.cdp.call(Some(&self.session), "Storage.clearDataForOrigin", stores).await?;
            }
        }
        self.cdp.call(Some(&self.session), "Network.clearBrowserCache", json!({})).await?;
        self.cdp.call(None, "Storage.clearCookies", json!({})).await.map(drop)
    }

    pub async fn send(&mut self, json: String) -> Result<()> {
        let expression = format!("{TO_WORKER}({})", Json::String(json));
        self.cdp.send(Some(&self.session), "Runtime.evaluate", json!({ "expression": expression })).await
    }

    pub async fn receive(&mut self) -> Result<String> {
        loop {
            let event = self.cdp.next_event().await?;
            match event.method.as_str() {
                "Runtime.bindingCalled" => return text(&event.params, "payload").map(String::from),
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

/// A profile keeps the worker's script from last time, whatever the folder holds now, until a second load replaces it.
async fn load(cdp: &mut Cdp, extension: &Path, has_old_profile: bool) -> Result<()> {
    for _ in 0..if has_old_profile { 2 } else { 1 } {
        cdp.call(None, "Extensions.loadUnpacked", json!({ "path": extension.to_string_lossy() })).await?;
    }
    Ok(())
}

fn text<'a>(object: &'a Json, key: &str) -> Result<&'a str> {
    object[key].as_str().with_context(|| format!("the browser's message has no {key}"))
}
