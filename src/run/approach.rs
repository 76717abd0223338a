//! From a step to its action: find the target, permit it, clear the way, and only then act.
//!
//! Each check passes, or waits or does something about what is in the way. The page may then have changed, so all are
//! made again. An action is taken only from a look that has passed every one.

use super::agent::{Agent, Flow};
use super::clear::{Clearer, grip_on};
use super::driver::Driver;
use super::extract::Extractor;
use super::find::{Finder, try_other_tab};
use super::form::{Filling, Form};
use super::settle::{awaits_content, awaits_typing, is_declared_busy};
use super::{act, control, permit, rounds, values};
use crate::browser::{Assignment, Gesture, Grip, Typing};
use crate::fill::{self, Gap, Stage};
use crate::guard::{Motive, Rung, escape_is_harmless};
use crate::page::{Locator, NodeRef, Observation, Point, Wanted, file_input_of, fold, handle_of, has_phrase, quote};
use crate::state::{BlockKind, Purpose, Run, Source, Stop, path_of};
use crate::task::{Action, Click, Key, Step, Verb};

/// Returns with an action pending, or with the step done if it needs none.
pub async fn take_step(agent: &mut Agent<'_, impl Driver>, step: &Step) -> Flow {
    let (mut approach, moves) = (Approach::default(), agent.script.moves);
    agent.check_names(step.templates().into_iter().skip((step.verb() == Verb::ForEach).into()))?;
    while agent.pending.is_none() && agent.script.moves == moves {
        let is_hindered = agent.look_for_names().await?
            || agent.heed_sign_in().await?
            || recover(agent).await?
            || await_remembered_page(agent, step).await?;
        if !is_hindered {
            approach.attempt(agent, step, &agent.page()).await?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Approach {
    finder: Finder,
    clearer: Clearer,
    form: Form,
    extractor: Extractor,
}

/// A gesture and its target, once nothing is in the way.
type Ready<'a> = Option<(Gesture, Option<NodeRef<'a>>)>;

impl Approach {
    async fn attempt(&mut self, agent: &mut Agent<'_, impl Driver>, step: &Step, page: &Observation) -> Flow {
        let (pointable, file) = (agent.locator_of(step, Wanted::Pointable), agent.locator_of(step, Wanted::File));
        let ready = match &step.action {
            Action::Fill { .. } => return self.fill(agent, step, page).await,
            Action::Read { key, .. } => return control::read(agent, step, key, &mut self.finder).await,
            Action::Expect(_) => return control::expect(agent, step, &mut self.finder).await,
            Action::If { then, otherwise, .. } => return control::branch(agent, step, then, otherwise).await,
            Action::Pause { .. } => return control::pause(agent, step).await,
            Action::ForEach(each) => return rounds::enter(agent, step, each).await,
            Action::Extract { key, next, .. } => self.extract(agent, (step, key, next.as_deref()), page).await?,
            Action::Type { text } => self.type_at_caret(agent, text, page).await?,
            Action::Back => Some((Gesture::Back, None)),
            Action::Click(click) => self.click(agent, step, click, &pointable, page).await?,
            Action::Hover { .. } => self.hover(agent, &pointable, page).await?,
            Action::Drag { to, .. } => self.drag(agent, &pointable, to, page).await?,
            Action::Upload { files, .. } => self.upload(agent, &file, files, page).await?,
            Action::Press { key, .. } => self.press(agent, key, page).await?,
            Action::Goto { url } if is_needless_opening(agent, url, page) => {
                agent.next_step();
                None
            }
            Action::Goto { url } => Some((Gesture::Goto(agent.task.render_url(url)), None)),
        };
        if let Some((gesture, target)) = ready
            && !self.permit(agent, step, target).await?
        {
            act::begin(agent, step, Purpose::Step, target).await?;
            agent.perform(gesture).await?;
        }
        Ok(())
    }

    async fn find<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        locator: &Locator,
        page: &'p Observation,
    ) -> Flow<Option<NodeRef<'p>>> {
        self.finder.find(agent, page, locator, self.clearer.has_aimed()).await
    }

    async fn permit(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        step: &Step,
        target: Option<NodeRef<'_>>,
    ) -> Flow<bool> {
        permit::admit(agent, step, target, self.finder.is_in_part).await
    }

    async fn extract<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        extraction: (&Step, &str, Option<&str>),
        page: &'p Observation,
    ) -> Flow<Ready<'p>> {
        let Some(next) = self.extractor.read(agent, extraction, page, &mut self.finder).await? else { return Ok(None) };
        let is_hindered = self.clearer.reach(agent, next, &quote(&next.display_name()), Gesture::Point).await?;
        Ok((!is_hindered).then_some((Gesture::click(Grip::on(next)), Some(next))))
    }

    async fn type_at_caret<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        text: &str,
        page: &'p Observation,
    ) -> Flow<Ready<'p>> {
        let (text, focus) = (agent.task.render(text), page.focus().filter(|focus| !focus.is_foreign()));
        // A secret goes only into a field. A key never holds a new line, since Enter may send a form.
        match focus.filter(|focus| focus.accepts_typing() || !text.has_secret()) {
            Some(focus) => {
                let style = if text.to_string().contains('\n') { Typing::Insert } else { Typing::Keys };
                Ok(Some((Gesture::Type { text, style, within: focus.id }, Some(focus))))
            }
            None if agent.wait_if(Run::has_patience).await? => Ok(None),
            None => Err(Stop::Impossible("no field has the caret; click one before a \"type\" step".into()).into()),
        }
    }

    async fn click<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        step: &Step,
        click: &Click,
        locator: &Locator,
        page: &'p Observation,
    ) -> Flow<Ready<'p>> {
        if click.until.as_ref().is_some_and(|until| shows(page, &fold(&agent.text(until)))) {
            agent.next_step();
            return Ok(None);
        }
        let Some(target) = self.find(agent, locator, page).await? else { return Ok(None) };
        let name = locator.describe();
        if click.submits && target.lineage().any(|node| node.is("data-dangerous", "true")) {
            let reason = format!("the page marks {name} as dangerous; use a \"click\" step to press it");
            return Err(Stop::Impossible(reason).into());
        }
        let is_hindered = self.permit(agent, step, Some(target)).await?
            || self.form.leave_field(agent, target, self.clearer.has_aimed()).await?
            || agent.wait_if(awaits_content).await?
            || self.form.restore(agent, page).await?
            || self.clearer.reach(agent, target, &name, Gesture::Point).await?;
        let grip = grip_on(agent, target);
        Ok((!is_hindered).then_some((Gesture::Click { grip, count: click.count, chord: click.chord }, Some(target))))
    }

    async fn hover<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        locator: &Locator,
        page: &'p Observation,
    ) -> Flow<Ready<'p>> {
        let Some(target) = self.find(agent, locator, page).await? else { return Ok(None) };
        let is_hindered = self.clearer.aim(agent, target, &locator.describe(), Gesture::Reveal).await?;
        Ok((!is_hindered).then_some((Gesture::Point(grip_on(agent, target)), Some(target))))
    }

    async fn drag<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        locator: &Locator,
        to: &str,
        page: &'p Observation,
    ) -> Flow<Ready<'p>> {
        let to = agent.locator(to, None, Wanted::Pointable);
        let Some(target) = self.find(agent, locator, page).await? else { return Ok(None) };
        if let Some(path) = agent.script.cue().map(|cue| cue.path.clone()).filter(|path| !path.is_empty()) {
            let is_hindered = self.clearer.reach(agent, target, &locator.describe(), Gesture::Point).await?;
            return Ok((!is_hindered).then_some((Gesture::Stroke { from: grip_on(agent, target), path }, Some(target))));
        }
        let Some(destination) = self.find(agent, &to, page).await? else { return Ok(None) };
        let handle = handle_of(target);
        let is_hindered = self.clearer.reach(agent, handle, &locator.describe(), Gesture::Point).await?;
        Ok((!is_hindered)
            .then_some((Gesture::Drag { from: Grip::on(handle), to: Grip::on(destination) }, Some(target))))
    }

    async fn upload<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        locator: &Locator,
        files: &[String],
        page: &'p Observation,
    ) -> Flow<Ready<'p>> {
        let Some(target) = self.find(agent, locator, page).await? else { return Ok(None) };
        // A drop zone may lie over its own label.
        let zone =
            file_input_of(target).filter(|_| target.control().is_none()).map(|input| input.common_ancestor(target));
        let place = zone.filter(|zone| zone.is_visible() && zone.rect.height < 400.0).unwrap_or(target);
        if place.surface().is_some() && self.clearer.reach(agent, place, &locator.describe(), Gesture::Point).await? {
            return Ok(None);
        }
        let files = files.iter().flat_map(|file| agent.task.paths(file)).collect();
        Ok(Some(match file_input_of(target) {
            Some(input) => (Gesture::Assign { node: input.id, value: Assignment::Files(files) }, Some(input)),
            None => (Gesture::Choose { grip: Grip::on(target), files }, Some(target)),
        }))
    }

    async fn press<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        key: &str,
        page: &'p Observation,
    ) -> Flow<Ready<'p>> {
        let name = agent.text(key);
        let key = Key::parse(&name).ok_or(Stop::Impossible(format!("{} is not a key", quote(&name))))?;
        let is_hindered = key.activates()
            && (agent.wait_if(|run| awaits_typing(run) || awaits_content(run)).await?
                || self.form.restore(agent, page).await?
                || self.form.return_to_field(agent, page).await?);
        Ok((!is_hindered).then_some((Gesture::Press { key, times: 1, within: None }, page.focus())))
    }

    async fn fill(&mut self, agent: &mut Agent<'_, impl Driver>, step: &Step, page: &Observation) -> Flow {
        let (locator, want) = values::wish(agent, step, page).expect("the step is a fill");
        let Some(node) = self.find(agent, &locator, page).await? else { return Ok(()) };
        if let Some(steps) = values::split(agent, step, node, &want) {
            let by_person = agent.script.is_by_person();
            agent.leave_step(|script| script.enter(BlockKind::Branch, steps, by_person));
            return Ok(());
        }
        let filling = Filling { step, node, locator, want, way: agent.remembered().and_then(|seen| seen.way) };
        if self.permit(agent, step, Some(node)).await? || filling.await_field(agent).await? {
            return Ok(());
        }
        if fill::gap(&fill::field_at(node), &filling.want) != Gap::None
            || (is_declared_busy(agent) && agent.has_patience())
        {
            return filling.make(agent, &mut self.clearer, None).await;
        }
        values::forget_sent(agent);
        values::remember(agent, step, Some(node), Stage::Filled);
        agent.next_step();
        Ok(())
    }
}

/// The task's own address may have led to a macro's first page, and with a query that says where to go afterwards.
fn is_needless_opening(run: &Run, address: &str, page: &Observation) -> bool {
    let is_there = path_of(&page.url) == address || page.url.strip_prefix(&page.origin) == Some(address);
    run.script.source == Source::Macro && run.remembered().is_none() && is_there
}

fn shows(page: &Observation, text: &str) -> bool {
    page.occurrences(text).any(|(first, last)| has_phrase(first.common_ancestor(last).phrase().folded(), text))
}

/// A macro's step waits for its own page, and is not tried on another.
async fn await_remembered_page(agent: &mut Agent<'_, impl Driver>, step: &Step) -> Flow<bool> {
    let page = agent.page();
    match agent.remembered().filter(|seen| !seen.is_at(&page.url) && step.verb() != Verb::Goto) {
        Some(seen) if !agent.has_patience() => {
            Err(Stop::OtherPage { expected: seen.path.clone(), found: path_of(&page.url) }.into())
        }
        other => {
            let is_elsewhere = other.is_some();
            if is_elsewhere {
                try_other_tab(agent).await?;
            }
            agent.wait_if(|_| is_elsewhere).await
        }
    }
}

/// After a dead action: takes the recovery ladder's next rung, unless that action has come to life meanwhile.
async fn recover(agent: &mut Agent<'_, impl Driver>) -> Flow<bool> {
    let (Some(dead), page) = (agent.attempt.dead.clone(), agent.page()) else { return Ok(false) };
    if agent.traffic.left_for(dead.cause.step) || agent.document.comparison.is_none() {
        (agent.attempt.dead, agent.pending, agent.is_unsaved) = (None, Some(dead), true);
        return agent.look().await.map(|()| true);
    }
    let target = dead.target.and_then(|id| page.get(id));
    let (verb, name, gesture) = match agent.attempt.rung.take() {
        Some(Rung::Escape) if escape_is_harmless(&page, target) => {
            (Verb::Press, "Escape", Gesture::Press { key: Key::named("Escape"), times: 1, within: None })
        }
        Some(Rung::Scroll) if target.is_none_or(|target| target.layer().is_none()) => {
            (Verb::Scroll, "down", Gesture::Scroll { node: page.root().id, by: Point { x: 0.0, y: 120.0 } })
        }
        _ => return Ok(false),
    };
    agent.record(verb, name.into(), Source::Recovery)?;
    agent.begin(0, Motive::Aside, Purpose::Nudge, None);
    agent.perform(gesture).await.map(|()| true)
}
