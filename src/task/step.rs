//! The vocabulary of steps, which tasks, macros, models and clients share.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Chord, Expect};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub action: Action,
    /// The task file's `in`: text shown by the row, card or section that holds the target.
    pub within: Option<String>,
    /// Which of several equal matches, from 1; -1 is the last.
    pub nth: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Fill { label: String, value: Value },
    Click(Click),
    Hover { name: String },
    Press { key: String, confirm: bool },
    Type { text: String },
    Goto { url: String },
    Back,
    Drag { name: String, to: String },
    Upload { label: String, files: Vec<String> },
    Read { label: String, key: String },
    Extract { name: String, key: String, next: Option<String> },
    Expect(Box<Expect>),
    Pause { text: String },
    If { condition: Box<Expect>, then: Vec<Step>, otherwise: Vec<Step> },
    ForEach(Loop),
}

/// What an entry of the trace did. The last two are the run's own recovery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Fill,
    Click,
    Hover,
    Press,
    Type,
    Goto,
    Back,
    Drag,
    Upload,
    Read,
    Extract,
    Expect,
    Pause,
    If,
    ForEach,
    Dismiss,
    Scroll,
}

impl Verb {
    /// It works a control, as opposed to looking about.
    pub fn works_control(self) -> bool {
        matches!(self, Self::Fill | Self::Click | Self::Press | Self::Type | Self::Drag | Self::Upload)
    }

    /// What it learns from the page may be all that the task is for.
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::Extract | Self::If | Self::ForEach)
    }

    /// Its subject names something on the page.
    pub fn has_target(self) -> bool {
        matches!(self, Self::Fill | Self::Click | Self::Hover | Self::Drag | Self::Upload | Self::Read | Self::Extract)
    }
}

impl std::fmt::Display for Verb {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Click {
    pub name: String,
    pub count: u8,
    pub chord: Chord,
    pub until: Option<String>,
    pub confirm: bool,
    /// The answer to the `prompt()` that it raises.
    pub prompt: Option<String>,
    /// Comes from a form task's `submit`, which may not press a control that the page marks as dangerous.
    pub submits: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    /// One placeholder.
    pub list: String,
    /// What the steps call the item.
    pub item: String,
    /// The text that a row must have, by column.
    pub filter: BTreeMap<String, String>,
    pub steps: Vec<Step>,
}

/// What a control or a parameter holds. Numbers are text, as the page shows them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Text(String),
    Flag(bool),
    List(Vec<String>),
    /// A parameter for a loop, each row by column.
    Rows(Vec<BTreeMap<String, String>>),
}

impl Step {
    pub fn click(name: &str) -> Self {
        Action::Click(Click { name: name.into(), count: 1, ..Click::default() }).into()
    }

    pub fn fill(label: &str, value: Value) -> Self {
        Action::Fill { label: label.into(), value }.into()
    }

    pub fn verb(&self) -> Verb {
        match self.action {
            Action::Fill { .. } => Verb::Fill,
            Action::Click(_) => Verb::Click,
            Action::Hover { .. } => Verb::Hover,
            Action::Press { .. } => Verb::Press,
            Action::Type { .. } => Verb::Type,
            Action::Goto { .. } => Verb::Goto,
            Action::Back => Verb::Back,
            Action::Drag { .. } => Verb::Drag,
            Action::Upload { .. } => Verb::Upload,
            Action::Read { .. } => Verb::Read,
            Action::Extract { .. } => Verb::Extract,
            Action::Expect(_) => Verb::Expect,
            Action::Pause { .. } => Verb::Pause,
            Action::If { .. } => Verb::If,
            Action::ForEach(_) => Verb::ForEach,
        }
    }

    /// The name, label, key, text or URL that follows the verb.
    pub fn subject(&self) -> &str {
        match &self.action {
            Action::Fill { label, .. } | Action::Upload { label, .. } | Action::Read { label, .. } => label,
            Action::Click(Click { name, .. }) | Action::Hover { name } | Action::Drag { name, .. } => name,
            Action::Press { key: text, .. } | Action::Type { text } | Action::Pause { text } => text,
            Action::Goto { url: name } | Action::Extract { name, .. } | Action::ForEach(Loop { list: name, .. }) => {
                name
            }
            Action::Expect(condition) | Action::If { condition, .. } => {
                condition.templates().next().unwrap_or_default()
            }
            Action::Back => "",
        }
    }

    /// Every string of the step itself that may hold placeholders, and none of the steps within it.
    pub fn templates(&self) -> Vec<&str> {
        let mut all = vec![self.subject()];
        all.extend(self.within.as_deref());
        match &self.action {
            Action::Fill { value: Value::Text(text), .. } | Action::Drag { to: text, .. } => all.push(text),
            Action::Fill { value: Value::List(items), .. } | Action::Upload { files: items, .. } => {
                all.extend(items.iter().map(String::as_str))
            }
            Action::Click(click) => all.extend(click.until.as_deref().into_iter().chain(click.prompt.as_deref())),
            Action::Extract { next, .. } => all.extend(next.as_deref()),
            Action::Expect(condition) | Action::If { condition, .. } => all.extend(condition.templates().skip(1)),
            Action::ForEach(each) => all.extend(each.filter.values().map(String::as_str)),
            _ => {}
        }
        all
    }

    /// The same, and those of the steps within it.
    pub fn templates_mut(&mut self) -> Vec<&mut String> {
        let own = match &mut self.action {
            Action::Fill { label, value: Value::Text(text) } | Action::Drag { name: label, to: text } => {
                vec![label, text]
            }
            Action::Fill { label, value: Value::List(items) } | Action::Upload { label, files: items } => {
                [label].into_iter().chain(items).collect()
            }
            Action::Click(Click { name, until, prompt, .. }) => [name].into_iter().chain(until).chain(prompt).collect(),
            Action::Extract { name, next, .. } => [name].into_iter().chain(next).collect(),
            Action::Expect(condition) => condition.templates_mut().collect(),
            Action::If { condition, then, otherwise } => condition
                .templates_mut()
                .chain(then.iter_mut().chain(otherwise).flat_map(Self::templates_mut))
                .collect(),
            Action::ForEach(Loop { list, filter, steps, .. }) => [list]
                .into_iter()
                .chain(filter.values_mut())
                .chain(steps.iter_mut().flat_map(Self::templates_mut))
                .collect(),
            Action::Fill { label: only, .. }
            | Action::Read { label: only, .. }
            | Action::Hover { name: only }
            | Action::Press { key: only, .. }
            | Action::Type { text: only }
            | Action::Pause { text: only }
            | Action::Goto { url: only } => vec![only],
            Action::Back => Vec::new(),
        };
        own.into_iter().chain(&mut self.within).collect()
    }

    /// The lists of steps within it, by their keys in a file.
    pub fn blocks(&self) -> Vec<(&'static str, &[Self])> {
        match &self.action {
            Action::If { then, otherwise, .. } => vec![("then", then), ("else", otherwise)],
            Action::ForEach(each) => vec![("steps", &each.steps)],
            _ => Vec::new(),
        }
    }

    /// Itself, and every step within it.
    pub fn walk(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.blocks().into_iter().flat_map(|(_, steps)| steps).flat_map(Self::walk)).collect()
    }

    /// The name that it gives to a value, for later steps to use.
    pub fn binds(&self) -> Option<&str> {
        match &self.action {
            Action::Read { key, .. } | Action::Extract { key, .. } | Action::ForEach(Loop { item: key, .. }) => {
                Some(key)
            }
            _ => None,
        }
    }

    pub fn condition(&self) -> Option<&Expect> {
        if let Action::Expect(condition) | Action::If { condition, .. } = &self.action { Some(condition) } else { None }
    }

    /// It is repeated until a text shows.
    pub fn until(&self) -> Option<&str> {
        if let Action::Click(click) = &self.action { click.until.as_deref() } else { None }
    }

    /// It may take any number of actions.
    pub fn repeats(&self) -> bool {
        self.until().is_some() || self.verb() == Verb::Extract
    }

    /// Whether it is a key that presses something.
    pub fn activates(&self) -> bool {
        matches!(&self.action, Action::Press { key, .. } if super::Key::parse(key).is_none_or(|key| key.activates()))
    }

    pub fn approves_confirm(&self) -> bool {
        matches!(self.action, Action::Click(Click { confirm: true, .. }) | Action::Press { confirm: true, .. })
    }

    /// What sets it apart from a plain step on the same target, in words. It is empty for a plain one.
    pub fn manner(&self) -> String {
        let chord = if let Action::Click(click) = &self.action { click.chord } else { Chord::default() };
        let held = chord.keys().into_iter().chain(chord.is_right.then_some("the right button"));
        let nth = self.nth.map(|nth| if nth == -1 { " (the last)".into() } else { format!(" (number {nth})") });
        let gone = self.condition().and_then(|it| it.gone.as_deref()).filter(|gone| *gone == self.subject());
        nth.into_iter().chain(gone.map(|_| " is gone".into())).chain(held.map(|name| format!(" with {name}"))).collect()
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, within: None, nth: None }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::List(items) => formatter.write_str(&items.join(", ")),
            Self::Rows(rows) => serde_json::json!(rows).fmt(formatter),
        }
    }
}
