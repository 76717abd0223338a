//! Putting values into a form, and having it in order before the press that sends it.

use super::agent::{Agent, Flow, look_options};
use super::clear::Clearer;
use super::driver::Driver;
use super::find::Finder;
use super::settle::{awaits_answer, awaits_reaction, awaits_script, awaits_typing};
use super::{act, permit, values};
use crate::browser::{Contact, Gesture};
use crate::fill::{self, Job, Sequel, Stage, Want, Way, suggestion};
use crate::guard::Motive;
use crate::page::{Locator, NodeRef, Observation, Role, Shape, label_key, quote};
use crate::state::{Filled, Purpose, Source, Stop};
use crate::task::{Action, Step, Verb};
use crate::timing::ENABLING_MS;

const MOST_REFILLS: u8 = 2;

/// A fill step, and the field that it has been found to mean.
pub struct Filling<'a> {
    pub step: &'a Step,
    pub node: NodeRef<'a>,
    pub locator: Locator,
    pub want: Want,
    /// The way to try first.
    pub way: Option<Way>,
}

impl Filling<'_> {
    /// Says whether it has had to wait, or to look again.
    pub async fn await_field(&self, agent: &mut Agent<'_, impl Driver>) -> Flow<bool> {
        let is_chosen = !self.node.is_text_entry() && fill::field_at(self.node).shape != Shape::CodeBoxes;
        agent.document.needs.secret_options |= is_chosen && self.want.text().has_secret();
        Ok(agent.look_for_names().await? || agent.wait_if(awaits_script).await?)
    }

    /// Comes one move nearer to the field, or fills it. `earlier` is the index of the value that it puts back.
    pub async fn make(self, agent: &mut Agent<'_, impl Driver>, clearer: &mut Clearer, earlier: Option<usize>) -> Flow {
        let Self { step, node, locator, want, way } = self;
        let field = fill::field_at(node);
        if clearer.reach(agent, fill::first_touch(&field, &want), &locator.describe(), Gesture::Reveal).await? {
            return Ok(());
        }
        act::begin(agent, step, if earlier.is_some() { Purpose::Refill } else { Purpose::Step }, Some(node)).await?;
        values::enter_in_gate(agent, step, &field, &want, Stage::Before);
        let (mut contradictions, mut first_try) = (0, None);
        if let Some(filled) = earlier.map(|index| &mut agent.filled[index]) {
            filled.refills += 1;
            contradictions = if filled.is_doubted { filled.contradictions } else { 0 };
            // A list that is searched must be able to ask the same again.
            first_try = Some(filled.number).filter(|_| way.is_none() && !fill::is_searched(&field, &want));
        }
        agent.gate.first_try = first_try;
        let sequel = match agent.script.later().first().filter(|_| earlier.is_none()).map(|next| &next.action) {
            Some(Action::Press { .. }) => Sequel::Key,
            Some(Action::Click(click)) => Sequel::Click(label_key(&agent.text(&click.name))),
            _ => Sequel::Other,
        };
        let (page, options, now, patience_ms) = (agent.page(), look_options(agent), agent.now, agent.task.patience_ms);
        let (node, is_refill, floods) = (node.id, earlier.is_some(), agent.traffic.floods.clone());
        let job = Job {
            node,
            locator,
            want,
            sequel,
            way,
            is_refill,
            contradictions,
            page,
            options,
            floods,
            now,
            patience_ms,
        };
        agent.save().await?;
        let contact = match fill::perform(&job, agent.driver).await? {
            Ok((evidence, read_back)) => {
                agent.pending.iter_mut().for_each(|action| action.outside_effect = Some(evidence.clone()));
                agent.document.read_back = read_back;
                Contact::Made
            }
            Err(contact) => contact,
        };
        agent.after_input(contact).await
    }
}

/// Its methods say whether they have waited or acted.
#[derive(Default)]
pub struct Form {
    finder: Finder,
    clearer: Clearer,
    has_moved_focus: bool,
}

impl Form {
    /// Many fields take their last word on a value when they lose the focus, which a click would make them do too late.
    pub async fn leave_field(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        target: NodeRef<'_>,
        has_aimed: bool,
    ) -> Flow<bool> {
        let Some(button) = target.control().filter(|it| matches!(it.role(), Role::Button | Role::Link)) else {
            return Ok(false);
        };
        if agent.follows_fill() {
            if agent.wait_if(|run| awaits_typing(run) || awaits_reaction(run, button)).await? {
                return Ok(true);
            }
            // A suggestion came too late for its fill, and the task is not about to press something beside it.
            let is_offered = |filled: &Filled| {
                let list = || suggestion::standing(button.page.get(filled.node?)?)?.lineage().find(|up| up.floats());
                filled.awaits_list && list().is_some_and(|list| !list.contains(button))
            };
            if let Some(index) = agent.filled.iter().position(is_offered) {
                return self.refill(agent, index, None).await.map(|()| true);
            }
        }
        // The form may be waiting for a suggestion to be picked, which says more than was typed.
        let may_lack_pick = |it: &Filled| {
            it.awaits_list && it.node.and_then(|id| button.page.get(id)).is_some_and(suggestion::is_hinted)
        };
        if button.is_disabled()
            && agent.waited() > ENABLING_MS
            && let Some(index) = agent.filled.iter().rposition(may_lack_pick)
        {
            return self.refill(agent, index, Some(Way::Pick)).await.map(|()| true);
        }
        let is_typing = !agent.filled.is_empty() && target.page.focus().is_some_and(|focus| focus.role().is_field());
        // What the typing itself brought up, such as a suggestion, may go with the focus.
        let stays = button.submits_form()
            || !(agent.document.is_fresh(button) || button.ancestors().any(|up| up.role() == Role::Toolbar));
        if is_typing && stays && !std::mem::replace(&mut self.has_moved_focus, true) {
            return agent.touch(Gesture::Focus(button.id)).await.map(|_| true);
        }
        agent.wait_if(|run| self.has_moved_focus && !has_aimed && awaits_answer(run)).await
    }

    /// Enter is meant for the field that the task filled last, wherever a refill or an overlay has left the focus.
    pub async fn return_to_field(&mut self, agent: &mut Agent<'_, impl Driver>, page: &Observation) -> Flow<bool> {
        let was_interrupted = agent.trace.last().is_some_and(|entry| entry.source == Source::Recovery);
        let last_fill =
            agent.trace.iter().rfind(|it| it.source != Source::Recovery).filter(|it| it.action == Verb::Fill);
        let filled =
            last_fill.and_then(|entry| agent.filled.iter().find(|it| agent.target_of(&it.step) == entry.target));
        let Some(field) = filled.and_then(|filled| page.get(filled.node?)).filter(|field| field.is_text_entry()) else {
            return Ok(false);
        };
        let is_stolen = page
            .focus()
            .is_some_and(|it| it.layer().is_some() && it.layer() != field.layer() && !it.role().is_option());
        if field.focused || !(was_interrupted || is_stolen) {
            return Ok(false);
        }
        let target = quote(&field.display_name());
        if std::mem::replace(&mut self.has_moved_focus, true)
            && self.clearer.reach(agent, field, &target, Gesture::Reveal).await?
        {
            return Ok(true);
        }
        if !agent.has_patience() {
            return Err(Stop::Unreachable { target, why: "will not take the focus back".into() }.into());
        }
        agent.touch(Gesture::Focus(field.id)).await.map(|_| true)
    }

    /// Fills again whatever the page has lost.
    pub async fn restore(&mut self, agent: &mut Agent<'_, impl Driver>, page: &Observation) -> Flow<bool> {
        match agent.filled.iter().position(|it| it.is_doubted || values::lost(agent, it, page).is_some()) {
            Some(index) => self.refill(agent, index, None).await.map(|()| true),
            None => Ok(false),
        }
    }

    async fn refill(&mut self, agent: &mut Agent<'_, impl Driver>, index: usize, way: Option<Way>) -> Flow {
        let (Filled { step, key, refills, .. }, page) = (agent.filled[index].clone(), agent.page());
        // A field that sends itself, such as a code's, is emptied when the server turns its value down.
        let refusal = agent.gate.label_of(key).and_then(|label| agent.traffic.writes().refusal_of(label));
        if let Some(refusal) = refusal.filter(|it| it.cause.motive == Motive::Fill) {
            return Err(Stop::Refused(refusal.reason).into());
        }
        if refills >= MOST_REFILLS {
            let (target, why) =
                (format!("\"{}\"", agent.target_of(&step)), "does not keep its value, so the form was not sent");
            return Err(Stop::Unreachable { target, why: why.into() }.into());
        }
        let (locator, want) = values::wish(agent, &step, &page).expect("only a fill leaves a value");
        let Some(node) = self.finder.find(agent, &page, &locator, self.clearer.has_aimed()).await? else {
            return Ok(());
        };
        if agent.script.source.improvises() {
            permit::forbid(agent, &step, Some(node), agent.journal.planner.is_guest())?;
        }
        let filling = Filling { step: &step, node, locator, want, way };
        if filling.await_field(agent).await? {
            Ok(())
        } else {
            filling.make(agent, &mut self.clearer, Some(index)).await
        }
    }
}
