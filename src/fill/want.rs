//! The value that a fill asks for, and the ways of putting it in.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::moment::{Date, Moment};
use crate::task::{Task, Text, Value};

#[derive(Clone, Debug)]
pub enum Want {
    Text(Text),
    Flag(bool),
    List(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Type,
    Pick,
    Step,
    Assign,
}

impl Want {
    pub fn of(value: &Value, task: &Task) -> Self {
        match value {
            Value::Flag(flag) => Self::Flag(*flag),
            Value::List(items) => Self::List(items.iter().map(|item| task.render(item).to_string()).collect()),
            Value::Rows(_) => Self::Text(value.to_string().as_str().into()),
            Value::Text(template) => match task.whole_param(template) {
                Some(Value::Flag(flag)) => Self::Flag(*flag),
                Some(Value::List(items)) => Self::List(items.clone()),
                _ => Self::Text(task.render(template)),
            },
        }
    }

    pub fn as_flag(&self) -> Option<bool> {
        self.to_string().to_ascii_lowercase().parse().ok()
    }

    pub fn text(&self) -> Text {
        if let Self::Text(text) = self { text.clone() } else { self.to_string().as_str().into() }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    pub(super) fn items(&self) -> Vec<String> {
        match self {
            Self::List(items) => items.clone(),
            other => Some(other.to_string()).into_iter().filter(|text| !text.is_empty()).collect(),
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        self.to_string().parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub(super) fn moment(&self) -> Option<Moment> {
        Moment::parse(&self.to_string())
    }

    /// A date with no time.
    /// The texts of its date and of its time, if it has both.
    pub fn date_and_time(&self) -> Option<[String; 2]> {
        let (text, date) = (self.to_string(), self.moment().filter(|it| it.time.is_some())?.date?.format("yyyy-mm-dd"));
        let time = text.strip_prefix(&date)?.trim_start_matches([' ', 'T']).into();
        Some([date, time])
    }

    pub(super) fn date(&self) -> Option<Date> {
        Date::parse(&self.to_string())
    }
}

impl fmt::Display for Want {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(formatter),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::List(items) => formatter.write_str(&items.join(", ")),
        }
    }
}
