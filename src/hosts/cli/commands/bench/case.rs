//! The benchmark's tasks, as `samples/bench` hands them over, and the job for each of their runs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::running::job::Job;

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    /// The task file, on a site of its own.
    task: Map<String, Value>,
    /// The warm run's parameters.
    warm: Value,
    secrets: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Cold,
    Warm,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cold => "cold",
            Self::Warm => "warm",
        }
    }
}

impl Case {
    pub fn params(&self, phase: Phase) -> &Value {
        match phase {
            Phase::Cold => &self.task["params"],
            Phase::Warm => &self.warm,
        }
    }

    /// Only a cold run with no model is told the steps, and what done looks like.
    pub fn job(&self, phase: Phase, has_model: bool, budget: Option<u32>) -> Result<Job> {
        let mut task = self.task.clone();
        task.insert("params".into(), self.params(phase).clone());
        task.extend(budget.map(|budget| ("budget".into(), budget.into())));
        if has_model || phase == Phase::Warm {
            task.retain(|key, _| key != "steps" && key != "expect");
        }
        // Each run has a new copy of its app.
        task.insert("repeatable".into(), true.into());
        let text = Value::Object(task).to_string();
        Job::with_secrets(text, Path::new(""), |_| Ok(self.secrets.clone())).context(self.name.clone())
    }

    fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.name.split('-').next() == Some(name)
    }
}

/// `only` names tasks and apps. Empty, it chooses all.
pub fn choose(mut cases: Vec<Case>, only: &[String]) -> Result<Vec<Case>> {
    let known = cases.iter().map(|case| &*case.name).collect::<Vec<_>>().join(", ");
    for name in only {
        ensure!(
            cases.iter().any(|case| case.answers_to(name)),
            "--only: no task or app is called \"{name}\"; the tasks are {known}"
        );
    }
    cases.retain(|case| only.is_empty() || only.iter().any(|name| case.answers_to(name)));
    Ok(cases)
}
