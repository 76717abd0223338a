//! The task file: JSON as people write it, checked and turned into a [`Task`].

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, de};

use super::refusal::{TaskError, nearest, read_json, refuse};
use super::step_file::{StepFile, ValueFile};
use super::{Action, Click, Color, Consent, Expect, Risk, Secret, Step, Task, origin_of, placeholders};

pub const MAX_TASK_BYTES: usize = 4 << 20;
/// A run's checkpoint holds its steps, and the browser has 10 MiB for it.
pub const MAX_STEPS: usize = 10_000;
const MAX_SECRETS: usize = 100;
/// A long parameter that is used many times makes a small file a huge task.
const MAX_FILLED_BYTES: usize = 16 << 20;
const DEFAULT_BUDGET: u32 = 100;
const DEFAULT_PATIENCE_SECONDS: f64 = 10.0;
const MAX_PATIENCE_SECONDS: f64 = 3600.0;

impl TaskError {
    pub fn is_missing_url(&self) -> bool {
        self.cause == MISSING_URL
    }
}

const MISSING_URL: &str = "missing: say where the run starts";

/// What to do in a browser, and what done looks like.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(title = "Surefoot task"))]
#[serde(deny_unknown_fields, expecting = "a task: an object with \"url\" and \"steps\", \"fields\" or \"goal\"")]
pub(super) struct TaskFile {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// Where to start. In the popup the default is the current tab.
    url: Option<String>,
    /// The task in words. Alone, it is served from memory or by a model; with steps, it names what a run teaches.
    goal: Option<String>,
    /// A form's labels and values, in the order to fill them.
    #[cfg_attr(feature = "schema", schemars(with = "Option<BTreeMap<String, ValueFile>>"))]
    fields: Option<Fields>,
    /// The name of the button to press after `fields`.
    submit: Option<String>,
    /// What to do, in order.
    steps: Option<Vec<StepFile>>,
    /// Values for {{name}}.
    #[serde(default)]
    params: BTreeMap<String, ValueFile>,
    /// Like `params`, but masked everywhere except in their fields.
    #[serde(default)]
    secrets: BTreeMap<String, Secret>,
    /// Required with `steps` or `fields`.
    expect: Option<Expect>,
    /// The files that a model, or a macro that you did not teach, may upload.
    #[serde(default)]
    files: Vec<String>,
    /// The most observations that the run may use; default 100.
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    budget: Option<u32>,
    /// Where the run may read and act, beside the origin of `url`.
    #[serde(default)]
    origins: Vec<String>,
    /// The risks that a model, or a macro that you did not teach, may take unasked.
    #[serde(default)]
    allow: Vec<Risk>,
    /// How many payments `allow` permits; default 1.
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    payments: Option<u32>,
    /// Doing it twice is harmless, so it may start again after a run that may have changed something on the server.
    #[serde(default)]
    repeatable: bool,
    /// What to do with optional cookies.
    #[serde(default)]
    consent: Consent,
    /// `false` stops at the first click that changes nothing.
    recover: Option<bool>,
    /// Seconds to wait for a missing or disabled target, a busy page or the result; default 10.
    #[cfg_attr(feature = "schema", schemars(range(min = 0, max = MAX_PATIENCE_SECONDS)))]
    patience: Option<f64>,
}

/// Labels and values in the file's order. A label given twice is refused, since one of its values would be lost.
struct Fields(IndexMap<String, ValueFile>);

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Unique;
        impl<'de> de::Visitor<'de> for Unique {
            type Value = Fields;
            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("an object of labels and values")
            }
            fn visit_map<M: de::MapAccess<'de>>(self, mut map: M) -> Result<Fields, M::Error> {
                let mut fields = IndexMap::new();
                while let Some((label, value)) = map.next_entry::<String, ValueFile>()? {
                    if fields.insert(label.clone(), value).is_some() {
                        return Err(de::Error::custom(format!("\"{label}\" is given twice; use steps with \"in\"")));
                    }
                }
                Ok(Fields(fields))
            }
        }
        deserializer.deserialize_map(Unique)
    }
}

impl Task {
    /// Checks the keys and the kinds of their values, for a task whose parameters are still to come.
    pub fn check_syntax(json: &str) -> Result<(), TaskError> {
        read_json::<TaskFile>(json).map(drop)
    }

    /// Reads a task file. `default_url` serves a task that has no `url`.
    pub fn parse(json: &str, default_url: Option<&str>) -> Result<Self, TaskError> {
        if json.len() > MAX_TASK_BYTES {
            return refuse("the file", format!("a task may be {} MiB at most", MAX_TASK_BYTES >> 20));
        }
        if json.trim_start_matches('\u{feff}').trim_start().starts_with(|first| !matches!(first, '{' | '[')) {
            return refuse("line 1", "a task is one JSON object, with no comment or other text before its \"{\"");
        }
        let file: TaskFile = read_json(json)?;
        let Some(url) = file.url.as_deref().or(default_url) else {
            return refuse("url", MISSING_URL);
        };
        let patience = file.patience.unwrap_or(DEFAULT_PATIENCE_SECONDS);
        if !(0.0..=MAX_PATIENCE_SECONDS).contains(&patience) {
            return refuse("patience", format!("must be from 0 to {MAX_PATIENCE_SECONDS} seconds"));
        }
        let mut task = Self {
            url: url.into(),
            origins: Vec::new(),
            goal: file.goal.filter(|goal| !goal.trim().is_empty()),
            params: file.params.into_iter().map(|(name, value)| (name, value.0)).collect(),
            secrets: file.secrets,
            steps: steps_of(file.steps, file.fields, file.submit)?,
            expect: file.expect,
            files: file.files,
            budget: file.budget.unwrap_or(DEFAULT_BUDGET),
            allow: file.allow,
            payments: file.payments.unwrap_or(1),
            repeatable: file.repeatable,
            consent: file.consent,
            recover: file.recover.unwrap_or(true),
            patience_ms: (patience * 1000.0) as u32,
        };
        task.check_size()?;
        if file.url.is_some() {
            task.check_placeholders("url", [url])?;
            let rendered = task.render_url(url);
            if rendered.has_secret() {
                return refuse("url", "a secret cannot be part of a URL");
            }
            task.url = rendered.to_string();
        }
        task.origins = [origins("url", &[task.url.clone()])?, origins("origins", &file.origins)?].concat();
        for (name, secret) in &mut task.secrets {
            secret.origins = origins(&format!("secrets.{name}.origins"), &secret.origins)?;
        }
        task.check()?;
        Ok(task)
    }

    fn check_size(&self) -> Result<(), TaskError> {
        if self.steps.len() > MAX_STEPS {
            return refuse(
                "steps",
                format!("a task may have {MAX_STEPS} at most; `surefoot batch` runs one many times"),
            );
        }
        if self.secrets.len() > MAX_SECRETS {
            return refuse("secrets", format!("a task may have {MAX_SECRETS} at most"));
        }
        let own = [&self.url].into_iter().chain(&self.goal).chain(&self.files).map(String::as_str);
        let steps = self.steps.iter().flat_map(Step::templates);
        self.check_filled_size("params", own.chain(steps).chain(self.expect.iter().flat_map(Expect::templates)))
    }

    fn check_filled_size<'a>(&self, place: &str, templates: impl Iterator<Item = &'a str>) -> Result<(), TaskError> {
        let mut values = templates.flat_map(placeholders).filter_map(|name| self.params.get(name));
        match values.try_fold(MAX_FILLED_BYTES, |room, value| room.checked_sub(value.to_string().len())) {
            Some(_) => Ok(()),
            None => refuse(place, format!("what fills the placeholders may be {} MiB in all", MAX_FILLED_BYTES >> 20)),
        }
    }

    fn check(&self) -> Result<(), TaskError> {
        if self.budget == 0 {
            return refuse("budget", "must be 1 or more");
        }
        if self.payments == 0 || (self.payments > 1 && !self.allow.contains(&Risk::Pay)) {
            return refuse("payments", "must be 1 or more, and goes with \"allow\": [\"pay\"]");
        }
        if let Some(name) = self.secrets.keys().find(|name| self.params.contains_key(*name)) {
            return refuse(format!("secrets.{name}"), "is also the name of a parameter");
        }
        self.check_placeholders("goal", self.goal.as_deref())?;
        for (index, step) in self.steps.iter().enumerate() {
            self.check_placeholders(&format!("steps[{index}]"), step.templates())?;
        }
        match &self.expect {
            _ if self.steps.is_empty() && self.goal.is_none() => refuse("the task", "needs steps, fields or a goal"),
            None if self.steps.is_empty() => Ok(()),
            None => refuse("expect", "missing: say what done looks like, such as {\"text\": \"Saved\"}"),
            Some(expect) => self.check_expect(expect),
        }
    }

    pub fn check_expect(&self, expect: &Expect) -> Result<(), TaskError> {
        self.check_placeholders("expect", expect.templates())?;
        self.check_filled_size("expect", expect.templates())?;
        if expect.templates().next().is_none() {
            return refuse("expect", "needs one of text, url, selector, gone and download");
        }
        if expect.templates().any(|template| self.render(template).to_string().trim().is_empty()) {
            return refuse("expect", "an empty text would be true of any page");
        }
        match &expect.color {
            Some(color) if Color::parse(color).is_none() => {
                refuse("expect.color", "must be green, red or a hex colour such as #1a9340")
            }
            Some(_) if expect.text.is_none() && expect.selector.is_none() => {
                refuse("expect.color", "needs text or selector, to say where the colour is")
            }
            _ => Ok(()),
        }
    }

    pub fn check_placeholders<'a>(
        &self,
        place: &str,
        templates: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), TaskError> {
        let is_known = |name: &str| self.params.contains_key(name) || self.secrets.contains_key(name);
        match templates.into_iter().flat_map(placeholders).find(|name| !is_known(name)) {
            Some(name) => {
                let known = self.params.keys().chain(self.secrets.keys()).map(String::as_str);
                let hint = nearest(name, known).map(|near| format!("; did you mean {{{{{near}}}}}?"));
                refuse(place, format!("{{{{{name}}}}} is in neither params nor secrets{}", hint.unwrap_or_default()))
            }
            None => Ok(()),
        }
    }
}

fn steps_of(
    steps: Option<Vec<StepFile>>,
    fields: Option<Fields>,
    submit: Option<String>,
) -> Result<Vec<Step>, TaskError> {
    if let Some(steps) = steps {
        if fields.is_some() || submit.is_some() {
            return refuse("steps", "cannot be combined with fields or submit: write them as steps too");
        }
        let convert = |(index, step)| Step::try_from(step).or_else(|cause| refuse(format!("steps[{index}]"), cause));
        return steps.into_iter().enumerate().map(convert).collect();
    }
    let fills = fields.into_iter().flat_map(|fields| fields.0).map(|(label, value)| Step::fill(&label, value.0));
    let click = submit.map(|name| Action::Click(Click { name, count: 1, submits: true, ..Click::default() }).into());
    Ok(fills.chain(click).collect())
}

fn origins(place: &str, urls: &[String]) -> Result<Vec<String>, TaskError> {
    let not_web = |url: &str| {
        // The rest may be a password or a token.
        let url = url.split(['?', '#']).next().and_then(|url| url.rsplit('@').next()).unwrap_or_default();
        refuse(place, format!("\"{url}\" is not an http:// or https:// address"))
    };
    urls.iter().map(|url| origin_of(url).map_or_else(|| not_web(url), Ok)).collect()
}
