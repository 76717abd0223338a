//! Choices that are all in view: a select's options, radio buttons, tick boxes, segments and stars.

use super::options::{best_index, names_of};
use super::ticks::ticks;
use crate::fill::want::Want;
use crate::page::{Choice, Field, NodeRef, Role};

pub struct Offer<'a> {
    /// The member to click, or the select.
    pub node: NodeRef<'a>,
    pub label: String,
    /// What a form sends for it.
    pub value: Option<&'a str>,
    pub is_held: bool,
    pub is_disabled: bool,
}

pub struct Offers<'a> {
    pub all: Vec<Offer<'a>>,
    /// For each offer, all that it is called.
    names: Vec<Vec<String>>,
    select: Option<NodeRef<'a>>,
    /// No member has a word on it, so each may be lit by those after it.
    is_scale: bool,
}

impl<'a> Offers<'a> {
    pub fn of_select(node: NodeRef<'a>) -> Self {
        let offer = |Choice { label, value, selected, disabled }: &'a Choice| {
            let (label, value) = (label.clone(), Some(value.as_str()));
            (vec![label.clone()], Offer { node, label, value, is_held: *selected, is_disabled: *disabled })
        };
        let (names, all) = node.facts().choices.iter().map(offer).unzip();
        Self { all, names, select: Some(node), is_scale: false }
    }

    pub fn of_group(field: &Field<'a>, want: &Want) -> Self {
        let (node, mut members) = (field.node, field.members.clone());
        // A lone radio button stands for all of its name.
        let is_named_alike = |it: &NodeRef| node.has("name") && it.attribute("name") == node.attribute("name");
        let is_peer =
            |it: &NodeRef| *it == node || (is_named_alike(it) && it.role() == node.role() && it.form() == node.form());
        if members.is_empty() {
            members.extend(node.page.nodes().filter(is_peer));
        }
        let is_scale = members.iter().all(|member| !member.text().contains(char::is_alphabetic));
        if is_scale
            && want.number().is_some()
            && members.iter().all(|it| it.bounds().shares_line_with(members[0].bounds()))
        {
            members.sort_by_key(|member| member.surface().unwrap_or(*member).bounds().x as i32);
        }
        let offer = |(node, is_held): (&NodeRef<'a>, bool)| {
            let (node, label, value) = (*node, node.display_name(), node.facts().attribute("value"));
            let names = [names_of(node), vec![label.clone()], node.nicknames()].concat();
            (names, Offer { node, label, value, is_held, is_disabled: node.is_disabled() })
        };
        let (names, all) = members.iter().zip(ticks(&members)).map(offer).unzip();
        Self { all, names, select: None, is_scale }
    }

    /// The offers that the value names, in order; or why it cannot be chosen.
    pub fn meant(&self, want: &Want) -> Result<Vec<usize>, String> {
        let (items, takes_one) = (want.items(), self.select.is_some_and(|select| !select.has("multiple")));
        if takes_one && items.len() != 1 {
            let blank = self.all.iter().position(|offer| offer.value == Some("") || offer.label.trim().is_empty());
            let why = if items.is_empty() { "has no empty option" } else { "takes only one option" };
            return blank.filter(|_| items.is_empty()).map(|index| vec![index]).ok_or(why.into());
        }
        let by_value = |item: &str| self.select.and(self.all.iter().position(|offer| offer.value == Some(item)));
        // Stars with no numbers are counted from the left.
        let is_counted = self.is_scale && !self.names.concat().concat().contains(|it: char| it.is_ascii_digit());
        let by_count =
            |item: &str| item.parse::<usize>().ok()?.checked_sub(1).filter(|at| is_counted && *at < self.all.len());
        let index =
            |item: &String| best_index(&self.names, item).or_else(|why| by_value(item).or(by_count(item)).ok_or(why));
        let mut indices = items.iter().map(index).collect::<Result<Vec<_>, _>>()?;
        indices.sort_unstable();
        Ok(indices)
    }

    /// The next offer whose state is wrong.
    pub fn next_wrong(&self, want: &Want) -> Result<Option<&Offer<'a>>, String> {
        let meant = self.meant(want)?;
        let are_boxes = self.all.iter().all(|offer| matches!(offer.node.role(), Role::Checkbox | Role::Switch));
        let takes_one = !want.is_list() && !are_boxes && meant.len() == 1;
        // A rating lights every star up to its value.
        let is_lit = |index: usize| takes_one && self.is_scale && index < meant[0];
        let missing = meant.iter().copied().find(|index| !self.all[*index].is_held);
        let extra = (0..self.all.len()).find(|at| self.all[*at].is_held && !meant.contains(at) && !is_lit(*at));
        Ok(missing.or(extra).map(|index| &self.all[if takes_one { meant[0] } else { index }]))
    }

    pub fn hold(&self, want: &Want) -> bool {
        matches!(self.next_wrong(want), Ok(None))
    }

    /// The names of those that are chosen; on a scale with no names, how many.
    pub fn shown(&self) -> String {
        let names: Vec<_> = self.all.iter().filter(|offer| offer.is_held).map(|offer| offer.label.as_str()).collect();
        let is_nameless = self.is_scale && !names.is_empty() && !names.concat().contains(char::is_alphanumeric);
        if is_nameless { names.len().to_string() } else { names.join(", ") }
    }
}
