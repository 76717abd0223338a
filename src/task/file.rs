//! The task file: JSON as people write it, checked and turned into a [`Task`].

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, de};

use super::refusal::{TaskError, read_json, refuse};
use super::step_file::{StepFile, ValueFile};
use super::{Action, Click, Consent, Credentials, Expect, Risk, Secret, Step, TODAY, Task, origin_of};

pub const MAX_TASK_BYTES: usize = 4 << 20;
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
    /// Steps that are taken only when the page asks for them: at the start, and when the site ends the session.
    #[serde(default)]
    sign_in: Vec<StepFile>,
    /// For HTTP authentication, given to the task's origins only.
    http_auth: Option<Credentials>,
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
    /// The most observations that the run may use. With none, written steps are not limited, and a model's are to 100.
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
    /// For a task whose parameters are still to come: checks its keys and their values, and gives its steps.
    pub fn check_syntax(json: &str) -> Result<Vec<Step>, TaskError> {
        let file: TaskFile = read_json(json)?;
        Ok([converted("sign_in", file.sign_in)?, steps_of(file.steps, file.fields, file.submit)?].concat())
    }

    /// Reads a task file. `default_url` serves a task that has no `url`.
    pub fn parse(json: &str, default_url: Option<&str>) -> Result<Self, TaskError> {
        Self::parse_on(json, default_url, None)
    }

    /// The same with a value for `{{today}}`.
    pub fn parse_on(json: &str, default_url: Option<&str>, today: Option<&str>) -> Result<Self, TaskError> {
        match Self::parse_open_ended(json, default_url, today)? {
            task if task.steps.is_empty() || task.expect.is_some() => Ok(task),
            _ => refuse("expect", "missing: say what done looks like, such as {\"text\": \"Saved\"}"),
        }
    }

    /// The same for a person who will judge the result, so that it need not say what done looks like.
    pub fn parse_open_ended(json: &str, default_url: Option<&str>, today: Option<&str>) -> Result<Self, TaskError> {
        if json.len() > MAX_TASK_BYTES {
            return refuse("the file", format!("a task may be {} MiB at most", MAX_TASK_BYTES >> 20));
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
            bound: today.map(|date| (TODAY.into(), date.into())).into_iter().collect(),
            steps: steps_of(file.steps, file.fields, file.submit)?,
            sign_in: converted("sign_in", file.sign_in)?,
            http_auth: file.http_auth,
            expect: file.expect,
            files: file.files,
            budget: file.budget,
            allow: file.allow,
            payments: file.payments.unwrap_or(1),
            repeatable: file.repeatable,
            consent: file.consent,
            recover: file.recover.unwrap_or(true),
            patience_ms: (patience * 1000.0) as u32,
        };
        task.check_size()?;
        if file.url.is_some() {
            task.check_placeholders("url", [url], &Default::default())?;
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
        return converted("steps", steps);
    }
    let fills = fields.into_iter().flat_map(|fields| fields.0).map(|(label, value)| Step::fill(&label, value.0));
    let click = submit.map(|name| Action::Click(Click { name, count: 1, submits: true, ..Click::default() }).into());
    Ok(fills.chain(click).collect())
}

fn converted(key: &str, steps: Vec<StepFile>) -> Result<Vec<Step>, TaskError> {
    let convert = |(index, step)| Step::try_from(step).or_else(|cause| refuse(format!("{key}[{index}]"), cause));
    steps.into_iter().enumerate().map(convert).collect()
}

fn origins(place: &str, urls: &[String]) -> Result<Vec<String>, TaskError> {
    let not_web = |url: &str| {
        // The rest may be a password or a token.
        let url = url.split(['?', '#']).next().and_then(|url| url.rsplit('@').next()).unwrap_or_default();
        refuse(place, format!("\"{url}\" is not an http:// or https:// address"))
    };
    urls.iter().map(|url| origin_of(url).map_or_else(|| not_web(url), Ok)).collect()
}
