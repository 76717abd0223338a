//! A step as files write it. The module also serves `#[serde(with = …)]` for a [`Step`].

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value as Json;

use super::{Action, Click, Key, Step, Value, placeholders};

pub fn serialize<S: Serializer>(step: &Step, serializer: S) -> Result<S::Ok, S::Error> {
    StepFile::from(step.clone()).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Step, D::Error> {
    StepFile::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Json", into = "Json")]
pub(super) struct ValueFile(pub Value);

impl TryFrom<Json> for ValueFile {
    type Error = &'static str;

    fn try_from(json: Json) -> Result<Self, Self::Error> {
        let text = |json| match json {
            Json::String(text) => Ok(text),
            // A tracking number of 22 digits would be typed rounded, and with an exponent.
            Json::Number(number) if number.to_string().contains('e') => {
                Err("this number has too many digits; put it in quotes")
            }
            Json::Number(number) => Ok(number.to_string()),
            _ => Err("a value is text, a number, true, false or a list of texts"),
        };
        Ok(Self(match json {
            Json::Bool(flag) => Value::Flag(flag),
            Json::Array(items) => Value::List(items.into_iter().map(text).collect::<Result<_, _>>()?),
            other => Value::Text(text(other)?),
        }))
    }
}

impl From<ValueFile> for Json {
    fn from(ValueFile(value): ValueFile) -> Self {
        match value {
            Value::Text(text) => text.into(),
            Value::Flag(flag) => flag.into(),
            Value::List(items) => items.into(),
        }
    }
}

/// A step as a file writes it: one verb and its options.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Step", transform = super::schema::one_verb))]
#[serde(deny_unknown_fields, expecting = "a step, such as {\"click\": \"Save\"}")]
pub(super) struct StepFile {
    /// The label of a control that is to hold `value`.
    fill: Option<String>,
    /// The name of what to click.
    click: Option<String>,
    /// The name of what to point at.
    hover: Option<String>,
    /// A key, such as Enter or Control+a.
    press: Option<String>,
    /// An address.
    goto: Option<String>,
    /// The name of what to drag onto `to`.
    drag: Option<String>,
    /// The label of a file input, or of a button that opens a chooser.
    upload: Option<String>,
    /// The label of a text to put in the result's `data`.
    read: Option<String>,
    value: Option<ValueFile>,
    /// 2 is a double click.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 3)))]
    count: Option<u8>,
    /// Click again while the page reaches new states, until this text shows.
    until: Option<String>,
    /// Accept the confirm() that this raises.
    confirm: Option<bool>,
    to: Option<String>,
    /// A path, relative to the task file.
    file: Option<String>,
    /// The key in `data`.
    #[serde(rename = "as")]
    key: Option<String>,
    /// Look in the smallest row, card, dialog or section that shows this text.
    #[serde(rename = "in")]
    within: Option<String>,
}

impl TryFrom<StepFile> for Step {
    type Error = String;

    fn try_from(mut file: StepFile) -> Result<Self, String> {
        let needs = |verb: &str, key: &str| format!("\"{verb}\" needs \"{key}\"");
        let action = if let Some(label) = file.fill.take() {
            Action::Fill { label, value: file.value.take().ok_or(needs("fill", "value"))?.0 }
        } else if let Some(name) = file.click.take() {
            let count = file.count.take().unwrap_or(1);
            if !(1..=3).contains(&count) {
                return Err("\"count\" is 1, 2 (a double click) or 3; to click again, repeat the step".into());
            }
            let (until, confirm) = (file.until.take(), file.confirm.take().unwrap_or(false));
            Action::Click(Click { name, count, until, confirm, submits: false })
        } else if let Some(name) = file.hover.take() {
            Action::Hover { name }
        } else if let Some(key) = file.press.take() {
            if placeholders(&key).next().is_none() && Key::parse(&key).is_none() {
                return Err(format!("\"{key}\" is not a key; keys are like Enter, ArrowDown or Control+a"));
            }
            Action::Press { key, confirm: file.confirm.take().unwrap_or(false) }
        } else if let Some(url) = file.goto.take() {
            Action::Goto { url }
        } else if let Some(name) = file.drag.take() {
            Action::Drag { name, to: file.to.take().ok_or(needs("drag", "to"))? }
        } else if let Some(label) = file.upload.take() {
            Action::Upload { label, file: file.file.take().ok_or(needs("upload", "file"))? }
        } else if let Some(label) = file.read.take() {
            Action::Read { label, key: file.key.take().ok_or(needs("read", "as"))? }
        } else {
            return Err("a step needs one of fill, click, hover, press, goto, drag, upload and read".into());
        };
        let step = Self { action, within: file.within.take() };
        if let Ok(Json::Object(left)) = serde_json::to_value(file)
            && let Some((key, _)) = left.iter().next()
        {
            return Err(format!("\"{key}\" does not go with \"{}\"", step.verb()));
        }
        if step.subject().is_empty() || step.within.as_deref().is_some_and(|text| text.trim().is_empty()) {
            return Err(format!("\"{}\" has an empty name", step.verb()));
        }
        Ok(step)
    }
}

impl From<Step> for StepFile {
    fn from(Step { action, within }: Step) -> Self {
        let base = Self { within, ..Self::default() };
        let flag = |is_set: bool| is_set.then_some(true);
        match action {
            Action::Fill { label, value } => Self { fill: Some(label), value: Some(ValueFile(value)), ..base },
            Action::Click(Click { name, count, until, confirm, .. }) => {
                Self { click: Some(name), count: (count > 1).then_some(count), until, confirm: flag(confirm), ..base }
            }
            Action::Hover { name } => Self { hover: Some(name), ..base },
            Action::Press { key, confirm } => Self { press: Some(key), confirm: flag(confirm), ..base },
            Action::Goto { url } => Self { goto: Some(url), ..base },
            Action::Drag { name, to } => Self { drag: Some(name), to: Some(to), ..base },
            Action::Upload { label, file } => Self { upload: Some(label), file: Some(file), ..base },
            Action::Read { label, key } => Self { read: Some(label), key: Some(key), ..base },
        }
    }
}
