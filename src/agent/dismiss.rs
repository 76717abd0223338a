//! Getting an overlay out of the way, one verified exit at a time.

use super::flight::Purpose;
use super::run::{Flow, POLL_MS};
use super::{Contact, Gesture, Grip, Need, Run, Source, Status};
use crate::guard::{Blocker, BlockerKind, Cause, Exit, Motive, is_in_motion};
use crate::observation::{NodeId, NodeRef, Observation, Point, hash, quote};
use crate::task::Key;

/// A cover gets this long to finish arriving, or to go by itself, before anything is done about it.
const ARRIVING_MS: u32 = 1000;
/// The same for a dialog in which the run has just pressed a button: it is probably closing.
const CLOSING_MS: u32 = 1500;

#[derive(Default)]
pub(super) struct Clearing {
    pub reads_frames: bool,
    covered_since: Option<u32>,
    /// What lay over the exit that was tried last.
    pub cover_of_exit: Option<NodeId>,
    has_left: bool,
}

impl Run {
    /// Deals with what covers `target`. Returns `Ok` when it is worth aiming again.
    pub(super) fn clear(&mut self, target: NodeRef, hit: Option<NodeId>, name: &str) -> Flow {
        let page = target.page;
        let clearing = &mut self.visit.approach.clearing;
        let covered_for = self.now - *clearing.covered_since.get_or_insert(self.now);
        let hit = clearing.cover_of_exit.take().or(hit).and_then(|id| page.get(id));
        let blocker = Blocker::over(page, target, hit);
        if let Some(blocker) = &blocker {
            let clearing = &mut self.visit.approach.clearing;
            if blocker.has_unread_frame()
                && (!std::mem::replace(&mut clearing.reads_frames, true) || covered_for < 3 * ARRIVING_MS)
            {
                return Err(Need::Wait(POLL_MS));
            }
            let is_closing = blocker
                .content
                .subtree()
                .chain(blocker.content.ancestors())
                .any(|node| self.visit.own_layers.last() == Some(&node.id));
            let is_closing = is_closing && blocker.kind == BlockerKind::Modal && covered_for < CLOSING_MS;
            if is_closing || (is_in_motion(page) && covered_for < ARRIVING_MS) {
                return Err(Need::Wait(POLL_MS));
            }
            self.try_exit(blocker)?;
        }
        if self.has_patience() {
            return Err(Need::Wait(2 * POLL_MS));
        }
        let reason = match blocker {
            Some(blocker) if blocker.kind == BlockerKind::Spinner => {
                format!("{name} stays behind {}", blocker.describe())
            }
            Some(blocker) if blocker.kind == BlockerKind::Consent => {
                format!(
                    "{name} is behind {}, which cannot be refused or closed; set \"consent\" to \"accept\" to agree",
                    blocker.describe()
                )
            }
            Some(blocker) => format!("{name} is behind {}, which has no harmless way out", blocker.describe()),
            None => format!("{name} does not take the pointer"),
        };
        Err(self.stop(Status::Blocked, reason))
    }

    /// A consent banner may disable the page without covering it.
    pub(super) fn clear_solicitation(&mut self, page: &Observation) -> Flow {
        match Blocker::soliciting(page) {
            Some(blocker) if self.waited() > ARRIVING_MS => self.try_exit(&blocker),
            _ => Ok(()),
        }
    }

    /// Takes the best exit that has not been tried. Returns `Ok` when none is left.
    pub(super) fn try_exit(&mut self, blocker: &Blocker) -> Flow {
        let overlay = blocker.describe();
        for exit in blocker.exits(self.task.consent) {
            let (gesture, means) = match exit {
                Exit::Click(node) if node.is_foreign() => {
                    (Gesture::Click { grip: Grip::on(node), count: 1 }, "its button".into())
                }
                Exit::Click(node) => (Gesture::Click { grip: Grip::on(node), count: 1 }, quote(&node.display_name())),
                Exit::Backdrop(sheet) => {
                    let grip = Grip { at: Some(Point { x: 0.01, y: 0.5 }), ..Grip::on(sheet) };
                    (Gesture::Click { grip, count: 1 }, "a click beside it".into())
                }
                Exit::Escape => (Gesture::Press { key: Key::named("Escape"), times: 1, within: None }, "Escape".into()),
                Exit::Leave if std::mem::replace(&mut self.visit.approach.clearing.has_left, true) => continue,
                Exit::Leave => return Err(self.stir(Gesture::Leave)),
            };
            let button = if let Exit::Click(node) = exit { Some(node.folded()) } else { None };
            let key = hash((blocker.content.id, &overlay, &means, button));
            if self.attempt.exits.contains(&key) {
                continue;
            }
            self.attempt.exits.push(key);
            let number = self.record("dismiss", format!("{overlay} with {means}"), Source::Recovery)?;
            self.take_off(
                Cause { step: number, deed: key, motive: Motive::Aside },
                Purpose::Dismissal { overlay: blocker.content.id },
                None,
            );
            return Err(Need::Gesture(gesture));
        }
        Ok(())
    }

    /// An exit that something else covered was not tried after all; what covers it comes first.
    pub(super) fn retract_exit(&mut self, contact: &Contact) {
        self.attempt.misses += 1;
        if self.attempt.misses < 6 {
            self.attempt.exits.pop();
        }
        if let Contact::Covered(cover) = contact {
            self.visit.approach.clearing.cover_of_exit = *cover;
        }
    }
}
