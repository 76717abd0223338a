//! The way to the extension's worker, wherever the browser is.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use surefoot::protocol::client::{ClientMessage, Phase, WorkerMessage};

use super::launch::Browser;
use super::pipe::Pipe;
use super::remote::Remote;
use super::tab::Tab;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const DETACHED: &str = "your browser was closed, or no longer lets the command line attach";

/// Dropping it ends a browser that was started for it, and leaves any other running.
pub enum Bridge {
    /// In this order: the browser begins to close when the tab's pipe does.
    Launched {
        tab: Tab,
        _browser: Browser,
    },
    Remote(Remote),
    Attached(Pipe),
}

impl Bridge {
    pub(super) async fn greeted(mut self) -> Result<Self> {
        match self.receive().await? {
            WorkerMessage::Welcome { version } => ensure!(
                version == VERSION,
                "that browser has version {version} of the extension, and this is Surefoot {VERSION}: update the older"
            ),
            WorkerMessage::Refused { reason } => bail!(reason),
            _ => bail!("that browser has an older version of the extension: update it"),
        }
        self.wait_until_idle().await?;
        Ok(self)
    }

    pub async fn wait_until_idle(&mut self) -> Result<()> {
        loop {
            match self.receive().await? {
                WorkerMessage::Run { run: None } => return Ok(()),
                // A worker that was being stopped may have lost the first.
                WorkerMessage::Run { run: Some(run) } if run.phase == Phase::Finished => {
                    self.send(&ClientMessage::Dismiss).await?
                }
                _ => {}
            }
        }
    }

    /// Shows another of the extension's pages in the bridge's tab. That page must relay messages too.
    pub async fn move_to(&mut self, page: &str) -> Result<()> {
        let Self::Launched { tab, .. } = self else { bail!("only a browser that Surefoot launched has a tab to show") };
        tab.move_to(page).await
    }

    /// Only a launched browser is told. Any other keeps its downloads where it always does.
    pub async fn download_into(&mut self, folder: &Path) -> Result<()> {
        match self {
            Self::Launched { tab, .. } => tab.download_into(folder).await,
            Self::Remote(_) | Self::Attached(_) => Ok(()),
        }
    }

    pub async fn count_tabs(&mut self) -> Result<usize> {
        let Self::Launched { tab, .. } = self else { bail!("only a browser that Surefoot launched is counted") };
        Ok(tab.others().await?.len())
    }

    /// Closes the runs' tabs, and with `origins` forgets every cookie and what those sites have stored.
    pub async fn clear(&mut self, origins: Option<&Vec<String>>) -> Result<()> {
        let Self::Launched { tab, .. } = self else { bail!("only a browser that Surefoot launched is cleared") };
        tab.close_others().await?;
        if let Some(origins) = origins { tab.forget(origins).await } else { Ok(()) }
    }

    /// Does not wait for the worker: if that has gone, [`Self::receive`] says so.
    pub async fn send(&mut self, message: &ClientMessage) -> Result<()> {
        let json = serde_json::to_string(message)?;
        match self {
            Self::Launched { tab, .. } => tab.send(json).await?,
            Self::Remote(remote) => remote.send(json),
            Self::Attached(pipe) => pipe.send(&json).await.ok().context(DETACHED)?,
        }
        Ok(())
    }

    /// Safe to cancel: no message is lost.
    pub async fn receive(&mut self) -> Result<WorkerMessage> {
        let json = match self {
            Self::Launched { tab, .. } => tab.receive().await?.into_bytes(),
            Self::Remote(remote) => remote.receive().await?.into_bytes(),
            Self::Attached(pipe) => pipe.receive().await.ok().context(DETACHED)?,
        };
        serde_json::from_slice(&json).context("the extension sent something unreadable")
    }
}
