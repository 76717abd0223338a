//! Handing a batch's rows to its jobs: in order, or through a queue that other machines take from too.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::history::{History, Past, Start};
use super::results::Results;
use super::row_result::RowResult;
use super::rows::Row;
use super::streak::{self, Streak};
use super::tally::Tally;
use crate::options::memory::Memory;
use crate::running::interrupt::Interrupts;
use crate::running::runner::Runner;
use crate::terminal::progress::{self, Progress};
use anyhow::Result;
use futures_util::FutureExt;
use surefoot::run::{DriverKind, Outcome, Report};
use surefoot::services::clock::unix_ms;
use surefoot::services::store::{Queue, Ticket, Turn};
use surefoot::state::Status;
use surefoot::task::{Step, Task, placeholders};
use tokio::time::sleep;

/// How often a job says that it is alive, and how often one with no row asks for one.
const HEARTBEAT: Duration = Duration::from_secs(2);
const IDLE_POLL: Duration = Duration::from_millis(250);

/// What the jobs share.
pub struct Batch<'a> {
    start: &'a Start<'a>,
    memory: &'a Memory,
    history: History<'a>,
    /// With the rows' numbers by their names there.
    queue: Option<(Queue<'a>, BTreeMap<String, usize>)>,
    /// The rows that have no result yet, by their numbers. With a result in its past, a row is run in place of that.
    waiting: RefCell<BTreeMap<usize, Past>>,
    /// The runs whose results have been given.
    reported: RefCell<BTreeSet<String>>,
    /// Why no more rows are begun.
    halt: RefCell<Option<String>>,
    streak: RefCell<Streak>,
    interrupts: RefCell<Interrupts>,
    results: RefCell<Results<'a>>,
    tally: RefCell<Tally>,
}

impl<'a> Batch<'a> {
    pub async fn begin(
        start: &'a Start<'a>,
        memory: &'a Memory,
        history: History<'a>,
        results: Results<'a>,
    ) -> Result<Self> {
        let (rows, again) = (start.rows, &start.choices.again);
        let pasts = history.pasts(&Vec::from_iter(rows), &BTreeSet::new()).await?;
        let queue = memory.redis().filter(|_| !start.is_dry_run).map(|store| {
            let queue = Queue::new(store, &history.queue_name(), format!("{}-{}", unix_ms(), std::process::id()));
            (queue, rows.iter().map(|row| (history.name_of(row), row.number)).collect())
        });
        if let Some((queue, _)) = &queue {
            let due =
                rows.iter().zip(&pasts).filter(|(row, past)| past.result.is_none() || again.contains(&row.number));
            let names: Vec<_> = due.map(|(row, _)| history.name_of(row)).collect();
            queue.offer(&Vec::from_iter(names.iter().map(String::as_str)))?;
        }
        let batch = Self {
            start,
            memory,
            history,
            queue,
            waiting: RefCell::default(),
            reported: RefCell::default(),
            halt: RefCell::default(),
            streak: RefCell::default(),
            interrupts: Interrupts::listen()?.into(),
            results: results.into(),
            tally: Tally::start(rows.len()).into(),
        };
        for (row, mut past) in rows.iter().zip(pasts) {
            // Another machine may be in the middle of a row that is in doubt.
            let is_final = |result: &RowResult| batch.queue.is_none() || result.outcome != Outcome::InDoubt;
            match past.result.take_if(|_| !again.contains(&row.number)).filter(is_final) {
                Some(result) => batch.report(row, result, Tally::skipped),
                None => drop(batch.waiting.borrow_mut().insert(row.number, past)),
            }
        }
        Ok(batch)
    }

    pub async fn work(&self, mut runner: Runner<'_>) {
        let (mut passed, mut last) = (0, None);
        while let Some((row, past, ticket)) = self.next_row(&mut passed).await {
            let running = async {
                if let Some(task) = &last {
                    runner.clear_browser(task, self.signs_in_once(task)).await;
                }
                last = self.start.template.task(row).ok();
                self.run_row(&mut runner, row, &past).await
            };
            let outcome = tokio::select! {
                outcome = running => outcome,
                never = self.keep_alive(ticket.as_ref()) => never,
            };
            // A row that this machine did not get round to is left for the others.
            let is_left = |it: &RowResult| it.outcome == Outcome::NotSent && it.status == Status::Cancelled;
            let is_over = outcome.as_ref().is_ok_and(|result| !result.as_ref().is_some_and(is_left));
            match outcome {
                Ok(Some(result)) => self.report(row, result, Tally::ran),
                Ok(None) => drop(self.waiting.borrow_mut().insert(row.number, past)),
                Err(error) => {
                    let reason = self.halt(format!("{error:#}"));
                    self.report(
                        row,
                        past.result.unwrap_or(RowResult::never_started(Status::Error, reason)),
                        Tally::ran,
                    );
                }
            }
            if let Some(((queue, _), ticket)) = self.queue.as_ref().zip(ticket).filter(|_| is_over) {
                queue.finish(&ticket).unwrap_or_else(|error| drop(self.halt(error.to_string())));
            }
            if self.streak.borrow().is_too_long() && !self.waiting.borrow().is_empty() && self.halt.borrow().is_none() {
                progress::note(&format!("Stopped: {}.", self.halt(streak::REASON.into())));
            }
        }
    }

    /// Says whether every row is complete, and has been written.
    pub async fn finish(self) -> bool {
        let (waiting, halt) = (self.waiting.take(), self.halt.take());
        let rows: Vec<_> = waiting.keys().map(|number| &self.start.rows[number - 1]).collect();
        let latest = self.history.pasts(&rows, &self.reported.take()).await;
        let pasts = latest.unwrap_or_else(|_| waiting.into_values().collect());
        for (row, Past { result, tried }) in rows.into_iter().zip(pasts) {
            match result.or(tried.filter(|_| halt.is_none())) {
                Some(result) if halt.is_none() => self.report(row, result, Tally::ran_elsewhere),
                result => {
                    let reason = halt.clone().unwrap_or("another machine could not start it".into());
                    self.results
                        .borrow_mut()
                        .add(row, result.unwrap_or(RowResult::never_started(Status::Cancelled, reason)));
                }
            }
        }
        let is_complete = self.tally.into_inner().finish();
        self.results.into_inner().finish().inspect_err(progress::complain).is_ok() && is_complete
    }

    fn report(&self, row: &Row, result: RowResult, tell: fn(&mut Tally, &Row, &RowResult)) {
        self.reported.borrow_mut().extend(result.run.clone());
        tell(&mut self.tally.borrow_mut(), row, &result);
        self.results.borrow_mut().add(row, result);
    }

    fn halt(&self, reason: String) -> String {
        self.halt.borrow_mut().get_or_insert(reason).clone()
    }

    /// With no queue, `passed` is the number of the last row that this job had.
    async fn next_row(&self, passed: &mut usize) -> Option<(&'a Row, Past, Option<Ticket>)> {
        loop {
            let interruption = self.interrupts.borrow_mut().next().now_or_never();
            if interruption.map(|reason| self.halt(reason)).is_some() || self.halt.borrow().is_some() {
                return None;
            }
            let (number, ticket) = match &self.queue {
                None => (*self.waiting.borrow().range(*passed + 1..).next()?.0, None),
                Some((queue, numbers)) => match queue.take().map_err(|error| self.halt(error.to_string())).ok()? {
                    Turn::Take(ticket) => (numbers.get(&ticket.row).copied().unwrap_or_default(), Some(ticket)),
                    Turn::Wait => {
                        sleep(IDLE_POLL).await;
                        continue;
                    }
                    Turn::Over => return None,
                },
            };
            *passed = number;
            if let Some(past) = self.waiting.borrow_mut().remove(&number) {
                return Some((&self.start.rows[number - 1], past, ticket));
            }
            let ((queue, _), ticket) = self.queue.as_ref().zip(ticket)?;
            queue.finish(&ticket).map_err(|error| self.halt(error.to_string())).ok()?;
        }
    }

    async fn keep_alive<T>(&self, ticket: Option<&Ticket>) -> T {
        loop {
            sleep(HEARTBEAT).await;
            // If the row goes to another meanwhile, the record of what was sent still has it run once.
            self.queue.iter().zip(ticket).for_each(|((queue, _), ticket)| drop(queue.renew(ticket)));
        }
    }

    /// A session is kept for the next row only if that row would sign in as the same user.
    fn signs_in_once(&self, task: &Task) -> bool {
        let credentials = task.http_auth.iter().flat_map(|it| [&*it.user, &it.password]);
        let mut names = task.sign_in.iter().flat_map(Step::templates).chain(credentials).flat_map(placeholders);
        !task.sign_in.is_empty() && !names.any(|name| self.start.rows[0].params.contains_key(name))
    }

    /// `None` if the row is another's. An error means that it did not start.
    async fn run_row(&self, runner: &mut Runner<'_>, row: &Row, past: &Past) -> Result<Option<RowResult>> {
        let (mut job, mut entry) = (self.start.template.job(row)?, None);
        job.batch = Some(self.history.place_of(row, self.start.rows_file));
        if !runner.is_dry_run {
            let folder = self.memory.new_run()?;
            let replaced = past.result.as_ref().and_then(|result| result.run.as_deref());
            let Some((key, done)) = self.history.claim(row, &folder.name(), replaced).await? else {
                folder.discard();
                return Ok(None);
            };
            (job.row, entry) = (Some(key.clone()), Some((key.clone(), folder.name())));
            runner.entered = Some((folder, key, done));
        }
        let (report, run) = match runner.run(job, &mut Progress::silent()).await {
            Ok(finished) => {
                let run = finished.folder.name();
                (finished.close(self.memory).await, Some(run))
            }
            Err(error) => (Report::before_start(DriverKind::Browser, Status::Error, format!("{error:#}")), None),
        };
        let result = RowResult { ending: (&report).into(), run };
        match entry {
            Some((key, run)) if result.run.is_none() => self.memory.settle_run(&key, &run, &result, false).await?,
            Some((key, run)) if self.memory.sent(&key).await.is_ok_and(|all| all.iter().all(|it| it.run != run)) => {
                return Ok(None);
            }
            _ => {}
        }
        self.streak.borrow_mut().add(row, &report, past.tried.is_some());
        Ok(Some(result))
    }
}
