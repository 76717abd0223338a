//! `--url`, `--param` and `--allow`: what the command line changes in a task file.

use std::collections::BTreeSet;
use std::path::Path;

use crate::running::job::{self, Job};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use surefoot::task::{Risk, TODAY, Task, placeholders, read_json};

pub const RISKS: [Risk; 3] = [Risk::Pay, Risk::Delete, Risk::Send];

#[derive(Args, Default)]
pub struct Overrides {
    /// Where to start, in place of the task's "url"
    #[arg(long)]
    pub url: Option<String>,
    /// A parameter's value, in place of the task's; | parts the items of a list
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub param: Vec<(String, String)>,
    /// What a model may do unasked, in place of the task's "allow": pay, delete, send
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = risk)]
    allow: Vec<Risk>,
}

/// A task's keys, with the order of its `fields` kept.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Members(IndexMap<String, Member>);

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Member {
    Object(IndexMap<String, Json>),
    Other(Json),
}

pub fn name_and_value(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("write it like city=Leeds")?;
    Ok((name.into(), value.into()))
}

pub fn risk(name: &str) -> Result<Risk> {
    RISKS.into_iter().find(|risk| risk.name() == name).context("the kinds are pay, delete and send")
}

/// A text is a flag or a list only where the task's own value is one.
pub fn typed(text: &str, example: Option<&Json>) -> Result<Json> {
    Ok(match example {
        Some(Json::Bool(_)) => match text.to_lowercase().as_str() {
            "true" | "yes" | "1" => true.into(),
            "false" | "no" | "0" => false.into(),
            _ => bail!("\"{text}\" is neither true nor false"),
        },
        Some(Json::Array(_)) => text.split(['|', '\n']).map(str::trim).filter(|item| !item.is_empty()).collect(),
        _ => text.into(),
    })
}

impl Members {
    pub fn get(&self, key: &str) -> Json {
        self.0.get(key).map(|member| json!(member)).unwrap_or_default()
    }

    pub fn set(&mut self, key: &str, value: Json) {
        self.0.insert(key.into(), Member::Other(value));
    }

    /// Every placeholder, wherever it stands.
    pub fn names(&self) -> BTreeSet<String> {
        let others = self.0.keys().filter(|key| !matches!(key.as_str(), "params" | "secrets"));
        others.flat_map(|key| names_in(&self.get(key))).collect()
    }

    pub fn is_goal(&self) -> bool {
        self.get("steps").is_null() && self.get("fields").is_null()
    }

    pub fn text(&self) -> String {
        serde_json::to_string(self).expect("its keys are texts")
    }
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

impl Overrides {
    /// All but `--param`, which a batch has its own rules for.
    pub fn apply(&self, text: &str) -> Result<Members> {
        Task::check_syntax(text)?;
        let mut members: Members = read_json(text)?;
        self.url.iter().for_each(|url| members.set("url", json!(url)));
        if !self.allow.is_empty() {
            members.set("allow", json!(self.allow));
        }
        Ok(members)
    }

    pub fn load(&self, path: &Path) -> Result<Job> {
        let job = job::read_task(path).and_then(|text| self.job(&text, path.parent().unwrap_or(path)));
        job.and_then(|(job, used)| self.check_use(&used).map(|()| job)).with_context(|| path.display().to_string())
    }

    /// With the names of those parameters that it had a use for.
    pub fn job(&self, text: &str, folder: &Path) -> Result<(Job, BTreeSet<String>)> {
        let mut members = self.apply(text)?;
        let (mut params, names, mut used) = (members.get("params"), members.names(), BTreeSet::new());
        for (name, text) in &self.param {
            if members.is_goal() || names.contains(name) || params.get(name).is_some() || name == TODAY {
                ensure!(used.insert(name.clone()), "--param {name}: given twice");
                params[name] = typed(text, params.get(name)).with_context(|| format!("--param {name}"))?;
                members.set("params", params.clone());
            }
        }
        Ok((Job::new(members.text(), folder)?, used))
    }

    /// A misspelt name would leave the task's own example to be sent.
    pub fn check_use(&self, used: &BTreeSet<String>) -> Result<()> {
        match self.param.iter().find(|(name, _)| !used.contains(name)) {
            Some((name, _)) => bail!("--param {name}: the task has no such parameter"),
            None => Ok(()),
        }
    }
}
