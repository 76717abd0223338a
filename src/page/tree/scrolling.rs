//! How much a scroller holds, and how far it has been scrolled.

use crate::page::NodeRef;

pub fn content_height(node: NodeRef) -> f32 {
    node.style.content.map_or(0.0, |content| content.height)
}

pub fn scroll_offset(node: NodeRef) -> f32 {
    node.style.content.map_or(0.0, |content| node.rect.y - content.y)
}
