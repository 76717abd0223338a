//! The top frame's view of the others: their snapshots joined to its own, and their points mapped into its viewport.

use std::rc::Rc;

use super::worker::Worker;
use crate::browser::{Contact, Halt, LookOptions};
use crate::hosts::content_script::frame::{self, snapshot};
use crate::page::{Map, Node, NodeId, Point, Rect, Set, Snapshot};
use crate::protocol::page::{FrameCall, FrameInfo, FrameReply, PageCall};

/// The worker takes a loop that does not call for long to be stuck.
const FRAMES_PER_CALL: usize = 32;

/// Of more frames than this, a quick look reads only those on the screen, as it does of a large page.
const FEW_FRAMES: usize = 20;

#[derive(Default)]
pub struct Frames {
    /// For each frame in the last look: its element, and its own viewport.
    places: Map<u32, (NodeId, Rect)>,
    /// What each showed, if there are many.
    kept: Map<u32, Snapshot>,
}

pub async fn ask(worker: &Worker, frame: u32, call: FrameCall) -> Result<FrameReply, Halt> {
    match frame {
        0 => Ok(frame::answer(call).await),
        _ => worker.call(|reply| PageCall::Frame { frame, call, reply }).await,
    }
}

/// The id of the frame that these nodes are of, if they show a frame in turn.
fn showing_frames(nodes: &[Rc<Node>]) -> Vec<u32> {
    let element = nodes.iter().find(|node| node.window.is_some_and(|(drawn, _)| drawn.is_big_enough_to_see()));
    Vec::from_iter(element.map(|node| node.id.frame))
}

impl FrameReply {
    pub(super) fn contact(self) -> Contact {
        match self {
            Self::Contact(contact) => contact,
            _ => Contact::Made,
        }
    }
}

impl Frames {
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The whole page, and the frames in it whose origin is not listed.
    pub async fn snapshot(&mut self, worker: &Worker, options: &LookOptions) -> Result<(Snapshot, Vec<u32>), Halt> {
        let mut page = snapshot::take(0, &options.selectors, options.is_thorough);
        let mut foreign = Vec::new();
        let mut kept = self.take_unseen(&page, options);
        let (mut parents, mut listed) = (showing_frames(&page.nodes), None);
        // One level of nesting at a time, since a frame is not read unless its parent shows one.
        while !parents.is_empty() {
            let all = match &listed {
                Some(all) => all,
                None => listed.insert(worker.call(PageCall::Frames).await?),
            };
            let is_foreign = |frame: &FrameInfo, foreign: &[u32]| !frame.is_listed || foreign.contains(&frame.parent);
            let mut level: Vec<_> = all.iter().filter(|frame| parents.contains(&frame.parent)).collect();
            level.retain(|frame| options.foreign_frames || !is_foreign(frame, &foreign));
            parents.clear();
            let (selectors, is_thorough) = (&options.selectors, options.is_thorough);
            let unread: Vec<_> = level.iter().map(|frame| frame.id).filter(|id| !kept.contains_key(id)).collect();
            for some in unread.chunks(FRAMES_PER_CALL) {
                let call = |reply| PageCall::Snapshots {
                    frames: some.into(),
                    selectors: selectors.clone(),
                    is_thorough,
                    reply,
                };
                for (id, reply) in some.iter().zip(worker.call(call).await?) {
                    if let Some(FrameReply::Snapshot(snapshot)) = reply {
                        kept.insert(*id, *snapshot);
                    }
                }
            }
            for (frame, snapshot) in level.iter().filter_map(|frame| Some((frame, kept.remove(&frame.id)?))) {
                let (showing, viewport) = (showing_frames(&snapshot.nodes), snapshot.nodes.first().map(|it| it.rect));
                if all.len() > FEW_FRAMES && !snapshot.loading {
                    self.kept.insert(frame.id, Snapshot { reactions: Vec::new(), ..snapshot.clone() });
                }
                if let Some(place) = page.adopt(frame.parent, snapshot).zip(viewport) {
                    self.places.insert(frame.id, place);
                    parents.extend(showing);
                    foreign.extend(is_foreign(frame, &foreign).then_some(frame.id));
                }
            }
        }
        Ok((page, foreign))
    }

    /// Forgets the last look, and gives those of its snapshots that will do for this one.
    fn take_unseen(&mut self, top: &Snapshot, options: &LookOptions) -> Map<u32, Snapshot> {
        let Self { places, mut kept } = std::mem::take(self);
        if kept.is_empty() || options.is_thorough || !options.selectors.is_empty() {
            return Map::default();
        }
        let elements = top.nodes.iter().filter(|node| node.window.is_some() && !node.rect.overlaps(top.nodes[0].rect));
        let unseen: Set<_> = elements.map(|node| node.id).collect();
        kept.retain(|frame, _| places.get(frame).is_some_and(|(element, _)| unseen.contains(element)));
        kept
    }

    /// A frame's box in the top viewport. With `tested`, each frame around must also let a click on its middle through.
    pub async fn lift(
        &self,
        worker: &Worker,
        mut frame: u32,
        mut rect: Rect,
        tested: bool,
    ) -> Result<Result<Rect, Contact>, Halt> {
        while frame != 0 {
            let Some((element, viewport)) = self.places.get(&frame).copied() else { return Ok(Err(Contact::Missed)) };
            frame = element.frame;
            let FrameReply::Rect(drawn) = ask(worker, frame, FrameCall::Window(element)).await? else {
                return Ok(Err(Contact::Missed));
            };
            rect = rect.mapped(viewport, drawn);
            if tested {
                match ask(worker, frame, FrameCall::Test { node: element, at: rect.centre() }).await?.contact() {
                    Contact::Made => {}
                    other => return Ok(Err(other)),
                }
            }
        }
        Ok(Ok(rect))
    }

    pub async fn lift_point(
        &self,
        worker: &Worker,
        frame: u32,
        point: Point,
        tested: bool,
    ) -> Result<Result<Point, Contact>, Halt> {
        Ok(self.lift(worker, frame, Rect::new(point.x, point.y, 0.0, 0.0), tested).await?.map(Rect::centre))
    }
}
