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
            if let Some(end) = end {
                at = self.pull(frame, start, &[end]).await?;
            }
        }
        self.pointer = Some(at);
        self.input(frame, Input::Release(at)).await?;
        Ok(if end.is_some() { held } else { Contact::Refused("the place to drag to cannot be reached".into()) })
    }

    pub async fn stroke(&mut self, from: Grip, path: &[Point]) -> Result<Contact, Halt> {
        let frame = from.node.frame;
        let mut at = match self.point_at(from).await? {
            Ok(start) => start,
            Err(contact) => return Ok(contact),
        };
        let held = self.guarded(frame, InputGuard::Pointer(from), Input::Hold(at)).await?;
        if matches!(held, Contact::Made | Contact::Unconfirmed) {
            dom::sleep(DRAG_PAUSE_MS).await;
            let stops: Vec<_> = path.iter().map(|by| Point { x: at.x + by.x, y: at.y + by.y }).collect();
            at = self.pull(frame, at, &stops).await?;
        }
        self.pointer = Some(at);
        self.input(frame, Input::Release(at)).await.map(|_| held)
    }

    /// Moves the held pointer through the stops, and rests it on the last, which it gives.
    async fn pull(&mut self, frame: u32, mut from: Point, stops: &[Point]) -> Result<Point, Halt> {
        for &to in stops {
            for part in (1..=DRAG_STRIDES).map(|stride| stride as f32 / DRAG_STRIDES as f32) {
                let at = Point { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
                self.input(frame, Input::Pull(at)).await?;
                dom::sleep(if part < 1.0 { 10 } else { 0 }).await;
            }
            from = to;
        }
        dom::sleep(DRAG_PAUSE_MS).await;
        self.input(frame, Input::Pull(from)).await?;
        dom::sleep(DRAG_PAUSE_MS).await;
        Ok(from)
    }
}
