//! The DOM as web-sys does not have it, and small conveniences.

use std::cell::RefCell;

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    CssStyleDeclaration, Document, DomRect, Element, Node, OffscreenCanvas, OffscreenCanvasRenderingContext2d,
    ShadowRoot, Window,
};

use crate::page::{Map, Rect};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "dom"], js_name = openOrClosedShadowRoot)]
    fn open_or_closed_shadow_root(element: &Element) -> Result<Option<ShadowRoot>, JsValue>;

    #[wasm_bindgen(js_name = getSelection)]
    pub fn selection() -> JsValue;

    /// An element's properties that only some kinds have; the others give `undefined`.
    pub type Properties;
    #[wasm_bindgen(method, js_name = checkVisibility)]
    pub fn is_rendered(this: &Properties) -> bool;
    #[wasm_bindgen(method, js_name = checkVisibility)]
    fn check_visibility(this: &Properties, options: &JsValue) -> bool;
    /// For a name that JavaScript has just given, and need not be given back as text.
    #[wasm_bindgen(method, js_name = getAttribute)]
    pub fn attribute(this: &Properties, name: &JsValue) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn value(this: &Properties) -> JsValue;
    #[wasm_bindgen(method, setter)]
    pub fn set_value(this: &Properties, value: &str);
    #[wasm_bindgen(method, getter, js_name = contentWindow)]
    pub fn content_window(this: &Properties) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn control(this: &Properties) -> Option<Element>;
    #[wasm_bindgen(method, getter, js_name = innerText)]
    pub fn shown_text(this: &Properties) -> Option<String>;

    /// A computed style, read by property so that no name has to be copied across for each.
    #[wasm_bindgen(extends = CssStyleDeclaration)]
    pub type Computed;
    #[wasm_bindgen(js_name = getComputedStyle)]
    pub fn computed(element: &Element) -> Computed;
    #[wasm_bindgen(js_name = getComputedStyle)]
    pub fn computed_for(element: &Element, pseudo: &str) -> Computed;
    #[wasm_bindgen(method, getter)]
    pub fn display(this: &Computed) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn visibility(this: &Computed) -> String;
    /// JavaScript turns the text into the number.
    #[wasm_bindgen(method, getter)]
    pub fn opacity(this: &Computed) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn position(this: &Computed) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn overflow(this: &Computed) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn cursor(this: &Computed) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn color(this: &Computed) -> String;
    #[wasm_bindgen(method, getter, js_name = backgroundColor)]
    pub fn background_color(this: &Computed) -> String;
    #[wasm_bindgen(method, getter, js_name = borderLeftWidth)]
    pub fn border_left_width(this: &Computed) -> String;

    /// A document or a shadow root.
    #[wasm_bindgen(extends = Node)]
    pub type Tree;
    #[wasm_bindgen(method, js_name = getAnimations)]
    pub fn animations(this: &Tree) -> Array;
    #[wasm_bindgen(method, js_name = getElementById)]
    pub fn by_id(this: &Tree, id: &str) -> Option<Element>;
    #[wasm_bindgen(method, js_name = elementsFromPoint)]
    pub fn elements_at(this: &Tree, x: f32, y: f32) -> Array;
    #[wasm_bindgen(method, getter, js_name = activeElement)]
    pub fn active(this: &Tree) -> Option<Element>;
}

impl Computed {
    pub fn get(&self, property: &str) -> String {
        self.get_property_value(property).unwrap_or_default()
    }

    pub fn pixels(&self, property: &str) -> f32 {
        js_sys::parse_float(&self.get(property)).max(0.0) as f32
    }
}

/// Red, green, blue and opacity. A canvas reads any CSS colour, and a page has few.
pub fn color(css: String) -> [u8; 4] {
    const MOST_COLORS: usize = 2000;
    thread_local!(static KNOWN: RefCell<Map<String, [u8; 4]>> = RefCell::default());
    let paint = |css: &String| {
        let context: OffscreenCanvasRenderingContext2d =
            OffscreenCanvas::new(1, 1).ok()?.get_context("2d").ok()??.unchecked_into();
        context.set_fill_style_str(css);
        context.fill_rect(0.0, 0.0, 1.0, 1.0);
        context.get_image_data(0.0, 0.0, 1.0, 1.0).ok()?.data()[..].try_into().ok()
    };
    KNOWN.with_borrow_mut(|known| {
        if known.len() > MOST_COLORS {
            known.clear();
        }
        *known.entry(css).or_insert_with_key(|css| paint(css).unwrap_or_default())
    })
}

pub fn properties(element: &Element) -> &Properties {
    element.unchecked_ref()
}

/// Rendered, and neither hidden nor wholly transparent.
pub fn is_painted(element: &Element) -> bool {
    thread_local! {
        static STRICTLY: JsValue =
            js_sys::JSON::parse(r#"{"opacityProperty":true,"visibilityProperty":true}"#).unwrap_or_default();
    }
    STRICTLY.with(|options| properties(element).check_visibility(options))
}

/// A property of any object, or `undefined` where it has none or will not say.
pub fn get(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn window() -> Window {
    js_sys::global().unchecked_into()
}

pub fn document() -> Document {
    window().document().expect("a content script has a document")
}

/// Has the listener hear these events before the page does, or no longer.
pub fn capture(events: &[&str], listener: &Function, is_on: bool) {
    for name in events {
        let _ = match is_on {
            true => window().add_event_listener_with_callback_and_bool(name, listener, true),
            false => window().remove_event_listener_with_callback_and_bool(name, listener, true),
        };
    }
}

pub fn viewport() -> Rect {
    let length =
        |value: Result<JsValue, JsValue>| value.ok().and_then(|value| value.as_f64()).unwrap_or_default() as f32;
    Rect::new(0.0, 0.0, length(window().inner_width()), length(window().inner_height()))
}

pub fn rect(rect: &DomRect) -> Rect {
    Rect::new(rect.x() as f32, rect.y() as f32, rect.width() as f32, rect.height() as f32)
}

pub fn range_of(node: &Node) -> web_sys::Range {
    let range = web_sys::Range::new().expect("a range");
    let _ = range.select_node_contents(node);
    range
}

/// The node if it is an element, or else its parent.
pub fn element_of(node: &Node) -> Option<Element> {
    let host = || Some(node.parent_node()?.dyn_into::<ShadowRoot>().ok()?.host());
    node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element()).or_else(host)
}

pub fn shadow_root(element: &Element, tag: &str) -> Option<ShadowRoot> {
    // The elements that may have one (DOM Standard, "valid shadow host name").
    const HOSTS: [&str; 18] = [
        "div",
        "span",
        "p",
        "section",
        "article",
        "aside",
        "nav",
        "main",
        "header",
        "footer",
        "body",
        "blockquote",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
    ];
    (HOSTS.contains(&tag) || tag.contains('-')).then(|| open_or_closed_shadow_root(element).ok().flatten()).flatten()
}

/// The focused element, however deep in shadow roots.
pub fn focused() -> Option<Element> {
    let inner = |host: &Element| shadow_root(host, &host.local_name())?.unchecked_into::<Tree>().active();
    std::iter::successors(document().active_element(), inner).last()
}

/// Resolves after `ms`, or when the function that `also` is given is called.
pub async fn sleep_or(ms: u32, mut also: impl FnMut(&Function)) {
    let timer = Promise::new(&mut |resolve, _| {
        let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, ms as i32);
        also(&resolve);
    });
    let _ = JsFuture::from(timer).await;
}

pub async fn sleep(ms: u32) {
    sleep_or(ms, |_| {}).await;
}

/// A hidden tab draws no frames, so this does not wait long for one.
pub async fn next_frame() {
    sleep_or(80, |resolve| drop(window().request_animation_frame(resolve))).await;
}
