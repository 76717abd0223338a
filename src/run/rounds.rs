//! `for_each`. A round ends only once what it wrote has been answered, and none is taken for an item that an earlier
//! run has written for.

use super::agent::{Agent, Flow};
use super::driver::Driver;
use super::prove::may_yet_write;
use super::settle::awaits_write;
use super::{permit, refusal, verdict};
use crate::page::{hash, quote};
use crate::state::{BlockKind, Item, ItemState, List, Rounds, Run, Stop};
use crate::task::{Loop, MAX_ROUNDS, Step, Verb, placeholders};

const LONGEST_ITEM: usize = 120;

/// Checks every item before the first round.
pub async fn enter(agent: &mut Agent<'_, impl Driver>, step: &Step, each: &Loop) -> Flow {
    permit::admit(agent, step, None, false).await?;
    let run = &mut agent.journal.run;
    let name = placeholders(&each.list).next().unwrap_or_default().to_string();
    let list = if run.task.params.contains_key(&name) { List::Param(name) } else { List::Extracted(name) };
    let refuse = |why: String| Stop::Impossible(format!("{} {why}", each.list));
    let indices =
        run.data.indices(&list, &run.task).ok_or(refuse("has no value, since no step has extracted it".into()))?;
    let mut left = Vec::new();
    for (index, row) in indices.clone().zip(run.data.rows(&list, indices, &run.task)) {
        if run.task.admits(each, &row).map_err(refuse)? {
            run.task.bind_item(each, &row).map_err(refuse)?;
            left.push(index);
        }
    }
    let count = left.len();
    if count + run.trace.iter().filter(|entry| entry.action == Verb::ForEach).count() > MAX_ROUNDS {
        return Err(refuse(format!("has {count} items, and a run may have {MAX_ROUNDS} rounds in all")).into());
    }
    if count == 0 {
        run.note(Verb::ForEach, each.item.clone(), "there is none")?;
    }
    left.reverse();
    let (rounds, by_person) = (Rounds { list, left, count, began_at: 0 }, run.script.is_by_person());
    run.leave_step(|script| script.enter(BlockKind::Loop(rounds), each.steps.clone(), by_person));
    Ok(())
}

/// Between two rounds: ends the one, and begins the next or leaves the loop.
pub async fn take_next(agent: &mut Agent<'_, impl Driver>) -> Flow {
    let began_at = agent.script.loops().last().map_or(0, |rounds| rounds.began_at);
    if began_at > 0 && awaits_outcome(agent, began_at)? {
        return agent.wait_if(|_| true).await.map(drop);
    }
    let run = &mut agent.journal.run;
    let (is_outermost, last_step) = (run.script.loops().count() == 1, run.trace.len() as u32);
    if let Some(item) = run.items.last_mut().filter(|item| is_outermost && item.last_step.is_none()) {
        (item.state, item.last_step) = (ItemState::Done, Some(last_step));
        run.ledger.resolve(|step| step >= began_at && !run.traffic.wrote_aside_after(step));
    }
    let (each, rounds) = run.script.between_rounds().expect("only a loop's block is left standing at its end");
    let (list, next, place) =
        (rounds.list.clone(), rounds.left.pop(), (rounds.count - rounds.left.len(), rounds.count));
    rounds.began_at = last_step + 1;
    run.task.thaw(run.filled.iter().map(|filled| &filled.step).chain(run.press.iter().flat_map(|press| &press.form)));
    run.sign_in.mark = None;
    run.forget_attempt();
    let Some(index) = next else {
        run.script.leave_loop();
        return Ok(());
    };
    // No round may use what another has read.
    for name in each.steps.iter().flat_map(Step::walk).filter_map(Step::binds) {
        run.task.bound.remove(name);
    }
    let row = run.data.rows(&list, index..index + 1, &run.task).pop().unwrap_or_default();
    let values = run.task.bind_item(&each, &row).map_err(Stop::Impossible)?;
    Ok(begin(run, &each, &values, place, is_outermost.then_some(index as u32 + 1))?)
}

/// Only an outermost loop has items, each with its `row` in the list.
fn begin(
    run: &mut Run,
    each: &Loop,
    values: &[String],
    (number, count): (usize, usize),
    row: Option<u32>,
) -> Result<(), Stop> {
    let key = hash(format!("{:?}", (run.script.number(), values)));
    let earlier =
        run.spent.iter().position(|spent| row.is_some() && spent.key == key).map(|index| run.spent.remove(index));
    let (state, remark) = match earlier.map(|spent| spent.is_done) {
        None => (ItemState::Unfinished, ""),
        Some(true) => (ItemState::DoneEarlier, ", which an earlier run did"),
        Some(false) => (ItemState::InDoubt, ", which an earlier run left in doubt"),
    };
    let mut item = values.join(", ");
    // It is cut between words, so that the redactor still sees a whole secret.
    item.truncate(
        item.char_indices().find(|(at, letter)| *at > LONGEST_ITEM && *letter == ' ').map_or(item.len(), |it| it.0),
    );
    let first_step =
        run.note(Verb::ForEach, format!("{} {}", each.item, quote(&item)), format!("{number} of {count}{remark}"))?;
    let last_step = earlier.map(|_| first_step);
    run.items.extend(row.map(|row| Item { item, row, key, state, first_step, last_step, data: Default::default() }));
    if earlier.is_none() {
        run.script.begin_round();
    }
    Ok(())
}

/// Stops if the round's write was wrong, refused or never answered.
fn awaits_outcome(run: &mut Run, began_at: u32) -> Result<bool, Stop> {
    let has_pressed =
        run.findings.last_action.is_some_and(|(step, ..)| step > began_at && run.entry(step).action != Verb::Fill);
    let is_owed = has_pressed && (refusal::awaits_undo(run) || (may_yet_write(run) && !run.script.is_at_last()));
    if awaits_write(run) || is_owed {
        return Ok(true);
    }
    if let Some((endpoint, _)) = run.traffic.open_write() {
        return Err(Stop::Unproven(format!("the server never answered {endpoint}")));
    }
    verdict::check_wrong_write(run)?;
    match run.press.as_ref().map(|press| press.cause).filter(|cause| cause.step > began_at) {
        Some(cause) => refusal::heed_refusal(run, cause),
        None => Ok(false),
    }
}
