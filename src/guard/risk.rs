//! Which controls pay, delete or send.

use crate::observation::{NodeRef, Role, Words, fold, has_price};
use crate::task::Risk;

pub fn risk_of_name(name: &str) -> Option<Risk> {
    let name = fold(name);
    let lists = [(Words::Delete, Risk::Delete), (Words::Pay, Risk::Pay), (Words::Send, Risk::Send)];
    lists.into_iter().find(|(words, _)| words.occur_in(&name)).map(|(_, risk)| risk)
}

/// What pressing the node would do, going by what it says and how it is marked.
pub fn risk_of(node: NodeRef) -> Option<Risk> {
    let control = node.control().unwrap_or(node);
    if control.role().is_field() || control.has("aria-haspopup") {
        return None;
    }
    let name = control
        .names()
        .into_iter()
        .chain(control.nicknames())
        .filter(|name| name.len() < 120)
        .collect::<Vec<_>>()
        .join(" ");
    let is_priced = control.role() == Role::Button && has_price(&name);
    let is_marked = control.is("data-dangerous", "true");
    risk_of_name(&name).or(is_priced.then_some(Risk::Pay)).or(is_marked.then_some(Risk::Delete))
}
