//! Between a run's loop and the outside client that steers it. An order waits here until a loop has taken it, so a
//! navigation can neither lose it nor have it carried out twice.

use std::cell::RefCell;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_channel::oneshot;
use serde_json::json;

use super::navigation;
use crate::hosts::worker::chrome::{self, text};
use crate::hosts::worker::tab::{capture, uploads};
use crate::hosts::worker::{clients, session};
use crate::plan::{Order, Shown};
use crate::protocol::client::{TabChange, TabView, WorkerMessage};
use crate::protocol::page::Screen;

/// The loop looks at the page this often while the client thinks, which also shows the worker that it is alive.
const IDLE_MS: u32 = 10_000;

thread_local! {
    static WAITING: RefCell<Option<oneshot::Sender<()>>> = const { RefCell::new(None) };
}

pub fn place(order: Order, files: BTreeMap<String, String>) {
    session::live(|session| {
        session.secrets.masks.add_addresses(&order.steps, session.run.task());
        session.dialogue.order = Some(order);
    });
    uploads::replace(files);
    drop(session::save());
    WAITING.take();
}

pub async fn serve(order: u32, mut shown: Option<Box<Shown>>, screen: Option<Screen>) -> Option<Order> {
    let mut png = None;
    if let Some(shown) = &mut shown {
        let redactor = session::live(|session| session.secrets.redactor())?;
        [&mut shown.address, &mut shown.title].into_iter().for_each(|text| redactor.redact(text));
        redactor.data(&mut shown.data);
        shown.console = session::tab(session::current_tab()?, |tab| tab.console.errors.clone()).unwrap_or_default();
        shown.excerpt.mask(|text| redactor.redact(text));
        if let Some((screen, marks)) = screen.zip(shown.marks.take()) {
            png = Some(capture::for_model(&screen, &marks).await.map(|png| STANDARD.encode(png)));
        }
    }
    clients::tell_host(&WorkerMessage::Turn { order, shown, png });
    let next = || session::live(|session| session.dialogue.order.clone().filter(|next| next.number > order)).flatten();
    if next().is_none() {
        let (sender, placed) = oneshot::channel();
        WAITING.set(Some(sender));
        futures_util::future::select(placed, std::pin::pin!(chrome::sleep(IDLE_MS))).await;
    }
    next()
}

/// Only the run's own tabs can be seen, chosen or closed.
pub async fn change_tabs(change: Option<TabChange>) -> Result<WorkerMessage, String> {
    let own = || session::live(|session| (session.tabs.current, session.tabs.ids()));
    let (current, ids) = own().ok_or("no page is open")?;
    match change {
        Some(TabChange::Select(id) | TabChange::Close(id)) if !ids.contains(&id) => {
            return Err(format!("there is no tab {id}"));
        }
        Some(TabChange::Select(id)) if id != current => navigation::select(id).await?,
        Some(TabChange::Close(id)) => {
            if id == current && !navigation::switch() {
                return Err("that is the only tab that can be worked in".into());
            }
            chrome::call("tabs.remove", json!([id])).await?;
            navigation::on_removed(id);
        }
        _ => {}
    }
    let (current, ids) = own().ok_or("no page is open")?;
    let mut tabs = Vec::new();
    for id in ids {
        let Ok(tab) = chrome::call("tabs.get", json!([id])).await else { continue };
        session::live(|session| {
            let is_listed = session.run.task().lists_url(text(&tab["url"]));
            let (mut url, mut title) = (text(&tab["url"]).to_string(), is_listed.then(|| text(&tab["title"]).into()));
            title.iter_mut().chain([&mut url]).for_each(|text| session.secrets.redactor().redact(text));
            tabs.push(TabView { id, url, title, is_current: id == current });
        });
    }
    Ok(WorkerMessage::Tabs { tabs })
}
