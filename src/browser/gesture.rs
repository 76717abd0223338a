//! What can be done to a page, and how that met it.

use serde::{Deserialize, Serialize};

use crate::page::{NodeId, NodeRef, Point};
use crate::task::{Chord, Key, Text};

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
        chord: Chord,
    },
    Drag {
        from: Grip,
        to: Grip,
    },
    /// A drag through points, given as offsets from where it begins.
    Stroke {
        from: Grip,
        path: Vec<Point>,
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
        files: Vec<String>,
    },
    Scroll {
        node: NodeId,
        by: Point,
    },
    Goto(Text),
    Back,
}

impl Gesture {
    pub fn click(grip: Grip) -> Self {
        Self::Click { grip, count: 1, chord: Chord::default() }
    }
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
    Files(Vec<String>),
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
