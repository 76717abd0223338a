//! What an outside client, such as another agent over MCP, asks of a run, and what it is shown.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::page::{Excerpt, Rect};
use crate::state::{Datum, Setback};
use crate::task::{Expect, Step, Value};

/// What a client's run takes over from the run before it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Handover {
    /// The actions that may have reached the server, unless that run was complete.
    pub commits: Vec<u64>,
    /// No number is given out twice, so an old one can never mean another control.
    pub last_reference: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Order {
    /// From 1. A run takes each once, however often it is delivered.
    pub number: u32,
    /// A name such as `[12]` is a control's number.
    pub steps: Vec<Step>,
    /// The client means to repeat what may have reached the server.
    pub again: bool,
    /// To add to the task's.
    pub origins: Vec<String>,
    pub files: Vec<String>,
    pub finish: Option<Finish>,
    pub show: Show,
}

/// The completion check, after the order's steps. With a goal, the route is learned.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finish {
    pub expect: Expect,
    pub goal: Option<String>,
    pub params: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Show {
    /// The lines that are new since the order was taken.
    Changes,
    /// `scroll` is 1 to go down first, and -1 to go up.
    Page {
        search: Option<String>,
        part: u32,
        scroll: i8,
    },
    Picture {
        is_numbered: bool,
    },
}

impl Default for Show {
    fn default() -> Self {
        Self::Page { search: None, part: 0, scroll: 0 }
    }
}

/// The page, once an order has been carried out. All of it passes the redactor.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shown {
    pub address: String,
    pub title: String,
    /// The address has changed, or a document has loaded, since the order was taken.
    pub is_new_page: bool,
    pub excerpt: Excerpt,
    /// The rows that the order extracted.
    pub data: BTreeMap<String, Datum>,
    /// The latest errors in the page's console, which the worker adds.
    pub console: Vec<String>,
    /// The numbers to draw on a screenshot, if there is to be one.
    pub marks: Option<Vec<(u32, Rect)>>,
}

/// How an order went, beside what the trace says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Account {
    pub order: u32,
    /// Why its steps, or its completion check, did not get through.
    pub setback: Option<Setback>,
    /// What the server said to the latest steps' requests, by step.
    pub answers: Vec<(u32, String)>,
    pub handover: Handover,
}
