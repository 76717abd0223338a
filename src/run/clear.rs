//! Getting the pointer onto a target, and an overlay out of its way, one verified exit at a time.

use super::agent::{Agent, Flow};
use super::driver::Driver;
use crate::browser::{Contact, Gesture, Grip};
use crate::guard::{Blocker, BlockerKind, Busy, Exit, Motive, indicators, is_in_motion};
use crate::page::{NodeId, NodeRef, Point, hash, quote};
use crate::state::{Purpose, Run, Source, Stop};
use crate::task::{Key, Verb};
use crate::timing::*;

/// Its methods say whether they have waited or acted, after which the target must be found again.
#[derive(Default)]
pub struct Clearer {
    /// What came of pointing at the target.
    aim: Option<Contact>,
    covered_since: Option<u32>,
    has_left: bool,
}

impl Clearer {
    pub fn has_aimed(&self) -> bool {
        self.aim.is_some()
    }

    /// Waits for the target to be enabled, and gets past whatever covers it.
    pub async fn reach(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        target: NodeRef<'_>,
        name: &str,
        gesture: fn(Grip) -> Gesture,
    ) -> Flow<bool> {
        if (target.is_disabled() || is_being_replaced(agent, target)) && agent.has_patience() {
            // A consent banner may disable the page without covering it.
            return Ok(
                (agent.waited() > ARRIVING_MS && self.close_banner(agent).await?) || agent.wait_if(|_| true).await?
            );
        }
        if target.is_disabled() {
            return Err(Stop::Unreachable { target: name.into(), why: "stays disabled".into() }.into());
        }
        self.aim(agent, target, name, gesture).await
    }

    pub async fn aim(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        target: NodeRef<'_>,
        name: &str,
        gesture: fn(Grip) -> Gesture,
    ) -> Flow<bool> {
        match self.aim.take() {
            Some(Contact::Made | Contact::Unconfirmed) => return Ok(false),
            Some(Contact::Covered(hit)) => self.uncover(agent, target, hit, name).await?,
            Some(Contact::Refused(reason)) => return Err(Stop::Impossible(reason).into()),
            Some(Contact::Missed) if agent.waited() > agent.task.patience_ms + ARRIVING_MS => {
                let why = "would not stay in view to be acted on".into();
                return Err(Stop::Unreachable { target: name.into(), why }.into());
            }
            Some(Contact::Missed) | None => self.aim = Some(agent.touch(gesture(grip_on(agent, target))).await?),
        }
        Ok(true)
    }

    /// Does one thing about what covers `target`, or stops the run if nothing is left to do.
    pub async fn uncover(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        target: NodeRef<'_>,
        hit: Option<NodeId>,
        name: &str,
    ) -> Flow {
        let (page, covered_for) = (target.page, agent.since(*self.covered_since.get_or_insert(agent.now)));
        let hit = agent.document.needs.cover_of_exit.take().or(hit).and_then(|id| page.get(id));
        let blocker = Blocker::over(page, target, hit);
        if let Some(blocker) = &blocker {
            let is_unread = blocker.has_unread_frame()
                && (!std::mem::replace(&mut agent.document.needs.foreign_frames, true)
                    || covered_for < 3 * ARRIVING_MS);
            // A dialog in which the run has just pressed a button is probably closing.
            let mut around = blocker.content.subtree().chain(blocker.content.ancestors());
            let is_closing = blocker.kind == BlockerKind::Modal
                && covered_for < CLOSING_MS
                && around.any(|node| agent.document.own_layers.last() == Some(&node.id));
            let is_arriving = covered_for < ARRIVING_MS && is_in_motion(page);
            if agent.wait_if(|_| is_unread || is_closing || is_arriving).await? || self.try_exit(agent, blocker).await?
            {
                return Ok(());
            }
        }
        if agent.has_patience() {
            return agent.wait(2 * POLL_MS).await;
        }
        let why = match blocker.map(|blocker| (blocker.kind, blocker.describe())) {
            Some((BlockerKind::Spinner, cover)) => format!("stays behind {cover}"),
            Some((BlockerKind::Consent, cover)) => {
                format!("is behind {cover}, which cannot be refused or closed; set \"consent\" to \"accept\" to agree")
            }
            Some((_, cover)) => format!("is behind {cover}, which has no harmless way out"),
            None => "does not take the pointer".into(),
        };
        Err(Stop::Unreachable { target: name.into(), why }.into())
    }

    /// For a cookie banner or an offer, whether or not it covers anything.
    pub async fn close_banner(&mut self, agent: &mut Agent<'_, impl Driver>) -> Flow<bool> {
        match Blocker::soliciting(&agent.page()) {
            Some(blocker) => self.try_exit(agent, &blocker).await,
            None => Ok(false),
        }
    }

    /// Takes the best exit that has not been tried.
    async fn try_exit(&mut self, agent: &mut Agent<'_, impl Driver>, blocker: &Blocker<'_>) -> Flow<bool> {
        let (overlay, click) = (blocker.describe(), Gesture::click);
        for exit in blocker.exits(agent.task.consent) {
            let (gesture, means) = match exit {
                Exit::Click(node) if node.is_foreign() => (click(Grip::on(node)), "its button".into()),
                Exit::Click(node) => (click(Grip::on(node)), quote(&node.display_name())),
                Exit::Backdrop(sheet) => {
                    (click(Grip { at: Some(Point { x: 0.01, y: 0.5 }), ..Grip::on(sheet) }), "a click beside it".into())
                }
                Exit::Escape => (Gesture::Press { key: Key::named("Escape"), times: 1, within: None }, "Escape".into()),
                Exit::Leave if std::mem::replace(&mut self.has_left, true) => continue,
                Exit::Leave => return agent.touch(Gesture::Leave).await.map(|_| true),
            };
            let button = if let Exit::Click(node) = exit { Some(node.folded()) } else { None };
            let key = hash((blocker.content.id, &overlay, &means, button));
            if !agent.attempt.exits.contains(&key) {
                agent.attempt.exits.push(key);
                agent.record(Verb::Dismiss, format!("{overlay} with {means}"), Source::Recovery)?;
                agent.begin(key, Motive::Aside, Purpose::Dismissal { overlay: blocker.content.id }, None);
                return agent.perform(gesture).await.map(|()| true);
            }
        }
        Ok(false)
    }
}

/// At the planner's own point, if it has given one on this target.
pub fn grip_on(run: &Run, target: NodeRef) -> Grip {
    Grip { at: run.script.point().filter(|(node, _)| *node == target.id).map(|(_, at)| at), ..Grip::on(target) }
}

/// A loading screen that lets clicks through is a cover all the same.
fn is_being_replaced(run: &Run, target: NodeRef) -> bool {
    let is_screen = |up: NodeRef| up.floats() && !up.contains(target) && up.rect.contains(target.bounds().centre());
    indicators(target.page).any(|(sign, busy)| {
        (busy == Busy::Declared && sign.contains(target))
            || (sign.ancestors().take(4).any(is_screen) && run.waited() < LOADING_SCREEN_MS)
    })
}
