//! `surefoot dashboard`

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use crate::browser::{Bridge, Launcher};
use crate::options::memory::{Memory, MemoryOptions};
use crate::running::interrupt::Interrupts;
use crate::running::live;
use crate::running::run_folder::SCREENSHOT;
use crate::running::session::Session;
use crate::terminal::progress;
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Args;
use surefoot::protocol::client::{ClientMessage, HostReply, HostRequest, WorkerMessage};
use surefoot::protocol::dashboard::{DashboardCall, LiveRun, Preview};
use surefoot::services::dashboard::{self, Host};
use surefoot::services::store::StoreError;

const PAGE: &str = "dashboard.html";

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    memory: MemoryOptions,
    /// The Chromium or Chrome to launch [default: the first found]
    #[arg(long, value_name = "PATH", env = "SUREFOOT_BROWSER")]
    browser: Option<PathBuf>,
}

pub async fn run(options: Options) -> Result<()> {
    let launcher = Launcher::headed(options.browser.as_deref())?;
    let memory = options.memory.open()?;
    let mut interrupts = Interrupts::listen().context("cannot listen for Ctrl-C")?;
    tokio::select! {
        outcome = show(&launcher, &memory) => outcome,
        _ = interrupts.next() => Ok(()),
    }
}

async fn show(launcher: &Launcher, memory: &Memory) -> Result<()> {
    let mut session = Session::open(launcher).await?;
    let bridge = session.bridge();
    bridge.send(&ClientMessage::HostDashboard).await?;
    while !matches!(bridge.receive().await?, WorkerMessage::Done) {}
    bridge.move_to(PAGE).await?;
    progress::note("The dashboard is open. Close its tab, or press Ctrl-C, to end.");
    // Closing the tab is the usual way to end, and arrives as a failure of the bridge.
    if let Err(error) = serve(bridge, memory).await {
        progress::note(&format!("The dashboard has ended: {error:#}"));
    }
    Ok(())
}

async fn serve(bridge: &mut Bridge, memory: &Memory) -> Result<()> {
    loop {
        if let WorkerMessage::Request { id, request: HostRequest::Dashboard { call } } = bridge.receive().await? {
            // A run that was killed is on no record until somebody finds its folder.
            if matches!(call, DashboardCall::Runs | DashboardCall::Run { .. }) {
                memory.recover_runs().await.unwrap_or_else(|error| progress::complain(&error));
            }
            let reply = match dashboard::answer(memory, memory, call).await {
                Ok(answer) => HostReply::Dashboard { answer },
                Err(error) => HostReply::Failed { reason: error.to_string() },
            };
            bridge.send(&ClientMessage::Reply { id, reply }).await?;
        }
    }
}

impl Host for Memory {
    fn memory_name(&self) -> Option<String> {
        Some(self.name().into())
    }

    fn live_runs(&self) -> Vec<LiveRun> {
        let folders = fs::read_dir(self.runs_folder()).into_iter().flatten().flatten();
        let mut runs: Vec<LiveRun> = folders.filter_map(|folder| live::run_in(&folder.path())).collect();
        runs.sort_by(|one, other| one.id.cmp(&other.id));
        runs
    }

    async fn preview(&self, id: &str) -> Preview {
        folder_of(self, id).and_then(|folder| live::preview_of(&folder)).unwrap_or(Preview::Pending)
    }

    async fn screenshot(&self, id: &str) -> Result<Option<String>, StoreError> {
        let Some(file) = folder_of(self, id).map(|folder| folder.join(SCREENSHOT)) else { return Ok(None) };
        match fs::read(&file) {
            Ok(png) => Ok(Some(BASE64_STANDARD.encode(png))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(StoreError::Failed { store: file.display().to_string(), cause: error.to_string() }),
        }
    }
}

/// Anyone who shares a Redis can write a record, so an id must be a name and not a path.
fn folder_of(memory: &Memory, id: &str) -> Option<PathBuf> {
    let folder = memory.runs_folder().join(id);
    (folder.file_name()? == id).then_some(folder)
}
