//! A turn of a planner that goes by what it is shown: a model's, or an outside client's.

use super::agent::{Agent, Flow};
use super::clear::Clearer;
use super::driver::Driver;
use super::screenshot::photograph_toast;
use super::settle::is_filling_in;
use crate::browser::Gesture;
use crate::page::{NodeRef, Overflow, Point, content_height};
use crate::plan::{Answer, Order, Question, Shown};
use crate::state::{Attempt, Run};
use crate::timing::*;

/// Returns with new steps in the script, or with a banner's dismissal pending.
pub async fn ask_planner(agent: &mut Agent<'_, impl Driver>) -> Flow {
    prepare(agent).await?;
    if agent.pending.is_some() || agent.heed_sign_in().await? {
        return Ok(());
    }
    agent.journal.planner.conclude(&mut agent.journal.run);
    if agent.script.is_final {
        agent.renew_patience();
        return agent.look().await;
    }
    photograph_toast(agent).await?;
    let question = agent.journal.planner.ask(&mut agent.journal.run)?;
    agent.is_unsaved = true;
    agent.save().await?;
    let scroll = match question {
        Question::Model(briefing) => {
            let answer = Answer::Model(agent.driver.consult(*briefing).await?);
            // Its numbers are those of the page that it saw. The look that follows tells what the turn cost.
            let heard = agent.journal.planner.hear(&mut agent.journal.run, answer);
            agent.is_unsaved = true;
            agent.look().await?;
            heard?
        }
        Question::Client(last, shown) => {
            let answer = Answer::Client(await_order(agent, last, shown).await?.into());
            let scroll = agent.journal.planner.hear(&mut agent.journal.run, answer)?;
            if agent.script.is_final {
                // Unsaved, so that no later document finds the claim without its baseline.
                agent.read_page(false).await?;
                agent.journal.planner.base_claim(&mut agent.journal.run);
            }
            scroll
        }
    };
    // The clock went on while it thought.
    agent.attempt = Attempt { exits: std::mem::take(&mut agent.attempt.exits), ..Attempt::default() };
    // Until it has acted, a client's order can be given to a later document again, and need not wait for a checkpoint.
    let needs_checkpoint = agent.is_unsaved || agent.script.is_final || !agent.journal.planner.is_guest();
    agent.renew_patience();
    agent.is_unsaved = needs_checkpoint;
    agent.await_page().await?;
    if let Some(direction) = scroll {
        let (page, now) = (agent.page(), agent.now);
        let scrollers = page.nodes().filter(|node| node.style.overflow == Overflow::Scrolls && node.is_on_screen());
        let tall = scrollers.filter(|node| content_height(*node) > node.rect.height + 8.0);
        let scroller = tall.max_by_key(|node| (node.layer().is_some(), node.rect.area() as u32)).unwrap_or(page.root());
        agent.traffic.input(now);
        let by = Point { x: 0.0, y: 0.9 * direction * scroller.rect.height };
        agent.touch(Gesture::Scroll { node: scroller.id, by }).await?;
    }
    Ok(())
}

async fn prepare(agent: &mut Agent<'_, impl Driver>) -> Flow {
    let (loading_since, closes_banners) = agent.journal.planner.preparation(agent);
    let is_loading = |run: &Run| {
        loading_since.is_some_and(|at| run.since(at) < BEFORE_SHOWING_MS.min(run.task.patience_ms))
            && is_filling_in(run)
    };
    let mut clearer = Clearer::default();
    while agent.pending.is_none()
        && (agent.wait_if(is_loading).await? || (closes_banners && clearer.close_banner(agent).await?))
    {}
    // A frame that was read only to close an overlay is not for a planner's eyes.
    if agent.pending.is_none() && agent.page().nodes().any(NodeRef::is_foreign) {
        agent.document.needs.foreign_frames = false;
        agent.look().await?;
    }
    Ok(())
}

/// While the client says nothing the run looks now and then, to keep up with the page.
async fn await_order(agent: &mut Agent<'_, impl Driver>, last: u32, shown: Box<Shown>) -> Flow<Order> {
    let mut shown = Some(shown);
    loop {
        let (order, now) = (agent.driver.serve(last, shown.take()).await?, agent.now);
        agent.traffic.forget_old_reads(now);
        agent.look().await?;
        if let Some(order) = order {
            return Ok(order);
        }
    }
}
