//! Looking for what is not on the page yet: waiting, scrolling lists that render on scroll, and other tabs.

use super::run::{Flow, POLL_MS};
use super::{Gesture, Need, Run};
use crate::guard::Blocker;
use crate::observation::{NodeId, NodeRef, Observation, Overflow, Point};

/// Scrolling closes menus, so a target first gets this long to appear by itself.
const BEFORE_SCROLLING_MS: u32 = 500;
/// At the end of a list, the time that it gets to load more.
const AT_THE_END_MS: u32 = 500;
const BEFORE_OTHER_TAB_MS: u32 = 2000;
/// A search that keeps moving may take this many times the patience.
const SEARCH_PATIENCE: u32 = 3;

#[derive(Default)]
pub(super) struct Search {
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

impl Run {
    /// Returns only when there is nowhere left to look and no patience left.
    pub(super) fn seek(&mut self, page: &Observation) -> Flow {
        let is_moving =
            self.visit.approach.search.sweep.is_some() && self.waited() < SEARCH_PATIENCE * self.task.patience_ms;
        if !self.has_patience() && !is_moving && self.visit.has_seen_all {
            return Ok(());
        }
        if self.waited() < BEFORE_SCROLLING_MS || (self.is_declared_busy(page) && !is_moving) {
            return Err(Need::Wait(POLL_MS));
        }
        self.sweep(page, |_| true)?;
        if let Some(blocker) = Blocker::soliciting(page) {
            self.try_exit(&blocker)?;
        }
        if self.waited() >= BEFORE_OTHER_TAB_MS.min(self.task.patience_ms / 2)
            && self.attempt.tab_switches < self.visit.tabs
            && self.visit.tabs > 1
        {
            self.attempt.tab_switches += 1;
            self.begin_again();
            return Err(Need::OtherTab);
        }
        Err(Need::Wait(2 * POLL_MS))
    }

    /// Sweeps only the lists that keep room for rows they have not drawn.
    pub(super) fn search_unrendered(&mut self, page: &Observation) -> Flow {
        if self.waited() >= SEARCH_PATIENCE * self.task.patience_ms {
            return Ok(());
        }
        self.sweep(page, has_unrendered_rows)
    }

    fn sweep(&mut self, page: &Observation, is_worth_it: impl Fn(NodeRef) -> bool) -> Flow {
        let (now, is_loading) = (self.now, self.traffic.open_read(false).is_some());
        let search = &mut self.visit.approach.search;
        let current = search
            .sweep
            .as_ref()
            .and_then(|sweep| page.get(sweep.scroller))
            .filter(|node| node.style.content.is_some());
        let scroller = match current {
            Some(scroller) => scroller,
            None => {
                search.sweep = None;
                let is_new = |node: &NodeRef| !search.swept.contains(&(node.id, content_height(*node)));
                let unswept =
                    page.nodes().filter(|node| scrolls(*node)).filter(is_new).filter(|node| is_worth_it(*node));
                // The document comes last, since a feed has no end.
                let Some(next) =
                    unswept.max_by_key(|node| (node.index > 0, node.layer().is_some(), node.rect.area() as u32))
                else {
                    return Ok(());
                };
                next
            }
        };
        let (offset, height) = (scroll_offset(scroller), content_height(scroller));
        let sweep = search.sweep.get_or_insert(Sweep {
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
        let has_rested = now - sweep.moved_at >= AT_THE_END_MS && !is_loading;
        let stride = 0.9 * scroller.rect.height;
        let by = match (sweep.is_rising, has_rested) {
            (false, false) if room >= 1.0 => stride.max(rendered_below(scroller)),
            (true, false) if room >= 1.0 => -stride,
            (_, false) => return Err(Need::Wait(POLL_MS)),
            (false, true) if sweep.origin >= 1.0 => {
                (sweep.is_rising, sweep.moved_at) = (true, now);
                sweep.origin - offset
            }
            (_, true) => {
                let back = sweep.origin - offset;
                search.swept.push((scroller.id, height));
                search.sweep = None;
                back
            }
        };
        self.traffic.input(now);
        Err(self.stir(Gesture::Scroll { node: scroller.id, by: Point { x: 0.0, y: by } }))
    }
}

fn scrolls(node: NodeRef) -> bool {
    let is_tall = content_height(node) > node.rect.height + 8.0 && node.rect.height >= 60.0;
    let is_list = node.style.overflow == Overflow::Scrolls
        || (node.style.overflow == Overflow::Clips && has_unrendered_rows(node));
    is_tall && is_list && node.is_visible() && !node.role().is_field() && !node.is_foreign()
}

fn content_height(node: NodeRef) -> f32 {
    node.style.content.map_or(0.0, |content| content.height)
}

pub(super) fn scroll_offset(node: NodeRef) -> f32 {
    node.style.content.map_or(0.0, |content| node.rect.y - content.y)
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

fn has_unrendered_rows(scroller: NodeRef) -> bool {
    let blank = |(top, bottom): (f32, f32)| content_height(scroller) - (bottom - top);
    content_height(scroller) > 2.0 * scroller.rect.height
        && rendered_span(scroller)
            .is_some_and(|span| blank(span) > 1.5 * scroller.rect.height && scroller.texts().nth(4).is_some())
}
