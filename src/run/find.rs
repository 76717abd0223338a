//! From a step to the one node that it means: by waiting, hovering, scrolling and trying other tabs.

use super::agent::{Agent, Flow};
use super::candidates::{described, listed, not_found, whereabouts};
use super::clear::Clearer;
use super::driver::Driver;
use super::settle::{is_busy, is_declared_busy, is_filling_in};
use super::sweep::{Stroke, Sweeper, has_unrendered_rows};
use super::tooltips::Tooltips;
use crate::browser::{Gesture, Grip};
use crate::guard::{is_in_motion, risk_of};
use crate::page::{Found, Locator, Match, NodeRef, Observation, Point, Query, Role, Wanted, label_key};
use crate::state::{Run, Stop};
use crate::task::{Verb, placeholders};
use crate::timing::*;

/// A search that keeps moving may take this many times the patience.
const SEARCH_PATIENCE: u32 = 3;

/// Its methods give `None` or `true` when they have waited or acted, and are to be asked again on the new page.
#[derive(Default)]
pub struct Finder {
    sweeper: Sweeper,
    banners: Clearer,
    tooltips: Tooltips,
    has_hovered: bool,
    /// The step's `in` is only a part of what the page shows there.
    pub is_in_part: bool,
}

impl Finder {
    /// With `has_aimed`, the match in hand has had its time to be bettered.
    pub async fn find<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        page: &'p Observation,
        locator: &Locator,
        has_aimed: bool,
    ) -> Flow<Option<NodeRef<'p>>> {
        let is_subject = agent.script.current().is_some_and(|step| agent.text(step.subject()) == locator.name);
        if let Some(icon) = self.tooltips.found(page).filter(|_| is_subject) {
            return Ok(Some(icon));
        }
        let Some(found) =
            locator.find(page).and_then(|found| if is_subject { recognise(agent, found) } else { Some(found) })
        else {
            let goes_on = self.hover_over_record(agent, page, locator).await?
                || (is_subject && agent.waited() > BEFORE_OTHER_TAB_MS && self.read_tooltip(agent, locator).await?)
                || self.seek(agent).await?;
            return match () {
                () if goes_on => Ok(None),
                () if is_subject && wants_control(agent) => Err(Stop::Impossible(format!(
                    "the number of {} has lapsed: it has left the page",
                    locator.describe()
                ))
                .into()),
                () => Err(not_found(locator, page).into()),
            };
        };
        self.is_in_part = if is_subject { found.is_in_part } else { self.is_in_part };
        // Plain text and a partial name are often a stand-in for a control that is still to come.
        let is_weak = found.is_partial || (found.quality == Match::Text && locator.wanted == Wanted::Pointable);
        if is_weak && !has_aimed && self.await_better(agent, locator, found.is_partial).await? {
            return Ok(None);
        }
        let is_prose =
            |node: &NodeRef| !node.style.pointer_cursor && !node.lineage().take(4).any(NodeRef::invites_click);
        if is_subject
            && found.quality == Match::PartOfText
            && !has_aimed
            && found.nodes.iter().all(is_prose)
            && self.read_tooltip(agent, locator).await?
        {
            return Ok(None);
        }
        let may_resolve = |run: &Run| {
            // A page that changes its own address may show the old view until the new one is drawn.
            let has_moved = run.press.as_ref().is_some_and(|press| {
                press.address != page.url
                    && run.document.arrived_at.is_some_and(|at| at < press.at)
                    && run.since(press.at) < ANSWER_MS
            });
            run.waited() < BETTER_MATCH_MS
                || has_moved
                || !run.document.has_seen_all
                || (is_busy(run) && run.has_patience())
        };
        match agent.narrow(found.nodes)[..] {
            [only] => Ok(Some(only)),
            _ if agent.wait_if(may_resolve).await? => Ok(None),
            ref several => {
                let matches = listed(several.iter().map(|node| whereabouts(*node)));
                let candidates = described(several.iter().copied(), locator);
                Err(Stop::Ambiguous { target: locator.describe(), count: several.len(), matches, candidates }.into())
            }
        }
    }

    pub async fn await_better(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        locator: &Locator,
        is_partial: bool,
    ) -> Flow<bool> {
        if agent.wait_if(|run| (is_partial && may_be_bettered(run)) || (is_busy(run) && run.has_patience())).await? {
            return Ok(true);
        }
        if is_partial && is_declared_busy(agent) {
            return Err(Stop::StaysBusy(locator.describe()).into());
        }
        Ok(is_partial && has_time(agent) && self.sweep(agent, has_unrendered_rows).await?)
    }

    /// Gives `false` when there is nowhere left to look and no patience left.
    pub async fn seek(&mut self, agent: &mut Agent<'_, impl Driver>) -> Flow<bool> {
        let is_moving = self.sweeper.is_moving() && has_time(agent);
        if !agent.has_patience() && !is_moving && agent.document.has_seen_all {
            return Ok(false);
        }
        if agent.wait_if(|run| run.waited() < APPEARING_MS || (is_declared_busy(run) && !is_moving)).await?
            || self.sweep(agent, |_| true).await?
            || self.banners.close_banner(agent).await?
        {
            return Ok(true);
        }
        try_other_tab(agent).await?;
        agent.wait(2 * POLL_MS).await.map(|()| true)
    }

    /// Once scrolling and the other tabs have brought nothing.
    async fn read_tooltip(&mut self, agent: &mut Agent<'_, impl Driver>, locator: &Locator) -> Flow<bool> {
        let may_be_icon = locator.wanted == Wanted::Pointable && matches!(locator.query, Query::Name(_));
        let has_looked = !self.sweeper.is_moving() && agent.attempt.tab_switches + 1 >= agent.document.tabs;
        Ok(may_be_icon && has_looked && !is_declared_busy(agent) && self.tooltips.read_next(agent, locator).await?)
    }

    /// Many lists show a row's buttons only while the pointer is over it.
    async fn hover_over_record(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        page: &Observation,
        locator: &Locator,
    ) -> Flow<bool> {
        let record =
            locator.within.as_ref().and_then(|text| page.find(&Query::Name(text.clone()), Wanted::Pointable, None));
        match record.as_ref().map(|found| &found.nodes[..]) {
            Some([only]) if !std::mem::replace(&mut self.has_hovered, true) => {
                agent.touch(Gesture::Point(Grip::on(*only))).await.map(|_| true)
            }
            _ => Ok(false),
        }
    }

    async fn sweep(&mut self, agent: &mut Agent<'_, impl Driver>, is_worth_it: fn(NodeRef) -> bool) -> Flow<bool> {
        let now = agent.now;
        match self.sweeper.next(&agent.page(), now, agent.traffic.open_read(false).is_some(), is_worth_it) {
            Stroke::Done => Ok(false),
            Stroke::Rest => agent.wait_if(|_| true).await,
            Stroke::Scroll(node, y) => {
                agent.traffic.input(now);
                agent.touch(Gesture::Scroll { node, by: Point { x: 0.0, y } }).await.map(|_| true)
            }
        }
    }
}

/// Once this one has had its time.
pub async fn try_other_tab(agent: &mut Agent<'_, impl Driver>) -> Flow {
    let is_time = agent.waited() >= BEFORE_OTHER_TAB_MS.min(agent.task.patience_ms / 2);
    if is_time && agent.attempt.tab_switches < agent.document.tabs && agent.document.tabs > 1 {
        agent.attempt.tab_switches += 1;
        agent.renew_patience();
        agent.save().await?;
        agent.driver.switch_tab().await?;
    }
    Ok(())
}

fn may_be_bettered(run: &Run) -> bool {
    run.may_act_within(run.attempt.since, BETTER_MATCH_MS)
        || (run.waited() < BETTER_MATCH_MS
            && (!run.document.has_seen_all || is_filling_in(run) || is_in_motion(&run.page())))
}

fn has_time(run: &Run) -> bool {
    run.waited() < SEARCH_PATIENCE * run.task.patience_ms
}

fn wants_control(run: &Run) -> bool {
    run.script.cue().is_some_and(|cue| cue.is_control)
        && run.script.current().is_some_and(|it| it.verb() == Verb::Click)
}

/// Keeps only the matches that are what the planner or the macro saw, and not merely like it.
fn recognise<'a>(run: &Run, mut found: Found<'a>) -> Option<Found<'a>> {
    if wants_control(run) {
        found.nodes.retain(|node| node.lineage().any(|up| up.is_control() || up.labelled_control().is_some()));
        return (!found.nodes.is_empty()).then_some(found);
    }
    let Some((seen, step)) = run.remembered().zip(run.script.current()) else { return Some(found) };
    let key = |template: &String| label_key(&run.text(template));
    // A match that was whole takes no less: "Mary Ann Lee" is not "Ann Lee".
    let has_parameter = |template: &str| placeholders(template).next().is_some();
    if found.is_in_part && !seen.in_part && step.within.as_deref().is_some_and(has_parameter) {
        return None;
    }
    let is_sure = found.quality > Match::PartOfName || (has_parameter(step.subject()) && seen.name.is_some());
    let page = found.nodes[0].page;
    let is_elsewhere = |node: &NodeRef| {
        let under = seen.under.as_ref().map(key);
        let still_has_it =
            page.nodes().any(|heading| heading.role() == Role::Heading && Some(label_key(heading.text())) == under);
        still_has_it && node.heading().map(|heading| label_key(&heading)) != under
    };
    let is_kind = |node: &NodeRef| {
        seen.role
            .as_deref()
            .and_then(Role::parse)
            .is_none_or(|role| role.is_field() == node.role().is_field() || !node.is_control())
    };
    found.nodes.retain(|node| {
        is_kind(node) && (is_sure || seen.name.as_ref().map(key) == Some(label_key(&node.display_name())))
    });
    // Under another heading it will do only if it is the one match, and harmless.
    if found.nodes.iter().any(|node| !is_elsewhere(node)) || found.nodes.iter().any(|node| risk_of(*node).is_some()) {
        found.nodes.retain(|node| !is_elsewhere(node));
    }
    (!found.nodes.is_empty()).then_some(found)
}
