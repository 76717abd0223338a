//! A macro as its user has changed it, and as a task file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::macros::start_of;
use super::{Macro, MacroStep};
use crate::page::quote;
use crate::state::Landmark;
use crate::task::{Credentials, Expect, Secret, Step, Task, is_same_site, origin_of, step_file};

/// A step as a task file writes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrittenStep(#[serde(with = "step_file")] pub Step);

/// All of a macro that a person can change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MacroEdit {
    pub id: String,
    pub goal: String,
    pub url: String,
    pub sign_in: Vec<EditedStep>,
    pub steps: Vec<EditedStep>,
    /// The text that shows success.
    pub evidence: String,
    pub examples: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EditedStep {
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, unknown>"))]
    pub step: WrittenStep,
    /// The index of the macro's step that it was. A new one has none.
    pub was: Option<usize>,
    /// The page on which the person pointed at its target.
    pub path: Option<String>,
}

#[derive(Serialize)]
struct TaskFile<'a> {
    url: String,
    goal: &'a str,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    params: BTreeMap<&'a str, &'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    secrets: BTreeMap<&'a str, Secret>,
    #[serde(skip_serializing_if = "Option::is_none")]
    http_auth: &'a Option<Credentials>,
    #[serde(skip_serializing_if = "Vec::is_empty", with = "step_file::list")]
    sign_in: Vec<Step>,
    #[serde(with = "step_file::list")]
    steps: Vec<Step>,
    expect: &'a Expect,
}

impl Macro {
    /// An edit that changes nothing.
    pub fn as_edit(&self) -> MacroEdit {
        let edited =
            |(was, step): (usize, &Step)| EditedStep { step: WrittenStep(step.clone()), was: Some(was), path: None };
        MacroEdit {
            id: self.id(),
            goal: self.goal.clone(),
            url: self.url(),
            sign_in: self.sign_in.iter().enumerate().map(edited).collect(),
            steps: self.steps.iter().map(|it| &it.step).enumerate().map(edited).collect(),
            evidence: self.expect.text.clone().unwrap_or_default(),
            examples: self.examples.clone(),
        }
    }

    /// Editing approves nothing: a new step is the user's own only among steps that all are. The error is for them.
    pub fn edited(&self, edit: MacroEdit, now: u64) -> Result<Self, String> {
        if !origin_of(&edit.url).is_some_and(|origin| is_same_site(&origin, &self.site)) {
            return Err(format!("A macro keeps to its site. Give an address on {}.", self.site));
        }
        let is_approved = self.steps.iter().all(|it| it.by_person);
        let step = |EditedStep { step: WrittenStep(step), was, path }| {
            let old = was.and_then(|index| self.steps.get(index));
            let is_same = |old: &&MacroStep| (old.step.subject(), &old.step.within) == (step.subject(), &step.within);
            let path = path.map(|path| Landmark::pattern_of(&path, &[]));
            let seen = match old.filter(is_same).filter(|_| path.is_none()) {
                Some(old) => old.seen.clone(),
                None => Landmark {
                    path: path.or(old.map(|it| it.seen.path.clone())).unwrap_or_default(),
                    ..Landmark::default()
                },
            };
            MacroStep { step, seen, by_person: old.map_or(is_approved, |old| old.by_person) }
        };
        let evidence = Some(edit.evidence.trim().to_string()).filter(|text| !text.is_empty());
        let mut new = Self {
            goal: edit.goal.trim().into(),
            start: if edit.url == self.url() { self.start.clone() } else { start_of(&edit.url) },
            sign_in: edit.sign_in.into_iter().map(|it| it.step.0).collect(),
            steps: edit.steps.into_iter().map(step).collect(),
            expect: Expect { text: evidence, ..self.expect.clone() },
            succeeded_at: now,
            ..self.clone()
        };
        let used: Vec<String> =
            new.names(new.expect.templates().chain([&*new.goal])).into_iter().map(String::from).collect();
        new.secrets.retain(|name, _| used.contains(name));
        new.examples = edit.examples.into_iter().filter(|(name, _)| new.params().contains(&&**name)).collect();
        new.check()?;
        let is_same_route = (&new.steps, &new.sign_in, &new.expect, &new.start)
            == (&self.steps, &self.sign_in, &self.expect, &self.start);
        Ok(if is_same_route { new } else { new.afresh() })
    }

    fn check(&self) -> Result<(), String> {
        if self.goal.is_empty() || self.steps.is_empty() || self.expect.templates().next().is_none() {
            return Err("A macro needs a name, a step, and the text that shows success.".into());
        }
        if let Some(name) = self.unused_params().find(|name| !self.fixed.contains_key(*name)) {
            return Err(format!("The name has the parameter {}, which no step uses.", quote(name)));
        }
        let examples = self.params().into_iter().map(|name| (name.into(), "example".into())).collect();
        let file = Self { examples, ..self.clone() }.task_file();
        Task::parse_on(&file, None, Some("")).map(drop).map_err(|error| format!("It could not run: {}.", error.cause))
    }

    /// Each secret is read from the variable of its name.
    pub fn task_file(&self) -> String {
        let variable = |name: &str| name.to_uppercase().replace([' ', '-'], "_");
        let example = |name| self.examples.get(name).or(self.fixed.get(name)).map_or("", String::as_str);
        let file = TaskFile {
            url: self.url(),
            goal: &self.goal,
            params: self.params().into_iter().map(|name| (name, example(name))).collect(),
            secrets: (self.secrets.iter())
                .map(|(name, secret)| (&**name, Secret { env: Some(variable(name)), ..secret.clone() }))
                .collect(),
            http_auth: &self.http_auth,
            sign_in: self.sign_in.clone(),
            steps: self.steps.iter().map(|it| it.step.clone()).collect(),
            expect: &self.expect,
        };
        serde_json::to_string_pretty(&file).expect("a macro has only string keys") + "\n"
    }
}
