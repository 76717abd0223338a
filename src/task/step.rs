//! The vocabulary of steps, which tasks, macros, models and clients share.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub action: Action,
    /// The task file's `in`: text shown by the row, card or section that holds the target.
    pub within: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Fill { label: String, value: Value },
    Click(Click),
    Hover { name: String },
    Press { key: String, confirm: bool },
    Goto { url: String },
    Drag { name: String, to: String },
    Upload { label: String, file: String },
    Read { label: String, key: String },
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
    Goto,
    Drag,
    Upload,
    Read,
    Dismiss,
    Scroll,
}

impl Verb {
    /// It works a control, as opposed to looking about.
    pub fn works_control(self) -> bool {
        match self {
            Self::Fill | Self::Click | Self::Press | Self::Drag | Self::Upload => true,
            Self::Hover | Self::Goto | Self::Read | Self::Dismiss | Self::Scroll => false,
        }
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
    pub until: Option<String>,
    pub confirm: bool,
    /// Comes from a form task's `submit`, which may not press a control that the page marks as dangerous.
    pub submits: bool,
}

/// What a control should hold. Numbers are text, as the page shows them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Text(String),
    Flag(bool),
    List(Vec<String>),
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
            Action::Goto { .. } => Verb::Goto,
            Action::Drag { .. } => Verb::Drag,
            Action::Upload { .. } => Verb::Upload,
            Action::Read { .. } => Verb::Read,
        }
    }

    /// The name, label, key or URL that follows the verb.
    pub fn subject(&self) -> &str {
        match &self.action {
            Action::Fill { label, .. } | Action::Upload { label, .. } | Action::Read { label, .. } => label,
            Action::Click(Click { name, .. }) | Action::Hover { name } | Action::Drag { name, .. } => name,
            Action::Press { key, .. } => key,
            Action::Goto { url } => url,
        }
    }

    /// Every string of the step that may hold placeholders.
    pub fn templates(&self) -> Vec<&str> {
        let mut all = vec![self.subject()];
        all.extend(self.within.as_deref());
        match &self.action {
            Action::Fill { value: Value::Text(text), .. } => all.push(text),
            Action::Fill { value: Value::List(items), .. } => all.extend(items.iter().map(String::as_str)),
            Action::Click(click) => all.extend(click.until.as_deref()),
            Action::Drag { to: other, .. } | Action::Upload { file: other, .. } => all.push(other),
            _ => {}
        }
        all
    }

    pub fn templates_mut(&mut self) -> Vec<&mut String> {
        let own = match &mut self.action {
            Action::Fill { label, value: Value::Text(text) } => vec![label, text],
            Action::Fill { label, value: Value::List(items) } => [label].into_iter().chain(items).collect(),
            Action::Click(Click { name, until, .. }) => [name].into_iter().chain(until).collect(),
            Action::Drag { name, to: other } | Action::Upload { label: name, file: other } => vec![name, other],
            Action::Fill { label: only, .. }
            | Action::Read { label: only, .. }
            | Action::Hover { name: only }
            | Action::Press { key: only, .. }
            | Action::Goto { url: only } => vec![only],
        };
        own.into_iter().chain(&mut self.within).collect()
    }

    /// It is repeated until a text shows.
    pub fn until(&self) -> Option<&str> {
        if let Action::Click(click) = &self.action { click.until.as_deref() } else { None }
    }

    /// Whether it is a key that presses something.
    pub fn activates(&self) -> bool {
        matches!(&self.action, Action::Press { key, .. } if super::Key::parse(key).is_none_or(|key| key.activates()))
    }

    pub fn approves_confirm(&self) -> bool {
        matches!(self.action, Action::Click(Click { confirm: true, .. }) | Action::Press { confirm: true, .. })
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, within: None }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::List(items) => formatter.write_str(&items.join(", ")),
        }
    }
}
