//! A macro: a whole route that once completed, as it is stored, exported and imported.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::page::{fold, hash};
use crate::state::Landmark;
use crate::task::{Credentials, Expect, Secret, Step, TODAY, free_names, placeholders, site_key};

pub const MACRO_VERSION: u32 = 1;
const LEAST_SUCCESS_PERCENT: u64 = 70;
const LIFETIME_MS: u64 = 30 * 24 * 60 * 60 * 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Macro {
    pub version: u32,
    /// The origin where it starts.
    pub site: String,
    /// The path, query and fragment where it was begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// With its `{{placeholders}}`.
    pub goal: String,
    pub taught_by: Teacher,
    /// Where each secret may go. Never a value, nor where it came from.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub secrets: BTreeMap<String, Secret>,
    /// The goal's parameters that no step uses, with the one value that each is known to work for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fixed: BTreeMap<String, String>,
    /// The parameters' values when it was recorded.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub examples: BTreeMap<String, String>,
    pub steps: Vec<MacroStep>,
    /// These two are as in a task file.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "crate::task::step_file::list")]
    pub sign_in: Vec<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub http_auth: Option<Credentials>,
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

    /// Those of parameters and secrets that its steps and `others` use.
    pub(super) fn names<'a>(&'a self, others: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let credentials = self.http_auth.iter().flat_map(|it| [&*it.user, &it.password]);
        free_names(self.sign_in.iter().chain(self.steps.iter().map(|it| &it.step)), others.chain(credentials))
    }

    /// The parameters that a replay needs, in the order of their use.
    pub fn params(&self) -> Vec<&str> {
        let names = IndexSet::<_>::from_iter(self.names(self.expect.templates().chain([&*self.goal])));
        names.into_iter().filter(|name| !self.secrets.contains_key(*name)).collect()
    }

    /// Whether a replay can do without this secret while the user is signed in.
    pub fn only_signs_in_with(&self, secret: &str) -> bool {
        let credentials = self.http_auth.iter().flat_map(|it| [&*it.user, &it.password]);
        !free_names(self.steps.iter().map(|it| &it.step), self.expect.templates().chain(credentials)).contains(&secret)
    }

    /// Where a person's replay begins.
    pub fn url(&self) -> String {
        let path = self.steps.first().map(|first| &first.seen.path).filter(|path| !path.contains('*'));
        let start = self.start.as_ref().or(path).filter(|start| start.starts_with('/'));
        format!("{}{}", self.site, start.map_or("/", String::as_str))
    }

    /// Its counts begin again, as those of a macro that has just worked.
    pub fn afresh(self) -> Self {
        Self { successes: 1, failures: 0, ..self }
    }

    /// The goal's parameters that a replay would ignore as it acts. One that only reads may use them in its check.
    pub(super) fn unused_params(&self) -> impl Iterator<Item = &str> {
        let may_write = self.steps.iter().any(|it| {
            (!it.step.verb().reads() || !it.step.blocks().is_empty())
                && it.seen.effect.is_none_or(|effect| effect.writes)
        });
        let checked = self.expect.templates().filter(|_| !may_write);
        let used: BTreeSet<_> = self.names(checked).into_iter().chain([TODAY]).collect();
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

/// An address as a macro's `start`. A page's own braces must not be read as a placeholder.
pub(super) fn start_of(url: &str) -> Option<String> {
    Some(url::Url::parse(url).ok()?[url::Position::BeforePath..].replace('{', "%7B"))
}
