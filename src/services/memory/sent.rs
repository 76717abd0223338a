//! The one record of what may have been sent. A run is entered before it starts and settled when it ends, so one that
//! was killed is found open.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use super::transaction::{self, Stored};
use super::{DAY_MS, Memory};
use crate::guard::{Server, Write};
use crate::run::{Outcome, Report};
use crate::services::store::{Store, StoreError};
use crate::state::{Datum, ItemState, Spent, Status};
use crate::task::{Task, site_key};

/// Begins the key of a job that is the same whatever its lists hold.
const ANY_LIST: &str = "lists:";

/// A key that tells nothing of what it stands for.
pub fn digest(value: &Json) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(value.to_string())[..18])
}

pub fn job_key(task: &Task) -> String {
    digest(&task.identity())
}

/// For a run outside a batch. A loop's list may be mended after a stop, and its items must still be known as done.
pub fn run_key(task: &Task) -> String {
    task.identity_without_lists().map_or_else(|| job_key(task), |identity| format!("{ANY_LIST}{}", digest(&identity)))
}

/// The presses of outside clients, who have no task, are kept by site.
pub fn site_presses_key(origin: &str) -> String {
    format!("site:{}", site_key(origin))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The run's folder, or in the extension its id.
    pub run: String,
    /// A batch keeps the entries of its rows for good.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<String>,
    /// A batch's run has it until its first press: which of the identical rows it is for, from 0. Until then another
    /// run may take its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<usize>,
    /// `None` until the run is known to have ended.
    pub ending: Option<Ending>,
    /// Whoever started the run has had its result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_delivered: bool,
    /// The user has run its job again, outside the batch.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_checked: bool,
    /// The items of a row's loops that were done by the runs whose place this one took.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub done_earlier: Vec<Spent>,
    /// What a client's run pressed that may have committed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub presses: Vec<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<u64>,
}

/// As much of a run's result as outlives the record of runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub outcome: Outcome,
    pub status: Status,
    pub reason: Option<String>,
    pub server: Server,
    pub in_doubt: Vec<u32>,
    pub data: BTreeMap<String, Datum>,
    /// In a dry run, what it would have sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Write>,
    /// The action that a second run could repeat, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_risk: Option<String>,
    /// The items of its loops that it wrote for, or may have. If it completed, those that it passed over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spent: Vec<Spent>,
    /// A run that passes over those would repeat nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_resumable: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Sent {
    entries: Vec<Entry>,
}

impl Stored for Sent {
    const KIND: &'static str = "sent";
}

impl From<&Report> for Ending {
    fn from(report: &Report) -> Self {
        let passed = report.items.iter().filter(|item| item.state == ItemState::DoneEarlier);
        let passed = passed.map(|item| Spent { key: item.key, is_done: true }).collect();
        let (spent, is_resumable) = if report.status.is_success() { (passed, false) } else { report.spent_items() };
        Self {
            spent,
            is_resumable,
            outcome: report.outcome(),
            status: report.status,
            reason: report.reason.clone(),
            server: report.server,
            in_doubt: report.in_doubt.clone(),
            data: report.data.clone(),
            writes: if report.status == Status::Rehearsed { report.writes.clone() } else { Vec::new() },
            at_risk: report.step_at_risk().map(|entry| format!("{} \"{}\"", entry.action, entry.target)),
        }
    }
}

impl Entry {
    pub fn open(run: String) -> Self {
        Self { run, ..Self::default() }
    }

    /// Why its job must not be run again unasked. `inspect` tells how far the run of an open entry got.
    pub fn doubt(&self, inspect: impl Fn(&str) -> Option<Ending>) -> Option<String> {
        if self.is_checked {
            return None;
        }
        let Some(ending) = self.ending.clone().or_else(|| inspect(&self.run)) else {
            return Some("has not reported back, and may have changed something on the server".into());
        };
        let action = ending.at_risk.as_ref()?;
        match ending.outcome {
            Outcome::Complete if self.is_delivered || self.batch.is_some() => None,
            Outcome::Complete => Some("completed, but its result was never delivered".into()),
            _ => Some(format!("has not completed, and its {action} may have reached the server")),
        }
    }
}

impl<S: Store> Memory<S> {
    /// Oldest first.
    pub async fn sent(&self, key: &str) -> Result<Vec<Entry>, StoreError> {
        let Sent { mut entries } = transaction::get(&self.store, key).await?.unwrap_or_default();
        entries.retain(|entry| self.is_live(entry.expires_at));
        Ok(entries)
    }

    /// Deciding and writing are one step, so two processes cannot both find a job free.
    pub async fn change_sent<T>(&self, key: &str, change: impl Fn(&mut Vec<Entry>) -> T) -> Result<T, StoreError> {
        transaction::update(&self.store, async |transaction| {
            let Sent { entries: before } = transaction.get(key).await?.unwrap_or_default();
            let mut entries = before.clone();
            entries.retain(|entry| self.is_live(entry.expires_at));
            let answer = change(&mut entries);
            let expiry = entries.iter().try_fold(0, |latest, entry| Some(entry.expires_at?.max(latest)));
            match entries {
                _ if entries == before => {}
                _ if entries.is_empty() => transaction.delete::<Sent>(key),
                entries => transaction.put(key, &Sent { entries }, expiry),
            }
            Ok(answer)
        })
        .await
    }

    /// Enters a run, unless an earlier one of the same job is in doubt: then gives that run, and why. With `again` the
    /// user has checked those. Gives the items that the run must pass over.
    pub async fn enter_run(
        &self,
        key: &str,
        run: &str,
        again: bool,
        inspect: impl Fn(&str) -> Option<Ending>,
    ) -> Result<Result<Vec<Spent>, (String, String)>, StoreError> {
        self.change_sent(key, |entries| {
            let resumable = |entry: &Entry| {
                let ending = entry.ending.clone().or_else(|| inspect(&entry.run)).filter(|_| entry.batch.is_none());
                ending.filter(|ending| !ending.spent.is_empty() && (ending.is_resumable || again))
            };
            let doubt = |entry: &Entry| entry.doubt(&inspect).filter(|_| resumable(entry).is_none());
            if let Some(earlier) = entries.iter().rev().find_map(|entry| Some((entry.run.clone(), doubt(entry)?)))
                && !again
            {
                return Err(earlier);
            }
            // A batch still counts its row as run.
            entries.retain(|entry| entry.batch.is_some() || doubt(entry).is_none());
            let mut spent = Vec::new();
            for entry in entries.iter_mut() {
                entry.is_checked |= again && entry.batch.is_some();
                if let Some(mut ending) = resumable(entry) {
                    ending.spent.retain(|item| item.is_done || !again);
                    spent.extend(&ending.spent);
                    entry.is_checked = ending.spent.is_empty();
                    entry.ending = Some(Ending { is_resumable: true, ..ending });
                }
            }
            entries.push(Entry::open(run.into()));
            Ok(spent)
        })
        .await
    }

    /// Before a batch's run presses anything. Says whether the row is still its own, as it then stays.
    pub async fn keep_row(&self, key: &str, run: &str) -> Result<bool, StoreError> {
        let keep = |entries: &mut Vec<Entry>| entries.iter_mut().find(|it| it.run == run).map(|it| it.held = None);
        let is_kept = self.change_sent(key, keep).await?.is_some();
        self.store.flush().await;
        Ok(is_kept)
    }

    /// Its entry stays only if it is in doubt, or a batch's.
    pub async fn settle_run(
        &self,
        key: &str,
        run: &str,
        ending: &Ending,
        is_delivered: bool,
    ) -> Result<(), StoreError> {
        self.change_sent(key, |entries| {
            for entry in entries.iter_mut().filter(|entry| entry.run == run) {
                (entry.ending, entry.is_delivered, entry.held) = (Some(ending.clone()), is_delivered, None);
            }
            // The job has been finished, so its next run begins afresh.
            let is_finished = is_delivered && ending.outcome == Outcome::Complete;
            // A run of another list has not finished this one.
            let is_same_list = |old: &Ending| {
                !key.starts_with(ANY_LIST)
                    || old.spent.is_empty()
                    || old.spent.iter().any(|it| ending.spent.contains(it))
            };
            let is_resumed = |it: &Entry| {
                it.batch.is_none() && it.ending.as_ref().is_some_and(|it| it.is_resumable && is_same_list(it))
            };
            entries.retain(|entry| !(is_finished && is_resumed(entry)));
            entries.retain(|entry| entry.run != run || entry.batch.is_some() || entry.doubt(|_| None).is_some());
        })
        .await
    }

    /// Takes the place of what was noted for that run before, for a day.
    pub async fn note_presses(&self, origin: &str, run: &str, presses: &[u64]) -> Result<(), StoreError> {
        let entry =
            Entry { presses: presses.into(), expires_at: Some((self.clock)() + DAY_MS), ..Entry::open(run.into()) };
        self.change_sent(&site_presses_key(origin), |entries| {
            entries.retain(|entry| entry.run != run);
            entries.extend((!presses.is_empty()).then(|| entry.clone()));
        })
        .await
    }
}
