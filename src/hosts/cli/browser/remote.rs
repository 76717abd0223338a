//! A browser elsewhere. It is served by a thread of its own, which answers the connection's pings while the command is
//! busy, and which can still release a rented browser when the command has dropped it halfway through anything.

use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use url::Url;

use super::browserbase::{self, Browserbase, Lease};
use super::extension::Extension;
use super::http;
use super::tab::Tab;
use super::websocket::WebSocket;
use crate::terminal::progress;

/// A browser that has only just started may still be loading the extension.
const LOADING_TRIES: u32 = 40;
const LOADING_PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub enum Place {
    Cdp(Url, Extension),
    Browserbase(Browserbase, Extension),
}

/// Dropping it waits for the thread to clear up.
pub struct Remote {
    to_worker: UnboundedSender<String>,
    from_worker: UnboundedReceiver<Result<String>>,
    thread: Option<JoinHandle<()>>,
}

/// The thread's ends of the two channels.
struct Relay {
    to_worker: UnboundedReceiver<String>,
    from_worker: UnboundedSender<Result<String>>,
}

impl Remote {
    pub fn open(place: Place) -> Result<Self> {
        let ((to_worker, outbox), (inbox, from_worker)) = (unbounded_channel(), unbounded_channel());
        let relay = Relay { to_worker: outbox, from_worker: inbox };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let thread = thread::spawn(move || runtime.block_on(relay.serve(place)));
        Ok(Self { to_worker, from_worker, thread: Some(thread) })
    }

    pub fn send(&self, json: String) {
        // If the thread has ended, `receive` says why.
        let _ = self.to_worker.send(json);
    }

    pub async fn receive(&mut self) -> Result<String> {
        self.from_worker.recv().await.context("the connection to the browser has ended")?
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.from_worker.close();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Relay {
    async fn serve(mut self, place: Place) {
        match place {
            Place::Cdp(address, extension) => self.relay(find_or_load(&address, &extension)).await,
            Place::Browserbase(service, extension) => {
                // Renting is never cut short, or a session could begin whose id nobody knows.
                let mut lease = Lease::default();
                let rented = service.rent(&extension, &mut lease, || self.from_worker.is_closed()).await;
                self.relay(async { await_extension(&rented?).await }).await;
                service.release(lease).await;
            }
        }
    }

    /// Until the command lets go, or the connection fails.
    async fn relay(&mut self, opening: impl Future<Output = Result<Tab>>) {
        let relaying = async {
            let mut tab = opening.await?;
            loop {
                tokio::select! {
                    Some(json) = self.to_worker.recv() => tab.send(json).await?,
                    json = tab.receive() => drop(self.from_worker.send(Ok(json?))),
                }
            }
        };
        tokio::select! {
            biased;
            () = self.from_worker.closed() => {}
            failure = relaying => drop(self.from_worker.send(failure)),
        }
    }
}

async fn find_or_load(address: &Url, extension: &Extension) -> Result<Tab> {
    if !surefoot::services::is_private(address) {
        progress::note(&format!("{} is not encrypted: the task and its pages cross the network.", http::site(address)));
    }
    let mut tab = Tab::in_other_browser(WebSocket::connect(address).await?).await?;
    if tab.enter().await? {
        return Ok(tab);
    }
    // The browser goes on reading the folder after this command has ended.
    let folder = extension.install()?;
    let cause = match tab.load(&folder).await {
        Ok(()) if tab.enter().await? => return Ok(tab),
        Ok(()) => "it is turned off".into(),
        Err(error) => error.to_string(),
    };
    bail!(
        "the browser at {} lacks Surefoot's extension and did not load it ({cause}). Copy {} to that browser's \
         computer, and add it there at chrome://extensions with \"Load unpacked\", or start Chromium with \
         --load-extension=FOLDER",
        http::site(address),
        folder.display()
    )
}

async fn await_extension(address: &Url) -> Result<Tab> {
    let mut tab = Tab::in_other_browser(WebSocket::connect(address).await?).await?;
    tab.download_into(Path::new(browserbase::DOWNLOADS)).await?;
    for _ in 0..LOADING_TRIES {
        if tab.enter().await? {
            return Ok(tab);
        }
        tokio::time::sleep(LOADING_PAUSE).await;
    }
    bail!("Browserbase's browser did not load the extension")
}
