//! A run with its driver: looking, waiting and touching. Every look checks what would stop any part of the loop.

use std::ops::{Deref, DerefMut};

use super::driver::Driver;
use super::journal::Journal;
use super::report::LastPage;
use super::{news, refusal, rehearsal, sign_in, verdict};
use crate::browser::{Capture, Contact, Gesture, Halt, LookOptions};
use crate::guard::{Motive, Verdict};
use crate::proof::Evidence;
use crate::state::{Pending, Run, Status, Stop};
use crate::task::{Expect, Verb, placeholders};
use crate::timing::*;

pub enum Break {
    /// The steps cannot go on.
    Stop(Stop),
    /// This loop cannot, though the run may.
    Halt(Halt),
}

pub type Flow<T = ()> = Result<T, Break>;

impl From<Stop> for Break {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<Halt> for Break {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

/// It dereferences to its [`Run`].
pub struct Agent<'a, D> {
    pub journal: &'a mut Journal,
    pub driver: &'a mut D,
    /// Those of the last look.
    options: LookOptions,
}

impl<'a, D: Driver> Agent<'a, D> {
    pub fn new(journal: &'a mut Journal, driver: &'a mut D) -> Self {
        Self { journal, driver, options: LookOptions::default() }
    }

    pub async fn save(&mut self) -> Result<(), Halt> {
        if std::mem::take(&mut self.is_unsaved) { self.driver.checkpoint(self.journal).await } else { Ok(()) }
    }

    pub async fn look(&mut self) -> Flow {
        self.save().await?;
        self.read_page(false).await?;
        self.await_page().await
    }

    /// Looks again, if the last look left out something that the run now names.
    pub async fn look_for_names(&mut self) -> Flow<bool> {
        let (wanted, had) = (look_options(self), &self.options);
        let is_judging =
            self.script.current().is_some_and(|step| step.condition().is_some() || step.verb() == Verb::Extract);
        let is_covered = |wanted: &[String], had: &[String]| wanted.iter().all(|name| had.contains(name));
        let is_enough = is_covered(&wanted.selectors, &had.selectors)
            && wanted.secrets == had.secrets
            && (had.is_thorough || !is_judging);
        if !is_enough {
            self.look().await?;
        }
        Ok(!is_enough)
    }

    /// Looks again after `ms`, or sooner if the page changes.
    pub async fn wait(&mut self, ms: u32) -> Flow {
        self.sleep(ms).await?;
        self.look().await
    }

    /// Waits a moment and looks again, if `condition` holds. Says whether it did.
    pub async fn wait_if(&mut self, condition: impl FnOnce(&Run) -> bool) -> Flow<bool> {
        let must_wait = condition(self);
        if must_wait {
            self.wait(POLL_MS).await?;
        }
        Ok(must_wait)
    }

    /// Says whether it has waited for a sign-in, or put other steps before the current one.
    pub async fn heed_sign_in(&mut self) -> Flow<bool> {
        let need = sign_in::heed(self)?;
        Ok(self.wait_if(|_| need == sign_in::Need::Wait).await? || need == sign_in::Need::OtherStep)
    }

    /// A gesture that prepares an action and is none itself.
    pub async fn touch(&mut self, gesture: Gesture) -> Flow<Contact> {
        self.document.touched_at = Some(self.now);
        self.save().await?;
        let contact = self.driver.perform(gesture).await?;
        self.look().await.map(|()| contact)
    }

    /// Gives the pending action's input.
    pub async fn perform(&mut self, gesture: Gesture) -> Flow {
        self.save().await?;
        let contact = self.driver.perform(gesture).await?;
        self.after_input(contact).await
    }

    pub async fn after_input(&mut self, contact: Contact) -> Flow {
        self.pending.iter_mut().for_each(|action| action.contact = Some(contact.clone()));
        self.read_page(true).await
    }

    /// Photographs the page as it is, for the result of a run that will not be complete.
    pub async fn take_picture(&mut self) -> Result<(), Halt> {
        let capture = self.driver.capture(&Evidence::default()).await?;
        if let Capture::Inspected { path, .. } | Capture::Uninspectable { path, .. } = capture {
            self.journal.set_picture(path);
        }
        Ok(())
    }

    /// Gives what stopped the steps to their planner, and ends the run unless that goes on.
    pub async fn meet(&mut self, stop: Stop) -> Result<(), Halt> {
        if sign_in::take_back(self, &stop) {
            return Ok(());
        }
        let setback = self.journal.explain(&stop);
        let Journal { run, planner, .. } = &mut *self.journal;
        if planner.take_back(run, &stop, &setback) {
            return Ok(());
        }
        let has_picture =
            matches!(setback.status, Status::VisualMismatch | Status::Rehearsed) && run.findings.screenshot.is_some();
        if !has_picture && setback.status != Status::ScreenshotError {
            self.take_picture().await?;
        }
        self.journal.end(&stop, setback);
        Ok(())
    }

    /// Between two actions: waits for a page that is on its way, and stops for what the last action has led to since.
    pub async fn await_page(&mut self) -> Flow {
        while self.pending.is_none() {
            let has_step = self.script.current().is_some();
            if has_step {
                verdict::check_wrong_write(self)?;
            }
            let is_arriving = (self.page().parsing || self.document.is_navigating) && self.has_patience();
            if !((has_step && refusal::heed_late_refusal(self)?) || is_arriving) {
                break;
            }
            self.sleep(POLL_MS).await?;
            self.read_page(false).await?;
        }
        Ok(())
    }

    async fn sleep(&mut self, ms: u32) -> Result<(), Halt> {
        self.document.needs.whole_page = true;
        self.save().await?;
        self.driver.wait(ms).await;
        Ok(())
    }

    /// One look, with no checkpoint before it.
    pub async fn read_page(&mut self, follows_input: bool) -> Flow {
        self.options = look_options(self);
        if follows_input && self.pending.as_ref().is_some_and(Pending::may_commit) {
            self.options.rest_ms = QUIET_MS;
        }
        let look = self.driver.look(&self.options).await?;
        let (page, Journal { run, planner, page: last_page, .. }) = (look.page.clone(), &mut *self.journal);
        *last_page = Some(LastPage { url: page.url.clone(), title: page.title.clone(), ..LastPage::default() });
        news::see(run, look, follows_input);
        run.document.has_seen_all = self.options.is_thorough;
        rehearsal::check_end(run)?;

        // An outside client that is between two orders is not to blame for a dialog, and must be able to leave a bad page.
        let is_idle = planner.is_guest() && !run.script.is_final && run.script.current().is_none();
        if let Some(declined) = run.declined.take().filter(|_| !is_idle) {
            if let Some(effect) = run.pending.as_ref().and_then(|action| action.outside_effect.clone()) {
                run.conclude(Verdict::StateChanged, effect);
            }
            return Err(declined.into());
        }
        let leaves = planner.is_guest() && run.script.current().is_some_and(|step| step.verb() == Verb::Goto);
        if let Some(fault) = page.fault.as_ref().filter(|_| !is_idle && !leaves) {
            return Err(Stop::Impossible(fault.clone()).into());
        }
        if !page.parsing && run.findings.baseline.is_some() && run.expect().is_some() {
            let places = run.places(&page).map_or(0, |places| places.len());
            let has_written = |it: &Pending| it.cause.motive != Motive::SignIn && run.traffic.wrote_for(it.cause.step);
            let follows_answer = run.since(run.traffic.answered_at) < WITHDRAWAL_MS
                && run.traffic.open_write().is_none()
                && run.document.comparison.is_some();
            let has_written = run.pending.as_ref().is_some_and(has_written);
            run.findings.follow(places, &page, has_written, follows_answer);
        }
        Ok(())
    }
}

pub fn look_options(run: &Run) -> LookOptions {
    let (step, needs) = (run.script.current(), &run.document.needs);
    let sought = step.into_iter().flat_map(|step| match step.verb() {
        Verb::Fill if !needs.secret_options => [step.subject()].into_iter().chain(step.within.as_deref()).collect(),
        _ => step.templates(),
    });
    let names = sought.chain(run.expect().into_iter().flat_map(Expect::templates)).flat_map(placeholders);
    let steps = step.into_iter().chain(run.filled.iter().map(|filled| &filled.step)).chain(&run.task.sign_in);
    LookOptions {
        heard: run.heard,
        selectors: steps.flat_map(|step| run.selectors_of(step)).chain(run.expectation().selector).collect(),
        secrets: names.filter(|name| run.task.secrets.contains_key(*name)).map(String::from).collect(),
        foreign_frames: needs.foreign_frames,
        is_thorough: needs_whole_page(run),
        rest_ms: 0,
    }
}

/// A quick look is enough to act on what it finds. That something is missing, that nothing happened or that the task is
/// done is never concluded from one, and nor is a value read by the place of its column.
fn needs_whole_page(run: &Run) -> bool {
    let has_no_effect = || run.document.comparison.as_ref().is_none_or(|it| it.effect().is_none());
    match (run.script.current(), &run.pending) {
        (None, _) => run.script.is_final,
        (_, Some(action)) => run.since(action.started_at) > QUICK_LOOKS_MS && has_no_effect(),
        (Some(step), None) => {
            matches!(step.verb(), Verb::Read | Verb::Extract | Verb::If | Verb::Expect)
                || (step.verb() == Verb::Fill && step.within.is_some())
                || run.document.needs.whole_page
        }
    }
}

impl<D> Deref for Agent<'_, D> {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.journal.run
    }
}

impl<D> DerefMut for Agent<'_, D> {
    fn deref_mut(&mut self) -> &mut Run {
        &mut self.journal.run
    }
}
