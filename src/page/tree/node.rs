//! What a host reports about one frame: facts only, in the order of the flat tree.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::page::Rect;

/// Names a DOM node for as long as it lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId {
    /// 0 is the top frame.
    pub frame: u32,
    pub key: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub url: String,
    pub origin: String,
    pub title: String,
    /// The first is the document, whose box is the viewport. Parents come before their children. Those that
    /// have not changed are shared with the snapshot before.
    pub nodes: Vec<Rc<Node>>,
    /// The document is still being parsed.
    pub parsing: bool,
    /// Its images, frames or scripts are still loading.
    pub loading: bool,
    /// Its scripts are known to have no timer or other work due for this long.
    pub idle_ms: u32,
    /// The nodes that the page added, removed or altered while it handled the last input event.
    pub reactions: Vec<NodeId>,
    /// The fields that the browser's own validation turned down after that event, each with its message.
    pub invalid: Vec<(NodeId, String)>,
    /// This frame's index in its parent's `window.frames`, which leaves out frames in shadow roots.
    pub frame_index: Option<u32>,
    /// Why the page cannot be worked on: a selector is not valid, or it is too large.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub id: NodeId,
    pub depth: u16,
    /// Lower case; or `#text`, or `#document`.
    pub tag: String,
    /// The content of a text node.
    pub text: String,
    pub attributes: Vec<(String, String)>,
    /// The document or shadow root in which its `id` and its references to ids hold.
    pub tree: u32,
    pub rect: Rect,
    pub style: Style,
    /// What a field holds. A password is one bullet for each character.
    pub value: Option<String>,
    /// It shows a secret, or a part of one, which its value or text leaves out.
    pub is_secret: bool,
    pub checked: Option<bool>,
    pub choices: Vec<Choice>,
    pub disabled: bool,
    pub focused: bool,
    /// The root of a `contenteditable` region.
    pub editable: bool,
    /// In the top layer as a modal `<dialog>`.
    pub modal: bool,
    /// Names that are not rendered: an SVG's `<title>`, by id an element of `aria-labelledby`, and as `for ID` a child
    /// that is a label.
    pub unrendered: Vec<(String, String)>,
    /// The selectors that it matches, of those that the look asked about.
    pub selectors: Vec<String>,
    /// For a frame's element: where the frame's viewport is drawn, and its index in `window.frames`.
    pub window: Option<(Rect, Option<u32>)>,
}

/// An option of a native `<select>`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub value: String,
    pub selected: bool,
    pub disabled: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Style {
    /// Flows within a line of text, so it does not separate words.
    pub inline: bool,
    /// `display: none` or `visibility: hidden`. Only form controls are reported when they are not rendered.
    pub hidden: bool,
    /// Invisible with all that is in it: no opacity, or clipped to nothing.
    pub transparent: bool,
    pub position: Position,
    pub overflow: Overflow,
    /// The box of all its content, where that is larger than the node.
    pub content: Option<Rect>,
    pub pointer_cursor: bool,
    /// Has a border or a background of its own. Known only for fields and the elements just around them.
    pub boxed: bool,
    /// The text of `::before` and `::after`. Known only for controls, labels and empty elements.
    pub generated: (String, String),
    pub motion: Motion,
    /// The colour of its text, and of its background or its left border. Off the screen of a large page, unknown.
    pub ink: Tone,
    pub paper: Tone,
    /// The colour of a drawn shape, or of a small box with nothing in it. Unknown where the tones are.
    pub fill: Option<[u8; 3]>,
}

/// The colours in which pages give bad news and good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Red,
    Green,
}

impl Tone {
    /// `least` is how far the colour must be from grey, out of 255.
    pub fn of([red, green, blue]: [u8; 3], least: i32) -> Self {
        let [red, green, blue] = [red, green, blue].map(i32::from);
        match () {
            () if green - red >= least && green - blue >= least / 2 && 4 * (green - blue) >= green - red => Self::Green,
            () if red - green.max(blue) >= least && 3 * (green - blue).abs() <= red - green.min(blue) => Self::Red,
            () => Self::Plain,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Position {
    #[default]
    Static,
    Relative,
    Sticky,
    Absolute,
    Fixed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Overflow {
    #[default]
    Visible,
    Clips,
    Scrolls,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    #[default]
    Still,
    /// In an animation or transition that will end.
    Passing,
    Endless,
}

impl Node {
    pub fn is_text(&self) -> bool {
        matches!(self.tag.as_bytes(), [b'#', b't', ..])
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attribute(attribute).is_some()
    }

    pub fn is(&self, attribute: &str, value: &str) -> bool {
        self.attribute(attribute).is_some_and(|found| found.eq_ignore_ascii_case(value))
    }

    pub fn has_popup(&self) -> bool {
        self.has("aria-haspopup") && !self.is("aria-haspopup", "false")
    }

    pub fn number(&self, attribute: &str) -> Option<f64> {
        self.attribute(attribute)?.trim().parse().ok()
    }

    /// Whether it is an `<input>` of one of these types.
    pub fn is_input(&self, types: &[&str]) -> bool {
        self.tag == "input" && types.iter().any(|kind| self.is("type", kind))
    }
}
