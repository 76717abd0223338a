//! The record of runs. A run's trace and turns are stored apart, as its step events, so that they can expire sooner.

use std::mem;

use serde::{Deserialize, Serialize};

use super::screenshots::Screenshot;
use super::transaction::{self, Stored, Transaction};
use super::{DAY_MS, Memory};
use crate::learn::{RunRecord, Turn};
use crate::services::store::{Store, StoreError};
use crate::state::TraceEntry;

const RETENTION_KEY: &str = "runs";

/// How many days after a run's start its record and its step events are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retention {
    pub run_days: u16,
    pub step_days: u16,
}

#[derive(Serialize, Deserialize)]
struct StepEvents {
    trace: Vec<TraceEntry>,
    turns: Vec<Turn>,
}

impl Stored for RunRecord {
    const KIND: &'static str = "run";
}

impl Stored for StepEvents {
    const KIND: &'static str = "steps";
}

impl Stored for Retention {
    const KIND: &'static str = "retention";
}

impl Default for Retention {
    fn default() -> Self {
        Self { run_days: 7, step_days: 1 }
    }
}

impl Retention {
    pub fn run_expires_at(self, started_at: u64) -> u64 {
        started_at.saturating_add(u64::from(self.run_days) * DAY_MS)
    }

    /// Step events never outlive their run.
    pub fn steps_expire_at(self, started_at: u64) -> u64 {
        started_at.saturating_add(u64::from(self.step_days.min(self.run_days)) * DAY_MS)
    }
}

impl RunRecord {
    pub(super) fn expires_at(&self, retention: Retention) -> Option<u64> {
        (!self.pinned).then(|| retention.run_expires_at(self.started_at).max(self.kept_until.unwrap_or(0)))
    }

    fn steps_expire_at(&self, retention: Retention) -> Option<u64> {
        (!self.pinned).then(|| retention.steps_expire_at(self.started_at).max(self.kept_until.unwrap_or(0)))
    }

    fn save(&self, events: Option<&StepEvents>, retention: Retention, transaction: &mut Transaction<impl Store>) {
        transaction.put(&self.id, self, self.expires_at(retention));
        if let Some(events) = events {
            transaction.put(&self.id, events, self.steps_expire_at(retention));
        }
    }
}

impl<S: Store> Memory<S> {
    pub async fn record_run(&self, mut run: RunRecord) -> Result<(), StoreError> {
        let events = StepEvents { trace: mem::take(&mut run.report.trace), turns: mem::take(&mut run.turns) };
        transaction::update(&self.store, async |transaction| {
            run.save(Some(&events), transaction.get(RETENTION_KEY).await?.unwrap_or_default(), transaction);
            Ok(())
        })
        .await
    }

    /// The newest first, without their traces and turns.
    pub async fn runs(&self) -> Result<Vec<RunRecord>, StoreError> {
        let retention = self.retention().await?;
        let mut runs = transaction::list::<RunRecord>(&self.store).await?;
        runs.retain(|run| self.is_live(run.expires_at(retention)));
        runs.sort_by(|one, other| (other.started_at, &other.id).cmp(&(one.started_at, &one.id)));
        Ok(runs)
    }

    /// With its trace and turns, until the step events expire.
    pub async fn run(&self, id: &str) -> Result<Option<RunRecord>, StoreError> {
        let retention = self.retention().await?;
        let run = transaction::get::<RunRecord>(&self.store, id).await?;
        let Some(mut run) = run.filter(|run| self.is_live(run.expires_at(retention))) else { return Ok(None) };
        if self.is_live(run.steps_expire_at(retention))
            && let Some(StepEvents { trace, turns }) = transaction::get(&self.store, id).await?
        {
            (run.report.trace, run.turns) = (trace, turns);
        }
        Ok(Some(run))
    }

    /// Answers whether there is such a run. One that is unpinned lasts another day, so that a slip can be undone.
    pub async fn pin(&self, id: &str, pinned: bool) -> Result<bool, StoreError> {
        let tomorrow = (self.clock)() + DAY_MS;
        let change = |run: &mut RunRecord| {
            run.kept_until = if run.pinned && !pinned { Some(tomorrow) } else { run.kept_until.filter(|_| !pinned) };
            run.pinned = pinned;
        };
        self.rewrite_run(id, change).await
    }

    /// Stores what a review has added to a run that is recorded already.
    pub async fn amend_run(&self, reviewed: &RunRecord) -> Result<(), StoreError> {
        let amend = |run: &mut RunRecord| {
            let RunRecord { report, scores, rules, stages, series, .. } = reviewed.clone();
            (run.report.model_calls, run.report.tokens) = (report.model_calls, report.tokens);
            (run.scores, run.rules, run.stages, run.series) = (scores, rules, stages, series);
        };
        self.rewrite_run(&reviewed.id, amend).await.map(drop)
    }

    pub async fn retention(&self) -> Result<Retention, StoreError> {
        Ok(transaction::get(&self.store, RETENTION_KEY).await?.unwrap_or_default())
    }

    /// It holds for the runs that are stored already, too.
    pub async fn set_retention(&self, retention: Retention) -> Result<(), StoreError> {
        transaction::update(&self.store, async |transaction| {
            transaction.claim::<Retention>(RETENTION_KEY).await?;
            transaction.put(RETENTION_KEY, &retention, None);
            Ok(())
        })
        .await?;
        for run in transaction::list::<RunRecord>(&self.store).await? {
            self.rewrite_run(&run.id, |_| {}).await?;
        }
        Ok(())
    }

    /// Also sets its expiry, and that of its step events and screenshot, by the present retention.
    async fn rewrite_run(&self, id: &str, change: impl Fn(&mut RunRecord)) -> Result<bool, StoreError> {
        transaction::update(&self.store, async |transaction| {
            let Some(mut run) = transaction.get::<RunRecord>(id).await? else { return Ok(false) };
            change(&mut run);
            let events = transaction.get::<StepEvents>(id).await?;
            let retention = transaction.get(RETENTION_KEY).await?.unwrap_or_default();
            run.save(events.as_ref(), retention, transaction);
            if let Some(screenshot) = transaction.get::<Screenshot>(id).await? {
                transaction.put(id, &screenshot, run.expires_at(retention));
            }
            Ok(true)
        })
        .await
    }
}
