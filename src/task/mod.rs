//! What the user asked for: the task, its steps, parameters, secrets' names and policy.

mod check;
mod file;
mod identity;
mod item;
mod key;
mod masks;
mod policy;
mod refusal;
#[cfg(feature = "schema")]
mod schema;
mod step;
pub mod step_file;
mod template;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use check::{MAX_ROUNDS, MAX_STEPS, check_shape};
pub use file::MAX_TASK_BYTES;
pub use item::Row;
pub use key::{Chord, Key};
pub use masks::Masks;
pub use policy::{Consent, Risk, is_same_site, origin_of, site_key};
pub use refusal::{TaskError, read_json};
#[cfg(feature = "schema")]
pub use schema::schema;
pub use step::{Action, Click, Loop, Step, Value, Verb};
pub use template::{Part, TODAY, Text, columns_used, free_names, percent_encode, placeholders};

/// A checked task. Its strings still hold their `{{placeholders}}`; [`Task::render`] fills them in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub url: String,
    /// Where the run may read and act: the origin of `url` first, then those that the task lists.
    pub origins: Vec<String>,
    pub goal: Option<String>,
    pub params: BTreeMap<String, Value>,
    pub secrets: BTreeMap<String, Secret>,
    /// The other names that have a value now: today's date, what has been read, and each loop's item.
    pub bound: BTreeMap<String, String>,
    pub steps: Vec<Step>,
    /// Taken only when the page asks for them.
    pub sign_in: Vec<Step>,
    pub http_auth: Option<Credentials>,
    pub expect: Option<Expect>,
    /// Files that a model or a macro may upload, beside those that the steps name.
    pub files: Vec<String>,
    /// With none, only what a model does is limited.
    pub budget: Option<u32>,
    pub allow: Vec<Risk>,
    /// How many payments `allow` permits.
    pub payments: u32,
    pub repeatable: bool,
    pub consent: Consent,
    pub recover: bool,
    pub patience_ms: u32,
}

/// Where a secret comes from and where a model may put it. The value is never part of a task.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Secret {
    /// The environment variable that holds it.
    pub env: Option<String>,
    /// The label of a field that a model may put it in, beside a password input.
    pub field: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<String>,
    /// The variable holds an authenticator's key, and the placeholder is the current code.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub totp: bool,
}

/// For HTTP authentication.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Credentials {
    pub user: String,
    pub password: String,
}

/// What done looks like. Every key that is given must hold.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Expect {
    /// Part of a visible text.
    pub text: Option<String>,
    /// Part of the address.
    pub url: Option<String>,
    /// A CSS selector of a visible element.
    pub selector: Option<String>,
    /// A text that is no longer visible.
    pub gone: Option<String>,
    /// A downloaded file's name, in which * stands for any text.
    pub download: Option<String>,
    /// Seek `text` and `gone` in the smallest row, card, dialog or section that shows this text.
    #[serde(rename = "in")]
    pub within: Option<String>,
    /// green, red or a hex colour, which the evidence shows in the screenshot.
    pub color: Option<String>,
}

impl Expect {
    pub fn templates_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let Self { text, url, selector, gone, download, within, .. } = self;
        [text, url, selector, gone, download, within].into_iter().flatten()
    }

    /// The conditions, which may hold placeholders.
    pub fn templates(&self) -> impl Iterator<Item = &str> {
        let Self { text, url, selector, gone, download, within, .. } = self;
        [text, url, selector, gone, download, within].into_iter().filter_map(Option::as_deref)
    }
}

/// A colour that `expect.color` can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Color {
    Green,
    Red,
    Exact([u8; 3]),
}

impl Color {
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "green" => Some(Self::Green),
            "red" => Some(Self::Red),
            other => {
                let digits = other.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
                match digits.collect::<Option<Vec<u8>>>()?[..] {
                    [r, g, b] => Some(Self::Exact([r * 17, g * 17, b * 17])),
                    [r, r2, g, g2, b, b2] => Some(Self::Exact([r * 16 + r2, g * 16 + g2, b * 16 + b2])),
                    _ => None,
                }
            }
        }
    }
}

impl Task {
    /// Adds secrets that the task does not name, such as its macro's. Each may go into a password input only.
    pub fn declare_secrets<'a>(&mut self, names: impl Iterator<Item = &'a String>) {
        for name in names.filter(|name| !self.params.contains_key(*name)) {
            self.secrets.entry(name.clone()).or_default();
        }
    }

    /// Every step, however deep it lies.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.sign_in.iter().chain(&self.steps).flat_map(Step::walk)
    }

    /// The files that the run may upload, as written (relative to the task file).
    pub fn files(&self) -> Vec<String> {
        let mut files = self.uploads_in(&self.steps);
        files.extend(self.files.iter().map(|file| self.render(file).to_string()));
        files
    }

    /// The files that these steps name. What a page says names none.
    pub fn uploads_in(&self, steps: &[Step]) -> Vec<String> {
        if !steps.iter().flat_map(Step::walk).any(|step| step.verb() == Verb::Upload) {
            return Vec::new();
        }
        let of_step = |step: &Step| match &step.action {
            Action::Upload { files, .. } => {
                let is_known = |file: &&String| !self.render(file).to_string().contains("{{");
                files.iter().filter(is_known).flat_map(|file| self.paths(file)).collect()
            }
            Action::ForEach(each) => {
                let (mut task, mut files) = (Self { params: self.params.clone(), ..Self::default() }, Vec::new());
                for row in self.whole_param(&each.list).map(Value::rows).unwrap_or_default() {
                    task.bound.clone_from(&self.bound);
                    let _ = task.bind_item(each, &row);
                    files.extend(task.uploads_in(&each.steps));
                }
                files
            }
            _ => step.blocks().into_iter().flat_map(|(_, steps)| self.uploads_in(steps)).collect::<Vec<_>>(),
        };
        steps.iter().flat_map(of_step).collect()
    }

    /// A list parameter stands for several files.
    pub fn paths(&self, template: &str) -> Vec<String> {
        match self.whole_param(template) {
            Some(Value::List(paths)) => paths.clone(),
            _ => vec![self.render(template).to_string()],
        }
    }
}
