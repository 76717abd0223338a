//! Did the page change because of the action, or by itself?
//!
//! What the page does while it handles the input event, or after a request that the action sent, is the action's
//! doing. Anything else could be a timer of the page's own, so it counts only once its region has stayed still:
//! a clock, a carousel or a feed goes on changing, and is then known as restless. An item that comes with a poll's
//! answer never counts, since a feed may rest for any time.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::change::{Aspect, Change, State};
use crate::page::{Map, NodeId, NodeRef, Observation, Position, Role, Set};
use crate::timing::*;

const CHANGES_OF_A_RESTLESS_REGION: u32 = 3;

const MOST_NOVELTIES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    StateChanged,
    NoChange,
    Error,
}

/// What the run has learned by watching one document.
#[derive(Default)]
pub struct ChangeTracker {
    latest: Option<Rc<State>>,
    activity: Map<u64, Activity>,
    restless: Set<u64>,
    /// Regions that have answered to an action before.
    responsive: Set<u64>,
    /// When something last changed that is not restless.
    pub changed_at: u32,
}

#[derive(Clone, Copy, Default)]
struct Activity {
    count: u32,
    last_at: u32,
}

impl ChangeTracker {
    /// Takes in a look. `is_prompted` says that the agent, or an answer that it waited for, may have moved the page.
    pub fn see(&mut self, page: Rc<Observation>, now: u32, is_prompted: bool) -> Rc<State> {
        if let Some(same) = self.latest.as_ref().filter(|latest| Rc::ptr_eq(&latest.page, &page)) {
            return same.clone();
        }
        let state = Rc::new(State::of(page));
        let Some(earlier) = self.latest.replace(state.clone()) else { return state };
        let reactions = state.page.reactions.iter().copied().collect();
        for change in state.changes_since(&earlier) {
            let is_reaction = change.is_under(&reactions);
            let activity = self.activity.entry(change.region).or_default();
            if change.is_clock_tick() && !is_reaction {
                activity.count = CHANGES_OF_A_RESTLESS_REGION;
            } else if !is_prompted && !is_reaction && (activity.count == 0 || now - activity.last_at >= ONE_CHANGE_MS) {
                activity.count += 1;
                activity.last_at = now;
            }
            if activity.count >= CHANGES_OF_A_RESTLESS_REGION {
                self.restless.insert(change.region);
            }
            if change.aspect != Aspect::Look && (is_reaction || activity.count < CHANGES_OF_A_RESTLESS_REGION) {
                self.changed_at = now;
            }
        }
        state
    }

    /// The first few rows, phrases and controls that `state` shows and `before` did not: those in a dialog, then the rest.
    /// That the `filled` fields hold new values is no news.
    pub fn novelties<'a>(&self, before: &'a State, state: &'a State, filled: &[NodeId]) -> Vec<NodeRef<'a>> {
        let changes = state.changes_since(before);
        let is_news = |change: &&Change| {
            let is_typed = change.before.is_some() && filled.contains(&change.node().id);
            change.aspect != Aspect::Look && !is_typed && !self.is_restless(change.region)
        };
        let mut changes: Vec<&Change> = changes.iter().filter(is_news).filter(|it| it.after.is_some()).collect();
        let floats =
            |node: NodeRef| node.lineage().any(|up| up.role() == Role::Dialog || up.style.position == Position::Fixed);
        changes.sort_by_cached_key(|change| (!floats(change.node()), change.node().index));
        let (mut lines, mut seen) = (Vec::new(), None::<NodeRef>);
        for change in changes.into_iter().take(MOST_NOVELTIES) {
            let node = change.node();
            if seen.is_some_and(|line| line.contains(node)) {
                continue;
            }
            let record = node.lineage().take(8).take_while(|up| up.text().len() < 200).find(|up| up.is_record());
            let line = *seen.insert(record.or(node.control()).unwrap_or(node.phrase()));
            // The rows after one that came or went have only moved.
            let has_moved = record.is_some()
                && change.aspect != Aspect::Value
                && before.page.occurrences(line.folded()).next().is_some();
            if has_moved {
                continue;
            }
            lines.retain(|inner| !line.contains(*inner));
            lines.push(line);
        }
        lines
    }

    fn is_restless(&self, region: u64) -> bool {
        self.restless.contains(&region)
    }

    /// Equal for states that a person would call the same.
    pub fn digest(&self, state: &State) -> u64 {
        state.digest(&self.restless)
    }
}

/// The judging of one action.
pub struct Comparison {
    pub before: Rc<State>,
    target: Set<NodeId>,
    started_at: u32,
    /// What the action surely did.
    effect: Option<String>,
    doubts: Map<u64, Doubt>,
}

struct Doubt {
    description: String,
    seen_at: u32,
    came: bool,
    went: bool,
    is_look: bool,
    is_item: bool,
    is_polled: bool,
}

/// What else happened before a look.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// The action sent a request, or what it should bring has come: whatever is not restless counts at once.
    Trusted,
    /// A poll has just been answered.
    Polled,
    Quiet,
}

impl Comparison {
    pub fn new(before: Rc<State>, target: Option<NodeRef>, now: u32) -> Self {
        let target = target.map(|node| node.control().unwrap_or(node).id).into_iter().collect();
        Self { before, target, started_at: now, effect: None, doubts: Map::default() }
    }

    pub fn weigh(&mut self, state: &State, tracker: &mut ChangeTracker, now: u32, setting: Setting) {
        let trusts_all = setting == Setting::Trusted;
        let reactions = state.page.reactions.iter().copied().collect();
        let changes = state.changes_since(&self.before);
        let is_sure = |change: &&Change| {
            let is_likely = || {
                let opens_layer =
                    || change.before.is_none() && change.node().is_control() && change.node().layer().is_some();
                let is_responsive = setting != Setting::Polled && tracker.responsive.contains(&change.region);
                let is_expected = trusts_all || is_responsive || change.is_under(&self.target);
                is_expected
                    || (change.aspect == Aspect::Value && change.before.is_some() && change.after.is_some())
                    || opens_layer()
            };
            let is_calm = || !tracker.is_restless(change.region) && (trusts_all || !change.is_aside());
            change.aspect != Aspect::Look && (change.is_under(&reactions) || (is_calm() && is_likely()))
        };
        let sure: Vec<&Change> = changes.iter().filter(is_sure).take(2).collect();
        let mut effects: Vec<String> = sure.iter().map(|change| change.describe()).collect();
        // A link to "#" leads nowhere; all it does is scroll to the top.
        let is_at_nowhere = state.page.url.ends_with('#');
        if state.page.url.trim_end_matches('#') != self.before.page.url.trim_end_matches('#') {
            effects.insert(0, format!("the address became {}", state.page.url));
        }
        effects.dedup();
        if !effects.is_empty() {
            // These were not its own doing. A long run would otherwise add up the times that the page was slow to show an answer.
            for change in sure.iter().filter(|_| trusts_all && self.effect.is_none()) {
                tracker
                    .activity
                    .entry(change.region)
                    .and_modify(|activity| activity.count = activity.count.saturating_sub(1));
            }
            self.effect = Some(effects.join("; "));
            return;
        }
        let regions: Set<u64> = changes.iter().map(|change| change.region).collect();
        self.doubts.retain(|region, doubt| !doubt.is_look || regions.contains(region));
        let is_doubtful = |change: &&Change| {
            !(tracker.is_restless(change.region) || change.is_aside() || (is_at_nowhere && change.node().index == 0))
        };
        for change in changes.iter().filter(is_doubtful) {
            let is_look = change.aspect == Aspect::Look;
            let doubt = self.doubts.entry(change.region).or_insert_with(|| Doubt {
                description: change.describe(),
                seen_at: now,
                came: false,
                went: false,
                is_look,
                is_item: change.is_in_item(),
                is_polled: setting == Setting::Polled,
            });
            doubt.came |= change.after.is_some();
            doubt.went |= change.before.is_some();
        }
        self.doubts.retain(|region, _| !tracker.is_restless(*region));
        if let Some((region, doubt)) =
            self.doubts.iter().find(|(region, doubt)| self.has_stayed(**region, doubt, tracker, now))
        {
            tracker.responsive.insert(*region);
            self.effect.get_or_insert_with(|| doubt.description.clone());
        }
    }

    fn has_stayed(&self, region: u64, doubt: &Doubt, tracker: &ChangeTracker, now: u32) -> bool {
        let activity = tracker.activity.get(&region).copied().unwrap_or_default();
        let is_soon = doubt.seen_at - self.started_at <= HANDLER_MS && activity.count <= 1 && !doubt.is_polled;
        let is_reaction = activity.count == 0;
        let needed = match doubt.is_look {
            true if is_reaction || is_soon => STILL_LOOK_MS,
            _ if doubt.is_polled && doubt.is_item => return false,
            _ if (doubt.came && doubt.went || doubt.is_item || doubt.is_polled) && !is_soon => ROUND_MS,
            _ => STILL_CONTENT_MS,
        };
        now - doubt.seen_at.max(activity.last_at) >= needed
    }

    pub fn effect(&self) -> Option<&str> {
        self.effect.as_deref()
    }

    /// Something changed that may yet prove to be the action's doing.
    pub fn is_in_doubt(&self) -> bool {
        self.effect.is_none() && !self.doubts.is_empty()
    }
}
