//! Fill steps, and the values that they leave behind: each is read back again before the step that submits it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::fill::{self, Job, Outcome, Sequel, Want, suggestion};
use super::flight::{Flight, Purpose};
use super::locate::Locator;
use super::run::{Flow, POLL_MS};
use super::{Contact, Gesture, Need, Run, Status, Verdict};
use crate::guard::Motive;
use crate::observation::{Field, NodeId, NodeRef, Observation, Role, Shape, Wanted, Words, fold, label_key};
use crate::task::{Action, Step};

const MOST_REFILLS: u8 = 2;

/// A value that the run has put in and not yet sent.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Filled {
    pub step: Step,
    pub node: Option<NodeId>,
    /// A digest of what the field showed when it was known to be right.
    reading: u64,
    refills: u8,
    /// How often a write has contradicted it, and whether it has been put in again since.
    contradictions: u8,
    is_doubted: bool,
    /// The number in the trace from which it has been in its field.
    pub number: u32,
    /// When it was put in; never, if the field held it already.
    pub at: Option<u32>,
    /// It is text for which a list of suggestions may yet open.
    awaits_list: bool,
}

impl Run {
    pub(super) fn wish(&self, step: &Step, page: &Observation) -> Option<(Locator, Want)> {
        let Action::Fill { label, value } = &step.action else { return None };
        let locator = |wanted| self.locator(label, step.within.as_deref(), wanted);
        let want = Want::of(value, &self.task);
        Some(match want.as_flag() {
            // A spreadsheet's "true" is text, and may be meant for either kind of control.
            Some(flag) if matches!(want, Want::Flag(_)) || locator(Wanted::Toggle).find(page).is_some() => {
                (locator(Wanted::Toggle), Want::Flag(flag))
            }
            _ => (locator(Wanted::Field), want),
        })
    }

    pub(super) fn approach_field(&mut self, step: &Step, purpose: Purpose, page: &Rc<Observation>) -> Flow {
        let Some((locator, want)) = self.wish(step, page) else { return Ok(()) };
        let node = self.locate(&locator, page)?;
        if purpose == Purpose::Step {
            self.admit(step, Some(node), page)?;
        } else if self.script.source.is_planner() {
            self.forbid(step, Some(node))?;
        }
        let field = fill::field_at(node);
        // An option that is a secret can be found only on a page where the secret is shown by its name.
        if want.text().has_secret()
            && !node.is_text_entry()
            && field.shape != Shape::CodeBoxes
            && !std::mem::replace(&mut self.visit.approach.seeks_secret, true)
        {
            return Err(Need::Wait(0));
        }
        if self.awaits_script() {
            return Err(Need::Wait(POLL_MS));
        }
        let is_arriving = self.is_declared_busy(page) && self.has_patience();
        if purpose == Purpose::Step && fill::holds(&field, &want) && !is_arriving {
            self.turn_over();
            self.remember(step, Some(node), false);
            return Ok(());
        }
        self.reach(fill::first_touch(&field, &want), &locator, Gesture::Reveal)?;
        self.launch(step, purpose, Some(node))?;
        self.enter_value(step, &field, &want, fill::Stage::Before);
        let earlier = self.filled.iter().find(|filled| purpose == Purpose::Refill && filled.step == *step);
        let contradictions = earlier.filter(|filled| filled.is_doubted).map_or(0, |filled| filled.contradictions);
        // A list that is searched must be able to ask the same again.
        self.gate.first_try = earlier.filter(|_| !fill::is_searched(&field, &want)).map(|filled| filled.number);
        let sequel = match self.script.later().first().filter(|_| purpose == Purpose::Step).map(|next| &next.action) {
            Some(Action::Press { .. }) => Sequel::Key,
            Some(Action::Click(click)) => Sequel::Click(label_key(&self.task.render(&click.name).to_string())),
            _ => Sequel::Other,
        };
        let (page, sight, patience_ms) = (page.clone(), self.sight(), self.task.patience_ms);
        let (node, is_refill, now) = (node.id, purpose != Purpose::Step, self.now);
        Err(Need::Fill(Box::new(Job {
            node,
            locator,
            want,
            sequel,
            is_refill,
            contradictions,
            page,
            sight,
            now,
            patience_ms,
        })))
    }

    pub fn filled(&mut self, outcome: Outcome) {
        let Some(flight) = &mut self.flight else { return };
        match outcome {
            Ok((evidence, read_back)) => {
                (flight.contact, flight.outside_effect) = (Some(Contact::Made), Some(evidence));
                self.visit.read_back = read_back;
            }
            Err(contact) => flight.contact = Some(contact),
        }
        self.visit.has_acted = true;
        self.visit.stirred_at = u32::MAX / 2;
    }

    pub(super) fn conclude_fill(&mut self, flight: &Flight, page: &Observation, is_resumed: bool) -> Flow {
        let refilled =
            || self.filled.iter().find(|filled| self.deed_of(&filled.step) == flight.deed).map(|filled| &filled.step);
        let Some(step) = if flight.is_step() { self.script.current() } else { refilled() }.cloned() else {
            return Ok(());
        };
        let node = self.find_again(&step, flight.target, page);
        let holds = |node| self.wish(&step, page).is_some_and(|(_, want)| fill::holds(&fill::field_at(node), &want));
        let is_lost = is_resumed && flight.contact.is_none() && node.is_some_and(|node| !holds(node));
        self.visit.stirred_at = self.now;
        if is_lost {
            self.land(Verdict::Error, "a new page loaded, and its field does not hold the value".into());
            self.attempt.misses += 1;
            if self.traffic.wrote_for(flight.step) || self.attempt.misses > 1 {
                let reason = format!("filling \"{}\" loads a page on which the value is lost", self.target_of(&step));
                return Err(self.stop(Status::Blocked, reason));
            }
            return Ok(());
        }
        self.land(
            Verdict::StateChanged,
            flight.outside_effect.clone().unwrap_or_else(|| format!("{} loaded", page.url)),
        );
        let read_back = self.visit.read_back.take();
        self.remember(&step, node, read_back.is_some_and(|it| it.is_picked));
        let awaits_list = flight.is_step() && node.is_some_and(|entry| self.may_get_list(&step, entry));
        if let Some(filled) = self.filled.last_mut() {
            // The page may have had second thoughts since the read-back.
            filled.reading = read_back.map_or(filled.reading, |it| it.reading);
            (filled.at, filled.awaits_list) = (Some(self.now), awaits_list);
        }
        if flight.is_step() {
            self.finish_action(flight)
        } else {
            self.begin_again()
        }
        Ok(())
    }

    fn remember(&mut self, step: &Step, node: Option<NodeRef>, is_picked: bool) {
        let deed = self.deed_of(step);
        let is_same = |old: &Filled| {
            self.deed_of(&old.step) == deed || (old.node.is_some() && old.node == node.map(|node| node.id))
        };
        let earlier = self.filled.iter().position(is_same).map(|index| self.filled.remove(index));
        let (refills, contradictions, number) = earlier
            .filter(|old| old.step == *step)
            .map_or((0, 0, self.trace.len() as u32), |old| (old.refills, old.contradictions, old.number));
        let mut reading = 0;
        if let Some((field, (_, want))) =
            node.and_then(|node| Some((fill::field_at(node), self.wish(step, node.page)?)))
        {
            reading = fill::reading(&field, &want);
            self.enter_value(step, &field, &want, if is_picked { fill::Stage::Picked } else { fill::Stage::Filled });
        }
        let (step, node) = (step.clone(), node.map(|node| node.id));
        self.filled.push(Filled {
            step,
            node,
            reading,
            refills,
            contradictions,
            is_doubted: false,
            number,
            at: None,
            awaits_list: false,
        });
    }

    /// Has these fills made again before the next press. Says whether each has a field to make it in.
    pub(super) fn doubt_values(&mut self, deeds: &[u64], page: &Observation) -> bool {
        let is_there = |filled: &Filled| self.find_again(&filled.step, filled.node, page).is_some();
        let find = |deed: &u64| self.filled.iter().position(|it| self.deed_of(&it.step) == *deed && is_there(it));
        let Some(indices) = deeds.iter().map(find).collect::<Option<Vec<_>>>() else { return false };
        for index in indices {
            let filled = &mut self.filled[index];
            filled.contradictions += u8::from(!std::mem::replace(&mut filled.is_doubted, true));
        }
        true
    }

    fn may_get_list(&self, step: &Step, entry: NodeRef) -> bool {
        let is_plain = |(locator, want): (Locator, Want)| {
            matches!(&want, Want::Text(text) if !text.has_secret()) && !suggestion::is_search(entry, &locator.name)
        };
        suggestion::may_come(entry)
            && !fill::declares_list(entry)
            && self.wish(step, entry.page).is_some_and(is_plain)
            && suggestion::standing(entry).is_none()
    }

    /// Picks the suggestion that came too late for its fill, unless the task is about to press something beside it.
    pub(super) fn take_late_suggestion(&mut self, target: NodeRef, page: &Rc<Observation>) -> Flow {
        let is_offered = |filled: &Filled| {
            let line = || suggestion::standing(page.get(filled.node?)?);
            filled.awaits_list
                && line().is_some_and(|line| {
                    line.lineage().find(|up| up.floats()).is_some_and(|list| !list.contains(target))
                })
        };
        self.filled.iter().position(is_offered).map_or(Ok(()), |index| self.refill(index, page))
    }

    /// The same element if it is still there, or else the one that the label now means.
    fn find_again<'a>(&self, step: &Step, id: Option<NodeId>, page: &'a Observation) -> Option<NodeRef<'a>> {
        let found = self.wish(step, page)?.0.find(page);
        let same = id.and_then(|id| page.get(id)).filter(|node| node.surface().is_some());
        // A list that recycles its rows keeps the element and gives it to another record.
        let same =
            same.filter(|node| step.within.is_none() || found.as_ref().is_some_and(|found| found.nodes.contains(node)));
        same.or_else(|| found.filter(|found| found.nodes.len() == 1 && !found.is_partial).map(|found| found.nodes[0]))
    }

    /// The field of a value that is no longer in it.
    fn lost<'a>(&self, filled: &Filled, page: &'a Observation) -> Option<Field<'a>> {
        let field = fill::field_at(self.find_again(&filled.step, filled.node, page)?);
        let (_, want) = self.wish(&filled.step, page)?;
        (fill::reading(&field, &want) != filled.reading && !fill::still_holds(&field, &want)).then_some(field)
    }

    /// Fills again whatever the page has lost.
    pub(super) fn recheck(&mut self, page: &Rc<Observation>) -> Flow {
        let lost = self.filled.iter().position(|filled| filled.is_doubted || self.lost(filled, page).is_some());
        lost.map_or(Ok(()), |index| self.refill(index, page))
    }

    fn refill(&mut self, index: usize, page: &Rc<Observation>) -> Flow {
        let Filled { step, refills, .. } = self.filled[index].clone();
        // A field that sends itself, such as a code's, is emptied when the server turns its value down.
        let label = self.gate.label_of(self.deed_of(&step));
        if let Some(refusal) =
            label.and_then(|label| self.traffic.writes().refusal_of(label)).filter(|it| it.cause.motive == Motive::Fill)
        {
            return Err(self.stop(Status::Unverified, refusal.reason));
        }
        if refills >= MOST_REFILLS {
            let reason = format!("\"{}\" does not keep its value, so the form was not sent", self.target_of(&step));
            return Err(self.stop(Status::Blocked, reason));
        }
        if !std::mem::replace(&mut self.visit.approach.is_refilling, true) {
            self.visit.approach.aim = None;
        }
        let flow = self.approach_field(&step, Purpose::Refill, page);
        if matches!(flow, Err(Need::Fill(_))) {
            self.filled[index].refills += 1;
        }
        flow
    }

    /// Enter is meant for the field that the task filled last, wherever a refill or an overlay has left the focus.
    pub(super) fn return_to_field(&mut self, page: &Observation) -> Flow {
        let was_interrupted = self.trace.last().is_some_and(|entry| entry.source == super::Source::Recovery);
        let last_fill = self
            .trace
            .iter()
            .rfind(|entry| entry.source != super::Source::Recovery)
            .filter(|entry| entry.action == "fill");
        let filled =
            last_fill.and_then(|entry| self.filled.iter().find(|filled| self.target_of(&filled.step) == entry.target));
        let Some(field) = filled.and_then(|filled| page.get(filled.node?)).filter(|field| field.is_text_entry()) else {
            return Ok(());
        };
        let is_stolen = page.focus().is_some_and(|focus| {
            focus.layer().is_some() && focus.layer() != field.layer() && !focus.role().is_option()
        });
        if field.focused || !(was_interrupted || is_stolen) {
            return Ok(());
        }
        let locator = self.locator(&field.display_name(), None, Wanted::Field);
        if std::mem::replace(&mut self.visit.approach.has_left_field, true) {
            self.reach(field, &locator, Gesture::Reveal)?;
        }
        if self.has_patience() {
            return Err(self.stir(Gesture::Focus(field.id)));
        }
        Err(self.stop(Status::Blocked, format!("{} will not take the focus back", locator.describe())))
    }

    /// After a click or a key: forgets the values that it sent or changed on purpose, and keeps watching the rest.
    pub(super) fn release_values(&mut self, flight: &Flight, page: &Observation) {
        let before = self.visit.trial.as_ref().map(|trial| trial.before.page.clone());
        let target = before.as_ref().and_then(|before| before.get(flight.target?));
        let is_choice = target
            .and_then(NodeRef::control)
            .is_some_and(|control| control.role().is_toggle() || control.role() == Role::Tab);
        let clears = target.is_some_and(|target| Words::Clear.occur_in(&target.clues()));
        let sends =
            flight.is_risky || flight.submits || clears || self.traffic.wrote_for(flight.step) || before.is_none();
        let is_kept = |filled: &Filled| match self.lost(filled, page) {
            _ if before.is_none() || before.as_ref().is_some_and(|before| before.url != page.url) => false,
            None => !sends || filled.node.is_some_and(|id| page.get(id).is_some_and(|node| node.surface().is_some())),
            Some(_) if is_choice => true,
            Some(field) => {
                let moved_to_page = self
                    .wish(&filled.step, page)
                    .is_some_and(|(_, want)| page.occurrences(&fold(&want.to_string())).next().is_some());
                !sends && field.shown().is_empty() && !moved_to_page
            }
        };
        self.filled = self.filled.iter().filter(|filled| is_kept(filled)).cloned().collect();
    }
}
