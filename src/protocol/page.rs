//! Between the worker and the content scripts. The top frame's script runs the loop; it reaches other frames, the
//! debugger and the screen only through the worker, and only while its epoch is the current one.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::browser::{Assignment, Capture, Contact, Grip, News, Typing};
use crate::learn::{Ending, Note};
use crate::page::{Description, Form, NodeId, Point, Rect, Snapshot};
use crate::plan::{Briefing, Consultation, Order, Shown};
use crate::proof::{Mark, Span, Witness};
use crate::run::{Ask, Omitted};
use crate::task::{Chord, Key, Text, Verb};

/// The type of a message's answer, which the compiler holds both ends to.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Reply<T>(PhantomData<T>);

impl<T> Default for Reply<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Serialize> Reply<T> {
    pub fn with(self, answer: T) -> Value {
        serde_json::to_value(answer).unwrap_or_default()
    }
}

/// To the top frame's script, under the key `top`. The other frames' script is sent a bare [`FrameCall`]. `R` is the run's journal.
#[derive(Serialize, Deserialize)]
pub enum ToPage<R> {
    /// Ignored by a document that has the run under this epoch already.
    Lend {
        epoch: u32,
        run: R,
        has_secrets: bool,
        reply: Reply<()>,
    },
    ReadForm(Reply<Vec<Form>>),
    Point(Verb, Reply<Result<Pointed, String>>),
    StartRecording {
        is_first: bool,
        reply: Reply<()>,
    },
    StopRecording(Reply<Ending>),
    Frame(FrameCall, Reply<FrameReply>),
}

/// What a person has pointed at, and on which page.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Pointed {
    pub target: Description,
    pub path: String,
}

/// From a page that is being recorded. Answered with `true` while more is wanted.
#[derive(Serialize, Deserialize)]
pub struct Recorded {
    pub notes: Vec<Note>,
}

/// `R` is the run, which the sender only borrows.
#[derive(Serialize, Deserialize)]
pub struct FromPage<R> {
    pub epoch: u32,
    pub call: PageCall<R>,
}

/// Each is answered with its reply, or with a `Halt`.
#[derive(Serialize, Deserialize)]
pub enum PageCall<R> {
    News {
        heard: u32,
        reply: Reply<News>,
    },
    /// The run, abridged: its lists lack what the last checkpoint had.
    Checkpoint(R, Omitted, Reply<()>),
    /// `frame` is where the input is meant to arrive.
    Input {
        frame: u32,
        input: Input,
        reply: Reply<Contact>,
    },
    /// Parents first.
    Frames(Reply<Vec<FrameInfo>>),
    Snapshots {
        frames: Vec<u32>,
        selectors: Vec<String>,
        is_thorough: bool,
        reply: Reply<Vec<Option<FrameReply>>>,
    },
    Frame {
        frame: u32,
        call: FrameCall,
        reply: Reply<FrameReply>,
    },
    Holds {
        fields: Vec<NodeId>,
        text: Text,
        reply: Reply<bool>,
    },
    /// The same texts, with these secrets' values turned into `{{name}}`.
    Conceal {
        secrets: Vec<String>,
        texts: Vec<String>,
        reply: Reply<Vec<String>>,
    },
    Capture {
        witness: Witness,
        screen: Screen,
        reply: Reply<Capture>,
    },
    Consult {
        briefing: Box<Briefing>,
        screen: Option<Screen>,
        reply: Reply<Consultation>,
    },
    /// The order after this one, or nothing if none comes for a while.
    Serve {
        order: u32,
        shown: Option<Box<Shown>>,
        screen: Option<Screen>,
        reply: Reply<Option<Order>>,
    },
    Ask(Ask, Reply<bool>),
    SwitchTab(Reply<()>),
    /// The loop cannot go on, for this reason.
    Fail(String, Reply<()>),
}

/// What is needed to mask an image: where one of `texts` shows a secret, and all that is `hidden`.
#[derive(Default, Serialize, Deserialize)]
pub struct Screen {
    pub viewport: Rect,
    pub texts: Vec<(String, Rect)>,
    /// The frames that were not read, and the fields that were given a secret.
    pub hidden: Vec<Rect>,
}

/// Points are in the top frame's viewport.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    Move(Point),
    Click {
        at: Point,
        count: u8,
        chord: Chord,
    },
    /// The three parts of a drag.
    Hold(Point),
    Pull(Point),
    Release(Point),
    Press {
        key: Key,
        times: u32,
    },
    Type {
        text: Text,
        style: Typing,
    },
    Assign {
        node: NodeId,
        value: Assignment,
    },
    Choose {
        at: Point,
        files: Vec<String>,
    },
    Goto(Text),
    Back,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrameInfo {
    pub id: u32,
    pub parent: u32,
    pub is_listed: bool,
}

/// What any frame does when asked. Points and boxes are in its own viewport.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FrameCall {
    Snapshot {
        frame: u32,
        selectors: Vec<String>,
        is_thorough: bool,
    },
    Aim {
        grip: Grip,
        scroll: Scroll,
    },
    /// Where a frame's element draws its viewport.
    Window(NodeId),
    /// Whether the point hit-tests to the node.
    Test {
        node: NodeId,
        at: Point,
    },
    Arm(InputGuard),
    Disarm,
    Focus(Option<NodeId>),
    Scroll {
        node: NodeId,
        by: Point,
    },
    Measure {
        node: NodeId,
        words: Vec<Span>,
    },
    /// What these fields really hold. Only the worker asks.
    Values(Vec<NodeId>),
    /// Input that the debugger cannot give. Only the worker asks, with any secret filled in.
    Synthesize(Input),
    SetFiles {
        node: NodeId,
        files: Vec<File>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scroll {
    Never,
    IfNeeded,
    /// For a screenshot: the whole of it, and no matter if the pointer passes through it.
    ToShow,
}

/// What to check as the next input arrives.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum InputGuard {
    Pointer(Grip),
    Keys { within: Option<NodeId> },
}

pub const ONE_FILE: &str = "that field takes only one file at a time";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub mime: String,
    pub base64: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FrameReply {
    Snapshot(Box<Snapshot>),
    Point(Point),
    Rect(Rect),
    Marks(Vec<Mark>),
    Text(String),
    Contact(Contact),
}
