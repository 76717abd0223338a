//! Lists the rendered nodes of this frame, in the order of the flat tree.
//!
//! On a large page, a quick look saves work off the screen in two ways: it keeps what has not changed since the last
//! look (see [`super::reuse`]), and gives elements that are written alike the style of the first.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlSlotElement, Range};

use super::dom::{self, Tree};
use super::facts::{content_box, fill_of, index_in, mapped_region, read_attributes, read_state, read_tones, style_of};
use super::mutations;
use super::registry::{self, Seen};
use super::reuse::{Earlier, Twins};
use crate::page::{Map, Motion, Node, Overflow, Position, Rect, Snapshot, Style, quick_hash, quote};

/// A page with no more nodes than this is always read whole.
pub const SMALL_PAGE: usize = 1000;
/// Deeper than any parser builds; a script that nests further is not followed.
const DEEPEST: usize = 500;
/// Colours are read for this many nodes, and after that only on the screen.
const MOST_TONED: usize = 5000;
const MOST_NODES: usize = 1_000_000;
/// With its text, and all that is worked out from it.
const BYTES_PER_ELEMENT: usize = 1000;
const FIELDS: [&str; 3] = ["input", "select", "textarea"];

struct Walk<'a> {
    seen: Vec<Seen>,
    /// The open elements: each one's index, and a digest of how it and its ancestors are written.
    path: Vec<(usize, u64)>,
    earlier: Earlier,
    /// The plain styles of elements off the screen, by that digest. None in a thorough look.
    styles: Option<Map<u64, Style>>,
    selectors: &'a [String],
    motions: Map<u32, Motion>,
    focus: Option<Element>,
    viewport: Rect,
    range: Range,
}

pub fn take(frame: u32, selectors: &[String], is_thorough: bool) -> Snapshot {
    registry::set_frame(frame);
    let (window, document, viewport) = (dom::window(), dom::document(), dom::viewport());
    let (reactions, disturbances) = mutations::renew();
    let is_quick = !is_thorough && selectors.is_empty();
    let mut walk = Walk {
        seen: Vec::new(),
        path: Vec::new(),
        earlier: Earlier::new(registry::replace(Vec::new()), disturbances.filter(|_| is_quick), viewport),
        styles: is_quick.then(Map::default),
        selectors,
        motions: Map::default(),
        focus: dom::focused(),
        viewport,
        range: dom::range_of(&document),
    };
    if walk.earlier.root().is_none() {
        make_room(document.get_elements_by_tag_name("*").length() as usize);
    }
    walk.document(&document);
    let too_large =
        walk.is_full().then(|| format!("the page shows over {MOST_NODES} elements and texts, which is too many"));
    if too_large.is_some() {
        walk.seen.truncate(1);
    }
    let bad_selector = selectors.iter().find(|selector| document.query_selector(selector).is_err());
    let nodes = walk.seen.iter().map(|seen| seen.facts.clone()).collect();
    registry::replace(walk.seen);
    let state = document.ready_state();
    Snapshot {
        url: window.location().href().unwrap_or_default(),
        origin: window.origin(),
        title: document.title(),
        nodes,
        parsing: state == "loading" || (state == "interactive" && !has_run_deferred_scripts()),
        loading: state != "complete",
        idle_ms: super::activity::idle_ms(),
        reactions,
        invalid: mutations::invalid(),
        frame_index: index_in(&dom::get(&window, "parent"), &window),
        fault: bad_selector.map(|selector| format!("{} is not a valid CSS selector", quote(selector))).or(too_large),
    }
}

fn has_run_deferred_scripts() -> bool {
    let timing = dom::window().performance().map(|performance| performance.get_entries_by_type("navigation").get(0));
    timing.is_none_or(|timing| dom::get(&timing, "domContentLoadedEventEnd").as_f64() != Some(0.0))
}

/// The allocator grows memory 64 KB at a time. Each time, the browser may collect garbage, and the wasm2js build copies
/// all of it. So it is made to grow once for the whole document; and by half, for what that did not count.
fn make_room(for_elements: usize) {
    thread_local!(static PAGES: Cell<usize> = const { Cell::new(0) });
    let pages = core::arch::wasm32::memory_size::<0>();
    let has_grown = PAGES.get() != pages;
    let bytes = (for_elements.min(MOST_NODES / 2) * BYTES_PER_ELEMENT).max(if has_grown { pages << 15 } else { 0 });
    drop(std::hint::black_box(Vec::<u8>::with_capacity(bytes)));
    PAGES.set(core::arch::wasm32::memory_size::<0>());
}

fn is_never_shown(tag: &str) -> bool {
    matches!(
        tag,
        "script" | "style" | "head" | "template" | "noscript" | "link" | "meta" | "defs" | "title" | "desc" | "option"
    )
}

impl Walk<'_> {
    fn document(&mut self, document: &web_sys::Document) {
        self.focus.iter().for_each(|focus| self.earlier.disturb(focus));
        let content = document.scrolling_element().map(|scroller| content_box(&scroller, self.viewport));
        let style = Style { overflow: Overflow::Scrolls, content, ..Style::default() };
        self.push(
            document.clone().into(),
            Node { tag: "#document".into(), rect: self.viewport, style, ..Node::default() },
        );
        self.path.push((0, 0));
        self.enter_tree(document);
        self.children(document, 0, false, self.earlier.root());
    }

    fn is_full(&self) -> bool {
        self.seen.len() > MOST_NODES
    }

    fn parent(&self) -> Option<&Seen> {
        self.path.last().map(|(index, _)| &self.seen[*index])
    }

    fn push(&mut self, live: web_sys::Node, mut node: Node) -> usize {
        if self.seen.len() % 256 == 255 {
            make_room(0);
        }
        node.id = registry::id_of(&live);
        node.depth = self.path.len() as u16;
        node.style.motion = self.motions.get(&node.id.key).copied().unwrap_or_default();
        let parent = self.parent().map_or(0, |parent| parent.facts.id.key);
        self.seen.push(Seen {
            node: live.into(),
            facts: node.into(),
            parent,
            size: 1,
            unrendered: None,
            is_host: false,
        });
        self.seen.len() - 1
    }

    fn enter_tree(&mut self, tree: &web_sys::Node) {
        mutations::observe(tree);
        for animation in tree.unchecked_ref::<Tree>().animations().iter() {
            let effect = dom::get(&animation, "effect");
            let Ok(target) = dom::get(&effect, "target").dyn_into::<web_sys::Node>() else { continue };
            let timing = effect.unchecked_ref::<web_sys::AnimationEffect>().get_computed_timing();
            let is_endless = dom::get(&timing, "endTime").as_f64().is_none_or(f64::is_infinite);
            let property = dom::get(&animation, "transitionProperty").as_string().unwrap_or_default();
            let is_paint = property.ends_with("color")
                || property.ends_with("shadow")
                || !dom::get(&effect, "pseudoElement").is_null();
            if dom::get(&animation, "playState") == "running" && (is_endless || !is_paint) {
                self.earlier.disturb(&target);
                self.motions
                    .insert(registry::id_of(&target).key, if is_endless { Motion::Endless } else { Motion::Passing });
            }
        }
    }

    /// `old` is its index in the last snapshot, if what is inside it may be kept from there.
    fn element(&mut self, element: Element, tree: u32, old: Option<usize>) {
        let tag = element.local_name();
        if is_never_shown(&tag) || self.path.len() >= DEEPEST {
            return;
        }
        let is_field = FIELDS.contains(&&*tag);
        let mut node = Node { tag, tree, ..Node::default() };
        read_attributes(&element, &mut node);
        let written = self.digest_of(&node);
        let may_share = self.styles.is_some() && self.seen.len() > SMALL_PAGE && dom::is_painted(&element);
        let mut is_off_screen = false;
        if may_share {
            node.rect = dom::rect(&element.get_bounding_client_rect());
            is_off_screen = node.rect.is_big_enough_to_see() && !node.rect.overlaps(self.viewport);
        }
        let shared = self.styles.as_ref().filter(|_| is_off_screen).and_then(|styles| styles.get(&written));
        let (mut root, mut is_rendered) = (None, true);
        if let Some((_, region)) = (node.tag == "area").then(|| mapped_region(&element)).flatten() {
            node.rect = region;
        } else if let Some(style) = shared {
            node.style = style.clone();
        } else {
            let computed = dom::computed(&element);
            let display = computed.display();
            is_rendered =
                may_share || display == "contents" || (display != "none" && dom::properties(&element).is_rendered());
            if !is_rendered && !is_field {
                return self.pass_over(element, tree);
            }
            if !may_share {
                node.rect = dom::rect(&element.get_bounding_client_rect());
            }
            node.style = style_of(&element, &computed, &node.tag, node.rect);
            node.style.inline = matches!(&*display, "inline" | "contents") && node.tag != "br";
            node.style.hidden |= !is_rendered;
            if display == "contents" {
                // It has no box to clip with, or to place.
                (node.style.overflow, node.style.position, node.style.content) = Default::default();
            }
            if self.seen.len() < MOST_TONED || node.rect.overlaps(self.viewport) {
                read_tones(&computed, &mut node);
                node.style.fill = fill_of(&element, &computed, &node);
            }
            root = dom::shadow_root(&element, &node.tag);
            if is_off_screen && root.is_none() {
                self.share(written, &node);
            }
        }
        node.focused = self.focus.as_ref() == Some(&element) && node.tag != "body";
        node.selectors =
            self.selectors.iter().filter(|selector| element.matches(selector) == Ok(true)).cloned().collect();
        read_state(&element, &mut node);
        let is_leaf = is_field || node.window.is_some();
        let is_shut = node.tag == "details" && !node.has("open");
        let looks_like_field = is_field || node.editable || node.has_popup() || node.is("role", "combobox");
        let assigned = (node.tag == "slot")
            .then(|| element.unchecked_ref::<HtmlSlotElement>().assigned_nodes())
            .filter(|nodes| nodes.length() > 0);
        let index = self.push(element.into(), node);
        self.seen[index].is_host = root.is_some() || assigned.is_some();
        self.path.push((index, written));
        if looks_like_field && is_rendered {
            self.mark_boxes();
        }
        match (root, assigned) {
            _ if is_leaf => {}
            (Some(root), _) => {
                self.enter_tree(&root);
                self.children(&root, registry::id_of(&root).key, false, old);
            }
            (_, Some(nodes)) => {
                let twins = self.earlier.children(old);
                for child in nodes.iter().map(web_sys::Node::unchecked_from_js) {
                    let home = child.get_root_node();
                    let is_in_document = home.node_type() == web_sys::Node::DOCUMENT_NODE;
                    self.child(child, if is_in_document { 0 } else { registry::id_of(&home).key }, false, &twins);
                }
            }
            _ => self.children(&self.seen[index].node.clone(), tree, is_shut, old),
        }
        self.seen[index].size = self.seen.len() - index;
        self.path.pop();
    }

    /// What selectors usually go by: the tags, classes and kinds of attribute of an element and its ancestors.
    fn digest_of(&self, node: &Node) -> u64 {
        let mut digest = quick_hash((self.path.last().map(|(_, digest)| *digest), &node.tag));
        for (name, value) in &node.attributes {
            let is_styled_by = matches!(&**name, "class" | "style" | "type" | "role");
            digest = quick_hash((digest, name, if is_styled_by { value.as_str() } else { "" }));
        }
        digest
    }

    /// Only a style that says nothing of the element's own content or place.
    fn share(&mut self, written: u64, Node { tag, style, .. }: &Node) {
        let is_plain = style.overflow != Overflow::Scrolls
            && matches!(style.position, Position::Static | Position::Relative)
            && !(style.hidden || style.transparent || tag == "label" || tag.contains('-'));
        if let Some(styles) = self.styles.as_mut().filter(|_| is_plain) {
            styles.insert(written, Style { content: None, ..style.clone() });
        }
    }

    /// A shut `<details>` renders its summary and no text of its own.
    fn children(&mut self, parent: &web_sys::Node, tree: u32, skips_text: bool, old: Option<usize>) {
        let twins = self.earlier.children(old);
        let mut next = parent.first_child();
        while let Some(child) = next.filter(|_| !self.is_full()) {
            next = child.next_sibling();
            if let Some(last_kept) = self.child(child, tree, skips_text, &twins) {
                next = last_kept.next_sibling();
            }
        }
    }

    /// Gives the last sibling that was kept from the snapshot before, if any was.
    fn child(&mut self, child: web_sys::Node, tree: u32, skips_text: bool, twins: &Twins) -> Option<Rc<web_sys::Node>> {
        match child.node_type() {
            web_sys::Node::ELEMENT_NODE => {
                let old = if twins.is_empty() { None } else { twins.get(&registry::id_of(&child).key).copied() };
                if let Some(kept) = old.and_then(|(old, parent)| self.earlier.keep(old, parent, &mut self.seen)) {
                    return Some(kept);
                }
                self.element(child.unchecked_into(), tree, old.map(|(old, _)| old));
            }
            web_sys::Node::TEXT_NODE if !skips_text => self.text(child),
            _ => {}
        }
        None
    }

    fn text(&mut self, live: web_sys::Node) {
        let (Some(text), Some(Seen { facts: parent, .. })) = (live.node_value(), self.parent()) else { return };
        let is_blank = text.trim().is_empty();
        let opens_block = !parent.style.inline && self.seen.last().is_some_and(|last| last.facts.id == parent.id);
        // With no line break it is not the markup's layout, and may be a line's indentation in an editor.
        if is_blank && opens_block && (text.is_empty() || text.contains('\n')) {
            return;
        }
        // Measuring costs, so text that is off the screen goes by its element's box.
        let is_measured = !is_blank && (parent.rect.overlaps(self.viewport) || !parent.rect.is_big_enough_to_see());
        let rect = match is_measured && self.range.select_node_contents(&live).is_ok() {
            true => dom::rect(&self.range.get_bounding_client_rect()),
            false if is_blank => Rect::default(),
            false => parent.rect,
        };
        let style = Style {
            inline: true,
            hidden: parent.style.hidden,
            pointer_cursor: parent.style.pointer_cursor,
            ..Style::default()
        };
        self.push(live, Node { tag: "#text".into(), text, rect, style, ..Node::default() });
    }

    /// For an element that is not rendered. File inputs are hidden in every way there is, and still work.
    fn pass_over(&mut self, hidden: Element, tree: u32) {
        if let Ok(Some(input)) = hidden.query_selector(":scope > input[type=file]") {
            self.element(input, tree, None);
        }
        if let Some((parent, _)) = self.path.last() {
            if let Some((id, text)) = hidden.get_attribute("for").and_then(|id| Some((id, hidden.text_content()?))) {
                Rc::make_mut(&mut self.seen[*parent].facts).unrendered.push((format!("for {id}"), text));
            }
            Rc::make_mut(self.seen[*parent].unrendered.get_or_insert_default()).push(hidden);
        }
    }

    fn mark_boxes(&mut self) {
        for (index, _) in self.path[1..].iter().rev().take(6) {
            let Seen { node: element, facts, .. } = &mut self.seen[*index];
            if facts.rect.height > 200.0 || facts.style.boxed {
                break;
            }
            let style = dom::computed(element.unchecked_ref());
            let is_seen = |property| !style.get(property).ends_with(", 0)");
            let has_border = style.pixels("border-bottom-width") > 0.0 && is_seen("border-bottom-color");
            Rc::make_mut(facts).style.boxed = has_border
                || style.get("box-shadow") != "none"
                || (is_seen("background-color") && !FIELDS.contains(&&*facts.tag));
        }
    }
}
