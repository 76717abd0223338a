//! What a look at a tab tells: the page, and what has happened beyond its DOM.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::guard::Request;
use crate::page::{NodeId, Observation};
use crate::proof::{Answer, Visual};

/// What a look should include.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LookOptions {
    /// The number of the last happening that the run has heard of.
    pub heard: u32,
    pub selectors: Vec<String>,
    /// Secrets whose values are to be shown as `{{name}}`, because the run is looking for them.
    pub secrets: Vec<String>,
    /// Also read the frames of unlisted origins, since one of them is in the way.
    pub foreign_frames: bool,
    /// Read all of a large page afresh, even what is off the screen and shows no sign of having changed.
    pub is_thorough: bool,
    /// First let this long pass since the last input or mutation, so that one look will do for most actions.
    pub rest_ms: u32,
}

pub struct Look {
    /// The very one of the last look, if nothing has changed.
    pub page: Rc<Observation>,
    pub news: News,
    /// How long the whole page is known to have had no input and no mutation.
    pub still_ms: u32,
    /// How long it is known to do nothing by itself, unless an answer comes.
    pub idle_ms: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct News {
    /// Milliseconds since the run began, not counting pauses.
    pub now: u32,
    pub unix_ms: u64,
    pub happenings: Vec<Happened>,
    /// This document is about to be replaced, or a tab that it opened is about to take over.
    pub navigating: bool,
    pub tabs: u32,
    /// Writes can be read and stopped before they leave, and their answers read.
    pub is_watched: bool,
    pub has_socket: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Happened {
    /// From 1.
    pub number: u32,
    pub at: u32,
    pub what: Happening,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Happening {
    /// A click, key or other input is about to reach the page.
    Input,
    /// The same, where nothing can stop a write or read its answer.
    UnwatchedInput,
    /// The input has started timers, which run for so many milliseconds more.
    Timers(Vec<u32>),
    Sent(Request),
    /// A write that was `Sent` is about to leave, and has been read whole.
    Screened(Request),
    /// A frame has come over a socket, with the words in which it reports a failure, if it does.
    Received(Option<String>),
    Answered {
        id: String,
        answer: Answer,
    },
    Dialog {
        kind: DialogKind,
        message: String,
        accepted: bool,
    },
    DownloadBegan {
        name: String,
    },
    Downloaded {
        name: String,
    },
    TabOpened,
    Consulted(Usage),
    /// The worker was stopped, and may have missed a request.
    Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    Leave,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Every HTTP request, failed ones too.
    pub calls: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.calls = self.calls.saturating_add(other.calls);
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Capture {
    /// `cover` is what a click on the evidence would meet instead.
    Inspected {
        path: String,
        visual: Visual,
        cover: Option<NodeId>,
    },
    Uninspectable {
        path: String,
        reason: String,
    },
    Failed(String),
    /// No picture was taken, since the evidence has left the page or cannot be brought into view.
    Missed,
}
