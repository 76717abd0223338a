//! What a snapshot says of one element: its style, its attributes and its state.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement, HtmlInputElement, HtmlOptionElement, HtmlSelectElement};

use super::dom::{self, Computed, Tree};
use crate::page::{Choice, Node, Overflow, Position, Rect, Style, Tone};

const LARGEST_SWATCH: f32 = 80.0;

const LONGEST_ATTRIBUTE: usize = 400;

/// The index of `child` among the frames of `parent`, which even another origin's window tells.
pub fn index_in(parent: &JsValue, child: &JsValue) -> Option<u32> {
    let count = dom::get(parent, "length").as_f64()? as u32;
    (0..count).find(|index| js_sys::Reflect::get_u32(parent, *index).is_ok_and(|frame| frame == *child))
}

pub fn content_box(element: &Element, rect: Rect) -> Rect {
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

/// An image map's area has no box of its own. This is its image, and the box around its shape there.
pub fn mapped_region(area: &Element) -> Option<(Element, Rect)> {
    let map = (area.local_name() == "area").then(|| area.closest("map").ok()?)??;
    let reference = format!("#{}", map.get_attribute("name").unwrap_or(map.id()));
    let images = area.owner_document()?.query_selector_all("img[usemap]").ok()?;
    let mut images = (0..images.length()).filter_map(|index| images.item(index)).map(JsCast::unchecked_into::<Element>);
    let image = images.find(|image| image.get_attribute("usemap").as_ref() == Some(&reference))?;
    let whole = dom::rect(&image.get_bounding_client_rect());
    let coords = area.get_attribute("coords").unwrap_or_default();
    let numbers: Vec<f32> = coords.split([',', ' ']).filter_map(|number| number.parse().ok()).collect();
    let corner = |x: f32, y: f32| Rect::new(whole.x + x, whole.y + y, 0.0, 0.0);
    let region = match numbers[..] {
        [x, y, radius] => corner(x - radius, y - radius).union(corner(x + radius, y + radius)),
        _ => numbers.chunks_exact(2).map(|pair| corner(pair[0], pair[1])).reduce(Rect::union).unwrap_or(whole),
    };
    Some((image, region.intersection(whole)))
}

pub fn style_of(element: &Element, computed: &Computed, tag: &str, rect: Rect) -> Style {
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

/// A background may be a pale tint. Many notices have their colour only in a bar at their left.
pub fn read_tones(computed: &Computed, node: &mut Node) {
    let tone = |css: String, least| match dom::color(css) {
        [red, green, blue, 12..=255] => Tone::of([red, green, blue], least),
        _ => Tone::Plain,
    };
    node.style.ink = tone(computed.color(), 48);
    if node.rect.height < 400.0 && node.rect.width > 40.0 {
        node.style.paper = tone(computed.background_color(), 8);
        if node.style.paper == Tone::Plain && computed.border_left_width() != "0px" {
            node.style.paper = tone(computed.get("border-left-color"), 48);
        }
    }
}

pub fn fill_of(element: &Element, computed: &Computed, node: &Node) -> Option<[u8; 3]> {
    let css = match &*node.tag {
        "circle" | "ellipse" | "rect" | "polygon" | "path" => computed.get("fill"),
        _ if node.rect.width.max(node.rect.height) <= LARGEST_SWATCH && !element.has_child_nodes() => {
            computed.background_color()
        }
        _ => return None,
    };
    let [red, green, blue, alpha] = dom::color(css);
    (alpha > 0).then_some([red, green, blue])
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

pub fn read_attributes(element: &Element, node: &mut Node) {
    if !element.has_attributes() {
        return;
    }
    for key in element.get_attribute_names().iter() {
        let name = key.as_string().unwrap_or_default();
        let is_content = matches!(&*name, "srcdoc" | "srcset") || (name.starts_with("on") && name.len() > 4);
        let mut value = if is_content { String::new() } else { dom::properties(element).attribute(&key) };
        value.truncate(value.floor_char_boundary(LONGEST_ATTRIBUTE));
        node.attributes.push((name, value));
    }
    if node.is_input(&["password"]) {
        node.attributes.retain(|(name, _)| name != "value");
    }
    let unrendered = |id: &str| {
        let tree: Tree = element.get_root_node().unchecked_into();
        let label = tree.by_id(id).filter(|label| {
            !dom::properties(label).is_rendered() && dom::computed(label).display() != "contents"
                || dom::computed(label).visibility() != "visible"
        })?;
        Some((id.to_string(), label.get_attribute("aria-label").or(label.text_content())?))
    };
    node.unrendered =
        node.attribute("aria-labelledby").unwrap_or_default().split_whitespace().filter_map(unrendered).collect();
}

/// A styled select's option may have a picture and several lines, which `label` would run together.
fn label_of(option: &HtmlOptionElement) -> String {
    fn lines(node: &web_sys::Node, found: &mut Vec<String>) {
        match node.dyn_ref::<Element>() {
            Some(element) if element.get_attribute("aria-hidden").is_some_and(|it| it == "true") => {}
            Some(_) => {
                std::iter::successors(node.first_child(), |it| it.next_sibling()).for_each(|it| lines(&it, found))
            }
            None => found.extend(node.text_content().map(|it| it.trim().to_string()).filter(|it| !it.is_empty())),
        }
    }
    if option.child_element_count() == 0 || option.has_attribute("label") {
        return option.label();
    }
    let mut found = Vec::new();
    lines(option, &mut found);
    found.join(" · ")
}

pub fn read_state(element: &Element, node: &mut Node) {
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
                label: label_of(&option),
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
