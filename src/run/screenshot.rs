//! The pixels' half of completion: photographing the evidence until a picture bears it out.

use super::agent::{Agent, Flow};
use super::driver::Driver;
use super::refusal;
use crate::browser::Capture;
use crate::page::{NodeId, NodeRef, Role};
use crate::proof::{Evidence, Expectation};
use crate::state::{Proof, Run, Stop, Toast};
use crate::task::Step;
use crate::timing::*;

const MOST_FAILURES: u8 = 3;
const LONGEST_TOAST: usize = 300;

#[derive(Default)]
pub struct Camera {
    /// Why the last picture would not do.
    pub setback: Option<Stop>,
    /// The evidence in it, and what covered that.
    pub covered: Option<(NodeId, NodeId)>,
    pub first_try_at: Option<u32>,
    last_try_at: u32,
    tries: usize,
    failures: u8,
}

impl Camera {
    /// As soon as the last step has brought the evidence, since a toast may not wait for the page to settle.
    pub async fn photograph_early(&mut self, agent: &mut Agent<'_, impl Driver>) -> Flow<bool> {
        let is_due = agent.script.is_at_last()
            && !agent.script.current().is_some_and(Step::repeats)
            && agent.observations < agent.budget()
            && agent.expectation().has_place()
            && self.failures == 0;
        match is_due.then(|| agent.places(&agent.page())) {
            // Beside bad news it is no proof yet, and the bad news might be gone before it is weighed.
            Some(Ok(places)) if refusal::misgiving(agent, &agent.page()).is_none() => {
                self.photograph(agent, places).await
            }
            _ => Ok(false),
        }
    }

    /// Says whether it took a picture, and looked again.
    pub async fn photograph(&mut self, agent: &mut Agent<'_, impl Driver>, mut places: Vec<Evidence>) -> Flow<bool> {
        let (page, now, findings) = (agent.page(), agent.now, &agent.findings);
        let is_fresh = findings.baseline.is_some() && places.len() > findings.stale_places();
        let is_done = findings.proof.is_some_and(|proof| proof.is_fresh || !is_fresh);
        if is_done || (self.tries > 0 && agent.since(self.last_try_at) < RECAPTURE_MS) {
            return Ok(false);
        }
        places.sort_by_cached_key(|place| {
            let node = place.node.and_then(|id| page.get(id));
            (node.is_none_or(|node| !agent.document.is_fresh(node)), node.is_none_or(|node| !node.is_on_screen()))
        });
        // Where stale evidence stands beside the new, only the new will do.
        let stale = if is_fresh { findings.stale_places() } else { 0 };
        let evidence = places.swap_remove(self.tries % (places.len() - stale));
        let proof = Proof { is_fresh, is_optimistic: agent.traffic.open_write().is_some() };
        self.first_try_at.get_or_insert(now);
        (self.tries, self.last_try_at, agent.document.touched_at) = (self.tries + 1, now, Some(now));
        agent.save().await?;
        let capture = agent.driver.capture(&evidence).await?;
        self.develop(agent, capture, &evidence, proof);
        agent.look().await.map(|()| true)
    }

    fn develop(&mut self, run: &mut Run, capture: Capture, evidence: &Evidence, proof: Proof) {
        let findings = &mut run.findings;
        self.covered = None;
        self.setback = match capture {
            Capture::Inspected { path, visual, cover } => {
                let setback = visual.mismatch.as_ref().map(|why| Stop::Unseen(format!("in the screenshot {why}")));
                (self.covered, findings.proof) = (evidence.node.zip(cover), setback.is_none().then_some(proof));
                (findings.screenshot, findings.visual) = (Some(path), Some(visual));
                setback
            }
            Capture::Uninspectable { path, reason } => {
                (findings.screenshot, findings.visual) = (Some(path), None);
                Some(Stop::NoScreenshot(format!("inspected: {reason}")))
            }
            Capture::Failed(reason) => {
                (findings.screenshot, findings.visual) = (None, None);
                Some(Stop::NoScreenshot(format!("taken: {reason}")))
            }
            Capture::Missed => Some(Stop::Unseen("it cannot be brought into view".into())),
        };
        self.failures += u8::from(matches!(self.setback, Some(Stop::NoScreenshot(_))));
        run.is_unsaved |= findings.proof.is_some();
    }

    pub fn may_improve(&self, run: &Run) -> bool {
        match self.setback {
            Some(Stop::NoScreenshot(_)) => self.failures < MOST_FAILURES,
            _ => {
                run.since(self.first_try_at.unwrap_or(run.now)) < PAINTING_MS.min(run.task.patience_ms)
                    && run.has_patience()
            }
        }
    }
}

/// Before a planner is shown the page: photographs the notice that the last write brought up, if there is one.
pub async fn photograph_toast(agent: &mut Agent<'_, impl Driver>) -> Flow {
    let (page, step) = (agent.page(), agent.trace.len() as u32);
    let is_due = agent.task.expect.is_none()
        && agent.traffic.writes().accepted_since(step)
        && agent.document.toast.as_ref().is_none_or(|toast| toast.step != step);
    if !is_due || refusal::misgiving(agent, &page).is_some() {
        return Ok(());
    }
    let is_new = |node: &NodeRef| agent.document.previous.is_none() || agent.document.is_fresh(*node);
    let is_notice = |node: &NodeRef| node.floats() || matches!(node.role(), Role::Alert | Role::Status);
    let words = page.nodes().filter(|node| node.is_text() && node.is_on_screen() && node.control().is_none());
    let notices = words.filter(is_new).filter_map(|text| Some((text, text.ancestors().take(6).find(is_notice)?)));
    let notices = notices.filter(|(_, notice)| notice.text().len() < LONGEST_TOAST);
    let Some((text, notice)) = notices.max_by_key(|(text, _)| text.text().len()) else { return Ok(()) };
    let places = Expectation::of_text(text.text()).find(&page, &[]).unwrap_or_default();
    let is_it = |place: &Evidence| place.node.and_then(|id| page.get(id)).is_some_and(|node| notice.contains(node));
    if let Some(evidence) = places.into_iter().find(is_it)
        && let Capture::Inspected { path, visual, .. } = agent.driver.capture(&evidence).await?
        && visual.mismatch.is_none()
    {
        agent.document.toast = Some(Toast { step, page: page.clone(), node: notice.id, picture: (path, visual) });
    }
    Ok(())
}
