//! Macros: finding, learning, counting and forgetting.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Memory;
use super::approval::{Approval, Route};
use super::transaction::{self, Stored, Transaction};
use crate::learn::{MACRO_VERSION, Macro, MacroEdit, Teacher};
use crate::services::store::{Store, StoreError};
use crate::task::is_same_site;

/// Of the installations that taught one route to a shared store, so many keep their approval: the latest.
const MAX_APPROVALS: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum EditFailure {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredMacro {
    #[serde(rename = "macro")]
    bare: Macro,
    approvals: Vec<Approval>,
}

impl Stored for StoredMacro {
    const KIND: &'static str = "macro";
    const VERSION: u32 = MACRO_VERSION;
}

impl StoredMacro {
    pub(super) fn unapproved(known: Macro) -> Self {
        Self { bare: for_others(known), approvals: Vec::new() }
    }

    pub(super) fn save(&self, transaction: &mut Transaction<impl Store>) {
        transaction.put(&self.bare.id(), self, self.bare.expires_at());
    }
}

/// Without what holds only here: approval, and where the secrets come from.
pub(super) fn for_others(mut known: Macro) -> Macro {
    known.steps.iter_mut().for_each(|step| step.by_person = false);
    known.secrets.values_mut().for_each(|secret| secret.env = None);
    known
}

impl<S: Store> Memory<S> {
    /// The macro for this very goal, reliable or not.
    pub async fn macro_for(&self, site: &str, goal: &str) -> Result<Option<Macro>, StoreError> {
        // An id is a short hash, which another site's macro could be made to share.
        let is_meant =
            |found: &Macro| is_same_site(&found.site, site) && Macro::intent_of(&found.goal) == Macro::intent_of(goal);
        Ok(self.macro_by_id(&Macro::id_of(site, goal)).await?.filter(is_meant))
    }

    pub async fn macro_by_id(&self, id: &str) -> Result<Option<Macro>, StoreError> {
        Ok(transaction::get(&self.store, id).await?.and_then(|stored| self.recall(stored)))
    }

    pub async fn macros_of(&self, site: &str) -> Result<Vec<Macro>, StoreError> {
        Ok(self.macros().await?.into_iter().filter(|known| is_same_site(&known.site, site)).collect())
    }

    /// By site, then goal.
    pub async fn macros(&self) -> Result<Vec<Macro>, StoreError> {
        let stored = transaction::list(&self.store).await?;
        let mut all: Vec<Macro> = stored.into_iter().filter_map(|stored| self.recall(stored)).collect();
        all.sort_by(|one, other| (&one.site, &one.goal).cmp(&(&other.site, &other.goal)));
        Ok(all)
    }

    /// Replaces the macro of the same id, with the counts given. If that one has the identical route, landmarks
    /// included, it keeps its approvals, and its successes unless it has failed. A recording stays a recording.
    pub async fn learn(&self, taught: Macro) -> Result<(), StoreError> {
        transaction::update(&self.store, async |transaction| {
            let mut new = StoredMacro::unapproved(taught.clone());
            let route = Route::of(&new.bare);
            if let Some(old) = self.stored(transaction, &taught.id()).await? {
                if old.bare.taught_by == Teacher::Recording {
                    new.bare.taught_by = Teacher::Recording;
                }
                if new.bare.examples.is_empty() {
                    new.bare.examples = old.bare.examples.clone();
                }
                if Route::of(&old.bare) == route {
                    if old.bare.failures == 0 {
                        new.bare.successes = old.bare.successes.saturating_add(1);
                    }
                    new.bare.succeeded_at = old.bare.succeeded_at.max(taught.succeeded_at);
                    new.approvals = old.approvals;
                }
            }
            self.approve(&mut new.approvals, &route, &taught);
            new.save(transaction);
            Ok(())
        })
        .await
    }

    /// Stores a macro that a person has recorded, or has made out of the macro `old_id`. Unless it `may_replace`, it
    /// stores nothing where another macro has its goal, and gives that goal.
    pub async fn save_macro(
        &self,
        new: &Macro,
        old_id: Option<&str>,
        may_replace: bool,
    ) -> Result<Option<String>, StoreError> {
        let id = new.id();
        transaction::update(&self.store, async |transaction| {
            let other = self.stored(transaction, &id).await?.filter(|_| old_id != Some(&id) && !may_replace);
            if let Some(other) = other {
                return Ok(Some(other.bare.goal));
            }
            old_id.filter(|old| *old != id).into_iter().for_each(|old| transaction.delete::<StoredMacro>(old));
            let mut stored = StoredMacro::unapproved(new.clone());
            self.approve(&mut stored.approvals, &Route::of(&stored.bare), new);
            stored.save(transaction);
            Ok(None)
        })
        .await
    }

    /// As [`Self::save_macro`].
    pub async fn edit_macro(&self, edit: MacroEdit, may_replace: bool) -> Result<Option<String>, EditFailure> {
        let gone = || EditFailure::Refused("That macro has expired, or was forgotten.".into());
        let old = self.macro_by_id(&edit.id).await?.ok_or_else(gone)?;
        let new = old.edited(edit, (self.clock)()).map_err(EditFailure::Refused)?;
        Ok(self.save_macro(&new, Some(&old.id()), may_replace).await?)
    }

    /// One that is damaged or has expired is as good as none.
    async fn stored(&self, transaction: &mut Transaction<'_, S>, id: &str) -> Result<Option<StoredMacro>, StoreError> {
        match transaction.get::<StoredMacro>(id).await {
            Err(StoreError::Damaged { .. }) => Ok(None),
            found => Ok(found?.filter(|old| self.is_live(old.bare.expires_at()))),
        }
    }

    pub async fn count_success(&self, id: &str, now: u64) -> Result<(), StoreError> {
        self.count(id, |known| {
            known.successes = known.successes.saturating_add(1);
            known.succeeded_at = known.succeeded_at.max(now);
        })
        .await
    }

    pub async fn count_failure(&self, id: &str) -> Result<(), StoreError> {
        self.count(id, |known| known.failures = known.failures.saturating_add(1)).await
    }

    /// Answers whether there was such a macro.
    pub async fn forget(&self, id: &str) -> Result<bool, StoreError> {
        transaction::update(&self.store, async |transaction| {
            let exists = transaction.claim::<StoredMacro>(id).await?;
            transaction.delete::<StoredMacro>(id);
            Ok(exists)
        })
        .await
    }

    /// A macro that was forgotten during its replay stays forgotten.
    async fn count(&self, id: &str, change: impl Fn(&mut Macro)) -> Result<(), StoreError> {
        transaction::update(&self.store, async |transaction| {
            if let Some(mut stored) = transaction.get::<StoredMacro>(id).await? {
                change(&mut stored.bare);
                stored.save(transaction);
            }
            Ok(())
        })
        .await
    }

    /// Adds the steps that a person taught to this installation's approval of the route.
    fn approve(&self, approvals: &mut Vec<Approval>, route: &Route, taught: &Macro) {
        let earlier = approvals.extract_if(.., |approval| self.key.has_sealed(route, approval));
        let mut steps: BTreeSet<usize> = earlier.flat_map(|approval| approval.steps).collect();
        steps.extend((0..taught.steps.len()).filter(|index| taught.steps[*index].by_person));
        if !steps.is_empty() {
            approvals.insert(0, self.key.seal(route, steps.into_iter().collect()));
            approvals.truncate(MAX_APPROVALS);
        }
    }

    /// The macro as this installation may use it, unless it has expired.
    fn recall(&self, StoredMacro { bare, approvals }: StoredMacro) -> Option<Macro> {
        let mut known = for_others(bare);
        let route = Route::of(&known);
        if let Some(own) = approvals.iter().find(|approval| self.key.has_sealed(&route, approval)) {
            let approved = BTreeSet::from_iter(&own.steps);
            known.steps.iter_mut().enumerate().for_each(|(index, step)| step.by_person = approved.contains(&index));
        }
        self.is_live(known.expires_at()).then_some(known)
    }
}
