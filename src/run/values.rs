//! The values that fills leave behind. Each is read back again before the press that sends it, and that press's write
//! is held to it.

use crate::fill::{self, Gap, Stage, Want, suggestion};
use crate::guard::Motive;
use crate::page::{Field, Locator, NodeId, NodeRef, Observation, Role, Wanted, Words, fold, label_key};
use crate::state::{Filled, Pending, Run};
use crate::task::{Action, Step, Value, Verb};

/// The field that a fill means, and what it is to hold.
pub fn wish(run: &Run, step: &Step, page: &Observation) -> Option<(Locator, Want)> {
    let Action::Fill { value, .. } = &step.action else { return None };
    let locator = |wanted| run.locator_of(step, wanted);
    let want = Want::of(value, &run.task);
    Some(match want.as_flag() {
        // A spreadsheet's "true" is text, and may be meant for either kind of control.
        Some(flag) if matches!(want, Want::Flag(_)) || locator(Wanted::Toggle).find(page).is_some() => {
            (locator(Wanted::Toggle), Want::Flag(flag))
        }
        _ => (Locator { value: Some(want.to_string()), ..locator(Wanted::Field) }, want),
    })
}

/// One label may stand over a box for the date and one for the time. Each is then filled by a step of its own.
pub fn split(run: &Run, step: &Step, node: NodeRef, want: &Want) -> Option<Vec<Step>> {
    let values = want.date_and_time().filter(|_| !run.script.source.improvises())?;
    let is_box = |it: &NodeRef| it.tag == "input" && it.is_usable_field();
    let mut around = node.lineage().take(4).map(|up| Vec::from_iter(up.subtree().filter(is_box).take(3)));
    let boxes: [NodeRef; 2] = around.find(|boxes| boxes.len() > 1)?.try_into().ok()?;
    let is_time = boxes[1].is_input(&["time"]) || Words::Time.include(&label_key(&boxes[1].display_name()));
    if !is_time || !node.contains(boxes[0]) || boxes[0].is_input(&["datetime-local"]) {
        return None;
    }
    let step_for = |(part, value): (NodeRef, String)| {
        let action = |label: &str| Action::Fill { label: label.into(), value: Value::Text(value.clone()) };
        let whole = Step { action: action(step.subject()), ..step.clone() };
        let by_name = Step { action: action(&part.display_name()), within: Some(step.subject().into()), nth: None };
        let is_text = !part.display_name().contains("{{");
        let names_it =
            |it: &Step| run.locator_of(it, Wanted::Field).find(node.page).is_some_and(|it| it.nodes == [part]);
        [whole].into_iter().chain(is_text.then_some(by_name)).find(names_it)
    };
    boxes.into_iter().zip(values).map(step_for).collect()
}

pub fn enter_in_gate(run: &mut Run, step: &Step, field: &Field, want: &Want, stage: Stage) {
    let (key, label) = (run.key_of(step), run.text(step.subject()));
    let label = if run.gate.has_label(&label, key) { run.target_of(step) } else { label };
    run.gate.enter(key, fill::entered(field, want, label, stage));
}

/// Notes that the step's value is in `node`.
pub fn remember<'a>(run: &'a mut Run, step: &Step, node: Option<NodeRef>, stage: Stage) -> &'a mut Filled {
    let (key, id, step) = (run.key_of(step), node.map(|node| node.id), &run.task.freeze(step.clone()));
    let earlier = run.filled.extract_if(.., |old| old.key == key || (id.is_some() && old.node == id)).next();
    let (refills, contradictions, number) = earlier
        .filter(|old| old.step == *step)
        .map_or((0, 0, run.trace.len() as u32), |old| (old.refills, old.contradictions, old.number));
    let mut reading = 0;
    if let Some((field, (_, want))) = node.and_then(|node| Some((fill::field_at(node), wish(run, step, node.page)?))) {
        reading = fill::reading(&field, &want);
        enter_in_gate(run, step, &field, &want, stage);
    }
    let (step, is_doubted, at, awaits_list) = (step.clone(), false, None, false);
    run.filled.push_mut(Filled {
        step,
        key,
        node: id,
        reading,
        refills,
        contradictions,
        is_doubted,
        number,
        at,
        awaits_list,
    })
}

/// Has these fills made again before the next press. Says whether each has a field to make it in.
pub fn doubt(run: &mut Run, keys: &[u64], page: &Observation) -> bool {
    let has_field =
        |key: &u64| run.filled.iter().any(|it| it.key == *key && find_again(run, &it.step, it.node, page).is_some());
    let is_possible = keys.iter().all(has_field);
    for filled in run.filled.iter_mut().filter(|filled| is_possible && keys.contains(&filled.key)) {
        filled.contradictions += u8::from(!std::mem::replace(&mut filled.is_doubted, true));
    }
    is_possible
}

pub fn may_get_list(run: &Run, step: &Step, entry: NodeRef) -> bool {
    let is_plain = |(locator, want): (Locator, Want)| {
        matches!(&want, Want::Text(text) if !text.has_secret()) && !suggestion::is_search(entry, &locator.name)
    };
    suggestion::may_come(entry)
        && !fill::declares_list(entry)
        && wish(run, step, entry.page).is_some_and(is_plain)
        && suggestion::standing(entry).is_none()
}

/// The same element if it is still there, or else the one that the label now means.
pub fn find_again<'a>(run: &Run, step: &Step, id: Option<NodeId>, page: &'a Observation) -> Option<NodeRef<'a>> {
    let found = wish(run, step, page)?.0.find(page);
    let same = id.and_then(|id| page.get(id)).filter(|node| node.surface().is_some());
    // A list that recycles its rows keeps the element and gives it to another record.
    let same =
        same.filter(|node| step.within.is_none() || found.as_ref().is_some_and(|found| found.nodes.contains(node)));
    same.or_else(|| found.filter(|found| found.nodes.len() == 1 && !found.is_partial).map(|found| found.nodes[0]))
}

/// The field of a value that is no longer in it.
pub fn lost<'a>(run: &Run, filled: &Filled, page: &'a Observation) -> Option<Field<'a>> {
    let field = fill::field_at(find_again(run, &filled.step, filled.node, page)?);
    let (_, want) = wish(run, &filled.step, page)?;
    (fill::reading(&field, &want) != filled.reading && fill::gap(&field, &want) > Gap::Spelling).then_some(field)
}

/// The fills whose values a press on `target` is meant to send.
pub fn sent_by(run: &Run, target: Option<NodeRef>, page: &Observation) -> Vec<Step> {
    if run.filled.is_empty() {
        return Vec::new();
    }
    // A row, and a form with fields of its own, send only what is in them.
    let is_bound = |up: &NodeRef| {
        up.is_record() || (target.and_then(NodeRef::form) == Some(*up) && up.subtree().any(NodeRef::is_usable_field))
    };
    let scope = target.and_then(|target| target.ancestors().find(is_bound));
    let next = run.script.later().first().filter(|next| next.verb() == Verb::Click);
    let next = next.and_then(|next| run.target_in(next, page)).filter(|next| next.role() == Role::Button);
    let is_sent = |field: NodeRef| {
        let is_submitted = target.is_some_and(|it| it.submits_form() && it.form() == field.form());
        // The field's own button comes next, and this one is in a later section.
        let is_elsewhere = next.zip(target).is_some_and(|(next, target)| {
            field.index < next.index && page.nodes_in(next.index..target.index).any(|node| node.role() == Role::Heading)
        });
        // The sections of one form may look like a list's items.
        let is_section = |scope: NodeRef| scope.is_record() && !scope.is_listed();
        is_submitted || (!is_elsewhere && scope.is_none_or(|scope| scope.contains(field) || is_section(scope)))
    };
    let unsent = run.filled.iter().filter(|filled| {
        let label = run.gate.label_of(filled.key);
        label.is_some_and(|label| !run.traffic.has_read_with(label, filled.number))
            && filled.node.and_then(|id| page.get(id)).is_none_or(is_sent)
    });
    unsent.map(|filled| filled.step.clone()).collect()
}

/// Before an action: has the gate forget the values that the press before it has sent.
pub fn forget_sent(run: &mut Run) {
    let Some(press) = run.traffic.cause().filter(|cause| cause.motive != Motive::Fill) else { return };
    // What was refused is still to be sent.
    if run.traffic.writes().refusal().is_none_or(|refusal| refusal.cause != press) {
        run.gate.turn_over(&run.traffic, press.step, |key| run.filled.iter().any(|filled| filled.key == key));
    }
}

/// After a click or a key: forgets the values that it sent or changed on purpose, and keeps watching the rest.
pub fn release(run: &mut Run, action: &Pending, page: &Observation) {
    let before = run.document.before();
    let target = before.and_then(|before| before.get(action.target?));
    let is_choice = target
        .and_then(NodeRef::control)
        .is_some_and(|control| control.role().is_toggle() || control.role() == Role::Tab);
    let clears = target.is_some_and(|target| Words::Clear.occur_in(&target.clues()));
    let sends =
        action.is_risky || action.submits || clears || run.traffic.wrote_for(action.cause.step) || before.is_none();
    let is_kept = |filled: &Filled| match lost(run, filled, page) {
        _ if before.is_none() || before.is_some_and(|before| before.url != page.url) => false,
        None => !sends || filled.node.is_some_and(|id| page.get(id).is_some_and(|node| node.surface().is_some())),
        Some(_) if is_choice => true,
        Some(field) => {
            let moved_to_page = wish(run, &filled.step, page)
                .is_some_and(|(_, want)| page.occurrences(&fold(&want.to_string())).next().is_some());
            !sends && field.shown().is_empty() && !moved_to_page
        }
    };
    run.filled = run.filled.iter().filter(|filled| is_kept(filled)).cloned().collect();
}
