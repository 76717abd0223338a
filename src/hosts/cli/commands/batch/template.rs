//! A task file whose parameters are still to come.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::dates;
use super::rows::{self, Row};
use crate::running::job::{self, Job};
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use surefoot::task::{Task, placeholders, read_json};

pub struct Template {
    members: IndexMap<String, Member>,
    folder: PathBuf,
    /// Each name that a column can fill, and the task's own value for it.
    pub params: BTreeMap<String, Option<Json>>,
    /// Those that make a difference to a run.
    pub used: BTreeSet<String>,
    /// What `--param` gives every row.
    pub fixed: BTreeMap<String, Json>,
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
    pub fn load(path: &Path, fixed: &[(String, String)]) -> Result<Self> {
        let template = job::read_task(path).and_then(|text| Self::new(&text, path.parent().unwrap_or(path), fixed));
        template.with_context(|| path.display().to_string())
    }

    pub fn new(text: &str, folder: &Path, fixed: &[(String, String)]) -> Result<Self> {
        Task::check_syntax(text)?;
        let mut task: Map<String, Json> = read_json(text)?;
        let mut take = |key| task.remove(key).and_then(|value| value.as_object().cloned()).unwrap_or_default();
        let (defaults, secrets) = (take("params"), take("secrets"));
        let secrets: BTreeSet<_> = secrets.keys().cloned().collect();
        let mut used: BTreeSet<_> = task.values().flat_map(names_in).filter(|name| !secrets.contains(name)).collect();
        // A model is shown them all.
        used.extend(defaults.keys().filter(|_| !task.contains_key("steps") && !task.contains_key("fields")).cloned());
        let named = used.iter().map(|name| (name.clone(), None));
        let params: BTreeMap<_, _> =
            named.chain(defaults.into_iter().map(|(name, value)| (name, Some(value)))).collect();
        let plain_names = params.keys().rev().map(|name| (plain(name), name.clone())).collect();
        let (members, folder) = (read_json(text)?, folder.into());
        let mut template = Self { members, folder, params, used, fixed: BTreeMap::new(), secrets, plain_names };
        for (name, text) in fixed {
            template.fix(name, text).with_context(|| format!("--param {name}"))?;
        }
        Ok(template)
    }

    fn fix(&mut self, name: &str, text: &str) -> Result<()> {
        let name = self.param_for(name).context("the task has no such parameter")?.clone();
        let value = match self.takes_date(&name) {
            true => dates::read_column(&[(1, text)])?.remove(0).into(),
            false => rows::value(text, self.params[&name].as_ref())?,
        };
        ensure!(self.fixed.insert(name, value).is_none(), "given twice");
        Ok(())
    }

    pub fn takes_date(&self, name: &str) -> bool {
        self.params[name].as_ref().and_then(Json::as_str).is_some_and(dates::is_date)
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

    /// All that the row is run with.
    pub fn values<'a>(&'a self, row: &'a Row) -> BTreeMap<&'a String, &'a Json> {
        self.fixed.iter().chain(&row.params).collect()
    }

    /// The keys of the data that its steps read.
    pub fn data_keys(&self) -> BTreeSet<String> {
        let Some(Member::Other(Json::Array(steps))) = self.members.get("steps") else { return BTreeSet::new() };
        let key = |step: &Json| Some(step.get("as").unwrap_or(step.get("read")?).as_str()?.into());
        steps.iter().filter_map(key).collect()
    }

    pub fn job(&self, row: &Row) -> Result<Job> {
        Job::new(self.text(row)?, &self.folder)
    }

    pub fn task(&self, row: &Row) -> Result<Task> {
        Ok(Task::parse(&self.text(row)?, None)?)
    }

    fn text(&self, row: &Row) -> Result<String> {
        let values = self.values(row).into_iter().map(|(name, value)| (name.clone(), value.clone()));
        let mut members = self.members.clone();
        members.insert("params".into(), Member::Object(values.collect()));
        Ok(serde_json::to_string(&members)?)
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
