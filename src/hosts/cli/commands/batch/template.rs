//! A task file whose parameters are still to come.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::dates;
use super::rows::{self, Row};
use crate::options::task::{Members, Overrides};
use crate::running::job::{self, Job};
use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;
use surefoot::task::{Step, TODAY, Task, Verb};

pub struct Template {
    members: Members,
    steps: Vec<Step>,
    url: String,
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

impl Template {
    pub fn load(path: &Path, overrides: &Overrides) -> Result<Self> {
        let template = job::read_task(path).and_then(|text| Self::new(&text, path.parent().unwrap_or(path), overrides));
        template.with_context(|| path.display().to_string())
    }

    pub fn new(text: &str, folder: &Path, overrides: &Overrides) -> Result<Self> {
        let (members, steps) = (overrides.apply(text)?, Task::check_syntax(text)?);
        let object = |key| members.get(key).as_object().cloned().unwrap_or_default();
        let (defaults, secrets): (_, BTreeSet<_>) = (object("params"), object("secrets").keys().cloned().collect());
        let bound: BTreeSet<_> = steps.iter().flat_map(Step::walk).filter_map(Step::binds).chain([TODAY]).collect();
        let mut used = members.names();
        used.retain(|name| !secrets.contains(name) && (!bound.contains(name.as_str()) || defaults.contains_key(name)));
        // A model is shown them all.
        used.extend(defaults.keys().filter(|_| members.is_goal()).cloned());
        let named = used.iter().map(|name| (name.clone(), None));
        let params: BTreeMap<_, _> =
            named.chain(defaults.into_iter().map(|(name, value)| (name, Some(value)))).collect();
        let plain_names = params.keys().rev().map(|name| (plain(name), name.clone())).collect();
        let (url, folder, fixed) =
            (members.get("url").as_str().unwrap_or_default().into(), folder.into(), BTreeMap::new());
        let mut template = Self { members, steps, url, folder, params, used, fixed, secrets, plain_names };
        for (name, text) in &overrides.param {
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
        &self.url
    }

    /// All that the row is run with.
    pub fn values<'a>(&'a self, row: &'a Row) -> BTreeMap<&'a String, &'a Json> {
        self.fixed.iter().chain(&row.params).collect()
    }

    /// The keys of the data that its steps read.
    pub fn data_keys(&self) -> BTreeSet<String> {
        let steps = self.steps.iter().flat_map(Step::walk).filter(|step| step.verb() != Verb::ForEach);
        steps.filter_map(Step::binds).map(String::from).collect()
    }

    pub fn job(&self, row: &Row) -> Result<Job> {
        Job::new(self.text(row), &self.folder)
    }

    pub fn task(&self, row: &Row) -> Result<Task> {
        job::parse(&self.text(row))
    }

    fn text(&self, row: &Row) -> String {
        let mut members = self.members.clone();
        members.set("params", serde_json::json!(self.values(row)));
        members.text()
    }
}

/// "First name" is `first_name`.
pub fn plain(name: &str) -> String {
    name.to_lowercase().chars().filter(|char| char.is_alphanumeric()).collect()
}
