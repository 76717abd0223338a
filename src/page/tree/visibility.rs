//! Which nodes a person could see: not hidden, transparent, clipped away or beyond where scrolling goes.

use crate::page::{Node, Overflow, Position, Rect};

/// The region in which a node's descendants can be seen, for each way of being positioned. A clipping box binds
/// an absolute descendant only if it is positioned itself, and never a fixed one (CSS 2.1, 11.1.1).
#[derive(Clone, Copy)]
pub(in crate::page) struct Reach {
    in_flow: Rect,
    absolute: Rect,
    fixed: Rect,
    transparent: bool,
}

/// The reach inside `node`, the part of it that is not clipped, and whether it can be seen.
pub(in crate::page) fn enter(node: &Node, outer: Option<&Reach>) -> (Reach, Rect, bool) {
    let style = &node.style;
    let outer = outer.copied().unwrap_or(Reach {
        in_flow: node.rect,
        absolute: node.rect,
        fixed: node.rect,
        transparent: false,
    });
    let own = match style.position {
        Position::Fixed => outer.fixed,
        Position::Absolute => outer.absolute,
        _ => outer.in_flow,
    };
    let exposed = node.rect.intersection(own);
    let in_flow = match style.overflow {
        Overflow::Visible => own,
        Overflow::Scrolls if exposed.is_big_enough_to_see() => style.content.unwrap_or(exposed),
        _ => exposed,
    };
    let is_document = node.tag == "#document";
    let transparent = outer.transparent || style.transparent || (style.hidden && node.window.is_some());
    let inner = Reach {
        in_flow,
        absolute: if is_document || style.position != Position::Static { in_flow } else { outer.absolute },
        fixed: if is_document { exposed } else { outer.fixed },
        transparent,
    };
    (inner, exposed, !transparent && !style.hidden && exposed.is_big_enough_to_see())
}
