//! A macro: a whole route that once completed, as it is stored, exported and imported.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::page::{fold, hash};
use crate::state::Landmark;
use crate::task::{Expect, Secret, Step, Verb, placeholders, site_key};

pub const MACRO_VERSION: u32 = 1;
const LEAST_SUCCESS_PERCENT: u64 = 70;
const LIFETIME_MS: u64 = 30 * 24 * 60 * 60 * 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Macro {
    pub version: u32,
    /// The origin where it starts.
    pub site: String,
    /// With its `{{placeholders}}`.
    pub goal: String,
    pub taught_by: Teacher,
    /// Where each secret may go. Never a value, nor where it came from.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub secrets: BTreeMap<String, Secret>,
    /// The goal's parameters that no step uses, with the one value that each is known to work for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fixed: BTreeMap<String, String>,
    pub steps: Vec<MacroStep>,
    pub expect: Expect,
    pub successes: u32,
    pub failures: u32,
    /// Milliseconds since 1970.
    pub succeeded_at: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Teacher {
    Task,
    Model,
    Recording,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MacroStep {
    /// As in a task file.
    #[serde(rename = "do", with = "crate::task::step_file")]
    pub step: Step,
    #[serde(default)]
    pub seen: Landmark,
    /// A person wrote or recorded it. That is approval only in the memory of that very person.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_person: bool,
}

impl Macro {
    /// Equal for the same goal on the same site, whatever the parameters' values.
    pub fn id_of(site: &str, goal: &str) -> String {
        format!("{:014x}", hash(format!("{} {}", site_key(site), Self::intent_of(goal))))
    }

    pub fn intent_of(goal: &str) -> String {
        fold(goal).replace("{{ ", "{{").replace(" }}", "}}").trim_end_matches(['.', '!']).into()
    }

    pub fn id(&self) -> String {
        Self::id_of(&self.site, &self.goal)
    }

    /// The parameters that a replay needs.
    pub fn params(&self) -> BTreeSet<&str> {
        let templates = self.steps.iter().flat_map(|step| step.step.templates()).chain(self.expect.templates());
        templates.chain([&*self.goal]).flat_map(placeholders).filter(|name| !self.secrets.contains_key(*name)).collect()
    }

    /// The goal's parameters that a replay would ignore as it acts. One that only reads may use them in its check.
    pub(super) fn unused_params(&self) -> impl Iterator<Item = &str> {
        let may_write = self
            .steps
            .iter()
            .any(|it| it.step.verb() != Verb::Read && it.seen.effect.is_none_or(|effect| effect.writes));
        let checked = self.expect.templates().filter(|_| !may_write);
        let used: BTreeSet<_> =
            self.steps.iter().flat_map(|it| it.step.templates()).chain(checked).flat_map(placeholders).collect();
        placeholders(&self.goal).filter(move |name| !used.contains(name) && !self.secrets.contains_key(*name))
    }

    pub fn is_reliable(&self) -> bool {
        let (successes, failures) = (u64::from(self.successes), u64::from(self.failures));
        100 * successes > LEAST_SUCCESS_PERCENT * (successes + failures)
    }

    /// A recording never expires.
    pub fn expires_at(&self) -> Option<u64> {
        (self.taught_by != Teacher::Recording).then(|| self.succeeded_at.saturating_add(LIFETIME_MS))
    }
}
