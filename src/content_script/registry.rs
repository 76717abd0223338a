//! The link between the ids in a snapshot and the live nodes.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use js_sys::WeakMap;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Node, ShadowRoot};

use super::dom;
use crate::observation::{NodeId, Point, Rect};

/// A node as the last snapshot saw it.
#[derive(Clone)]
pub struct Seen {
    pub node: Node,
    /// In the flat tree, which slots in closed shadow roots would not tell.
    pub parent: u32,
    pub rect: Rect,
}

thread_local! {
    static KEYS: WeakMap = WeakMap::new();
    // Starts anywhere, so that an id from an earlier document means nothing in this one.
    static NEXT_KEY: Cell<u32> = Cell::new((js_sys::Math::random() * 1e9) as u32 + 1);
    static FRAME: Cell<u32> = const { Cell::new(0) };
    static SEEN: RefCell<HashMap<u32, Seen>> = RefCell::default();
}

pub fn id_of(node: &Node) -> NodeId {
    let key = KEYS.with(|keys| match keys.get(node).as_f64() {
        Some(key) => key as u32,
        None => {
            let key = NEXT_KEY.replace(NEXT_KEY.get() + 1);
            keys.set(node, &JsValue::from(key));
            key
        }
    });
    NodeId { frame: FRAME.get(), key }
}

pub fn set_frame(frame: u32) {
    FRAME.set(frame);
}

pub fn replace(seen: HashMap<u32, Seen>) {
    SEEN.set(seen);
}

pub fn seen(id: NodeId) -> Option<Seen> {
    SEEN.with_borrow(|seen| seen.get(&id.key).cloned())
}

/// The live node; or, if a re-render has replaced it, its like in the very same place.
pub fn resolve(id: NodeId) -> Option<Node> {
    let Seen { node, rect, .. } = seen(id)?;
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
        parent.map(|seen| seen.node).filter(Node::is_connected).or_else(in_dom)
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
