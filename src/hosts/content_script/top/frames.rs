//! The top frame's view of the others: their snapshots joined to its own, and their points mapped into its viewport.

use std::rc::Rc;

use super::worker::Worker;
use crate::browser::{Contact, Halt, LookOptions};
use crate::hosts::content_script::frame::{self, snapshot};
use crate::page::{Map, Node, NodeId, Point, Rect, Snapshot};
use crate::protocol::page::{FrameCall, FrameInfo, FrameReply, PageCall};

/// The worker takes a loop that does not call for long to be stuck.
const FRAMES_PER_CALL: usize = 32;

/// For each frame in the last look: its element, and its own viewport.
#[derive(Default)]
pub struct Frames(Map<u32, (NodeId, Rect)>);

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
        self.0.is_empty()
    }

    /// The whole page, and the frames in it whose origin is not listed.
    pub async fn snapshot(&mut self, worker: &Worker, options: &LookOptions) -> Result<(Snapshot, Vec<u32>), Halt> {
        let mut page = snapshot::take(0, &options.selectors, options.is_thorough);
        let mut foreign = Vec::new();
        self.0.clear();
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
            for some in level.chunks(FRAMES_PER_CALL) {
                let (frames, selectors) = (some.iter().map(|frame| frame.id).collect(), options.selectors.clone());
                let call = |reply| PageCall::Snapshots { frames, selectors, is_thorough: options.is_thorough, reply };
                for (frame, reply) in some.iter().zip(worker.call(call).await?) {
                    let Some(FrameReply::Snapshot(snapshot)) = reply else { continue };
                    let (showing, viewport) =
                        (showing_frames(&snapshot.nodes), snapshot.nodes.first().map(|it| it.rect));
                    if let Some(place) = page.adopt(frame.parent, *snapshot).zip(viewport) {
                        self.0.insert(frame.id, place);
                        parents.extend(showing);
                        foreign.extend(is_foreign(frame, &foreign).then_some(frame.id));
                    }
                }
            }
        }
        Ok((page, foreign))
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
            let Some((element, viewport)) = self.0.get(&frame).copied() else { return Ok(Err(Contact::Missed)) };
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
