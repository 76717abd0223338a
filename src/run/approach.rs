//! From a step to its action: find the target, permit it, clear the way, and only then act.
//!
//! Each check passes, or waits or does something about what is in the way. The page may then have changed, so all are
//! made again. An action is taken only from a look that has passed every one.

use super::agent::{Agent, Flow};
use super::candidates::listed;
use super::clear::Clearer;
use super::driver::Driver;
use super::find::Finder;
use super::form::{Filling, Form};
use super::settle::{awaits_socket, awaits_typing, is_busy, is_declared_busy};
use super::{act, permit, values};
use crate::browser::{Assignment, Gesture, Grip};
use crate::fill::{self, Stage};
use crate::guard::{Motive, Rung, Verdict, escape_is_harmless};
use crate::page::{Locator, NodeRef, Observation, Point, Wanted, file_input_of, fold, handle_of, has_phrase, quote};
use crate::state::{Purpose, Run, Source, Stop, path_of};
use crate::task::{Action, Click, Key, Step, Verb};

/// Returns with an action pending, or with the step done if it needs none.
pub async fn take_step(agent: &mut Agent<'_, impl Driver>, step: &Step) -> Flow {
    let (mut approach, number) = (Approach::default(), agent.script.number());
    while agent.pending.is_none() && agent.script.number() == number {
        if !(agent.look_for_names().await? || recover(agent).await? || await_remembered_page(agent, step).await?) {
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
}

/// A gesture and its target, once nothing is in the way.
type Ready<'a> = Option<(Gesture, Option<NodeRef<'a>>)>;

impl Approach {
    async fn attempt(&mut self, agent: &mut Agent<'_, impl Driver>, step: &Step, page: &Observation) -> Flow {
        let locator = |wanted| agent.locator(step.subject(), step.within.as_deref(), wanted);
        let (pointable, field, file) = (locator(Wanted::Pointable), locator(Wanted::Field), locator(Wanted::File));
        let ready = match &step.action {
            Action::Fill { .. } => return self.fill(agent, step, page).await,
            Action::Read { key, .. } => return self.read(agent, step, &field, key, page).await,
            Action::Click(click) => self.click(agent, step, click, &pointable, page).await?,
            Action::Hover { .. } => self.hover(agent, &pointable, page).await?,
            Action::Drag { to, .. } => self.drag(agent, &pointable, to, page).await?,
            Action::Upload { file: name, .. } => self.upload(agent, &file, name, page).await?,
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
        let has_asked = permit::permit(agent, step, target).await?;
        if !has_asked && agent.attempt.taken.is_none() {
            act::note_target(agent, step, target, self.finder.is_in_part);
        }
        Ok(has_asked)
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
            || self.form.restore(agent, page).await?
            || self.clearer.reach(agent, target, &name, Gesture::Point).await?;
        let grip = Grip { at: agent.script.cue().and_then(|cue| cue.pin?.1), ..Grip::on(target) };
        Ok((!is_hindered).then_some((Gesture::Click { grip, count: click.count }, Some(target))))
    }

    async fn hover<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        locator: &Locator,
        page: &'p Observation,
    ) -> Flow<Ready<'p>> {
        let Some(target) = self.find(agent, locator, page).await? else { return Ok(None) };
        let is_hindered = self.clearer.aim(agent, target, &locator.describe(), Gesture::Reveal).await?;
        Ok((!is_hindered).then_some((Gesture::Point(Grip::on(target)), Some(target))))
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
        file: &str,
        page: &'p Observation,
    ) -> Flow<Ready<'p>> {
        let Some(target) = self.find(agent, locator, page).await? else { return Ok(None) };
        if target.surface().is_some() && self.clearer.reach(agent, target, &locator.describe(), Gesture::Point).await? {
            return Ok(None);
        }
        Ok(Some(match (file_input_of(target), agent.text(file)) {
            (Some(input), file) => (Gesture::Assign { node: input.id, value: Assignment::File(file) }, Some(input)),
            (None, file) => (Gesture::Choose { grip: Grip::on(target), file }, Some(target)),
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
            && (agent.wait_if(awaits_typing).await?
                || self.form.restore(agent, page).await?
                || self.form.return_to_field(agent, page).await?);
        Ok((!is_hindered).then_some((Gesture::Press { key, times: 1, within: None }, page.focus())))
    }

    async fn fill(&mut self, agent: &mut Agent<'_, impl Driver>, step: &Step, page: &Observation) -> Flow {
        let (locator, want) = values::wish(agent, step, page).expect("the step is a fill");
        let Some(node) = self.find(agent, &locator, page).await? else { return Ok(()) };
        let filling = Filling { step, node, locator, want };
        if self.permit(agent, step, Some(node)).await? || filling.await_field(agent).await? {
            return Ok(());
        }
        if !fill::holds(&fill::field_at(node), &filling.want) || (is_declared_busy(agent) && agent.has_patience()) {
            return filling.make(agent, &mut self.clearer, None).await;
        }
        values::forget_sent(agent);
        values::remember(agent, step, Some(node), Stage::Filled);
        agent.next_step();
        Ok(())
    }

    async fn read(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        step: &Step,
        locator: &Locator,
        key: &str,
        page: &Observation,
    ) -> Flow {
        let read = |page: &Observation| page.read(&locator.query, locator.within.as_deref());
        let (readings, is_partial) = read(page);
        let is_unchanged = |run: &Run| run.document.previous.as_ref().is_some_and(|it| read(it).0 == readings);
        let is_early = |run: &Run| {
            (is_busy(run) && run.has_patience())
                || awaits_typing(run)
                || (awaits_socket(run, true) && awaits_socket(run, is_unchanged(run)))
        };
        if agent.wait_if(is_early).await? {
            return Ok(());
        }
        let target = locator.describe();
        match &readings[..] {
            [] if self.finder.seek(agent).await? => {}
            [] => return Err(Stop::NoValue(target).into()),
            _ if self.finder.await_better(agent, locator, is_partial).await? => {}
            [_] if self.permit(agent, step, None).await? => {}
            [reading] => {
                let (target, source) = (agent.target_of(step), agent.script.source);
                agent.record(Verb::Read, target, source)?;
                agent.conclude(Verdict::NoChange, format!("read {}", quote(reading)));
                agent.findings.has_read_news = agent.document.previous.is_some() && !is_unchanged(agent);
                agent.data.insert(key.into(), reading.clone());
                agent.next_step();
            }
            several => {
                let values = listed(several.iter().map(|reading| quote(reading)));
                return Err(Stop::SeveralValues { target, count: several.len(), values }.into());
            }
        }
        Ok(())
    }
}

/// The task's own address may have led to a macro's first page, and with a query that says where to go afterwards.
fn is_needless_opening(run: &Run, path: &str, page: &Observation) -> bool {
    run.script.source == Source::Macro && run.remembered().is_none() && path_of(&page.url) == path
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
