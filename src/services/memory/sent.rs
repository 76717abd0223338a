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
use crate::state::Status;
use crate::task::{Task, site_key};

/// A key that tells nothing of what it stands for.
pub fn digest(value: &Json) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(value.to_string())[..18])
}

pub fn job_key(task: &Task) -> String {
    digest(&task.identity())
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
    /// `None` until the run is known to have ended.
    pub ending: Option<Ending>,
    /// Whoever started the run has had its result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_delivered: bool,
    /// The user has run its job again, outside the batch.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_checked: bool,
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
    pub data: BTreeMap<String, String>,
    /// In a dry run, what it would have sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Write>,
    /// The action that a second run could repeat, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_risk: Option<String>,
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
        Self {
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
    /// user has checked those.
    pub async fn enter_run(
        &self,
        key: &str,
        run: &str,
        again: bool,
        inspect: impl Fn(&str) -> Option<Ending>,
    ) -> Result<Result<(), (String, String)>, StoreError> {
        self.change_sent(key, |entries| {
            let doubt = |entry: &Entry| entry.doubt(&inspect);
            if let Some(earlier) = entries.iter().rev().find_map(|entry| Some((entry.run.clone(), doubt(entry)?)))
                && !again
            {
                return Err(earlier);
            }
            // A batch still counts its row as run.
            entries.retain(|entry| entry.batch.is_some() || doubt(entry).is_none());
            entries.iter_mut().for_each(|entry| entry.is_checked |= again && entry.batch.is_some());
            entries.push(Entry::open(run.into()));
            Ok(())
        })
        .await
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
                (entry.ending, entry.is_delivered) = (Some(ending.clone()), is_delivered);
            }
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
