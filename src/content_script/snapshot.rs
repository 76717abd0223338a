//! Lists the rendered nodes of this frame, in the order of the flat tree.

use std::collections::HashMap;

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement, HtmlInputElement, HtmlOptionElement, HtmlSelectElement, HtmlSlotElement, Range};

use super::dom::{self, Computed, Tree};
use super::mutations;
use super::registry::{self, Seen};
use crate::observation::{Choice, Motion, Node, Overflow, Position, Rect, Snapshot, Style};

const LONGEST_ATTRIBUTE: usize = 400;
/// Deeper than any parser builds; a script that nests further is not followed.
const DEEPEST: u16 = 500;
const NEVER_SHOWN: [&str; 11] =
    ["script", "style", "head", "template", "noscript", "link", "meta", "defs", "title", "desc", "option"];
const FIELDS: [&str; 3] = ["input", "select", "textarea"];

struct Walk<'a> {
    snapshot: Snapshot,
    seen: HashMap<u32, Seen>,
    /// The open elements: each one's index, and the element.
    path: Vec<(usize, Element)>,
    selectors: &'a [String],
    motions: HashMap<u32, Motion>,
    focus: Option<Element>,
    viewport: Rect,
    range: Range,
}

pub fn take(frame: u32, selectors: &[String]) -> Snapshot {
    registry::set_frame(frame);
    let (window, document, viewport) = (dom::window(), dom::document(), dom::viewport());
    let state = document.ready_state();
    let snapshot = Snapshot {
        url: window.location().href().unwrap_or_default(),
        origin: window.origin(),
        title: document.title(),
        nodes: Vec::new(),
        parsing: state == "loading" || (state == "interactive" && !has_run_deferred_scripts()),
        loading: state != "complete",
        reactions: mutations::renew(),
        frame_index: index_in(&dom::get(&window, "parent"), &window),
        bad_selector: selectors.iter().find(|selector| document.query_selector(selector).is_err()).cloned(),
    };
    let (motions, seen, path) = Default::default();
    let mut walk = Walk {
        snapshot,
        seen,
        path,
        selectors,
        motions,
        focus: dom::focused(),
        viewport,
        range: dom::range_of(&document),
    };
    let content = document.scrolling_element().map(|scroller| content_box(&scroller, viewport));
    let style = Style { overflow: Overflow::Scrolls, content, ..Style::default() };
    walk.push(&document, Node { tag: "#document".into(), rect: viewport, style, ..Node::default() });
    walk.enter_tree(&document);
    if let Some(root) = document.document_element() {
        walk.element(root, 0);
    }
    registry::replace(walk.seen);
    walk.snapshot
}

fn has_run_deferred_scripts() -> bool {
    let timing = dom::window().performance().map(|performance| performance.get_entries_by_type("navigation").get(0));
    timing.is_none_or(|timing| dom::get(&timing, "domContentLoadedEventEnd").as_f64() != Some(0.0))
}

/// The index of `child` among the frames of `parent`, which even another origin's window tells.
fn index_in(parent: &JsValue, child: &JsValue) -> Option<u32> {
    let count = dom::get(parent, "length").as_f64()? as u32;
    (0..count).find(|index| js_sys::Reflect::get_u32(parent, *index).is_ok_and(|frame| frame == *child))
}

fn content_box(element: &Element, rect: Rect) -> Rect {
    let scrolled = |name| dom::get(element, name).as_f64().unwrap_or_default() as f32;
    let (width, height) =
        ((element.scroll_width() as f32).max(rect.width), (element.scroll_height() as f32).max(rect.height));
    let (left, top) = (scrolled("scrollLeft"), scrolled("scrollTop"));
    // Right-to-left text and reversed columns scroll from the other end, into negative offsets.
    let style = dom::computed(element);
    let x = if style.get("direction") == "rtl" { rect.right() - width } else { rect.x };
    let y = if style.get("flex-direction") == "column-reverse" { rect.bottom() - height } else { rect.y };
    Rect::new(x - left, y - top, width, height)
}

/// Where a frame's element draws its viewport: inside its border and padding.
pub fn window_of(element: &Element) -> Rect {
    let (outer, style) = (dom::rect(&element.get_bounding_client_rect()), dom::computed(element));
    let scale = outer.width / (element.unchecked_ref::<HtmlElement>().offset_width() as f32).max(1.0);
    let inset =
        |side: &str| scale * (style.pixels(&format!("border-{side}-width")) + style.pixels(&format!("padding-{side}")));
    let (left, top) = (inset("left"), inset("top"));
    Rect::new(outer.x + left, outer.y + top, outer.width - left - inset("right"), outer.height - top - inset("bottom"))
}

impl Walk<'_> {
    fn push(&mut self, live: &web_sys::Node, mut node: Node) -> usize {
        let nodes = &mut self.snapshot.nodes;
        let parent = self.path.last().map(|(index, _)| *index).or((!nodes.is_empty()).then_some(0));
        node.id = registry::id_of(live);
        node.depth = parent.map_or(0, |parent| nodes[parent].depth + 1);
        node.style.motion = self.motions.get(&node.id.key).copied().unwrap_or_default();
        self.seen.insert(
            node.id.key,
            Seen { node: live.clone(), parent: parent.map_or(0, |parent| nodes[parent].id.key), rect: node.rect },
        );
        nodes.push(node);
        nodes.len() - 1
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
                self.motions
                    .insert(registry::id_of(&target).key, if is_endless { Motion::Endless } else { Motion::Passing });
            }
        }
    }

    fn element(&mut self, element: Element, tree: u32) {
        let tag = element.local_name();
        if NEVER_SHOWN.contains(&&*tag) || self.path.len() >= DEEPEST.into() {
            return;
        }
        let computed = dom::computed(&element);
        let display = computed.display();
        let is_field = FIELDS.contains(&&*tag);
        let is_rendered = display == "contents" || (display != "none" && dom::properties(&element).is_rendered());
        if !is_rendered && !is_field {
            return self.hidden_file_inputs(&element, tree);
        }
        let rect = dom::rect(&element.get_bounding_client_rect());
        let mut node = Node { style: style_of(&element, &computed, &tag, rect), tag, tree, rect, ..Node::default() };
        node.style.inline = matches!(&*display, "inline" | "contents") && node.tag != "br";
        node.style.hidden |= !is_rendered;
        node.focused = self.focus.as_ref() == Some(&element) && node.tag != "body";
        node.selectors =
            self.selectors.iter().filter(|selector| element.matches(selector) == Ok(true)).cloned().collect();
        read_attributes(&element, &mut node);
        read_state(&element, &mut node);
        let root = dom::shadow_root(&element, &node.tag);
        let is_leaf = is_field || node.window.is_some();
        let is_shut = node.tag == "details" && !node.has("open");
        let looks_like_field = is_field || node.editable || node.has_popup() || node.is("role", "combobox");
        let assigned = (node.tag == "slot")
            .then(|| element.unchecked_ref::<HtmlSlotElement>().assigned_nodes())
            .filter(|nodes| nodes.length() > 0);
        let index = self.push(&element, node);
        self.path.push((index, element.clone()));
        if looks_like_field && is_rendered {
            self.mark_boxes();
        }
        match (root, assigned) {
            _ if is_leaf => {}
            (Some(root), _) => {
                self.enter_tree(&root);
                self.children(&root, registry::id_of(&root).key, false);
            }
            (_, Some(nodes)) => {
                for child in nodes.iter().map(web_sys::Node::unchecked_from_js) {
                    let home = child.get_root_node();
                    self.child(
                        child,
                        if home.node_type() == web_sys::Node::DOCUMENT_NODE { 0 } else { registry::id_of(&home).key },
                    );
                }
            }
            _ => self.children(&element, tree, is_shut),
        }
        self.path.pop();
    }

    /// A shut `<details>` renders its summary and no text of its own.
    fn children(&mut self, parent: &web_sys::Node, tree: u32, skips_text: bool) {
        for child in std::iter::successors(parent.first_child(), web_sys::Node::next_sibling) {
            if !skips_text || child.node_type() == web_sys::Node::ELEMENT_NODE {
                self.child(child, tree);
            }
        }
    }

    fn child(&mut self, child: web_sys::Node, tree: u32) {
        match child.node_type() {
            web_sys::Node::ELEMENT_NODE => self.element(child.unchecked_into(), tree),
            web_sys::Node::TEXT_NODE => self.text(&child),
            _ => {}
        }
    }

    fn text(&mut self, live: &web_sys::Node) {
        let (Some(text), Some((parent, _))) = (live.node_value(), self.path.last()) else { return };
        let (parent, last) = (&self.snapshot.nodes[*parent], self.snapshot.nodes.last());
        let is_blank = text.trim().is_empty();
        if is_blank && !parent.style.inline && last.is_some_and(|last| last.id == parent.id) {
            return;
        }
        // Measuring costs, so text that is off the screen goes by its element's box.
        let is_measured = !is_blank && (parent.rect.overlaps(self.viewport) || !parent.rect.is_big_enough_to_see());
        let rect = match is_measured && self.range.select_node_contents(live).is_ok() {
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

    /// File inputs are hidden in every way there is, and still work.
    fn hidden_file_inputs(&mut self, hidden: &Element, tree: u32) {
        if let Ok(Some(input)) = hidden.query_selector(":scope > input[type=file]") {
            self.element(input, tree);
        }
    }

    fn mark_boxes(&mut self) {
        for (index, element) in self.path.iter().rev().take(6) {
            let node = &mut self.snapshot.nodes[*index];
            if node.rect.height > 200.0 || node.style.boxed {
                break;
            }
            let style = dom::computed(element);
            let is_seen = |property| !style.get(property).ends_with(", 0)");
            let has_border = style.pixels("border-bottom-width") > 0.0 && is_seen("border-bottom-color");
            node.style.boxed = has_border
                || style.get("box-shadow") != "none"
                || (is_seen("background-color") && !FIELDS.contains(&&*node.tag));
        }
    }
}

fn style_of(element: &Element, computed: &Computed, tag: &str, rect: Rect) -> Style {
    let position = match &*computed.position() {
        "static" => Position::Static,
        "relative" => Position::Relative,
        "sticky" => Position::Sticky,
        "absolute" => Position::Absolute,
        _ => Position::Fixed,
    };
    let overflow = computed.overflow();
    // The root's overflow, or else the body's, applies to the viewport instead (CSS Overflow 3, 3.3).
    let is_viewport = || {
        tag == "html"
            || (tag == "body"
                && element.parent_element().is_some_and(|root| dom::computed(&root).overflow() == "visible"))
    };
    let overflow = match () {
        () if overflow.contains("visible") || is_viewport() || computed.display() == "inline" && tag != "svg" => {
            Overflow::Visible
        }
        () if overflow.contains("auto") || overflow.contains("scroll") => Overflow::Scrolls,
        () => Overflow::Clips,
    };
    let is_clipped_away = || {
        let (clip, path) = (computed.get("clip"), computed.get("clip-path"));
        clip.starts_with("rect(0px, 0px")
            || clip.starts_with("rect(1px, 1px")
            || path.starts_with("inset(50%")
            || path.starts_with("inset(100%")
    };
    let content = (overflow != Overflow::Visible).then(|| content_box(element, rect));
    let mut style = Style {
        hidden: computed.visibility() != "visible",
        transparent: computed.opacity() < 0.05 || (position == Position::Absolute && is_clipped_away()),
        position,
        overflow,
        content: content.filter(|content| content.height > rect.height + 1.0 || content.width > rect.width + 1.0),
        pointer_cursor: computed.cursor() == "pointer",
        ..Style::default()
    };
    let may_draw_text = matches!(tag, "button" | "a" | "label" | "legend")
        || (rect.width < 80.0 && matches!(tag, "i" | "span" | "div") && !element.has_child_nodes());
    if may_draw_text && rect.overlaps(dom::viewport()) || tag == "label" {
        style.generated = (generated(element, "::before"), generated(element, "::after"));
    }
    style
}

/// The text of a pseudo-element, or the alternative that follows its slash.
fn generated(element: &Element, pseudo: &str) -> String {
    let style = dom::computed_for(element, pseudo);
    let content = style.get("content");
    if !content.starts_with('"') || style.display() == "none" || style.visibility() != "visible" {
        return String::new();
    }
    let gap = if style.display() == "inline" { "" } else { " " };
    let spoken = content.rsplit("\" / ").next().unwrap_or_default();
    let text = spoken.strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|text| !text.is_empty());
    text.map(|text| format!("{gap}{text}{gap}")).unwrap_or_default()
}

fn read_attributes(element: &Element, node: &mut Node) {
    if !element.has_attributes() {
        return;
    }
    for name in element.get_attribute_names().iter().filter_map(|name| name.as_string()) {
        let is_content = matches!(&*name, "srcdoc" | "srcset") || (name.starts_with("on") && name.len() > 4);
        let mut value = if is_content { String::new() } else { element.get_attribute(&name).unwrap_or_default() };
        value.truncate(value.floor_char_boundary(LONGEST_ATTRIBUTE));
        node.attributes.push((name, value));
    }
    if node.is_input(&["password"]) {
        node.attributes.retain(|(name, _)| name != "value");
    }
    let tree: Tree = element.get_root_node().unchecked_into();
    let unrendered = |id: &str| {
        let label = tree.by_id(id).filter(|label| {
            !dom::properties(label).is_rendered() && dom::computed(label).display() != "contents"
                || dom::computed(label).visibility() != "visible"
        })?;
        Some((id.to_string(), label.get_attribute("aria-label").or(label.text_content())?))
    };
    node.unrendered =
        node.attribute("aria-labelledby").unwrap_or_default().split_whitespace().filter_map(unrendered).collect();
}

fn read_state(element: &Element, node: &mut Node) {
    let matches = |selector| element.matches(selector) == Ok(true);
    match &*node.tag {
        "input" if node.is_input(&["checkbox", "radio"]) => {
            let input: &HtmlInputElement = element.unchecked_ref();
            node.checked = Some(input.checked());
            node.attributes.extend(input.indeterminate().then(|| ("aria-checked".into(), "mixed".into())));
        }
        "input" if node.is_input(&["submit", "button", "reset", "image", "hidden"]) => {}
        "input" | "textarea" => {
            let value = dom::properties(element).value().as_string().unwrap_or_default();
            let value =
                if node.is_input(&["file"]) { value.trim_start_matches("C:\\fakepath\\").into() } else { value };
            node.value = Some(if node.is_input(&["password"]) { "•".repeat(value.chars().count()) } else { value });
        }
        "select" => {
            let select: &HtmlSelectElement = element.unchecked_ref();
            let choice = |option: HtmlOptionElement| Choice {
                label: option.label(),
                value: option.value(),
                selected: option.selected(),
                disabled: option.matches(":disabled") == Ok(true),
            };
            node.choices = (0..select.length())
                .filter_map(|index| select.item(index))
                .map(JsCast::unchecked_into)
                .map(choice)
                .collect();
        }
        "dialog" => node.modal = matches(":modal"),
        "iframe" | "frame" => {
            node.window =
                Some((window_of(element), index_in(&dom::window(), &dom::properties(element).content_window())))
        }
        "svg" => {
            let title = element.query_selector(":scope > title").ok().flatten().and_then(|title| title.text_content());
            node.unrendered.extend(title.map(|title| (String::new(), title)));
        }
        _ => {}
    }
    node.disabled = matches!(&*node.tag, "input" | "select" | "textarea" | "button") && matches(":disabled");
    let is_editable = |element: &Element| dom::get(element, "isContentEditable").is_truthy();
    let may_be_root = node.has("contenteditable") || node.tag == "body";
    node.editable = may_be_root
        && is_editable(element)
        && (node.tag == "body" || !element.parent_element().is_some_and(|parent| is_editable(&parent)));
}
