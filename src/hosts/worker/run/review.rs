//! What follows a run that the popup started: the review that every run gets, and auto-improve's next attempt.

use std::future::pending;

use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::lifecycle;
use super::navigation::BLANK;
use crate::hosts::worker::chrome;
use crate::hosts::worker::clients::macros::{explain, memory};
use crate::hosts::worker::clients::{self, settings};
use crate::hosts::worker::session::{self, Session};
use crate::hosts::worker::tab::uploads;
use crate::learn::{Series, SeriesEnd};
use crate::protocol::client::Start;
use crate::protocol::review::ModelRole;
use crate::run::Report;
use crate::services::memory::RunRecord;
use crate::services::review::{self, EndedRun, PastFailure, Reviewer};
use crate::services::{Redactor, recall};

const BLANK_POLL_MS: u32 = 50;
const MOST_BLANK_POLLS: u32 = 100;

#[derive(Default, Serialize, Deserialize)]
pub struct Review {
    /// The run's job's key and its own id, in the record of what may have been sent.
    entry: Option<(String, String)>,
    pub improving: Option<Improving>,
    /// What Weave has told of earlier failures.
    #[serde(skip)]
    past: Option<Vec<PastFailure>>,
    /// The finished run as far as it has been reviewed, without its step events.
    pub record: Option<RunRecord>,
    #[serde(skip)]
    pub is_under_way: bool,
}

/// A run's place in auto-improve, and how the next attempt starts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Improving {
    pub series: Series,
    /// Without its files, which `storage.session` has no room for.
    pub start: Start,
    /// Where the first attempt began.
    pub url: String,
}

impl Review {
    pub fn new(entry: Option<(String, String)>, improving: Option<Improving>) -> Self {
        Self { entry, improving, ..Self::default() }
    }

    pub fn entry(&self) -> Option<&(String, String)> {
        self.entry.as_ref()
    }
}

/// Weave is asked while the run goes on, so that nothing waits for it.
pub async fn ask_weave() -> Option<()> {
    let task_of = |session: &mut Session| {
        let (goal, url) = session.caption();
        review::task_id(&url, goal.as_deref()).filter(|_| session.run.plan().has_model)
    };
    let task = session::live(task_of)??;
    let past = settings::tracer().await.ok()??.past_failures(&task).await;
    session::live(|session| (task_of(session) == Some(task)).then(|| session.review.past = past))?
}

/// The clients hear of the end once memory has, so that they can offer the new macro.
pub fn conclude() {
    let Some((epoch, mut ended)) = session::with(|it| (it.lease.epoch(), take_ended(it))) else { return };
    let screenshot = ended.record.report.screenshot.as_ref().and(clients::last_screenshot());
    let files = uploads::replace(Default::default());
    spawn_local(chrome::kept_awake(async move {
        if let Err(cause) = remember(epoch, &mut ended, screenshot).await {
            ended.stop_series(SeriesEnd::Failed);
            show(epoch, &ended.record, false);
            return clients::complain(format!("The run could not be remembered: {cause}"));
        }
        show(epoch, &ended.record, is_due(epoch));
        let run = ended.record.clone();
        // The popup's test of the connection is where a collector's faults are shown.
        spawn_local(chrome::kept_awake(async move {
            if let Ok(Some(tracer)) = settings::tracer().await {
                let _ = tracer.send(&run).await;
            }
        }));
        let Some(Ok(next)) = ended.next_attempt() else { return };
        if attempt(epoch, next, files).await.is_err() {
            ended.stop_series(if is_due(epoch) { SeriesEnd::Failed } else { SeriesEnd::Cancelled });
            let _ = async { memory().await?.amend_run(&ended.record).await.map_err(explain) }.await;
            show(epoch, &ended.record, false);
        }
    }));
}

/// Whether the finished run is still the session's, and nobody has stopped its series.
pub fn is_due(epoch: u32) -> bool {
    let goes_on = |review: &Review| review.improving.as_ref().is_some_and(|it| it.series.end.is_none());
    session::with(|session| session.lease.epoch() == epoch && goes_on(&session.review)) == Some(true)
}

/// Stop, between two attempts.
pub fn cancel_series() {
    session::with(|session| session.review.improving.iter_mut().for_each(|it| it.series.stop(SeriesEnd::Cancelled)));
    drop(session::save());
}

pub fn record_of(session: &Session, id: String, report: Report) -> RunRecord {
    let ((goal, url), task) = (session.caption(), session.run.task());
    let started_at = chrome::unix_ms() - u64::from(report.elapsed_ms);
    let params = Redactor::for_records(&session.secrets.masks, task).params(task);
    recall::credit(RunRecord { params, ..RunRecord::new(id, goal, url, started_at, report) }, session.run.plan())
}

/// Takes the finished run from the session, before another can replace it.
fn take_ended(session: &mut Session) -> EndedRun {
    let (view, task) = (session.view(), session.run.task().clone());
    let redactor = Redactor::for_records(&session.secrets.masks, &task);
    let id = session.review.entry().map_or_else(|| chrome::unix_ms().to_string(), |(_, id)| id.clone());
    let record = recall::credit(record_of(session, id, view.report).with_turns(view.turns), session.run.plan());
    let Review { entry, improving, past, is_under_way, .. } = &mut session.review;
    let mut ended = EndedRun { record, task, lesson: view.lesson, redactor, entry: entry.take(), past: past.take() };
    if let Some(Improving { series, .. }) = improving {
        *series = ended.join(series.clone());
    }
    *is_under_way = true;
    ended
}

async fn remember(epoch: u32, ended: &mut EndedRun, screenshot: Option<String>) -> Result<(), String> {
    let memory = memory().await?;
    let planner = settings::model(ModelRole::Planner).await.unwrap_or_default();
    let judge = settings::model(ModelRole::Judge).await.unwrap_or_default();
    let judging = memory.judging().await.map_err(explain)?;
    let reviewer = Reviewer { planner: planner.as_ref(), judge: judge.as_ref(), judging };
    let on_record = async |run: &RunRecord| {
        if let Some(png) = screenshot {
            memory.save_screenshot(&run.id, png).await?;
        }
        memory.prune(chrome::unix_ms()).await?;
        if reviewer.will_ask_a_model(run) {
            show(epoch, run, true);
        }
        Ok(())
    };
    // The popup can show the result for as long as it likes, so it counts as delivered.
    let failures = ended.conclude(&memory, reviewer, true, on_record, pending::<()>()).await;
    failures.first().map_or(Ok(()), |failure| Err(failure.to_string()))
}

async fn attempt(epoch: u32, series: Series, files: uploads::Files) -> Result<(), lifecycle::NotStarted> {
    let improving = session::with(|session| session.review.improving.clone()).flatten();
    let Improving { start, url, .. } = improving.filter(|_| is_due(epoch)).ok_or("stopped")?;
    // Going to an address with a fragment would leave the page as the last attempt left it.
    if let (Some(tab), true) = (start.tab, url.contains('#')) {
        blank(tab).await?;
    }
    let task = lifecycle::parse_task(&start.task, Some(&url), None).map_err(explain)?;
    let improving = Improving { series, start: start.clone(), url };
    lifecycle::begin(Start { files, ..start }, (task, true), false, Some((improving, Some(epoch)))).await
}

fn show(epoch: u32, run: &RunRecord, is_under_way: bool) {
    // A client that has started another run would take an announcement for its answer.
    if session::with(|session| session.lease.epoch()) != Some(epoch) {
        return;
    }
    session::with(|Session { review, .. }| {
        let mut run = RunRecord { turns: Vec::new(), ..run.clone() };
        run.report.trace.clear();
        if let (Some(improving), Some(Series { end: Some(end), .. })) = (&mut review.improving, &run.series) {
            improving.series.stop(*end);
        }
        (review.record, review.is_under_way) = (Some(run), is_under_way);
    });
    drop(session::save());
    lifecycle::announce();
}

async fn blank(tab: i32) -> Result<(), String> {
    chrome::call("tabs.update", json!([tab, { "url": BLANK }])).await?;
    for _ in 0..MOST_BLANK_POLLS {
        let is_blank = chrome::top_document(tab).await?.url == BLANK;
        if is_blank && chrome::call("tabs.get", json!([tab])).await?["status"] == "complete" {
            return Ok(());
        }
        chrome::sleep(BLANK_POLL_MS).await;
    }
    Err("the page would not be left".into())
}
