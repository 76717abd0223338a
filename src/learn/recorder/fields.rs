//! A field counts by the value that it ends with, however that got there, so typing, pasting and choosing from a list
//! are all one `fill`.

use super::note::{NAMELESS, Note, NotedStep, Target, left_out};
use crate::page::{Field, NodeId, NodeRef, Observation, Role, Shape, Wanted, Words, fold, hash, words_of};
use crate::task::{Action, Value};

const SECRET_AUTOCOMPLETES: [&str; 5] = ["current-password", "new-password", "cc-number", "cc-csc", "one-time-code"];
/// A card's security code comes after its number, its holder and its month and year of expiry.
const FIELDS_TO_CODE: usize = 4;
/// In pixels, from a field to its list.
const BESIDE: f32 = 24.0;

#[derive(Default)]
pub struct Fields {
    visit: Option<Visit>,
    /// The one before it.
    left: Option<Visit>,
    /// Remembered, because "Show password" turns one into a text field.
    passwords: Vec<NodeId>,
}

/// The field that the person is in.
struct Visit {
    id: NodeId,
    since: u64,
    /// Taken on arrival: a value or an open list can hide the label.
    target: Option<Target>,
    held: u64,
    was_typed_in: bool,
    has_picker: bool,
    /// Something else was done since, so a new value is the page's own work.
    is_over: bool,
}

impl Fields {
    pub fn is_typing_in(&self, id: NodeId) -> bool {
        self.visit.as_ref().is_some_and(|visit| visit.id == id && visit.was_typed_in && !visit.is_over)
    }

    /// Whether the node is an option of the list that the person has opened, or the box that filters that list.
    pub fn is_choosing_in(&self, node: NodeRef) -> bool {
        let Some(field) = self.visited(node.page).filter(|field| field.role() == Role::Combobox) else { return false };
        let is_offer = |up: NodeRef| up.role() == Role::Option || (up.role() == Role::Listbox && up.tag != "select");
        let is_its_list = |list: NodeRef| {
            let is_open = field.is("aria-expanded", "true") || list.subtree().any(is_offer);
            is_open && !list.contains(field) && list.bounds().distance(field.widget_box().bounds()) < BESIDE
        };
        node.lineage().any(is_offer)
            || (node.is_text_entry() && node.lineage().filter(|up| up.floats()).any(is_its_list))
    }

    fn visited<'a>(&self, page: &'a Observation) -> Option<NodeRef<'a>> {
        page.get(self.visit.as_ref().filter(|visit| !visit.is_over)?.id)
    }

    /// The `fill` that is due, if the field that the person is in has a new value.
    pub fn settle(&mut self, page: &Observation) -> Option<Note> {
        for node in page.notable_nodes().filter(|node| node.is_input(&["password"])) {
            if !self.passwords.contains(&node.id) {
                self.passwords.push(node.id);
            }
        }
        let visit = self.visit.as_mut().filter(|visit| !visit.is_over)?;
        let field = page.get(visit.id)?;
        let shown = shown(field);
        let has_changed = std::mem::replace(&mut visit.held, hash(&shown)) != hash(&shown);
        // One password looks like another of its length.
        let is_retyped = std::mem::take(&mut visit.was_typed_in) && field.is_input(&["password"]);
        let is_pages_work =
            (visit.has_picker && shown.is_empty()) || (field.role() == Role::Radio && !field.is_ticked());
        let (target, since) = (visit.target.clone(), visit.since);
        ((has_changed || is_retyped) && !is_pages_work).then(|| self.fill(field, target, since))
    }

    /// For a field that has changed with nobody in it: by the browser's autofill, or as it was left.
    pub fn changed(&self, field: NodeRef, now: u64) -> Option<Note> {
        match self.left.as_ref().filter(|left| left.id == field.id) {
            _ if self.visit.as_ref().is_some_and(|visit| visit.id == field.id) => None,
            Some(left) => (left.held != hash(shown(field))).then(|| self.fill(field, left.target.clone(), left.since)),
            None => Some(self.fill(field, target_of(field), now)),
        }
    }

    pub fn arrive(&mut self, field: NodeRef, is_typing: bool, now: u64) {
        match &mut self.visit {
            Some(visit) if visit.id == field.id && !visit.is_over => {
                visit.was_typed_in |= is_typing;
                visit.has_picker &= !is_typing;
            }
            visit => {
                self.left = visit.replace(Visit {
                    id: field.id,
                    since: now,
                    target: target_of(field),
                    held: hash(shown(field)),
                    was_typed_in: is_typing,
                    has_picker: false,
                    is_over: false,
                });
            }
        }
    }

    /// For a click: the field whose picker it may be in. Any other click ends the visit.
    pub fn picker_of(&mut self, clicked: NodeRef) -> Option<NodeId> {
        let is_outside = |field: &NodeRef| clicked.layer().is_some_and(|layer| !layer.contains(*field));
        let field = self.visited(clicked.page).filter(is_outside).map(|field| field.id);
        match &mut self.visit {
            Some(visit) if field.is_some() => visit.has_picker = true,
            _ => self.leave(),
        }
        field
    }

    pub fn leave(&mut self) {
        self.visit.iter_mut().for_each(|visit| visit.is_over = true);
    }

    fn fill(&self, field: NodeRef, target: Option<Target>, at: u64) -> Note {
        let Some(target) = target else { return left_out(at, "A change to", field, NAMELESS) };
        let mut purposes = field.attribute("autocomplete").unwrap_or_default().split(' ');
        let is_secret = self.passwords.contains(&field.id)
            || is_payment_secret(field)
            || purposes.any(|purpose| SECRET_AUTOCOMPLETES.iter().any(|secret| secret.eq_ignore_ascii_case(purpose)));
        let chosen = field.choices.iter().filter(|choice| choice.selected).map(|choice| choice.label.clone());
        let value = match field.role() {
            _ if is_secret => Value::Text(String::new()),
            _ if field.tag == "select" && field.has("multiple") => Value::List(chosen.collect()),
            role if role.is_toggle() => Value::Flag(field.is_ticked()),
            _ => Value::Text(shown(field)),
        };
        NotedStep { field: Some(field.id), is_secret, ..target.step(at, |label| Action::Fill { label, value }) }.into()
    }
}

/// By what it is called, or by its shape: a card's number, a short number beside one, or a code in a row of boxes.
fn is_payment_secret(field: NodeRef) -> bool {
    let names = field.names().into_iter().chain(field.attribute("name").map(String::from));
    let is_named =
        names.map(|name| fold(&name) + " " + &words_of(&name)).any(|name| Words::SecretField.occur_in(&name));
    let held = field.held_text();
    let is_short_number = (3..=4).contains(&held.len()) && held.bytes().all(|byte| byte.is_ascii_digit());
    let follows_card = || {
        let earlier = field.page.nodes().take_while(|node| *node != field).filter(|node| node.is_text_entry());
        Vec::from_iter(earlier).iter().rev().take(FIELDS_TO_CODE).any(|node| is_card_number(&node.held_text()))
    };
    let is_code = || Field::of(field).is_some_and(|field| field.shape == Shape::CodeBoxes);
    field.is_text_entry() && (is_named || is_card_number(&held) || (is_short_number && follows_card()) || is_code())
}

/// ISO/IEC 7812: its last digit is Luhn's check of the others.
fn is_card_number(text: &str) -> bool {
    let digits: Option<Vec<u32>> = text.chars().filter(|it| !" -".contains(*it)).map(|it| it.to_digit(10)).collect();
    let weigh = |(place, digit): (usize, &u32)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit };
    digits.is_some_and(|it| {
        (13..=19).contains(&it.len()) && it.iter().rev().enumerate().map(weigh).sum::<u32>() % 10 == 0
    })
}

/// The field that an event on `node` is meant for: through its label, or the box of a custom select.
pub fn field_at(node: NodeRef) -> Option<NodeRef> {
    let field = match node.lineage().find(|up| up.is_control() || up.labelled_control().is_some()) {
        Some(nearest) => nearest.labelled_control().unwrap_or(nearest),
        None => node.page.nodes().find(|it| it.role() == Role::Combobox && it.widget_box().contains(node))?,
    };
    // The first of a row of code boxes stands for them all.
    let mut rows = field.ancestors().take(4).filter_map(Field::of);
    let row = rows.find(|row| row.shape == Shape::CodeBoxes && row.members.contains(&field));
    Some(row.map_or(field, |row| row.members[0])).filter(|field| field.role().is_field() && !field.is_input(&["file"]))
}

pub fn shown(field: NodeRef) -> String {
    Field::of(field).map(|field| field.shown()).unwrap_or_default()
}

pub fn target_of(field: NodeRef) -> Option<Target> {
    Target::of(field, if field.role().is_toggle() { Wanted::Toggle } else { Wanted::Field })
}
