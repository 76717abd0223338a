//! A task file whose parameters are still to come.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use surefoot::task::{Task, placeholders, read_json};

use super::rows::Row;
use crate::cli::job::{self, Job};

pub struct Template {
    members: IndexMap<String, Member>,
    folder: PathBuf,
    /// Each name that a column can fill, and the task's own value for it.
    pub params: BTreeMap<String, Option<Json>>,
    pub secrets: BTreeSet<String>,
    /// The parameters' names, by their [`plain`] form.
    plain_names: BTreeMap<String, String>,
}

/// Keeps the order of `fields`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Member {
    Object(IndexMap<String, Json>),
    Other(Json),
}

impl Template {
    pub fn load(path: &Path) -> Result<Self> {
        let template = job::read_task(path).and_then(|text| Self::new(&text, path.parent().unwrap_or(path)));
        template.with_context(|| path.display().to_string())
    }

    pub fn new(text: &str, folder: &Path) -> Result<Self> {
        Task::check_syntax(text)?;
        let mut task: Map<String, Json> = read_json(text)?;
        let mut take = |key| task.remove(key).and_then(|value| value.as_object().cloned()).unwrap_or_default();
        let (defaults, secrets) = (take("params"), take("secrets"));
        let secrets: BTreeSet<_> = secrets.keys().cloned().collect();
        let named = task.values().flat_map(names_in).filter(|name| !secrets.contains(name)).map(|name| (name, None));
        let params: BTreeMap<_, _> =
            named.chain(defaults.into_iter().map(|(name, value)| (name, Some(value)))).collect();
        let plain_names = params.keys().rev().map(|name| (plain(name), name.clone())).collect();
        Ok(Self { members: read_json(text)?, folder: folder.into(), params, secrets, plain_names })
    }

    /// The parameter that a column with this heading fills.
    pub fn param_for(&self, head: &str) -> Option<&String> {
        let exact = self.params.get_key_value(head).map(|(name, _)| name);
        exact.or_else(|| self.plain_names.get(&plain(head)).filter(|_| !head.is_empty()))
    }

    /// As written, with its placeholders.
    pub fn url(&self) -> &str {
        match self.members.get("url") {
            Some(Member::Other(Json::String(url))) => url,
            _ => "",
        }
    }

    pub fn job(&self, row: &Row) -> Result<Job> {
        let defaults = self.params.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?)));
        let mut members = self.members.clone();
        members.insert("params".into(), Member::Object(defaults.chain(row.params.clone()).collect()));
        Job::new(serde_json::to_string(&members)?, &self.folder)
    }
}

/// "First name" is `first_name`.
pub fn plain(name: &str) -> String {
    name.to_lowercase().chars().filter(|char| char.is_alphanumeric()).collect()
}

fn names_in(json: &Json) -> Vec<String> {
    let in_text = |text: &str| placeholders(text).map(String::from).collect::<Vec<_>>();
    match json {
        Json::String(text) => in_text(text),
        Json::Array(items) => items.iter().flat_map(names_in).collect(),
        Json::Object(members) => {
            members.iter().flat_map(|(key, value)| [in_text(key), names_in(value)].concat()).collect()
        }
        _ => Vec::new(),
    }
}
