//! The life of a click. Scroll until a point hit-tests to the target, in its frame and in each around it. Move the
//! pointer there, and test again, since hovering opens things and animations move them. Arm a guard, which tests
//! once more as the press arrives and swallows it if it would meet anything else. Press, release, and ask the guard.

use super::driver::PageDriver;
use super::frames::ask;
use crate::browser::{Contact, Grip, Halt};
use crate::hosts::content_script::frame::{dom, registry};
use crate::page::Point;
use crate::protocol::page::{FrameCall, FrameReply, Input, InputGuard, Scroll};

/// How often the pointer follows a moving target. One that never comes to rest is clicked as it moves.
const MOST_CHASES: u32 = 40;
const DRAG_STRIDES: u32 = 10;
/// Sortable lists often want the pointer held, or resting over the place, for a moment.
const DRAG_PAUSE_MS: u32 = 250;

type Aimed = Result<Result<Point, Contact>, Halt>;

impl PageDriver {
    pub async fn aim(&self, grip: Grip, scroll: Scroll) -> Aimed {
        match ask(&self.worker, grip.node.frame, FrameCall::Aim { grip, scroll }).await? {
            FrameReply::Point(point) => {
                self.frames.lift_point(&self.worker, grip.node.frame, point, scroll != Scroll::ToShow).await
            }
            other => Ok(Err(other.contact())),
        }
    }

    pub async fn move_to(&mut self, frame: u32, point: Point) -> Result<(), Halt> {
        self.pointer = Some(point);
        self.input(frame, Input::Move(point)).await.map(drop)
    }

    pub async fn point_at(&mut self, grip: Grip) -> Aimed {
        let mut aimed = self.aim(grip, Scroll::IfNeeded).await?;
        for _ in 0..MOST_CHASES {
            match (&aimed, self.pointer) {
                (Ok(point), Some(pointer)) if (point.x - pointer.x).hypot(point.y - pointer.y) < 1.5 => break,
                (Ok(point), _) => self.move_to(grip.node.frame, *point).await?,
                (Err(_), _) => break,
            }
            aimed = self.aim(grip, Scroll::Never).await?;
        }
        Ok(aimed)
    }

    pub async fn click(&mut self, grip: Grip, input: impl FnOnce(Point) -> Input) -> Result<Contact, Halt> {
        match self.point_at(grip).await? {
            Ok(at) => self.guarded(grip.node.frame, InputGuard::Pointer(grip), input(at)).await,
            Err(contact) => Ok(contact),
        }
    }

    pub async fn guarded(&mut self, frame: u32, guard: InputGuard, input: Input) -> Result<Contact, Halt> {
        let armed = ask(&self.worker, frame, FrameCall::Arm(guard)).await?.contact();
        if armed != Contact::Made {
            return Ok(armed);
        }
        let sent = self.input(frame, input).await;
        let seen = ask(&self.worker, frame, FrameCall::Disarm).await?.contact();
        Ok(match (sent?, seen) {
            (Contact::Made, seen) | (Contact::Unconfirmed, seen @ (Contact::Covered(_) | Contact::Missed)) => seen,
            (sent, _) => sent,
        })
    }

    pub async fn drag(&mut self, from: Grip, to: Grip) -> Result<Contact, Halt> {
        let frame = from.node.frame;
        if let Err(contact @ Contact::Missed) = self.aim(to, Scroll::IfNeeded).await? {
            return Ok(contact);
        }
        let start = match self.point_at(from).await? {
            Ok(start) => start,
            Err(contact) => return Ok(contact),
        };
        // Where the destination is before things begin to make way, if both are in view.
        let mut end = self.aim(to, Scroll::Never).await?.ok();
        end = end.or_else(|| {
            to.at
                .zip(registry::seen(to.node).filter(|_| to.node.frame == 0))
                .map(|(at, seen)| seen.facts.rect.at(at.x, at.y))
        });
        let held = self.guarded(frame, InputGuard::Pointer(from), Input::Hold(start)).await?;
        let mut at = start;
        if matches!(held, Contact::Made | Contact::Unconfirmed) {
            dom::sleep(DRAG_PAUSE_MS).await;
            if end.is_none() {
                self.input(frame, Input::Pull(Point { x: start.x + 8.0, y: start.y + 8.0 })).await?;
                end = self.aim(to, Scroll::IfNeeded).await?.ok();
            }
            for stride in (1..=DRAG_STRIDES).chain([DRAG_STRIDES]).filter(|_| end.is_some()) {
                let (end, part) = (end.unwrap_or(start), stride as f32 / DRAG_STRIDES as f32);
                at = Point { x: start.x + (end.x - start.x) * part, y: start.y + (end.y - start.y) * part };
                self.input(frame, Input::Pull(at)).await?;
                dom::sleep(if stride == DRAG_STRIDES { DRAG_PAUSE_MS } else { 10 }).await;
            }
        }
        self.pointer = Some(at);
        self.input(frame, Input::Release(at)).await?;
        Ok(if end.is_some() { held } else { Contact::Refused("the place to drag to cannot be reached".into()) })
    }
}
