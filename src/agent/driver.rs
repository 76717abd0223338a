//! What a host must do for a run, and the plain data that passes between them.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Consultation, Run};
use crate::guard::Request;
use crate::observation::{NodeId, NodeRef, Observation, Point};
use crate::plan::{Briefing, Order, Shown, Usage};
use crate::proof::{Answer, Evidence, Visual};
use crate::task::{Key, Text};

// Every host runs the loop on one thread, so the futures need not be `Send`.
#[allow(async_fn_in_trait)]
pub trait Driver {
    async fn look(&mut self, sight: &Sight) -> Result<Look, Halt>;

    /// Returns after `ms`, or sooner if the page changes.
    async fn wait(&mut self, ms: u32);

    async fn perform(&mut self, gesture: Gesture) -> Result<Contact, Halt>;

    /// Whether these fields, read one after the other, hold `text`. For passwords and secrets, which no look shows.
    async fn holds(&mut self, fields: &[NodeId], text: &Text) -> Result<bool, Halt>;

    /// Brings the evidence into view, takes a screenshot and has it inspected.
    async fn capture(&mut self, evidence: &Evidence) -> Result<Capture, Halt>;

    /// Asks the model for its next action.
    async fn consult(&mut self, briefing: Briefing) -> Result<Consultation, Halt>;

    /// Shows an outside client what came of its order, and waits a while for its next.
    async fn serve(&mut self, order: u32, shown: Option<Box<Shown>>) -> Result<Option<Order>, Halt>;

    /// Asks the user to approve a risky action.
    async fn ask(&mut self, question: String) -> Result<bool, Halt>;

    /// Keeps the run where it outlives this document. No action runs before its checkpoint has returned.
    async fn checkpoint(&mut self, run: &mut Run) -> Result<(), Halt>;

    /// Has the run carry on in another of its tabs.
    async fn switch_tab(&mut self) -> Result<(), Halt>;
}

/// Why this loop ends before its run does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Halt {
    #[error("the run has ended, or moved to another document")]
    Superseded,
    #[error("{0}")]
    Broken(String),
}

/// What a look should include.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sight {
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

/// A target, and what else may take a click for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grip {
    pub node: NodeId,
    /// A field's whole box, since a placeholder or a styled stand-in often lies over the real control.
    pub around: NodeId,
    /// Where in its box, as fractions, when that matters.
    pub at: Option<Point>,
}

impl Grip {
    pub fn on(node: NodeRef) -> Self {
        let surface = node.surface().unwrap_or(node);
        let around = match node.role() {
            role if role.is_toggle() => {
                node.parent().filter(|up| up.rect.height < 64.0 && up.rect.width < 96.0).unwrap_or(surface)
            }
            role if role.is_field() && surface == node => node.widget_box(),
            _ => surface,
        };
        Self { node: surface.id, around: if around.contains(surface) { around.id } else { surface.id }, at: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gesture {
    /// Scrolls until the target is in view and clear of bars.
    Reveal(Grip),
    /// The same, and rests the pointer on it.
    Point(Grip),
    /// Moves the pointer to the window's edge and takes the focus out of any field.
    Leave,
    Click {
        grip: Grip,
        count: u8,
    },
    Drag {
        from: Grip,
        to: Grip,
    },
    /// Focuses the node. One that cannot take the focus still takes it away from where it was.
    Focus(NodeId),
    /// With `within`, keys that would reach anything outside that node are stopped, and so is any submit.
    Press {
        key: Key,
        times: u32,
        within: Option<NodeId>,
    },
    Type {
        text: Text,
        style: Typing,
        within: NodeId,
    },
    /// Sets a native control whose own picker input events cannot reach.
    Assign {
        node: NodeId,
        value: Assignment,
    },
    /// Clicks, and answers the file chooser that opens.
    Choose {
        grip: Grip,
        file: String,
    },
    Scroll {
        node: NodeId,
        by: Point,
    },
    Goto(Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Typing {
    Keys,
    /// All at once, as an input method does. A new line is then no Enter, and editors close no brackets.
    Insert,
    Paste,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Assignment {
    Value(Text),
    /// A range is moved to one step from the value, as by a drag that has not ended, and takes the focus.
    Beside(Text),
    /// The indices of a select's options.
    Options(Vec<usize>),
    File(String),
}

/// How a gesture met the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Contact {
    Made,
    /// It may have arrived, and nothing could confirm it or watch what followed. It is never tried again.
    Unconfirmed,
    /// Nothing reached the page: this node, if any, was in the way.
    Covered(Option<NodeId>),
    /// Nothing reached the target: it left the page, moved or lost the focus.
    Missed,
    Refused(String),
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
