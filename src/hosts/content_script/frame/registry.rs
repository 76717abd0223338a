//! The link between the ids in a snapshot and the live nodes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{Element, Node, ShadowRoot};

use super::dom;
use crate::page::{self, NodeId, Point};

/// A node as the last snapshot saw it.
#[derive(Clone)]
pub struct Seen {
    pub node: Rc<Node>,
    pub facts: Rc<page::Node>,
    /// In the flat tree, which slots in closed shadow roots would not tell.
    pub parent: u32,
    /// It and its descendants.
    pub size: usize,
    /// Its children that are not in the snapshot.
    pub unrendered: Option<Rc<Vec<Element>>>,
    /// What it shows is in another tree: it has a shadow root, or is a slot.
    pub is_host: bool,
}

#[wasm_bindgen]
extern "C" {
    /// A node, as the bearer of its key: a property that only this script's world has. A `WeakMap` would slow down
    /// faster than the page grows. A missing key reads as 0.
    type Keyed;
    #[wasm_bindgen(method, indexing_getter)]
    fn get(this: &Keyed, property: &JsValue) -> u32;
    #[wasm_bindgen(method, indexing_setter)]
    fn set(this: &Keyed, property: &JsValue, key: u32);
}

thread_local! {
    // A symbol, since a form's fields and a document's images can take any name.
    static KEY: JsValue = JsValue::symbol(None);
    // Starts anywhere, so that an id from an earlier document means nothing in this one.
    static NEXT_KEY: Cell<u32> = Cell::new((js_sys::Math::random() * 1e9) as u32 + 1);
    static FRAME: Cell<u32> = const { Cell::new(0) };
    static SEEN: RefCell<Vec<Seen>> = RefCell::default();
}

pub fn id_of(node: &Node) -> NodeId {
    let key = KEY.with(|property| match node.unchecked_ref::<Keyed>().get(property) {
        key @ 1.. => key,
        0 => {
            let key = NEXT_KEY.replace(NEXT_KEY.get() + 1);
            node.unchecked_ref::<Keyed>().set(property, key);
            key
        }
    });
    NodeId { frame: FRAME.get(), key }
}

pub fn set_frame(frame: u32) {
    FRAME.set(frame);
}

pub fn replace(seen: Vec<Seen>) -> Vec<Seen> {
    SEEN.replace(seen)
}

pub fn seen(id: NodeId) -> Option<Seen> {
    SEEN.with_borrow(|seen| seen.iter().find(|seen| seen.facts.id.key == id.key).cloned())
}

/// The live node; or, if a re-render has replaced it, its like in the very same place.
pub fn resolve(id: NodeId) -> Option<Node> {
    let (node, rect) = seen(id).map(|seen| (Node::clone(&seen.node), seen.facts.rect))?;
    if node.is_connected() {
        return Some(node);
    }
    let surroundings = |node: &Node| node.parent_node().and_then(|parent| parent.text_content());
    let is_twin = |other: &Node| {
        let place = dom::rect(&other.unchecked_ref::<Element>().get_bounding_client_rect());
        // A row that was replaced whole still has its old text around the button.
        let is_same_record = surroundings(&node).is_none_or(|old| Some(old) == surroundings(other));
        other.node_name() == node.node_name()
            && other.text_content() == node.text_content()
            && place == rect
            && is_same_record
    };
    let hit = element_at(rect.centre())?;
    lineage(hit.into()).take(4).filter(|other| other.node_type() == Node::ELEMENT_NODE).find(is_twin)
}

pub fn resolve_element(id: NodeId) -> Option<Element> {
    dom::element_of(&resolve(id)?)
}

/// The node and its ancestors in the flat tree.
pub fn lineage(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), |node| {
        let parent = seen(id_of(node)).and_then(|seen| self::seen(NodeId { frame: 0, key: seen.parent }));
        let in_dom =
            || node.parent_node().map(|up| up.dyn_into::<ShadowRoot>().map_or_else(|up| up, |root| root.host().into()));
        parent.map(|seen| Node::clone(&seen.node)).filter(Node::is_connected).or_else(in_dom)
    })
}

/// What a click at the point would meet, however deep in shadow roots.
pub fn element_at(point: Point) -> Option<Element> {
    let mut hit = dom::document().element_from_point(point.x, point.y)?;
    while let Some(root) = dom::shadow_root(&hit, &hit.local_name()) {
        // Text that is slotted straight in hit-tests to the host; the box around the slot is next in the list.
        let stack = root.unchecked_ref::<dom::Tree>().elements_at(point.x, point.y);
        let is_inside = |element: &Element| element.get_root_node() == *root.unchecked_ref::<Node>();
        match stack.iter().take(2).map(Element::unchecked_from_js).find(is_inside) {
            Some(inner) => hit = inner,
            None => break,
        }
    }
    Some(hit)
}
