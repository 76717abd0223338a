//! The top frame's view of the others: their snapshots joined to its own, and their points mapped into its viewport.

use super::worker::Worker;
use super::{frame, snapshot};
use crate::browser::{Contact, Halt, LookOptions};
use crate::page::{Map, NodeId, Point, Rect, Snapshot};
use crate::protocol::page::{FrameCall, FrameInfo, FrameReply, PageCall};

/// For each frame in the last look: its element, and its own viewport.
#[derive(Default)]
pub struct Frames(Map<u32, (NodeId, Rect)>);

pub async fn ask(worker: &Worker, frame: u32, call: FrameCall) -> Result<FrameReply, Halt> {
    match frame {
        0 => Ok(frame::answer(call).await),
        _ => worker.call(PageCall::Frame { frame, call }).await,
    }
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
        let shows_frame = |page: &Snapshot, parent| {
            page.nodes.iter().any(|node| {
                node.id.frame == parent && node.window.is_some_and(|(drawn, _)| drawn.is_big_enough_to_see())
            })
        };
        if !shows_frame(&page, 0) {
            return Ok((page, foreign));
        }
        for FrameInfo { id, parent, is_listed } in worker.call::<Vec<FrameInfo>>(PageCall::Frames).await? {
            let is_foreign = !is_listed || foreign.contains(&parent);
            if (is_foreign && !options.foreign_frames) || !shows_frame(&page, parent) {
                continue;
            }
            let call = FrameCall::Snapshot {
                frame: id,
                selectors: options.selectors.clone(),
                is_thorough: options.is_thorough,
            };
            if let FrameReply::Snapshot(frame) = ask(worker, id, call).await?
                && let Some(viewport) = frame.nodes.first().map(|document| document.rect)
                && let Some(element) = page.adopt(parent, *frame)
            {
                self.0.insert(id, (element, viewport));
                foreign.extend(is_foreign.then_some(id));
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
