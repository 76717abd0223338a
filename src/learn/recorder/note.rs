//! What a recorder tells of its document. Times are in milliseconds since 1970, and order the notes of several frames.

use serde::{Deserialize, Serialize};

use crate::page::{Description, NodeId, NodeRef, Role, Wanted, label_key, quote};
use crate::proof::{Phrase, signs_in};
use crate::state::{Landmark, path_of};
use crate::task::{Action, Step};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    Step(Box<NotedStep>),
    /// Something that a replay will not do, and why.
    Omission(u64, String),
    /// The presses since this time were no clicks after all.
    Undo(u64),
    /// The last step raised a dialog.
    Answer(Answer),
    /// A digest of each phrase that was there before the last press, and so cannot show that it worked.
    Stale(Vec<u64>),
    Shown(Vec<Phrase>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Accepted,
    Declined,
    Typed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NotedStep {
    pub step: Step,
    pub seen: Landmark,
    pub at: u64,
    /// The field that it fills, or whose picker it may be a click in.
    pub field: Option<NodeId>,
    /// A `fill` whose value was not taken.
    pub is_secret: bool,
    pub signs_in: bool,
    /// What the page calls the set of things that its target is one of.
    pub group: Option<String>,
}

/// The page when the recording stopped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ending {
    pub notes: Vec<Note>,
    /// All visible text, folded.
    pub text: String,
}

/// A node in words.
#[derive(Clone)]
pub struct Target {
    pub description: Description,
    seen: Landmark,
    signs_in: bool,
    group: Option<String>,
}

impl NotedStep {
    /// A step with no target, taken at this address.
    pub fn plain(action: Action, url: &str, at: u64) -> Self {
        let seen = Landmark { path: path_of(url), ..Landmark::default() };
        Self { step: action.into(), seen, at, field: None, is_secret: false, signs_in: false, group: None }
    }
}

impl From<NotedStep> for Note {
    fn from(step: NotedStep) -> Self {
        Self::Step(Box::new(step))
    }
}

impl Target {
    pub fn of(node: NodeRef, wanted: Wanted) -> Option<Self> {
        let description = node.describe(wanted, &[])?;
        let is_short = |text: &String| text.len() < 200;
        let seen = Landmark {
            path: path_of(&node.page.url),
            role: (node.role() != Role::Generic).then(|| node.role().name().into()),
            name: Some(node.display_name())
                .filter(|name| label_key(name) != label_key(&description.name))
                .filter(is_short),
            under: node.heading().filter(is_short),
            ..Landmark::default()
        };
        let group = group_of(node, description.within.as_deref()).or(seen.under.clone());
        Some(Self { description, seen, signs_in: wanted == Wanted::Pointable && signs_in(node), group })
    }

    /// `action` is given the target's name.
    pub fn step(self, at: u64, action: impl FnOnce(String) -> Action) -> NotedStep {
        let Self { description: Description { name, within }, seen, signs_in, group } = self;
        NotedStep {
            step: Step { within, ..action(name).into() },
            seen,
            at,
            field: None,
            is_secret: false,
            signs_in,
            group,
        }
    }
}

/// The heading of the column that names it, or the name of the group that it is in.
fn group_of(node: NodeRef, within: Option<&str>) -> Option<String> {
    let column = || {
        let row = node.ancestors().find(|up| up.role() == Role::Row)?;
        let names_it = |cell: NodeRef| within.map_or(cell.contains(node), |name| cell.text().contains(name));
        let place = row.children().filter(|cell| !cell.is_text()).position(names_it)?;
        let table = row.ancestors().find(|up| up.role() == Role::Table)?;
        let headings = table.subtree().find(|it| it.role() == Role::ColumnHeader)?.parent()?;
        Some(headings.children().filter(|cell| !cell.is_text()).nth(place)?.text().to_string())
    };
    let is_group = |up: &NodeRef| matches!(up.role(), Role::Group | Role::RadioGroup | Role::Listbox | Role::Menu);
    column().or_else(|| Some(node.ancestors().find(is_group)?.accessible_name())).filter(|name| !name.is_empty())
}

/// `what` is the start of a sentence that ends with the node's name.
pub fn left_out(at: u64, what: &str, node: NodeRef, why: &str) -> Note {
    let name = match node.display_name() {
        name if name.is_empty() => format!("a nameless <{}>", node.tag),
        name => quote(&name),
    };
    Note::Omission(at, format!("{what} {name} was left out: {why}."))
}

pub const NAMELESS: &str = "no words single it out";
