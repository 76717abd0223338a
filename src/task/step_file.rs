//! A step as files write it. The module also serves `#[serde(with = …)]` for a [`Step`].

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value as Json;

use super::{Action, Chord, Click, Expect, Key, Loop, Step, Value, placeholders};

/// Each verb, and the key that it cannot do without.
#[cfg(feature = "schema")]
pub(super) const STEPS: [&[&str]; 15] = [
    &["fill", "value"],
    &["click"],
    &["hover"],
    &["press"],
    &["goto"],
    &["drag", "to"],
    &["upload", "file"],
    &["read", "as"],
    &["extract", "as"],
    &["type"],
    &["back"],
    &["expect"],
    &["pause"],
    &["if"],
    &["for_each", "as", "steps"],
];

#[cfg(feature = "schema")]
fn one_verb(step: &mut schemars::Schema) {
    step.insert("oneOf".into(), STEPS.iter().map(|keys| serde_json::json!({ "required": keys })).collect());
}

pub fn serialize<S: Serializer>(step: &Step, serializer: S) -> Result<S::Ok, S::Error> {
    StepFile::from(step.clone()).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Step, D::Error> {
    StepFile::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
}

/// The same for a list of steps.
pub mod list {
    use super::*;

    pub fn serialize<S: Serializer>(steps: &[Step], serializer: S) -> Result<S::Ok, S::Error> {
        files_of(steps.to_vec()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Step>, D::Error> {
        steps_of("", Vec::deserialize(deserializer)?).map_err(de::Error::custom)
    }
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
        let row = |json| match json {
            Json::Object(cells) => {
                let cell = |cell: Json| cell.as_bool().map_or_else(|| text(cell), |flag| Ok(flag.to_string()));
                cells.into_iter().map(|(column, value)| Ok((column, cell(value)?))).collect()
            }
            _ => Err("a list has either texts or rows"),
        };
        Ok(Self(match json {
            Json::Bool(flag) => Value::Flag(flag),
            Json::Array(rows) if rows.first().is_some_and(Json::is_object) => {
                Value::Rows(rows.into_iter().map(row).collect::<Result<_, _>>()?)
            }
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
            Value::Rows(rows) => serde_json::json!(rows),
        }
    }
}

/// A step as a file writes it: one verb and its options.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Step", transform = one_verb))]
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
    /// The label of a text to put in the result's `data`, and in {{KEY}} for later steps.
    read: Option<String>,
    /// The caption, heading or column of a table or list whose rows to put in `data`.
    extract: Option<String>,
    /// Text to type at the caret.
    #[serde(rename = "type")]
    text: Option<String>,
    /// Goes back to the page before.
    back: Option<bool>,
    /// A check on the way. If it fails, no later step runs.
    expect: Option<Box<Expect>>,
    /// What a person is to do before the run goes on.
    pause: Option<String>,
    /// Takes `then` if this holds on the settled page, and otherwise `else`.
    #[serde(rename = "if")]
    condition: Option<Box<Expect>>,
    /// A list parameter or an extracted list, as {{KEY}}.
    for_each: Option<String>,
    value: Option<ValueFile>,
    /// 2 is a double click.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 3)))]
    count: Option<u8>,
    /// Click again while the page reaches new states, until this text shows.
    until: Option<String>,
    /// Accept the confirm() that this raises.
    confirm: Option<bool>,
    /// The answer to the prompt() that this raises.
    prompt: Option<String>,
    button: Option<Button>,
    /// The keys to hold: Control, Shift, Alt or Meta.
    with: Option<Vec<String>>,
    to: Option<String>,
    /// A path, relative to the task file, or a list of them.
    file: Option<ValueFile>,
    /// The key in `data`, or what a loop's steps call its item.
    #[serde(rename = "as")]
    key: Option<String>,
    /// The name of what to press for more rows, until it is gone or disabled.
    next: Option<String>,
    /// Only the rows that have these texts in these columns.
    #[serde(rename = "where")]
    filter: Option<BTreeMap<String, ValueFile>>,
    steps: Option<Vec<StepFile>>,
    then: Option<Vec<StepFile>>,
    #[serde(rename = "else")]
    otherwise: Option<Vec<StepFile>>,
    /// Look in the smallest row, card, dialog or section that shows this text.
    #[serde(rename = "in")]
    within: Option<String>,
    /// Which of several equal matches, from 1; -1 is the last.
    nth: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Button {
    Left,
    Right,
}

fn steps_of(key: &str, files: Vec<StepFile>) -> Result<Vec<Step>, String> {
    let convert = |(index, file)| Step::try_from(file).map_err(|cause| format!("{key}[{index}]: {cause}"));
    files.into_iter().enumerate().map(convert).collect()
}

fn files_of(steps: Vec<Step>) -> Vec<StepFile> {
    steps.into_iter().map(StepFile::from).collect()
}

fn needs(verb: &str, key: &str) -> String {
    format!("\"{verb}\" needs \"{key}\"")
}

// Each takes the keys that it uses, so that any which is left does not go with the verb.
impl StepFile {
    fn take_action(&mut self) -> Result<Action, String> {
        Ok(if let Some(label) = self.fill.take() {
            match self.value.take().ok_or(needs("fill", "value"))?.0 {
                Value::Rows(_) => return Err("a value is text, a number, true, false or a list of texts".into()),
                value => Action::Fill { label, value },
            }
        } else if let Some(name) = self.click.take() {
            Action::Click(self.take_click(name)?)
        } else if let Some(name) = self.hover.take() {
            Action::Hover { name }
        } else if let Some(key) = self.press.take() {
            if placeholders(&key).next().is_none() && Key::parse(&key).is_none() {
                return Err(format!("\"{key}\" is not a key; keys are like Enter, ArrowDown or Control+a"));
            }
            Action::Press { key, confirm: self.confirm.take().unwrap_or(false) }
        } else if let Some(text) = self.text.take() {
            Action::Type { text }
        } else if let Some(url) = self.goto.take() {
            Action::Goto { url }
        } else if let Some(is_meant) = self.back.take() {
            is_meant.then_some(Action::Back).ok_or("\"back\" is always true")?
        } else if let Some(name) = self.drag.take() {
            Action::Drag { name, to: self.to.take().ok_or(needs("drag", "to"))? }
        } else if let Some(label) = self.upload.take() {
            match self.file.take().ok_or(needs("upload", "file"))?.0 {
                Value::Text(file) => Action::Upload { label, files: vec![file] },
                Value::List(files) if !files.is_empty() => Action::Upload { label, files },
                _ => return Err("\"file\" is a path, or a list of paths".into()),
            }
        } else if let Some(label) = self.read.take() {
            Action::Read { label, key: self.key.take().ok_or(needs("read", "as"))? }
        } else if let Some(name) = self.extract.take() {
            Action::Extract { name, key: self.key.take().ok_or(needs("extract", "as"))?, next: self.next.take() }
        } else if let Some(condition) = self.expect.take() {
            Action::Expect(condition)
        } else if let Some(text) = self.pause.take() {
            Action::Pause { text }
        } else if let Some(condition) = self.condition.take() {
            if self.then.is_none() && self.otherwise.is_none() {
                return Err("\"if\" needs \"then\" or \"else\"".into());
            }
            let then = steps_of("then", self.then.take().unwrap_or_default())?;
            Action::If { condition, then, otherwise: steps_of("else", self.otherwise.take().unwrap_or_default())? }
        } else if let Some(list) = self.for_each.take() {
            let item = self.key.take().ok_or(needs("for_each", "as"))?;
            let steps = self.steps.take().filter(|steps| !steps.is_empty()).ok_or(needs("for_each", "steps"))?;
            let filter = self.filter.take().into_iter().flatten().map(|(column, text)| (column, text.0.to_string()));
            Action::ForEach(Loop { list, item, filter: filter.collect(), steps: steps_of("steps", steps)? })
        } else {
            return Err(
                "a step needs one of fill, click, hover, press, type, goto, back, drag, upload, read, extract, \
                expect, pause, if and for_each"
                    .into(),
            );
        })
    }

    fn take_click(&mut self, name: String) -> Result<Click, String> {
        let count = self.count.take().unwrap_or(1);
        if !(1..=3).contains(&count) {
            return Err("\"count\" is 1, 2 (a double click) or 3; to click again, repeat the step".into());
        }
        let chord = Chord::parse(self.button.take() == Some(Button::Right), &self.with.take().unwrap_or_default());
        let chord = chord.ok_or("\"with\" is a list of Control, Shift, Alt and Meta")?;
        let (until, confirm, prompt) = (self.until.take(), self.confirm.take().unwrap_or(false), self.prompt.take());
        Ok(Click { name, count, chord, until, confirm, prompt, submits: false })
    }
}

impl TryFrom<StepFile> for Step {
    type Error = String;

    fn try_from(mut file: StepFile) -> Result<Self, String> {
        let mut step = Self::from(file.take_action()?);
        let verb = step.verb();
        if let Action::Expect(condition) | Action::If { condition, .. } = &mut step.action {
            condition.within = condition.within.take().or_else(|| file.within.take());
        } else {
            (step.within, step.nth) = (file.within.take(), file.nth.take_if(|_| verb.has_target()));
        }
        if let Ok(Json::Object(left)) = serde_json::to_value(file)
            && let Some((key, _)) = left.iter().next()
        {
            return Err(format!("\"{key}\" does not go with \"{verb}\""));
        }
        if step.nth == Some(0) {
            return Err("\"nth\" counts from 1, and -1 is the last".into());
        }
        let has_name = !step.subject().is_empty() || step.action == Action::Back;
        if !has_name || step.within.as_deref().is_some_and(|text| text.trim().is_empty()) {
            return Err(format!("\"{verb}\" has an empty name"));
        }
        Ok(step)
    }
}

impl From<Step> for StepFile {
    fn from(Step { action, within, nth }: Step) -> Self {
        let base = Self { within, nth, ..Self::default() };
        let flag = |is_set: bool| is_set.then_some(true);
        match action {
            Action::Fill { label, value } => Self { fill: Some(label), value: Some(ValueFile(value)), ..base },
            Action::Click(Click { name, count, chord, until, confirm, prompt, .. }) => Self {
                click: Some(name),
                count: (count > 1).then_some(count),
                button: chord.is_right.then_some(Button::Right),
                with: (chord.modifiers > 0).then(|| chord.keys().into_iter().map(String::from).collect()),
                until,
                confirm: flag(confirm),
                prompt,
                ..base
            },
            Action::Hover { name } => Self { hover: Some(name), ..base },
            Action::Press { key, confirm } => Self { press: Some(key), confirm: flag(confirm), ..base },
            Action::Type { text } => Self { text: Some(text), ..base },
            Action::Goto { url } => Self { goto: Some(url), ..base },
            Action::Back => Self { back: Some(true), ..base },
            Action::Drag { name, to } => Self { drag: Some(name), to: Some(to), ..base },
            Action::Upload { label, files } => {
                let file = if let [only] = &files[..] { Value::Text(only.clone()) } else { Value::List(files) };
                Self { upload: Some(label), file: Some(ValueFile(file)), ..base }
            }
            Action::Read { label, key } => Self { read: Some(label), key: Some(key), ..base },
            Action::Extract { name, key, next } => Self { extract: Some(name), key: Some(key), next, ..base },
            Action::Expect(condition) => Self { expect: Some(condition), ..base },
            Action::Pause { text } => Self { pause: Some(text), ..base },
            Action::If { condition, then, otherwise } => {
                let otherwise = (!otherwise.is_empty()).then(|| files_of(otherwise));
                Self { condition: Some(condition), then: Some(files_of(then)), otherwise, ..base }
            }
            Action::ForEach(Loop { list, item, filter, steps }) => {
                let filter: BTreeMap<_, _> =
                    filter.into_iter().map(|(column, text)| (column, ValueFile(Value::Text(text)))).collect();
                let filter = Some(filter).filter(|filter| !filter.is_empty());
                Self { for_each: Some(list), key: Some(item), filter, steps: Some(files_of(steps)), ..base }
            }
        }
    }
}
