//! Where a page draws its texts, from the debugger's `DOMSnapshot`. That is a set of columns, and each text in them is
//! an index into `strings`, or -1.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::page::Rect;

const FRAMES: [&str; 5] = ["iframe", "frame", "fencedframe", "embed", "object"];

#[derive(Deserialize)]
pub struct DomSnapshot {
    documents: Vec<Document>,
    strings: Vec<String>,
}

/// Boxes are in the device's pixels, from the top left of the viewport.
pub struct DrawnPage {
    pub texts: Vec<(String, Rect)>,
    pub frames: Vec<Rect>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    nodes: Nodes,
    layout: Layout,
    scroll_offset_x: f32,
    scroll_offset_y: f32,
}

/// In the order of the flat tree.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Nodes {
    parent_index: Vec<i32>,
    node_name: Vec<i32>,
    node_value: Vec<i32>,
    input_value: Sparse,
    text_value: Sparse,
}

#[derive(Deserialize)]
struct Sparse {
    index: Vec<usize>,
    value: Vec<i32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layout {
    node_index: Vec<usize>,
    bounds: Vec<[f32; 4]>,
    text: Vec<i32>,
}

impl DomSnapshot {
    pub fn top_page(&self) -> Option<DrawnPage> {
        let Document { nodes, layout, scroll_offset_x, scroll_offset_y } = self.documents.first()?;
        let fields = [&nodes.input_value, &nodes.text_value];
        let values: BTreeMap<_, _> = fields.iter().flat_map(|field| field.index.iter().zip(&field.value)).collect();
        let mut page = DrawnPage { texts: Vec::new(), frames: Vec::new() };
        for ((node, [x, y, width, height]), text) in layout.node_index.iter().zip(&layout.bounds).zip(&layout.text) {
            let rect = Rect::new(x - scroll_offset_x, y - scroll_offset_y, *width, *height);
            match &*self.string(*nodes.node_name.get(*node)?).to_lowercase() {
                name if FRAMES.contains(&name) => page.frames.push(rect),
                "select" => page.texts.push((self.text_within(nodes, *node), rect)),
                _ => page.texts.push((self.string(*values.get(node).copied().unwrap_or(text)).into(), rect)),
            }
        }
        page.texts.retain(|(text, _)| !text.is_empty());
        Some(page)
    }

    /// A closed list's options have no boxes of their own.
    fn text_within(&self, nodes: &Nodes, element: usize) -> String {
        let later = nodes.parent_index.iter().zip(&nodes.node_value).skip(element + 1);
        later.take_while(|(parent, _)| **parent >= element as i32).map(|(_, value)| self.string(*value)).collect()
    }

    fn string(&self, index: i32) -> &str {
        usize::try_from(index).ok().and_then(|index| self.strings.get(index)).map_or("", String::as_str)
    }
}
