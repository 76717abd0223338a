//! Icons that say what they are only in a tooltip, which a person finds by resting the pointer on each.

use super::agent::{Agent, Flow};
use super::driver::Driver;
use crate::browser::{Contact, Gesture, Grip};
use crate::page::{Locator, NodeId, NodeRef, Observation, has_phrase, label_key};
use crate::timing::*;

const MOST_ICONS: usize = 40;
/// How far from its icon a tooltip stands, in pixels.
const GAP: f32 = 40.0;

#[derive(Default)]
pub struct Tooltips {
    tried: Vec<NodeId>,
    found: Option<NodeId>,
}

impl Tooltips {
    pub fn found<'p>(&self, page: &'p Observation) -> Option<NodeRef<'p>> {
        page.get(self.found?).filter(|icon| icon.is_visible())
    }

    /// Reads the next icon's tooltip. Gives `false` when there is none left.
    pub async fn read_next(&mut self, agent: &mut Agent<'_, impl Driver>, locator: &Locator) -> Flow<bool> {
        let (before, key) = (agent.page(), label_key(&locator.name));
        let mut icons = before.icons(locator.within.as_deref());
        icons.retain(|icon| !self.tried.contains(&icon.id) && self.tried.len() < MOST_ICONS);
        let seen = agent.remembered().and_then(|seen| seen.name.clone());
        let unlikeliness = |icon: &NodeRef| {
            let is_hinted = Some(icon.display_name()) == seen || key.split(' ').any(|it| has_phrase(&icon.clues(), it));
            let was_other = agent.document.tooltips.get(&icon.id).is_some_and(|name| *name != key);
            (was_other, icon.layer().is_none(), !is_hinted, !agent.document.is_fresh(*icon))
        };
        let Some(icon) = icons.into_iter().min_by_key(unlikeliness) else {
            return Ok(false);
        };
        self.tried.push(icon.id);
        let (contact, began_at) = (agent.touch(Gesture::Point(Grip::on(icon))).await?, agent.now);
        while contact == Contact::Made && agent.since(began_at) < TOOLTIP_MS {
            let page = agent.page();
            let place = page.get(icon.id).unwrap_or(icon).bounds();
            let is_new = |text: &NodeRef| before.get(text.id).is_none_or(|old| old.text() != text.text());
            let is_tip = |text: &NodeRef| text.bounds().distance(place) < GAP && text.ancestors().any(NodeRef::floats);
            if let Some(tip) = page.root().texts().filter(is_tip).find(is_new) {
                // Its keyboard shortcut may follow.
                let name = label_key(tip.text().split(" (").next().unwrap_or_default());
                self.found = Some(icon.id).filter(|_| name == key);
                agent.document.tooltips.insert(icon.id, name);
                break;
            }
            agent.wait(POLL_MS).await?;
        }
        Ok(true)
    }
}
