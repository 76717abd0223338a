//! A run's start and end, and the deadlines that hold when no loop is there to keep them.

use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::review::{self, Improving};
use super::session::{self, Session, Standing, Tab};
use super::{
    attach, capture, chrome, clients, counsel, debugger, host, intercept, library, network, recording, rehearsal, tabs,
    uploads,
};
use crate::browser::Happening;
use crate::learn::Series;
use crate::protocol::client::{Phase, Start};
use crate::run::{DriverKind, Journal};
use crate::services::Redactor;
use crate::services::memory::job_key;
use crate::state::{Status, Stop};
use crate::task::{Task, origin_of};

/// The least time that a page gets to load, or to answer, whatever the patience.
const SILENCE_MS: u32 = 30_000;
/// An error page gets this long to be left again, by Back or by the browser's own retry.
const ERROR_PAGE_MS: u32 = 3000;

pub async fn wake() {
    session::load().await;
    clients::load_screenshot().await;
    recording::load().await;
    host::load().await;
    spawn_local(attach::wake());
    uploads::load().await;
    let running = session::live(|session| {
        session.heard_at = session.now();
        session.note(Happening::Gap);
        session.first_url.is_some()
    });
    chrome::listen(running.is_some() || recording::live_tab().is_some());
    match running {
        Some(true) => spawn_local(async { set_out().await.unwrap_or_else(|reason| end(Stop::Failed(reason))) }),
        Some(false) => {
            spawn_local(tabs::resume());
            spawn_local(intercept::release_forgotten());
        }
        None => {}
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
pub async fn read_task(json: &str, tab: Option<i32>) -> Result<(Task, bool), String> {
    match (Task::parse(json, None), tab) {
        (Ok(task), _) => Ok((task, true)),
        (Err(error), Some(tab)) if error.is_missing_url() => {
            Ok((Task::parse(json, Some(&workable_url(tab).await?)).map_err(|error| error.to_string())?, false))
        }
        (Err(error), _) => Err(error.to_string()),
    }
}

pub enum NotStarted {
    Refused(String),
    /// An earlier run of the same job is.
    InDoubt(String),
}

impl<T: Into<String>> From<T> for NotStarted {
    fn from(reason: T) -> Self {
        Self::Refused(reason.into())
    }
}

pub async fn start(start: Start, is_hosted: bool) -> Result<(), NotStarted> {
    let (task, has_url) = read_task(&start.task, start.tab).await?;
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
    let plan = if is_hosted { start.plan } else { counsel::prepare(&task, &Redactor::new(masks.iter())).await? };
    let (key, again) = (job_key(&task), start.again || task.repeatable);
    let run = Journal::new(task, plan, DriverKind::Browser);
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
        let memory = library::memory().await?;
        if let Err((_, why)) = memory.enter_run(key, id, again, |_| None).await.map_err(library::explain)? {
            return Err(NotStarted::InDoubt(format!("An earlier run of this task {why}. Check on the site first.")));
        }
        if let Err(reason) = check_free(follows.flatten()) {
            memory.change_sent(key, |entries| entries.retain(|it| it.run != *id)).await.map_err(library::explain)?;
            return Err(reason.into());
        }
    }
    // A dry run must see its page load, to know of its sockets.
    let (url, stays) = (run.task().url.clone(), start.stays && !run.plan().is_dry_run);
    let mut session = Session::new(run, start.secrets, is_hosted);
    (session.force_wasm2js, session.force_synthetic) = (start.force_wasm2js, start.force_synthetic);
    (session.improving, session.masks, session.entry) = (improving, masks, entry);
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
        () if session::live(|_| ()).is_some() => Err("Another run is under way. Stop it first."),
        () if recording::exists() => Err("A recording is under way. Save or discard it first."),
        () if follows.is_some_and(|epoch| !review::is_due(epoch)) => Err("Auto-improve has been stopped."),
        () => Ok(()),
    }
}

async fn open(tab: Option<i32>, url: Option<String>) -> Result<(), String> {
    chrome::listen(true);
    let tab = match tab {
        Some(tab) => tab,
        None => tabs::create().await?,
    };
    session::live(|session| {
        session.tab = tab;
        session.tabs.insert(tab, Tab::default());
        session.first_url = url;
    });
    session::save().await?;
    announce();
    set_out().await
}

async fn set_out() -> Result<(), String> {
    let Some(tab) = session::live(|session| session.tab) else { return Ok(()) };
    debugger::attach(tab).await;
    rehearsal::enforce().await?;
    session::save().await?;
    match session::live(|session| session.first_url.take()).flatten() {
        Some(url) => drop(chrome::call("tabs.update", json!([tab, { "url": url }])).await?),
        None => tabs::enter(tab).await,
    }
    Ok(())
}

/// Forgets the finished run.
pub fn dismiss() {
    session::replace(None);
    drop(session::save());
    clients::forget_screenshot();
    announce();
}

pub fn set_paused(is_paused: bool) {
    session::live(|session| session.set_paused(is_paused));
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

/// The same for a run whose page is gone or of no use, where a refusal by the server is the better reason.
async fn strand(stop: Stop) {
    let state = session::live(|session| {
        session.stand(Standing::Starting);
        // Another origin's page is not the run's to look at.
        (session.epoch, session.tab, matches!(stop, Stop::Failed(_)) && !session.run.plan().is_dry_run)
    });
    let Some((epoch, tab, is_shown)) = state else { return };
    let picture = if is_shown { capture::without_page(tab).await } else { None };
    let is_still_lost = session::live(|session| {
        (session.epoch == epoch).then(|| {
            session.run.hear(session.news(0));
            picture.into_iter().for_each(|path| session.run.keep_picture(path));
            session.run.strand(stop, session.url.clone());
        })
    });
    if is_still_lost.flatten().is_some() {
        finish();
    }
}

pub fn finish() {
    let tabs = session::live(|session| {
        session.phase = Phase::Finished;
        session.epoch += 1;
        session.happenings.clear();
        std::mem::take(&mut session.tabs)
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
    if session::with(|session| session.is_hosted) == Some(true) {
        uploads::replace(Default::default());
        return announce();
    }
    review::conclude();
}

/// Tells the clients, and the toolbar's icon, how the run stands.
pub fn announce() {
    show_badge();
    clients::show(session::with(|session| session.view()));
}

pub fn show_badge() {
    let run = session::with(|session| (session.phase, session.question.is_some(), session.status()));
    let (text, color) = match run {
        _ if recording::live_tab().is_some() => ("REC", "#b91c1c"),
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

pub fn tick() {
    network::give_up_on_unread_bodies();
    let overdue = session::live(|session| {
        let (silent_ms, patience) = (session.now() - session.heard_at, session.run.task().patience_ms);
        let is_navigating = session.news(u32::MAX).navigating;
        let limit = match &session.standing {
            Standing::Adrift(..) if is_navigating => patience.max(SILENCE_MS),
            Standing::Adrift(Stop::Failed(_))
                if session.run.report().trace.is_empty() || session.run.plan().is_dry_run =>
            {
                0
            }
            Standing::Adrift(Stop::Failed(_)) => ERROR_PAGE_MS.min(patience),
            Standing::Adrift(..) => patience,
            _ => patience.max(SILENCE_MS),
        };
        (session.phase == Phase::Running && session.consulting != Some(session.epoch) && silent_ms > limit)
            .then(|| session.standing.clone())
    });
    match overdue.flatten() {
        None => {}
        Some(Standing::Adrift(stop)) => spawn_local(strand(stop)),
        Some(Standing::Starting) => spawn_local(strand(Stop::Failed("the page did not load in time".into()))),
        Some(Standing::Lent(_)) => unwedge(),
    }
}

/// A page that no longer answers gets one reload, where that loses no input and sends nothing again.
fn unwedge() {
    let reload = session::live(|session| {
        let may_reload = session.run.may_reload() && !std::mem::replace(&mut session.has_reloaded, true);
        may_reload.then(|| {
            session.stand(Standing::Starting);
            (session.tab, session.url.clone())
        })
    });
    match reload.flatten() {
        Some((tab, url)) => spawn_local(tabs::reopen(tab, url)),
        None => end(Stop::Unresponsive),
    }
}
