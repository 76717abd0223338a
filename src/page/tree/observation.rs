//! One look at a whole page: the frames' snapshots joined into one tree.

use std::cell::{Cell, OnceCell};
use std::ops::{Deref, Range};
use std::rc::Rc;

use super::visibility;
use crate::page::aria::role;
use crate::page::text::fold::{push_folded, push_space, push_spaced};
use crate::page::{Map, Motion, Node, NodeId, Rect, Role, Snapshot};

const SEARCHES_BEFORE_AN_INDEX: u32 = 16;

#[derive(Debug, Default)]
pub struct Observation {
    pub url: String,
    pub origin: String,
    pub title: String,
    pub parsing: bool,
    pub loading: bool,
    pub reactions: Vec<NodeId>,
    pub invalid: Vec<(NodeId, String)>,
    pub fault: Option<String>,
    nodes: Vec<Rc<Node>>,
    derived: Vec<Derived>,
    /// All visible text in reading order, as shown and folded. Each node owns a stretch of both.
    text: String,
    folded: String,
    /// The frames whose origin the task does not list.
    foreign: Vec<u32>,
    ids: Map<(u32, u32, String), usize>,
    labels: Map<usize, Vec<usize>>,
    focus: Option<usize>,
    notable: Vec<usize>,
    searches: Cell<u32>,
    indices: OnceCell<Map<NodeId, usize>>,
}

#[derive(Clone, Debug, Default)]
struct Derived {
    parent: Option<usize>,
    /// One past its last descendant.
    end: usize,
    role: Role,
    visible: bool,
    /// The part of its box that no ancestor clips for good.
    exposed: Rect,
    text: Range<usize>,
    folded: Range<usize>,
}

/// A node in its page.
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    pub page: &'a Observation,
    pub index: usize,
}

impl Snapshot {
    /// Hangs a frame's snapshot under its element, which belongs to the frame `parent`, and returns that element.
    pub fn adopt(&mut self, parent: u32, mut frame: Self) -> Option<NodeId> {
        let viewport = frame.nodes.first()?.rect;
        let is_vacant = |index: &usize| {
            let node = &self.nodes[*index];
            node.id.frame == parent && self.nodes.get(index + 1).is_none_or(|next| next.depth <= node.depth)
        };
        let holds_frame = |index: &usize| match self.nodes[*index].window {
            Some((drawn, None)) => frame.frame_index.is_none() && (drawn.width - viewport.width).abs() < 20.0,
            Some((_, index)) => index == frame.frame_index,
            None => false,
        };
        let index = (0..self.nodes.len()).filter(holds_frame).find(is_vacant)?;
        let (id, depth, (drawn, _)) = (self.nodes[index].id, self.nodes[index].depth, self.nodes[index].window?);
        for node in frame.nodes.iter_mut().map(Rc::make_mut) {
            node.depth += depth + 1;
            let window = node.window.as_mut().map(|(rect, _)| rect);
            for rect in [Some(&mut node.rect), node.style.content.as_mut(), window].into_iter().flatten() {
                *rect = rect.mapped(viewport, drawn);
            }
        }
        Rc::make_mut(&mut frame.nodes[0]).attributes.push(("origin".into(), frame.origin));
        self.nodes.splice(index + 1..index + 1, frame.nodes);
        self.reactions.extend(frame.reactions);
        self.invalid.extend(frame.invalid);
        self.fault = self.fault.take().or(frame.fault);
        self.loading |= frame.parsing;
        self.idle_ms = self.idle_ms.min(frame.idle_ms);
        Some(id)
    }
}

impl Observation {
    pub fn new(snapshot: Snapshot, foreign: Vec<u32>) -> Self {
        let Snapshot { url, origin, title, mut nodes, parsing, loading, reactions, invalid, fault, .. } = snapshot;
        if nodes.is_empty() {
            nodes.push(Node { tag: "#document".into(), ..Node::default() }.into());
        }
        let mut page =
            Self { url, origin, title, parsing, loading, reactions, invalid, fault, nodes, foreign, ..Self::default() };
        page.derive_tree();
        page.derive_labels();
        page
    }

    /// Whether this is what the snapshot would come to, so that nothing need be worked out again.
    pub fn is_of(&self, snapshot: &Snapshot, foreign: &[u32]) -> bool {
        let is_same = |(one, other): (&Rc<Node>, &Rc<Node>)| Rc::ptr_eq(one, other) || one == other;
        (&self.url, &self.title, self.parsing, self.loading)
            == (&snapshot.url, &snapshot.title, snapshot.parsing, snapshot.loading)
            && (&self.reactions, &self.fault, &*self.foreign) == (&snapshot.reactions, &snapshot.fault, foreign)
            && self.invalid == snapshot.invalid
            && self.nodes.len() == snapshot.nodes.len()
            && self.nodes.iter().zip(&snapshot.nodes).all(is_same)
    }

    fn derive_tree(&mut self) {
        self.derived.reserve_exact(self.nodes.len());
        let mut open: Vec<(usize, visibility::Reach)> = Vec::new();
        for index in 0..self.nodes.len() {
            while let Some((last, _)) = open.pop_if(|(last, _)| self.nodes[*last].depth >= self.nodes[index].depth) {
                self.close(last, index);
            }
            self.separate_words(index);
            let node = &self.nodes[index];
            let (reach, exposed, visible) = visibility::enter(node, open.last().map(|(_, reach)| reach));
            let (text, folded) = (self.text.len()..0, self.folded.len()..0);
            let parent = open.last().map(|(parent, _)| *parent);
            self.derived.push(Derived { parent, end: 0, role: role::of(node), visible, exposed, text, folded });
            if !node.text.is_empty() && (visible || node.text.trim().is_empty()) {
                push_spaced(&mut self.text, &node.text);
                push_folded(&mut self.folded, &node.text);
            }
            self.focus = if node.focused { Some(index) } else { self.focus };
            let is_labelled = !node.attributes.is_empty() && (node.has("aria-label") || node.has("alt"));
            if is_labelled || node.value.is_some() || !node.choices.is_empty() || node.style.motion != Motion::Still {
                self.notable.push(index);
            }
            open.push((index, reach));
        }
        while let Some((last, _)) = open.pop() {
            self.close(last, self.nodes.len());
        }
    }

    fn close(&mut self, index: usize, end: usize) {
        // A custom element that only wraps a real control is not one too.
        let is_guessed = self.derived[index].role.is_control()
            && self.nodes[index].tag.contains('-')
            && !self.nodes[index].has("role");
        if is_guessed && self.derived[index + 1..end].iter().any(|inner| inner.role.is_control()) {
            self.derived[index].role = Role::Generic;
        }
        let derived = &mut self.derived[index];
        (derived.end, derived.text.end, derived.folded.end) = (end, self.text.len(), self.folded.len());
        // A wrapper with no box of its own is seen through what it holds.
        if let (true, Some(parent)) = (derived.visible, derived.parent) {
            let exposed = derived.exposed;
            if !self.nodes[parent].rect.is_big_enough_to_see() {
                let parent = &mut self.derived[parent];
                parent.exposed = if parent.visible { parent.exposed.union(exposed) } else { exposed };
                parent.visible = true;
            }
        }
        self.separate_words(index);
    }

    fn separate_words(&mut self, index: usize) {
        if !self.nodes[index].style.inline {
            push_space(&mut self.text);
            push_space(&mut self.folded);
        }
    }

    fn derive_labels(&mut self) {
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(id) = node.attribute("id") {
                self.ids.insert((node.id.frame, node.tree, id.into()), index);
            }
        }
        let mut labels: Map<usize, Vec<usize>> = Map::default();
        for label in self.nodes().filter(|node| node.tag == "label") {
            if let Some(control) = label.labelled_control() {
                labels.entry(control.index).or_default().push(label.index);
            }
        }
        self.labels = labels;
    }

    /// `None` if it has none.
    pub(in crate::page) fn without_foreign_frames(&self) -> Option<Self> {
        self.foreign.first()?;
        let nodes = self.nodes.iter().filter(|node| !self.foreign.contains(&node.id.frame)).cloned().collect();
        Some(Self::new(Snapshot { url: self.url.clone(), nodes, ..Snapshot::default() }, Vec::new()))
    }

    pub fn root(&self) -> NodeRef<'_> {
        self.at(0)
    }

    pub fn at(&self, index: usize) -> NodeRef<'_> {
        NodeRef { page: self, index }
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeRef<'_>> + Clone {
        (0..self.nodes.len()).map(|index| self.at(index))
    }

    pub fn nodes_in(&self, indices: std::ops::Range<usize>) -> impl Iterator<Item = NodeRef<'_>> {
        (indices.start..indices.end.min(self.nodes.len())).map(|index| self.at(index))
    }

    pub fn get(&self, id: NodeId) -> Option<NodeRef<'_>> {
        // Most looks ask for a node or two, and only a few ask for many.
        if self.searches.replace(self.searches.get() + 1) < SEARCHES_BEFORE_AN_INDEX {
            return self.nodes.iter().position(|node| node.id == id).map(|index| self.at(index));
        }
        let indices = self.indices.get_or_init(|| self.nodes().rev().map(|node| (node.id, node.index)).collect());
        indices.get(&id).map(|index| self.at(*index))
    }

    pub fn focus(&self) -> Option<NodeRef<'_>> {
        self.focus.map(|index| self.at(index))
    }

    /// The few that have a value, options, an `aria-label`, an `alt` or a motion, which saves searching them all.
    pub fn notable_nodes(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.notable.iter().map(|index| self.at(*index))
    }

    /// Each place that shows `folded`, with the first and last text node of the phrase.
    pub fn occurrences<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = (NodeRef<'a>, NodeRef<'a>)> {
        self.mentions(folded).map(|mention| (mention.first, mention.last))
    }

    /// The same, with the text around each.
    pub fn mentions<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = Mention<'a>> {
        let owner = |offset| self.at(self.derived.partition_point(|node| node.folded.start <= offset) - 1);
        self.folded
            .match_indices(folded)
            .filter(|(_, found)| !found.is_empty())
            .map(move |(start, found)| Mention {
                first: owner(start),
                last: owner(start + found.len() - 1),
                start,
                end: start + found.len(),
            })
            .filter(|mention| !mention.first.is_foreign())
    }
}

/// A place that shows a phrase, from its first text node to its last.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub first: NodeRef<'a>,
    pub last: NodeRef<'a>,
    start: usize,
    end: usize,
}

impl<'a> Mention<'a> {
    /// The folded text before and after it, as far as it is read with it: within its blocks, and up to a gap that is
    /// drawn where the text has none.
    pub fn context(self) -> (&'a str, &'a str) {
        let page = self.first.page;
        let block = |text: NodeRef<'a>| text.lineage().find(|up| !up.style.inline).unwrap_or(text);
        let is_run_on = |one: NodeRef<'a>, next: NodeRef<'a>| {
            let has_space = one.text.ends_with(char::is_whitespace) || next.text.starts_with(char::is_whitespace);
            let touches = one.rect.shares_line_with(next.rect) && next.rect.x - one.rect.right() < 1.5;
            let is_apart =
                one.index + 1 < next.index && (one.index..next.index).any(|at| page.at(at).text.ends_with(' '));
            block(one) == block(next) && one.control() == next.control() && (has_space || touches || is_apart)
        };
        let reach = |from: NodeRef<'a>, texts: &mut dyn Iterator<Item = usize>| {
            let texts =
                texts.take(60).map(|index| page.at(index)).filter(|node| node.is_text() && !node.text().is_empty());
            let mut edge = from;
            for text in texts {
                if !(if text.index < edge.index { is_run_on(text, edge) } else { is_run_on(edge, text) }) {
                    break;
                }
                edge = text;
            }
            edge.derived().folded.clone()
        };
        let start = reach(self.first, &mut (0..self.first.index).rev()).start;
        let end = reach(self.last, &mut (self.last.index + 1..page.nodes.len())).end;
        (&page.folded[start..self.start], &page.folded[self.end..end.max(self.end)])
    }
}

impl<'a> NodeRef<'a> {
    fn derived(self) -> &'a Derived {
        &self.page.derived[self.index]
    }

    /// The node's own facts, for as long as the page lives.
    pub fn facts(self) -> &'a Node {
        &self.page.nodes[self.index]
    }

    pub fn role(self) -> Role {
        self.derived().role
    }

    /// Whether a person could see it, after scrolling if need be. Being covered is another matter.
    pub fn is_visible(self) -> bool {
        self.derived().visible
    }

    /// Where it is drawn; for a wrapper with no box, where its content is.
    pub fn bounds(self) -> Rect {
        self.derived().exposed
    }

    pub fn is_on_screen(self) -> bool {
        self.is_visible() && self.bounds().overlaps(self.page.root().rect)
    }

    /// In a frame of an origin that the task does not list: read only to close an overlay.
    pub fn is_foreign(self) -> bool {
        self.id.frame != 0 && self.page.foreign.contains(&self.id.frame)
    }

    /// Whether it holds a visible frame whose content is not in this look.
    pub fn has_unread_frame(self) -> bool {
        self.subtree().any(|node| node.tag == "iframe" && node.is_visible() && node.size() == 1)
    }

    /// The text that it shows.
    pub fn text(self) -> &'a str {
        self.page.text[self.derived().text.clone()].trim_ascii()
    }

    /// Whether its text follows the other's with no space between them.
    pub fn adjoins(self, earlier: Self) -> bool {
        let (before, own) = (&earlier.derived().text, &self.derived().text);
        let is_spaced = self.page.text[..before.end].ends_with(' ') || self.page.text[own.start..].starts_with(' ');
        before.end == own.start && !is_spaced
    }

    pub fn folded(self) -> &'a str {
        self.page.folded[self.derived().folded.clone()].trim_ascii()
    }

    /// Whether another page shows this very text, as a whole.
    pub fn is_shown_in(self, other: &Observation) -> bool {
        other.occurrences(self.folded()).any(|(first, _)| first.folded() == self.folded())
    }

    pub fn parent(self) -> Option<Self> {
        self.derived().parent.map(|index| self.page.at(index))
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Itself, then its ancestors.
    pub fn lineage(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Itself, then its descendants.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.index..self.derived().end).map(move |index| self.page.at(index))
    }

    pub fn size(self) -> usize {
        self.derived().end - self.index
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors((self.size() > 1).then(|| self.page.at(self.index + 1)), |child| child.next_sibling())
    }

    pub fn next_sibling(self) -> Option<Self> {
        let next = self.derived().end;
        (next < self.parent()?.derived().end).then(|| self.page.at(next))
    }

    pub fn later_siblings(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.next_sibling(), |node| node.next_sibling())
    }

    pub fn contains(self, other: Self) -> bool {
        (self.index..self.derived().end).contains(&other.index)
    }

    pub fn common_ancestor(self, other: Self) -> Self {
        self.lineage().find(|node| node.contains(other)).unwrap_or(self.page.root())
    }

    /// The visible text nodes in it that are not blank.
    pub fn texts(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.subtree().filter(|node| node.is_text() && !node.text().is_empty())
    }

    /// The element with this `id` in the same document or shadow root.
    pub fn by_id(self, id: &str) -> Option<Self> {
        self.page.ids.get(&(self.id.frame, self.tree, id.into())).map(|index| self.page.at(*index))
    }

    /// The elements that an attribute such as `aria-controls` refers to.
    pub fn references(self, attribute: &str) -> impl Iterator<Item = Self> {
        let ids = self.facts().attribute(attribute).unwrap_or_default();
        ids.split_whitespace().filter_map(move |id| self.by_id(id))
    }

    /// Its `<label>` elements.
    pub fn labels(self) -> impl Iterator<Item = Self> {
        self.page.labels.get(&self.index).into_iter().flatten().map(move |index| self.page.at(*index))
    }

    /// For a `<label>`, the element that it is for.
    pub fn labelled_control(self) -> Option<Self> {
        match self.attribute("for") {
            _ if self.tag != "label" => None,
            Some(id) => self.by_id(id),
            None => self.subtree().find(|node| matches!(&*node.tag, "input" | "select" | "textarea" | "button")),
        }
    }
}

impl Deref for NodeRef<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.facts()
    }
}

impl PartialEq for NodeRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl std::fmt::Debug for NodeRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "<{}> {}", self.tag, crate::page::quote(self.text()))
    }
}
