//! A model's actions as steps.

use super::dialogue::{Command, Move};
use crate::page::{NodeRef, Observation, Query, References, Wanted, fold, quote};
use crate::plan::naming::{aimed_at, own_words};
use crate::plan::points::{drag, node_at, points_in};
use crate::state::{Cue, Run};
use crate::task::{Action, Chord, Click, Expect, Key, Step, Value};

/// The key of what a model extracts.
const ROWS: &str = "rows";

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
        Command::Back => Action::Back,
        Command::Type => Action::Type { text: run.task.parameterise(if value.is_empty() { target } else { value }) },
        Command::Wait | Command::Extract if either.trim().is_empty() => {
            return Err("that action needs words from the page as its target".into());
        }
        Command::Wait => {
            Action::Expect(Expect { text: Some(run.task.parameterise(either)), ..Expect::default() }.into())
        }
        Command::Extract => {
            let next = Some(value).filter(|next| !next.trim().is_empty() && *next != either);
            Action::Extract { name: own_words(run, either), key: ROWS.into(), next: next.map(|it| own_words(run, it)) }
        }
        Command::Read if number_in(target).is_some() => return Err("read a number as a reply's only action".into()),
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
    Step { within, ..Action::Read { label: own_words(run, label), key: key.into() }.into() }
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
    let meant = || {
        node_meant(run, references, target, wanted(flag.is_some()), page)
            .or_else(|_| node_meant(run, references, target, wanted(false), page))
    };
    let takes_points = matches!(action, Command::Click | Command::Hover | Command::Drag);
    let points = |text| if takes_points { points_in(text, page.root().rect) } else { Ok(Vec::new()) };
    let (node, spot, path) = match (&points(target)?[..], &points(value)?[..]) {
        ([start, via @ ..], path) => (node_at(page, None, *start)?, Some(*start), [via, path].concat()),
        (_, [start, path @ ..]) if *action != Command::Drag || target.trim().is_empty() => {
            let within = (!target.trim().is_empty()).then(meant).transpose()?;
            (node_at(page, within, *start)?, Some(*start), path.to_vec())
        }
        (_, path) => (meant()?, None, path.to_vec()),
    };
    let name = String::new();
    let action = match action {
        Command::Fill => {
            let is_toggle = node.role().is_toggle() || (flag.is_some() && !node.role().is_field());
            Action::Fill { label: name, value: value_from(run, value, is_toggle, flag) }
        }
        Command::Upload => Action::Upload { label: name, files: vec![run.task.parameterise(value)] },
        Command::Drag => {
            let end = path.last().map(|end| node_at(page, None, *end));
            let to = end.unwrap_or_else(|| node_meant(run, references, value, Wanted::Pointable, page))?;
            return drag(run, (node, spot), to, path);
        }
        _ if !path.is_empty() => return Err("only a drag takes several points".into()),
        Command::Hover => Action::Hover { name },
        Command::Click => Action::Click(Click {
            name,
            count: if value.trim() == "double" { 2 } else { 1 },
            chord: Chord { is_right: value.trim() == "right", ..Chord::default() },
            confirm: value.trim() == "confirm",
            prompt: value.strip_prefix("prompt:").map(|answer| run.task.parameterise(answer.trim())),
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

pub fn number_in(target: &str) -> Option<u32> {
    let bracketed = target.trim().strip_prefix('[').and_then(|rest| rest.split(']').next());
    bracketed.unwrap_or(target.trim()).parse().ok()
}

fn node_meant<'a>(
    run: &Run,
    references: &References,
    target: &str,
    wanted: Wanted,
    page: &'a Observation,
) -> Result<NodeRef<'a>, String> {
    let target = target.trim();
    if let Some(number) = number_in(target) {
        return references.node(number, page).ok_or(format!("there is no [{number}] on this page"));
    }
    match page.find(&Query::Name(target.into()), wanted, None).map(|found| run.narrow(found.nodes)).as_deref() {
        Some([only]) => Ok(*only),
        Some([_, _, ..]) => Err(format!("several things match {}; give its number", quote(target))),
        _ => Err(format!("nothing on the page matches {}; give a number from the page", quote(target))),
    }
}
