//! A model's actions as steps.

use super::dialogue::{Command, Move};
use crate::page::{NodeRef, Observation, Point, Query, References, Wanted, fold, numbers_in, quote};
use crate::plan::naming::{aimed_at, own_words};
use crate::state::{Cue, Run};
use crate::task::{Action, Click, Key, Step, Value};

pub fn step_from(
    run: &Run,
    references: &References,
    proposed: &Move,
    page: &Observation,
) -> Result<(Step, Cue), String> {
    let Move { action, target, value } = proposed;
    let either = if target.trim().is_empty() { value } else { target };
    let confirm = value.trim() == "confirm";
    let action = match action {
        Command::Press => {
            let key = [target, value].into_iter().find(|key| key.len() > 1 && Key::parse(key).is_some());
            Action::Press { key: key.ok_or(format!("{} is not a named key", quote(either)))?.clone(), confirm }
        }
        Command::Goto => Action::Goto { url: run.task.parameterise(either) },
        Command::Read => return Ok((reading(run, target, value, page), Cue::default())),
        _ => return step_on_node(run, references, proposed, page),
    };
    Ok((action.into(), Cue::default()))
}

/// "Total in Blue mug" is a label and its row, unless the page shows those very words.
fn reading(run: &Run, target: &str, key: &str, page: &Observation) -> Step {
    let parts = target.split_once(" in ").filter(|_| page.occurrences(&fold(target)).next().is_none());
    let (label, within) = parts.map_or((target, None), |(label, row)| (label, Some(run.task.parameterise(row))));
    let key = if key.is_empty() { label } else { key };
    Step { action: Action::Read { label: own_words(run, label), key: key.into() }, within }
}

fn step_on_node(
    run: &Run,
    references: &References,
    Move { action, target, value }: &Move,
    page: &Observation,
) -> Result<(Step, Cue), String> {
    let flag = value.trim().to_ascii_lowercase().parse::<bool>().ok();
    let wanted = |is_toggle: bool| match action {
        Command::Fill if is_toggle => Wanted::Toggle,
        Command::Fill => Wanted::Field,
        Command::Upload => Wanted::File,
        _ => Wanted::Pointable,
    };
    let node = node_meant(run, references, target, wanted(flag.is_some()), page)
        .or_else(|_| node_meant(run, references, target, wanted(false), page))?;
    let spot = match numbers_in(value)[..] {
        [x, y] if node.tag == "canvas" => Some(Point { x: x as f32, y: y as f32 }),
        _ => None,
    };
    let name = String::new();
    let action = match action {
        Command::Fill => {
            let is_toggle = node.role().is_toggle() || (flag.is_some() && !node.role().is_field());
            Action::Fill { label: name, value: value_from(run, value, is_toggle, flag) }
        }
        Command::Hover => Action::Hover { name },
        Command::Upload => Action::Upload { label: name, file: run.task.parameterise(value) },
        Command::Drag => {
            let to = node_meant(run, references, value, Wanted::Pointable, page)?;
            Action::Drag { name, to: own_words(run, &to.display_name()) }
        }
        Command::Click => Action::Click(Click {
            name,
            count: if value.trim() == "double" { 2 } else { 1 },
            confirm: value.trim() == "confirm",
            ..Click::default()
        }),
        _ => return Err("that action takes no target".into()),
    };
    aimed_at(run, action, node, spot)
}

fn value_from(run: &Run, value: &str, is_toggle: bool, flag: Option<bool>) -> Value {
    match value.trim().strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        _ if is_toggle => Value::Flag(flag.unwrap_or(true)),
        Some(items) if items.contains('"') || items.is_empty() => {
            Value::List(items.split('"').skip(1).step_by(2).map(|item| run.task.parameterise(item)).collect())
        }
        _ => Value::Text(run.task.parameterise(value)),
    }
}

fn node_meant<'a>(
    run: &Run,
    references: &References,
    target: &str,
    wanted: Wanted,
    page: &'a Observation,
) -> Result<NodeRef<'a>, String> {
    let target = target.trim();
    let bracketed = target.strip_prefix('[').and_then(|rest| rest.split(']').next());
    if let Ok(number) = bracketed.unwrap_or(target).parse() {
        return references.node(number, page).ok_or(format!("there is no [{number}] on this page"));
    }
    match page.find(&Query::Name(target.into()), wanted, None).map(|found| run.narrow(found.nodes)).as_deref() {
        Some([only]) => Ok(*only),
        Some([_, _, ..]) => Err(format!("several things match {}; give its number", quote(target))),
        _ => Err(format!("nothing on the page matches {}; give a number from the page", quote(target))),
    }
}
