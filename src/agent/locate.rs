//! From a step to the one node that it means, or to why there is none.

use std::cmp::Reverse;

use super::run::{Flow, POLL_MS};
use super::{Gesture, Grip, Need, Run, Status};
use crate::observation::{Found, Match, NodeRef, Observation, Query, Role, Wanted, label_key, quote};
use crate::task::{Action, Step};

/// A better match, or the end of a tie, may be a moment away.
const GRACE_MS: u32 = 400;
const MOST_CANDIDATES: usize = 5;

#[derive(Clone, Debug)]
pub struct Locator {
    pub query: Query,
    pub wanted: Wanted,
    pub within: Option<String>,
    /// As the trace shows it.
    pub name: String,
    template: String,
}

impl Locator {
    pub fn find<'a>(&self, page: &'a Observation) -> Option<Found<'a>> {
        page.find(&self.query, self.wanted, self.within.as_deref())
    }

    pub fn describe(&self) -> String {
        let within = self.within.as_deref().map(|text| format!(" in {}", quote(text)));
        quote(&self.name) + &within.unwrap_or_default()
    }
}

impl Run {
    pub(super) fn locator(&self, template: &str, within: Option<&str>, wanted: Wanted) -> Locator {
        let name = self.task.render(template).to_string();
        // Decided by the template, so that no parameter can turn a name into a selector.
        let pin = self
            .script
            .cue()
            .and_then(|cue| cue.pin)
            .filter(|_| self.script.current().is_some_and(|step| step.subject() == template));
        let query = match (pin, template.strip_prefix("css=")) {
            (Some((node, _)), _) => Query::Node(node),
            (_, Some(selector)) => Query::Selector(self.task.render_selector(selector)),
            _ => Query::Name(name.clone()),
        };
        Locator {
            query,
            wanted,
            within: within.map(|text| self.task.render(text).to_string()),
            name,
            template: template.into(),
        }
    }

    pub(super) fn selectors_of(&self, step: &Step) -> Vec<String> {
        let destination = match &step.action {
            Action::Drag { to, .. } => Some(to.as_str()),
            _ => None,
        };
        let names = [step.subject()].into_iter().chain(destination);
        names.filter_map(|name| name.strip_prefix("css=")).map(|selector| self.task.render_selector(selector)).collect()
    }

    /// The step as the trace names it.
    pub(super) fn target_of(&self, step: &Step) -> String {
        let render = |template: &str| self.task.render(template).to_string();
        let mut target = render(step.subject());
        if let Action::Drag { to, .. } = &step.action {
            target += &format!(" to {}", render(to));
        }
        target + &step.within.as_deref().map(|text| format!(" in {}", render(text))).unwrap_or_default()
    }

    pub(super) fn locate<'a>(&mut self, locator: &Locator, page: &'a Observation) -> Flow<NodeRef<'a>> {
        let Some(found) = locator.find(page).and_then(|found| self.recognise(found, &locator.template)) else {
            self.hover_over_record(locator, page)?;
            self.seek(page)?;
            return Err(self.stop(Status::Blocked, missing(locator, page)));
        };
        if self.script.current().is_some_and(|step| step.subject() == locator.template) {
            self.visit.approach.is_in_part = found.is_in_part;
        }
        // Plain text and a partial name are often a stand-in for a control that is still to come.
        if found.is_partial || (found.quality == Match::Text && locator.wanted == Wanted::Pointable) {
            self.await_better(page, found.is_partial, locator)?;
        }
        match self.narrow(found.nodes)[..] {
            [only] => Ok(only),
            _ if self.waited() < GRACE_MS
                || !self.visit.has_seen_all
                || (self.is_busy(page) && self.has_patience()) =>
            {
                Err(Need::Wait(POLL_MS))
            }
            ref several => {
                let reason = format!(
                    "{} matches {} things equally well: {}; add \"in\" to say which",
                    locator.describe(),
                    several.len(),
                    listed(several.iter().map(|node| whereabouts(*node)))
                );
                Err(self.stop(Status::Blocked, reason))
            }
        }
    }

    /// Many lists show a row's buttons only while the pointer is over it.
    fn hover_over_record(&mut self, locator: &Locator, page: &Observation) -> Flow {
        let record =
            locator.within.as_ref().and_then(|text| page.find(&Query::Name(text.clone()), Wanted::Pointable, None));
        match record.as_ref().map(|found| &found.nodes[..]) {
            Some([only]) if !std::mem::replace(&mut self.visit.approach.has_hovered, true) => {
                Err(self.stir(Gesture::Point(Grip::on(*only))))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn await_better(&mut self, page: &Observation, is_partial: bool, locator: &Locator) -> Flow {
        if self.visit.approach.aim.is_some() {
            return Ok(());
        }
        if (is_partial && self.waited() < GRACE_MS) || (self.is_busy(page) && self.has_patience()) {
            return Err(Need::Wait(POLL_MS));
        }
        if is_partial && self.is_declared_busy(page) {
            let reason = format!("the page stayed busy, and has only a partial match for {}", locator.describe());
            return Err(self.stop(Status::Blocked, reason));
        }
        if is_partial { self.search_unrendered(page) } else { Ok(()) }
    }

    /// Breaks a tie only where a person would not hesitate.
    pub(super) fn narrow<'a>(&self, mut nodes: Vec<NodeRef<'a>>) -> Vec<NodeRef<'a>> {
        if nodes.len() < 2 {
            return nodes;
        }
        let is_wanted = |node: NodeRef| !node.layer().is_some_and(NodeRef::is_solicitation);
        let is_in_own_layer = |node: NodeRef| node.layer().is_some_and(|layer| self.is_own_layer(layer, node));
        let is_reachable = |node: NodeRef| !node.lineage().any(|up| up.has("inert") || up.is("aria-hidden", "true"));
        let last_field = self.filled.last().and_then(|filled| nodes[0].page.get(filled.node?));
        let submits_last_field =
            |node: NodeRef| node.submits_form() && last_field.is_some_and(|field| field.form() == node.form());
        let preferences: [&dyn Fn(NodeRef) -> bool; 4] =
            [&is_wanted, &is_in_own_layer, &is_reachable, &submits_last_field];
        for prefers in preferences {
            if nodes.iter().any(|node| prefers(*node)) {
                nodes.retain(|node| prefers(*node));
            }
        }
        nodes
    }

    /// A dialog or menu that the last step brought up, or that the run has already worked in.
    pub(super) fn is_own_layer(&self, layer: NodeRef, holding: NodeRef) -> bool {
        self.visit.own_layers.contains(&layer.id) || (self.is_fresh(holding) && self.is_fresh(layer))
    }

    /// Whether the node has come into sight since before the last step.
    pub(super) fn is_fresh(&self, node: NodeRef) -> bool {
        self.visit.previous.as_ref().is_some_and(|before| {
            !before
                .get(node.id)
                .is_some_and(|old| old.surface().is_some() && old.text().is_empty() == node.text().is_empty())
        })
    }
}

/// The first few, with how many more there are.
pub(super) fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(MOST_CANDIDATES).filter(|more| *more > 0);
    items.take(MOST_CANDIDATES).collect::<Vec<_>>().join(", ")
        + &more.map(|more| format!(" and {more} more")).unwrap_or_default()
}

/// What it is, and the row or heading by which `in` could name it.
fn whereabouts(node: NodeRef) -> String {
    let control = node.control().unwrap_or(node);
    let kind = if control.is_control() { control.role().name() } else { "text" };
    let record = control.ancestors().take(8).find(|up| up.is_record());
    let row = record.and_then(|record| record.texts().find(|text| !control.contains(*text)));
    let place = row.map(|text| text.phrase().text().to_string()).or_else(|| control.heading());
    format!("a {kind}{}", place.map(|place| format!(" in {}", quote(&place))).unwrap_or_default())
}

fn missing(locator: &Locator, page: &Observation) -> String {
    let mut reason = format!("nothing on the page matches {}", locator.describe());
    let key = label_key(&locator.name);
    let is_candidate = |node: &NodeRef| {
        let is_right_kind = node.role().is_field() == matches!(locator.wanted, Wanted::Field | Wanted::Toggle);
        node.is_control()
            && node.role() != Role::Option
            && is_right_kind
            && node.surface().is_some()
            && !node.is_foreign()
    };
    let likeness = |name: &String| {
        let name = label_key(name);
        let is_part = name.len() > 2 && (name.contains(&key) || key.contains(&name));
        (100.0 * (strsim::jaro_winkler(&name, &key) + f64::from(u8::from(is_part)))) as u32
    };
    let names = page.nodes().filter(is_candidate).take(500).map(NodeRef::display_name);
    let mut names: Vec<_> = names.filter(|name| !name.is_empty() && name.len() < 200).collect();
    let namesakes = names.extract_if(.., |name| label_key(name) == key).count();
    names.sort_by_cached_key(|name| (Reverse(likeness(name)), name.clone()));
    names.dedup();
    if let Some(within) = locator.within.as_ref().filter(|_| namesakes > 0) {
        let places: Vec<_> =
            page.find(&locator.query, locator.wanted, None).map(|found| found.nodes).unwrap_or_default();
        reason += &format!("; outside {} there is {}", quote(within), listed(places.into_iter().map(whereabouts)));
    } else if !names.is_empty() {
        let nearest: Vec<_> = names.iter().take(MOST_CANDIDATES).map(|name| quote(name)).collect();
        reason += &format!("; the nearest {} {}", if nearest.len() == 1 { "is" } else { "are" }, nearest.join(", "));
    }
    if page.nodes().any(|node| node.tag == "iframe" && node.is_visible() && node.size() == 1) {
        reason += "; a frame was not searched, because \"origins\" does not list it";
    }
    reason
}
