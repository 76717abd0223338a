//! A run's start and end.

use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::review::{self, Improving, Review};
use super::{model, navigation, rehearsal, unfinished};
use crate::browser::Happening;
use crate::hosts::worker::chrome;
use crate::hosts::worker::clients::{self, attach, host, macros, recording};
use crate::hosts::worker::network::intercept;
use crate::hosts::worker::session::{self, Holder, Options, Secrets, Session, Tab};
use crate::hosts::worker::tab::{debugger, uploads};
use crate::learn::{Choice, Series};
use crate::protocol::client::{Phase, Start};
use crate::run::{DriverKind, Journal};
use crate::services::memory::run_key;
use crate::services::{Redactor, clock, totp, yaml};
use crate::state::{Status, Stop};
use crate::task::{Task, TaskError, origin_of};

pub async fn wake() {
    session::load().await;
    clients::load_screenshot().await;
    recording::load().await;
    host::load().await;
    spawn_local(attach::wake());
    uploads::load().await;
    let running = session::live(|session| {
        session.lease.renew(session.log.now());
        session.log.note(Happening::Gap);
        session.tabs.first_url.is_some()
    });
    chrome::listen(running.is_some() || recording::is_live());
    match running {
        Some(true) => spawn_local(async { go_to_start().await.unwrap_or_else(|reason| end(Stop::Failed(reason))) }),
        Some(false) => {
            spawn_local(navigation::resume());
            spawn_local(intercept::release_forgotten());
        }
        None => spawn_local(unfinished::recover()),
    }
}

/// The address of a tab, if Surefoot can work there.
pub async fn workable_url(tab: i32) -> Result<String, String> {
    let found = chrome::call("tabs.get", json!([tab])).await.map_err(|_| "That tab has been closed.")?;
    let url = chrome::text(&found["url"]);
    let is_store = ["https://chromewebstore.google.com", "https://chrome.google.com/webstore"]
        .iter()
        .any(|store| url.starts_with(store));
    match origin_of(url) {
        Some(_) if !is_store => Ok(url.into()),
        _ => Err("The browser does not let extensions work on this page. Open a website and try again.".into()),
    }
}

/// The task, and whether it says where to start.
pub async fn read_task(start: &Start) -> Result<(Task, bool), String> {
    let parse = if start.is_open_ended { Task::parse_open_ended } else { Task::parse_on };
    let (json, today) =
        (yaml::to_json(&start.task).map_err(macros::explain)?, start.today.clone().unwrap_or_else(clock::today));
    match (parse(&json, None, Some(&today)), start.tab) {
        (Ok(task), _) => Ok((task, true)),
        (Err(error), Some(tab)) if error.is_missing_url() => {
            Ok((parse(&json, Some(&workable_url(tab).await?), Some(&today)).map_err(macros::explain)?, false))
        }
        (Err(error), _) => Err(error.to_string()),
    }
}

pub fn parse_task(text: &str, default_url: Option<&str>, today: Option<&str>) -> Result<Task, TaskError> {
    Task::parse_on(&yaml::to_json(text)?, default_url, Some(today.unwrap_or(&clock::today())))
}

pub enum NotStarted {
    Refused(String),
    /// An earlier run of the same job may have changed something.
    InDoubt(String),
}

impl<T: Into<String>> From<T> for NotStarted {
    fn from(reason: T) -> Self {
        Self::Refused(reason.into())
    }
}

pub async fn start(start: Start, is_hosted: bool) -> Result<(), NotStarted> {
    let (task, has_url) = read_task(&start).await?;
    let series =
        start.attempts.filter(|_| !is_hosted).map(|limit| Series::first(chrome::unix_ms(), limit)).transpose()?;
    let improving = series.map(|series| {
        let start = Start { files: Default::default(), ..start.clone() };
        (Improving { series, start, url: task.url.clone() }, None)
    });
    begin(start, (task, has_url), is_hosted, improving).await
}

/// An attempt of auto-improve comes with the epoch of the one before it, which the user may stop until the last moment.
pub async fn begin(
    start: Start,
    (mut task, has_url): (Task, bool),
    is_hosted: bool,
    attempt: Option<(Improving, Option<u32>)>,
) -> Result<(), NotStarted> {
    if task.steps.is_empty() {
        task.declare_secrets(start.secrets.keys());
    }
    if let Some(name) = task.secrets.keys().find(|name| start.secrets.get(*name).is_none_or(String::is_empty)) {
        return Err(format!("The secret \"{name}\" has no value.").into());
    }
    Redactor::check_size(&start.secrets)?;
    let mut masks = start.masks;
    masks.add_run(&task, &start.secrets);
    let choice = if start.is_picked { Choice::Person } else { Choice::Goal };
    let plan = if is_hosted { start.plan } else { model::prepare(&task, &Redactor::new(masks.iter()), choice).await? };
    let (key, again) = (run_key(&task), start.again || task.repeatable);
    let mut run = Journal::new(task, plan, DriverKind::Browser);
    for (name, key) in start.secrets.iter().filter(|(name, _)| run.task().secrets.get(*name).is_some_and(|it| it.totp))
    {
        totp::code(key, 0).map_err(|error| format!("The secret \"{name}\": {error}."))?;
    }
    if let Some(file) = run.task().files().iter().find(|file| !start.files.contains_key(*file)) {
        return Err(format!("The file \"{file}\" was not given.").into());
    }
    // A host dismisses each run before the next, so this is one that it has sent again after a restart of the worker.
    if is_hosted && host::has_run() {
        announce();
        return Ok(());
    }
    let (improving, follows) = attempt.unzip();
    check_free(follows.flatten())?;
    let entry = (!is_hosted).then(|| (key, chrome::unix_ms().to_string()));
    if let Some((key, id)) = &entry {
        let memory = macros::memory().await?;
        let doubt =
            |(_, why)| NotStarted::InDoubt(format!("An earlier run of this task {why}. Check on the site first."));
        run.pass_over(memory.enter_run(key, id, again, |_| None).await.map_err(macros::explain)?.map_err(doubt)?);
        if let Err(reason) = check_free(follows.flatten()) {
            memory.change_sent(key, |entries| entries.retain(|it| it.run != *id)).await.map_err(macros::explain)?;
            return Err(reason.into());
        }
    }
    // A dry run must see its page load, to know of its sockets.
    let (url, stays) = (run.task().url.clone(), start.stays && !run.plan().is_dry_run);
    let Start { follows_row, force_wasm2js, force_synthetic, .. } = start;
    let options = Options { is_hosted, follows_row, force_wasm2js, force_synthetic };
    let session =
        Session::new(run, options, Secrets::new(start.secrets, start.proxy, masks), Review::new(entry, improving));
    let has_ended = session.run.has_ended();
    session::replace(Some(session));
    clients::forget_screenshot();
    uploads::replace(start.files);
    if !is_hosted {
        spawn_local(async { review::ask_weave().await.unwrap_or_default() });
    }
    if has_ended {
        finish();
    } else if let Err(reason) = open(start.tab, (has_url && !stays).then_some(url)).await {
        end(Stop::Failed(reason));
    }
    Ok(())
}

/// `follows` is the epoch of the attempt before.
fn check_free(follows: Option<u32>) -> Result<(), &'static str> {
    match () {
        () if session::is_live() => Err("Another run is under way. Stop it first."),
        () if recording::exists() => Err("A recording is under way. Save or discard it first."),
        () if follows.is_some_and(|epoch| !review::is_due(epoch)) => Err("Auto-improve has been stopped."),
        () => Ok(()),
    }
}

async fn open(tab: Option<i32>, url: Option<String>) -> Result<(), String> {
    chrome::listen(true);
    let tab = match tab {
        Some(tab) => tab,
        None => navigation::create().await?,
    };
    session::live(|session| {
        session.tabs.current = tab;
        session.tabs.all.insert(tab, Tab::default());
        session.tabs.first_url = url;
    });
    session::save().await?;
    announce();
    go_to_start().await
}

async fn go_to_start() -> Result<(), String> {
    let Some(tab) = session::current_tab() else { return Ok(()) };
    debugger::attach(tab).await;
    rehearsal::enforce().await?;
    session::save().await?;
    match session::live(|session| session.tabs.first_url.take()).flatten() {
        Some(url) => drop(chrome::call("tabs.update", json!([tab, { "url": url }])).await?),
        None => navigation::enter(tab).await,
    }
    Ok(())
}

/// Forgets the finished run.
pub fn dismiss() {
    if !host::has_run() {
        unfinished::forget();
    }
    session::replace(None);
    drop(session::save());
    clients::forget_screenshot();
    announce();
}

pub fn set_paused(is_paused: bool) {
    session::live(|session| {
        session.log.set_paused(is_paused);
        session.phase = if is_paused { Phase::Paused } else { Phase::Running };
    });
    drop(session::save());
    announce();
}

/// Ends the run from outside the loop, as of its last checkpoint and all that has happened since.
pub fn end(stop: Stop) {
    session::live(|session| {
        session.run.hear(session.news(0));
        session.run.stop(stop)
    });
    finish();
}

pub fn finish() {
    let tabs = session::live(|session| {
        session.phase = Phase::Finished;
        session.pass_to(Holder::Awaited);
        session.log.forget_up_to(u32::MAX);
        std::mem::take(&mut session.tabs.all)
    });
    let Some(tabs) = tabs else { return };
    chrome::listen(false);
    for (tab, _) in tabs.iter().filter(|(_, tab)| tab.is_attached) {
        chrome::tell("debugger.detach", json!([{ "tabId": tab }]));
    }
    if session::with(|session| session.run.plan().is_dry_run) == Some(true) {
        spawn_local(rehearsal::conclude(tabs.into_keys().collect()));
    }
    drop(session::save());
    if session::with(|session| session.options.is_hosted) == Some(true) {
        uploads::replace(Default::default());
        return announce();
    }
    drop(unfinished::keep());
    review::conclude();
}

/// Tells the clients, and the toolbar's icon, how the run stands.
pub fn announce() {
    show_badge();
    clients::show(session::with(|session| session.view()));
}

pub fn show_badge() {
    let run = session::with(|session| (session.phase, session.dialogue.question.is_some(), session.status()));
    let (text, color) = match run {
        _ if recording::is_live() => ("REC", "#b91c1c"),
        None => ("", "#000000"),
        Some((Phase::Running, ..)) => ("…", "#2563eb"),
        Some((Phase::Paused, true, _)) => ("?", "#f59e0b"),
        Some((Phase::Paused, ..)) => ("II", "#64748b"),
        Some((.., Status::Complete)) => ("✓", "#15803d"),
        Some(_) => ("!", "#b91c1c"),
    };
    chrome::tell("action.setBadgeText", json!([{ "text": text }]));
    chrome::tell("action.setBadgeBackgroundColor", json!([{ "color": color }]));
}
