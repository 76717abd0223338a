//! What follows a run that the popup started: memory, the judge, its trace, and auto-improve's next attempt.

use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::library::{explain, memory};
use super::session::{self, Session};
use super::{chrome, clients, counsel, lifecycle, settings, uploads};
use crate::learn::{Series, SeriesEnd};
use crate::plan::Lesson;
use crate::protocol::client::Start;
use crate::protocol::review::ModelRole;
use crate::services::memory::RunRecord;
use crate::services::review::{self, PastFailure, Reviewer};
use crate::services::{Redactor, recall};
use crate::task::Task;

const BLANK: &str = "about:blank";
const BLANK_POLL_MS: u32 = 50;
const MOST_BLANK_POLLS: u32 = 100;

/// A run's place in auto-improve, and how the next attempt starts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Improving {
    pub series: Series,
    /// Without its files, which `storage.session` has no room for.
    pub start: Start,
    /// Where the first attempt began.
    pub url: String,
}

/// The finished run, taken from the session before another can replace it.
struct Ended {
    epoch: u32,
    run: RunRecord,
    entry: Option<(String, String)>,
    task: Task,
    lesson: Option<Lesson>,
    redactor: Redactor,
    screenshot: Option<String>,
    past: Option<Vec<PastFailure>>,
}

/// Weave is asked while the run goes on, so that nothing waits for it.
pub async fn ask_weave() -> Option<()> {
    let task_of = |session: &mut Session| {
        let (goal, url) = session.caption();
        review::task_id(&url, goal.as_deref()).filter(|_| session.run.plan().has_model)
    };
    let task = session::live(task_of)??;
    let past = settings::tracer().await.ok()??.past_failures(&task).await;
    session::live(|session| (task_of(session) == Some(task)).then(|| session.past = past))?
}

/// The clients hear of the end once memory has, so that they can offer the new macro.
pub fn conclude() {
    let Some(mut ended) = session::with(Ended::take) else { return };
    let files = uploads::replace(Default::default());
    spawn_local(counsel::kept_awake(async move {
        if let Err(cause) = ended.remember().await {
            ended.stop_series(SeriesEnd::Failed);
            ended.show(false);
            return clients::complain(format!("The run could not be remembered: {cause}"));
        }
        let run = ended.run.clone();
        // The popup's test of the connection is where a collector's faults are shown.
        spawn_local(counsel::kept_awake(async move {
            if let Ok(Some(tracer)) = settings::tracer().await {
                let _ = tracer.send(&run).await;
            }
        }));
        let Some(Ok(next)) = ended.run.series.as_ref().map(Series::next) else { return };
        if ended.attempt(next, files).await.is_err() {
            ended.stop_series(if is_due(ended.epoch) { SeriesEnd::Failed } else { SeriesEnd::Cancelled });
            let _ = async { memory().await?.amend_run(&ended.run).await.map_err(explain) }.await;
            ended.show(false);
        }
    }));
}

/// Whether the finished run is still the session's, and nobody has stopped its series.
pub fn is_due(epoch: u32) -> bool {
    let goes_on = |session: &Session| session.improving.as_ref().is_some_and(|it| it.series.end.is_none());
    session::with(|session| session.epoch == epoch && goes_on(session)) == Some(true)
}

/// Stop, between two attempts.
pub fn cancel_series() {
    session::with(|session| session.improving.iter_mut().for_each(|it| it.series.stop(SeriesEnd::Cancelled)));
    drop(session::save());
}

impl Ended {
    fn take(session: &mut Session) -> Self {
        let (view, (goal, url), task) = (session.view(), session.caption(), session.run.task().clone());
        let started_at = chrome::unix_ms() - u64::from(view.report.elapsed_ms);
        let mut run = RunRecord::new(started_at.to_string(), goal, url, started_at, view.report).with_turns(view.turns);
        if let Some(improving) = &mut session.improving {
            improving.series = improving.series.clone().after(&run.report, task.repeatable);
            run.series = Some(improving.series.clone());
        }
        session.is_reviewing = true;
        let redactor = Redactor::for_records(&session.masks, &task);
        run.params = redactor.params_of_goal(&task);
        Self {
            epoch: session.epoch,
            entry: session.entry.take(),
            screenshot: run.report.screenshot.as_ref().and(clients::kept_screenshot()),
            run: recall::credit(run, session.run.plan(), None),
            redactor,
            task,
            lesson: view.lesson,
            past: session.past.take(),
        }
    }

    /// The run is recorded before any model is asked about it, since the worker may be stopped meanwhile.
    async fn remember(&mut self) -> Result<(), String> {
        let memory = memory().await?;
        if let Some((key, id)) = &self.entry {
            memory.settle_run(key, id, &(&self.run.report).into(), true).await.map_err(explain)?;
        }
        let planner = settings::model(ModelRole::Planner).await.unwrap_or_default();
        let judge = settings::model(ModelRole::Judge).await.unwrap_or_default();
        self.run.model = planner.as_ref().filter(|_| !self.run.turns.is_empty()).map(|model| model.name().into());
        if let Some(lesson) = &self.lesson {
            review::learn_route(&memory, &mut self.run, &self.task, lesson).await?;
        }
        memory.record_run(self.run.clone()).await.map_err(explain)?;
        if let Some(png) = self.screenshot.take() {
            memory.keep_screenshot(&self.run.id, png).await.map_err(explain)?;
        }
        memory.prune(chrome::unix_ms()).await.map_err(explain)?;

        let judging = memory.judging().await.map_err(explain)?;
        let reviewer = Reviewer { planner: planner.as_ref(), judge: judge.as_ref(), judging };
        if reviewer.will_ask_a_model(&self.run) {
            self.show(true);
        }
        reviewer.review(&memory, &mut self.run, &self.task, &self.redactor, self.past.take()).await;
        memory.amend_run(&self.run).await.map_err(explain)?;
        self.show(is_due(self.epoch));
        Ok(())
    }

    async fn attempt(&self, series: Series, files: uploads::Files) -> Result<(), lifecycle::NotStarted> {
        let improving = session::with(|session| session.improving.clone()).flatten();
        let Improving { start, url, .. } = improving.filter(|_| is_due(self.epoch)).ok_or("stopped")?;
        // Going to an address with a fragment would leave the page as the last attempt left it.
        if let (Some(tab), true) = (start.tab, url.contains('#')) {
            blank(tab).await?;
        }
        let task = Task::parse(&start.task, Some(&url)).map_err(explain)?;
        let improving = Improving { series, start: start.clone(), url };
        lifecycle::begin(Start { files, ..start }, (task, true), false, Some((improving, Some(self.epoch)))).await
    }

    fn stop_series(&mut self, end: SeriesEnd) {
        self.run.series.iter_mut().for_each(|series| series.stop(end));
    }

    fn show(&self, is_reviewing: bool) {
        // A client that has started another run would take an announcement for its answer.
        if session::with(|session| session.epoch) != Some(self.epoch) {
            return;
        }
        session::with(|session| {
            let mut run = RunRecord { turns: Vec::new(), ..self.run.clone() };
            run.report.trace.clear();
            if let (Some(improving), Some(Series { end: Some(end), .. })) = (&mut session.improving, &run.series) {
                improving.series.stop(*end);
            }
            (session.record, session.is_reviewing) = (Some(run), is_reviewing);
        });
        drop(session::save());
        lifecycle::announce();
    }
}

async fn blank(tab: i32) -> Result<(), String> {
    chrome::call("tabs.update", json!([tab, { "url": BLANK }])).await?;
    for _ in 0..MOST_BLANK_POLLS {
        let frame = chrome::call("webNavigation.getFrame", json!([{ "tabId": tab, "frameId": 0 }])).await?;
        if frame["url"] == BLANK && chrome::call("tabs.get", json!([tab])).await?["status"] == "complete" {
            return Ok(());
        }
        chrome::sleep(BLANK_POLL_MS).await;
    }
    Err("the page would not be left".into())
}
