//! Scrolling through the lists that draw their rows only as they are scrolled to.

use crate::page::{NodeId, NodeRef, Observation, Overflow, content_height, scroll_offset};
use crate::timing::*;

#[derive(Default)]
pub struct Sweeper {
    sweep: Option<Sweep>,
    /// The scrollers that have been swept, with the height that their content had.
    swept: Vec<(NodeId, f32)>,
}

/// Down to the end, up to the start, and back to where it was.
struct Sweep {
    scroller: NodeId,
    origin: f32,
    is_rising: bool,
    offset: f32,
    height: f32,
    moved_at: u32,
}

pub enum Stroke {
    Scroll(NodeId, f32),
    /// The end of a list gets time to load more.
    Rest,
    Done,
}

impl Sweeper {
    pub fn is_moving(&self) -> bool {
        self.sweep.is_some()
    }

    pub fn next(&mut self, page: &Observation, now: u32, is_loading: bool, is_worth_it: fn(NodeRef) -> bool) -> Stroke {
        let current =
            self.sweep.as_ref().and_then(|it| page.get(it.scroller)).filter(|node| node.style.content.is_some());
        self.sweep.take_if(|_| current.is_none());
        let is_new = |node: &NodeRef| !self.swept.contains(&(node.id, content_height(*node)));
        let unswept = page.nodes().filter(|node| scrolls(*node)).filter(is_new).filter(|node| is_worth_it(*node));
        // The document comes last, since a feed has no end.
        let best = || unswept.max_by_key(|node| (node.index > 0, node.layer().is_some(), node.rect.area() as u32));
        let Some(scroller) = current.or_else(best) else { return Stroke::Done };
        let (offset, height) = (scroll_offset(scroller), content_height(scroller));
        let sweep = self.sweep.get_or_insert(Sweep {
            scroller: scroller.id,
            origin: offset,
            is_rising: false,
            offset,
            height,
            moved_at: now,
        });
        // However long a batch took to come, the list has a new end.
        if (offset - sweep.offset).abs() >= 1.0 || (height > sweep.height && !sweep.is_rising) {
            (sweep.offset, sweep.height, sweep.moved_at) = (offset, height, now);
        }
        let room = if sweep.is_rising { offset } else { height - scroller.rect.height - offset };
        let has_rested = now - sweep.moved_at >= APPEARING_MS && !is_loading;
        let stride = 0.9 * scroller.rect.height;
        let by = match (sweep.is_rising, has_rested) {
            (false, false) if room >= 1.0 => stride.max(rendered_below(scroller)),
            (true, false) if room >= 1.0 => -stride,
            (_, false) => return Stroke::Rest,
            (false, true) if sweep.origin >= 1.0 => {
                (sweep.is_rising, sweep.moved_at) = (true, now);
                sweep.origin - offset
            }
            (_, true) => {
                let back = sweep.origin - offset;
                self.swept.push((scroller.id, height));
                self.sweep = None;
                back
            }
        };
        Stroke::Scroll(scroller.id, by)
    }
}

fn scrolls(node: NodeRef) -> bool {
    let is_tall = content_height(node) > node.rect.height + 8.0 && node.rect.height >= 60.0;
    let is_list = node.style.overflow == Overflow::Scrolls
        || (node.style.overflow == Overflow::Clips && has_unrendered_rows(node));
    is_tall && is_list && node.is_visible() && !node.role().is_field() && !node.is_foreign()
}

/// The top and bottom of the text that is drawn in a scroller.
fn rendered_span(scroller: NodeRef) -> Option<(f32, f32)> {
    let texts = scroller.subtree().filter(|node| node.is_text() && node.rect.is_big_enough_to_see());
    texts.map(|text| (text.rect.y, text.rect.bottom())).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
}

/// How far a list of drawn rows can be skipped without missing any.
fn rendered_below(scroller: NodeRef) -> f32 {
    let bottom = rendered_span(scroller).map_or(0.0, |(_, bottom)| bottom - scroller.rect.y - 40.0);
    if has_unrendered_rows(scroller) { bottom.min(3.0 * scroller.rect.height) } else { 0.0 }
}

pub fn has_unrendered_rows(scroller: NodeRef) -> bool {
    let blank = |(top, bottom): (f32, f32)| content_height(scroller) - (bottom - top);
    content_height(scroller) > 2.0 * scroller.rect.height
        && rendered_span(scroller)
            .is_some_and(|span| blank(span) > 1.5 * scroller.rect.height && scroller.texts().nth(4).is_some())
}
