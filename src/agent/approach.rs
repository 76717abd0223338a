//! From a step to an action: find the target, make sure that it can be reached, and only then act.

use std::rc::Rc;

use super::fill::suggestion;
use super::flight::Purpose;
use super::locate::{Locator, listed};
use super::run::{Flow, POLL_MS};
use super::{Assignment, Contact, Gesture, Grip, Need, Run, Status, Verdict};
use crate::guard::{Busy, indicators, risk_of};
use crate::observation::{NodeRef, Observation, Role, Wanted, fold, has_phrase, quote};
use crate::task::{Action, Click, Key, Step};

const DEBOUNCE_MS: u32 = 600;
/// After this long, an animation over the target is taken for decoration.
const SCREEN_MS: u32 = 5000;

impl Run {
    /// Returns `Ok` when the step needs no action, or no more.
    pub(super) fn approach(&mut self, step: &Step, page: &Rc<Observation>) -> Flow {
        let locator = |run: &Self, name: &str, wanted| run.locator(name, step.within.as_deref(), wanted);
        let (gesture, target) = match &step.action {
            Action::Fill { .. } => return self.approach_field(step, Purpose::Step, page),
            Action::Read { label, key } => return self.read(&locator(self, label, Wanted::Field), key, step, page),
            Action::Click(click) => {
                if self.has_arrived(click, page)? {
                    return Ok(());
                }
                let locator = locator(self, &click.name, Wanted::Pointable);
                let target = self.locate(&locator, page)?;
                if click.submits && target.lineage().any(|node| node.is("data-dangerous", "true")) {
                    let reason =
                        format!("the page marks {} as dangerous; use a \"click\" step to press it", locator.describe());
                    return Err(self.stop(Status::Blocked, reason));
                }
                self.admit(step, Some(target), page)?;
                self.leave_field(target, page)?;
                self.recheck(page)?;
                self.reach(target, &locator, Gesture::Point)?;
                let at = self.script.cue().and_then(|cue| cue.pin?.1);
                (Gesture::Click { grip: Grip { at, ..Grip::on(target) }, count: click.count }, Some(target))
            }
            Action::Hover { name } => {
                let locator = locator(self, name, Wanted::Pointable);
                let target = self.locate(&locator, page)?;
                self.aim(target, &locator, Gesture::Reveal)?;
                (Gesture::Point(Grip::on(target)), Some(target))
            }
            Action::Drag { name, to } => {
                let (from, to) = (locator(self, name, Wanted::Pointable), self.locator(to, None, Wanted::Pointable));
                let (target, destination) = (self.locate(&from, page)?, self.locate(&to, page)?);
                let handle = handle_of(target);
                self.reach(handle, &from, Gesture::Point)?;
                (Gesture::Drag { from: Grip::on(handle), to: Grip::on(destination) }, Some(target))
            }
            Action::Upload { label, file } => {
                let (locator, file) = (locator(self, label, Wanted::File), self.task.render(file).to_string());
                let target = self.locate(&locator, page)?;
                let input = file_input_of(target);
                if let Some(surface) = Some(target).filter(|target| target.surface().is_some()) {
                    self.reach(surface, &locator, Gesture::Point)?;
                }
                match input {
                    Some(input) => (Gesture::Assign { node: input.id, value: Assignment::File(file) }, Some(input)),
                    None => (Gesture::Choose { grip: Grip::on(target), file }, Some(target)),
                }
            }
            Action::Press { key, .. } => {
                let name = self.task.render(key).to_string();
                let Some(key) = Key::parse(&name) else {
                    return Err(self.stop(Status::Blocked, format!("{} is not a key", quote(&name))));
                };
                if key.activates() {
                    self.await_typing()?;
                    self.recheck(page)?;
                    self.return_to_field(page)?;
                }
                (Gesture::Press { key, times: 1, within: None }, page.focus())
            }
            Action::Goto { url } => (Gesture::Goto(self.task.render_url(url)), None),
        };
        self.admit(step, target, page)?;
        self.launch(step, Purpose::Step, target)?;
        Err(Need::Gesture(gesture))
    }

    /// Whether the text that a repeated click waits for is there. Ends the run if the clicks go round in a circle.
    fn has_arrived(&mut self, click: &Click, page: &Observation) -> Flow<bool> {
        let Some(until) = &click.until else { return Ok(false) };
        let text = fold(&self.task.render(until).to_string());
        let is_whole =
            |(first, last): (NodeRef, NodeRef)| has_phrase(first.common_ancestor(last).phrase().folded(), &text);
        Ok(page.occurrences(&text).any(is_whole))
    }

    /// Many fields take their last word on a value when they lose the focus, which a click would make them do too late.
    fn leave_field(&mut self, target: NodeRef, page: &Rc<Observation>) -> Flow {
        let Some(button) = target.control().filter(|control| matches!(control.role(), Role::Button | Role::Link))
        else {
            return Ok(());
        };
        if self.trace.last().is_some_and(|entry| entry.action == "fill") {
            self.await_typing()?;
            self.await_reaction(button)?;
            self.take_late_suggestion(button, page)?;
        }
        let is_typing = target.page.focus().is_some_and(|focus| focus.role().is_field());
        // What the typing itself brought up, such as a suggestion, may go with the focus.
        let stays = button.submits_form()
            || !(self.is_fresh(button) || button.ancestors().any(|up| up.role() == Role::Toolbar));
        if is_typing
            && stays
            && !self.filled.is_empty()
            && !std::mem::replace(&mut self.visit.approach.has_left_field, true)
        {
            return Err(self.stir(Gesture::Focus(button.id)));
        }
        if self.visit.approach.has_left_field && self.visit.approach.aim.is_none() && self.is_awaiting_answer() {
            return Err(Need::Wait(POLL_MS));
        }
        Ok(())
    }

    /// A page may react to a value only after a pause, and then with a request: to tell its own model, to suggest, or to
    /// replace the rest of the form. Only plain text that the form itself sends needs none of that.
    fn await_reaction(&self, button: NodeRef) -> Flow {
        let is_sent_as_typed = |field: NodeRef| {
            field.is_text_entry() && field.has("name") && button.submits_form() && !suggestion::is_hinted(field)
        };
        let last_at = self
            .filled
            .iter()
            .filter(|filled| filled.node.and_then(|id| button.page.get(id)).is_some_and(|it| !is_sent_as_typed(it)))
            .filter_map(|filled| filled.at)
            .max();
        match last_at {
            Some(at) if self.now - at < DEBOUNCE_MS || self.is_awaiting_answer() || self.may_be_drawing(at) => {
                Err(Need::Wait(POLL_MS))
            }
            _ => Ok(()),
        }
    }

    /// Waits for the target to be enabled, and gets past whatever covers it.
    pub(super) fn reach(&mut self, target: NodeRef, locator: &Locator, gesture: fn(Grip) -> Gesture) -> Flow {
        // A loading screen that lets clicks through is a cover all the same.
        let is_screen = |up: NodeRef| up.floats() && !up.contains(target) && up.rect.contains(target.bounds().centre());
        let is_being_replaced = indicators(target.page).any(|(sign, busy)| {
            (busy == Busy::Declared && sign.contains(target))
                || (sign.ancestors().take(4).any(is_screen) && self.waited() < SCREEN_MS)
        });
        if (target.is_disabled() || is_being_replaced) && self.has_patience() {
            self.clear_solicitation(target.page)?;
            return Err(Need::Wait(POLL_MS));
        }
        if target.is_disabled() {
            return Err(self.stop(Status::Blocked, format!("{} stays disabled", locator.describe())));
        }
        self.aim(target, locator, gesture)
    }

    fn aim(&mut self, target: NodeRef, locator: &Locator, gesture: fn(Grip) -> Gesture) -> Flow {
        match self.visit.approach.aim.take() {
            Some(Contact::Made | Contact::Unconfirmed) => return Ok(()),
            Some(Contact::Covered(hit)) => self.clear(target, hit, &locator.describe())?,
            Some(Contact::Refused(reason)) => return Err(self.stop(Status::Blocked, reason)),
            Some(Contact::Missed) if self.waited() > self.task.patience_ms + 1000 => {
                return Err(
                    self.stop(Status::Blocked, format!("{} would not stay in view to be acted on", locator.describe()))
                );
            }
            Some(Contact::Missed) | None => {}
        }
        self.visit.approach.is_aiming = true;
        Err(self.stir(gesture(Grip::on(target))))
    }

    fn read(&mut self, locator: &Locator, key: &str, step: &Step, page: &Observation) -> Flow {
        if self.is_busy(page) && self.has_patience() {
            return Err(Need::Wait(POLL_MS));
        }
        self.await_typing()?;
        let read = |page: &Observation| page.read(&locator.query, locator.within.as_deref());
        let (readings, is_partial) = read(page);
        if self.awaits_socket(true)
            && self.awaits_socket(self.visit.previous.as_ref().is_some_and(|it| read(it).0 == readings))
        {
            return Err(Need::Wait(POLL_MS));
        }
        if readings.is_empty() {
            self.seek(page)?;
            return Err(self.stop(Status::Blocked, format!("the page shows no value for {}", locator.describe())));
        }
        self.await_better(page, is_partial, locator)?;
        let [reading] = &readings[..] else {
            let some = listed(readings.iter().map(|reading| quote(reading)));
            let reason = format!(
                "the page shows {} values for {}: {some}; add \"in\" to say which",
                readings.len(),
                locator.describe()
            );
            return Err(self.stop(Status::Blocked, reason));
        };
        self.admit(step, None, page)?;
        let number = self.record(step.verb(), self.target_of(step), self.script.source)?;
        self.pronounce(number, Verdict::NoChange, format!("read {}", quote(reading)));
        self.data.insert(key.into(), reading.clone());
        Ok(())
    }

    pub(super) fn is_risky(&self, step: &Step, target: Option<NodeRef>) -> bool {
        match (&step.action, target) {
            (Action::Click(_), Some(target)) => risk_of(target).is_some(),
            // Enter in a field presses the form's first button.
            (Action::Press { key, .. }, _) => Key::parse(key).is_none_or(|key| key.activates()),
            _ => false,
        }
    }
}

/// A sortable row that has a grip is dragged by the grip.
fn handle_of(target: NodeRef) -> NodeRef {
    let is_handle = |node: &NodeRef| {
        let clues = || node.clues();
        let is_small = node.rect.width < 64.0 && !node.is_text() && node.is_visible() && !node.contains(target);
        is_small && ["handle", "grip", "drag", "reorder"].iter().any(|word| has_phrase(&clues(), word))
    };
    let row = target
        .lineage()
        .take(4)
        .take_while(|node| node.rect.height < 160.0 && node.texts().count() <= 6)
        .find(|node| node.subtree().any(|it| is_handle(&it)));
    let handles = row.into_iter().flat_map(NodeRef::subtree).filter(is_handle);
    let mut outermost = handles.filter(|handle| !handle.parent().is_some_and(|up| is_handle(&up)));
    outermost.next().filter(|_| outermost.next().is_none()).unwrap_or(target)
}

/// The file input that a target is, labels, or stands alone with.
fn file_input_of(target: NodeRef) -> Option<NodeRef> {
    let is_file = |node: &NodeRef| node.is_input(&["file"]);
    let labelled = target.lineage().find_map(NodeRef::labelled_control).filter(is_file);
    let beside = || {
        let around = target.lineage().take(4).find(|up| up.subtree().any(|node| is_file(&node)))?;
        let mut inputs = around.subtree().filter(is_file);
        inputs.next().filter(|_| inputs.next().is_none() && target.control().is_none())
    };
    Some(target).filter(is_file).or(labelled).or_else(beside)
}
