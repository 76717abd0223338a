//! What each tool does.

use std::collections::BTreeMap;

use super::arguments::{self as given, Written, read};
use super::pilot::{Completed, Pilot, Response};
use super::reply::{self, Answer};
use super::rights::Rights;
use super::server::Call;
use crate::options::memory::Memory;
use crate::running::job::Job;
use crate::running::runner::advise;
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value as Json, json};
use surefoot::guard::risk_of_name;
use surefoot::plan::{Finish, Handover, Order, Show};
use surefoot::protocol::client::TabChange;
use surefoot::services::memory::{Entry, site_presses_key};
use surefoot::task::{Action, Risk, Step, Task, is_same_site, origin_of, placeholders};

const MOST_MACROS_LISTED: usize = 40;

pub struct Tools<'a> {
    pilot: Pilot,
    rights: Rights,
    memory: &'a Memory,
    /// Those of the run under way, or of the last.
    origins: Vec<String>,
    /// What the last reply let memory forget, in case the client turns out not to have waited for it.
    forgotten: Vec<(String, Vec<Entry>)>,
}

impl<'a> Tools<'a> {
    pub fn new(pilot: Pilot, rights: Rights, memory: &'a Memory) -> Self {
        Self { pilot, rights, memory, origins: Vec::new(), forgotten: Vec::new() }
    }

    pub async fn call(&mut self, Call { tool, arguments, .. }: Call) -> Answer {
        let ended = self.pilot.catch_up();
        let answer = async {
            match (tool.as_str(), ended) {
                ("open", _) => self.open(read(arguments)?).await,
                ("run", _) => self.run(read(arguments)?).await,
                (_, Some(report)) => Ok(reply::ended(&report, report.trace.len(), None)),
                ("observe", _) => self.observe(read(arguments)?).await,
                ("act", _) => self.act(read(arguments)?).await,
                ("screenshot", _) => self.screenshot(read(arguments)?).await,
                ("finish", _) => self.finish(read(arguments)?).await,
                _ => self.tabs(read(arguments)?).await,
            }
        };
        answer.await.unwrap_or_else(|error| Answer::error(format!("error: {:#}", advise(error, reply::CHECK_FIRST))))
    }

    /// The client has a reply. If that said `complete`, nothing that led to it is in doubt any more.
    pub async fn delivered(&mut self) -> Result<()> {
        self.forgotten.clear();
        let Some(Completed { receipt, origins }) = self.pilot.completed.take() else { return Ok(()) };
        for key in origins.iter().map(|origin| site_presses_key(origin)) {
            self.forgotten.push((key.clone(), self.memory.change_sent(&key, std::mem::take).await?));
        }
        if let Some(receipt) = receipt {
            self.forgotten.push((receipt.key.clone(), self.memory.sent(&receipt.key).await?));
            receipt.note_delivery(self.memory).await;
        }
        Ok(())
    }

    /// The last reply crossed its cancellation.
    pub async fn undeliver(&mut self) -> Result<()> {
        for (key, forgotten) in std::mem::take(&mut self.forgotten) {
            let restore = |entries: &mut Vec<Entry>| {
                entries.retain(|entry| forgotten.iter().all(|old| old.run != entry.run));
                entries.extend(forgotten.clone());
            };
            self.memory.change_sent(&key, restore).await?;
        }
        Ok(())
    }

    /// Ends the run before its next action. The next call starts another on the page as it is.
    pub async fn cancel(&mut self) {
        self.pilot.stop().await;
        self.pilot.completed = None;
    }

    /// What may have reached these sites, and has not been confirmed by a run that completed.
    async fn presses_on(&self, origins: &[String]) -> Result<Vec<u64>> {
        let mut presses = Vec::new();
        for origin in origins {
            presses.extend(self.memory.sent(&site_presses_key(origin)).await?.into_iter().flat_map(|it| it.presses));
        }
        Ok(presses)
    }

    /// Ends the run under way, and starts one that the client steers.
    async fn start_steered(&mut self, mut job: Job) -> Result<Response> {
        self.pilot.stop().await;
        let commits = self.presses_on(&job.task.origins).await?;
        job.start.plan.client = Some(Handover { commits, ..Handover::default() });
        self.pilot.start(job).await
    }

    pub async fn close(mut self) {
        self.pilot.stop().await;
    }

    /// Within the run's own sites this is one more step, so that what it may have sent is still remembered in full.
    async fn open(&mut self, given::Open { url, origins }: given::Open) -> Result<Answer> {
        let origins = self.rights.admit([&url].into_iter().chain(&origins))?;
        let site = origins[0].clone();
        self.pilot.masks.add_address(&url);
        let mut answer = if self.pilot.is_live() && self.lists(&site) {
            self.origins.extend(origins.clone());
            let steps = vec![Action::Goto { url: url.clone() }.into()];
            self.order(Order { steps, origins, ..Order::default() }).await?
        } else {
            let job = Job::new(self.rights.steered_task(&url, &origins).to_string(), "".as_ref())?;
            self.origins = origins;
            let outcome = self.start_steered(job).await?;
            self.answer(outcome, 0, &Show::default())
        };
        if !answer.is_error {
            let secrets: Vec<_> = self.rights.secrets_on(&url).collect();
            answer.text += &reply::site_notes(&self.memory.macros_of(&site).await.unwrap_or_default(), &secrets);
        }
        Ok(answer)
    }

    async fn observe(&mut self, given::Observe { search, part, scroll }: given::Observe) -> Result<Answer> {
        let search = search.filter(|words| !words.trim().is_empty());
        let (part, scroll) = (part.unwrap_or(1).saturating_sub(1), scroll.map_or(0, |direction| direction as i8));
        self.order(Order { show: Show::Page { search, part, scroll }, ..Order::default() }).await
    }

    async fn act(&mut self, given::Act { steps, observe, again }: given::Act) -> Result<Answer> {
        ensure!(!steps.is_empty(), "steps: give at least one, such as {{\"click\": \"Save\"}}");
        let show = if observe { Show::default() } else { Show::Changes };
        self.order(Order { steps: plain(steps), again, show, ..Order::default() }).await
    }

    async fn screenshot(&mut self, given::Screenshot { numbered }: given::Screenshot) -> Result<Answer> {
        self.order(Order { show: Show::Picture { is_numbered: numbered }, ..Order::default() }).await
    }

    async fn finish(&mut self, given::Finish { expect, steps, goal, params }: given::Finish) -> Result<Answer> {
        let mut task = self.rights.steered_task("https://example.com", &[]);
        (task["expect"], task["params"]) = (json!(expect), params.into());
        task["goal"] = goal.as_deref().map_or(task["goal"].take(), Json::from);
        let task = Task::parse(&task.to_string(), None)?;
        let goal = goal.map(|goal| task.parameterise(&goal));
        let is_in_goal = |name: &&String| goal.iter().flat_map(|goal| placeholders(goal)).any(|used| used == *name);
        if let Some(name) = task.params.keys().find(|name| !is_in_goal(name)) {
            bail!("params.{name}: the goal does not have {{{{{name}}}}}");
        }
        let finish = Finish { expect, goal: goal.clone(), params: task.params };
        let order = Order { steps: plain(steps), finish: Some(finish), show: Show::Changes, ..Order::default() };
        let mut answer = self.order(order).await?;
        if let (Some(goal), false) = (goal, answer.is_error) {
            let lesson = self.pilot.view.as_ref().and_then(|view| view.lesson.as_ref());
            let saved = self.memory.macro_for(&self.origins[0], &goal).await.ok().flatten();
            let saved = saved.filter(|_| lesson.is_some_and(|lesson| !lesson.route.is_empty()));
            answer.text += &reply::saved(saved.as_ref(), lesson.and_then(|lesson| lesson.why_not.as_deref()));
        }
        Ok(answer)
    }

    async fn run(&mut self, given::Run { url, goal, params, task, again }: given::Run) -> Result<Answer> {
        let mut job = match (task, goal) {
            (None, None) => {
                let macros = self.memory.macros().await?;
                return Ok(reply::macros(&macros[..macros.len().min(MOST_MACROS_LISTED)]));
            }
            (Some(path), None) if url.is_none() && params.is_empty() => self.rights.task_file(&path)?,
            (None, Some(goal)) => self.goal_job(url, &goal, params.into()).await?,
            _ => bail!("give task alone, or else goal with url and params"),
        };
        // A macro has no ledger of its own to ask, and would do again what the client, or its own last run, has done.
        ensure!(
            again || self.presses_on(&job.task.origins).await?.is_empty(),
            "earlier steps may have reached the server, and no finish has confirmed them. {}",
            reply::CHECK_FIRST
        );
        (self.origins, job.start.again) = (job.task.origins.clone(), again);
        let Response::Ended(report) = self.pilot.start(job).await? else { bail!("the run waits for a client") };
        Ok(reply::replayed(&report, self.pilot.view.as_ref()))
    }

    async fn goal_job(&self, url: Option<String>, goal: &str, params: Json) -> Result<Job> {
        let url = url
            .or_else(|| self.address().filter(|url| placeholders(url).next().is_none()))
            .context("url: say where the run starts")?;
        let site = self.rights.admit([&url])?.remove(0);
        let steps = self.memory.macro_for(&site, goal).await?.map(|known| known.steps).unwrap_or_default();
        ensure!(
            !(self.rights.denies_any() && steps.iter().any(|step| step.by_person)),
            "the user has denied some kinds of action, so the macros that they taught themselves are not run"
        );
        let mut task = self.rights.goal_task(&url, goal);
        task["params"] = params;
        // The client could make each of these payments itself.
        let payments = steps.iter().filter(|it| risk_of_name(it.step.subject()) == Some(Risk::Pay)).count();
        if payments > 1 && !self.rights.denies_any() {
            task["payments"] = payments.into();
        }
        Job::new(task.to_string(), "".as_ref())
    }

    async fn tabs(&mut self, given::Tabs { select, close }: given::Tabs) -> Result<Answer> {
        ensure!(select.is_none() || close.is_none(), "give select or close, not both");
        self.resume().await?;
        let tabs = self.pilot.tabs(select.map(TabChange::Select).or(close.map(TabChange::Close))).await?;
        Ok(reply::tabs(&tabs))
    }

    async fn order(&mut self, order: Order) -> Result<Answer> {
        let files: BTreeMap<String, String> = self.rights.uploads(&order.steps)?;
        self.resume().await?;
        let (reported, show) = (self.pilot.view.as_ref().map_or(0, |view| view.report.trace.len()), order.show.clone());
        let outcome = self.pilot.order(order, files).await?;
        Ok(self.answer(outcome, reported, &show))
    }

    fn answer(&self, outcome: Response, reported: usize, show: &Show) -> Answer {
        let view = self.pilot.view.as_ref();
        match (outcome, view) {
            (Response::Turn(shown, png), Some(view)) => reply::turn(view, reported, show, &shown, png),
            (Response::Turn(..), None) => Answer::error("error: the extension lost the run".into()),
            (Response::Ended(report), _) => {
                reply::ended(&report, reported, view.and_then(|view| view.account.as_ref()))
            }
        }
    }

    /// After a run has ended, starts another on the page as it is.
    async fn resume(&mut self) -> Result<()> {
        if self.pilot.is_live() {
            return Ok(());
        }
        let address = self.address().context("no page is open; call open")?;
        let mut task = self.rights.steered_task(&origin_of(&address).unwrap_or_default(), &self.origins);
        let mut job = Job::new(task.to_string(), "".as_ref())?;
        task.as_object_mut().map(|task| task.remove("url"));
        job.start.task = task.to_string();
        let site = match self.start_steered(job).await? {
            Response::Turn(shown, _) => origin_of(&shown.address).unwrap_or_default(),
            Response::Ended(report) => bail!("{}; call open", report.reason.unwrap_or_default()),
        };
        // The tab may have gone elsewhere while no run was watching it.
        if !self.lists(&site) {
            self.pilot.stop().await;
            bail!("the tab has gone to {site}; call open");
        }
        self.origins.insert(0, site);
        Ok(())
    }

    fn address(&self) -> Option<String> {
        let url = self.pilot.view.as_ref().filter(|_| self.pilot.tab.is_some())?.url.clone();
        self.lists(&origin_of(&url)?).then_some(url)
    }

    fn lists(&self, origin: &str) -> bool {
        self.origins.iter().any(|listed| is_same_site(listed, origin))
    }
}

fn plain(steps: Vec<Written>) -> Vec<Step> {
    steps.into_iter().map(|step| step.0).collect()
}
