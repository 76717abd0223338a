//! What a person does in one document, as steps. A field counts by the value that it ends with, however that got
//! there, so typing, pasting and choosing from a list are all one `fill`.

use serde::{Deserialize, Serialize};

use crate::page::{
    Description, Field, NodeId, NodeRef, Observation, Role, Shape, Wanted, Words, fold, hash, label_key, quote,
    words_of,
};
use crate::state::{Landmark, path_of};
use crate::task::{Action, Step, Value};

const SECRET_AUTOCOMPLETES: [&str; 5] = ["current-password", "new-password", "cc-number", "cc-csc", "one-time-code"];
/// A card's security code comes after its number, its holder and its month and year of expiry.
const FIELDS_TO_CODE: usize = 4;
const MOST_PHRASES: usize = 30;
const LONGEST_PHRASE: usize = 120;

/// Each but `Change` is seen before the page has answered it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserEvent {
    Point,
    Focus,
    Type,
    Change,
    Enter,
    Space,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    Step(Box<NotedStep>),
    /// Something that a replay will not do, and why.
    Omission(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NotedStep {
    pub step: Step,
    pub seen: Landmark,
    /// The field that it fills, or whose picker it may be a click in.
    pub field: Option<NodeId>,
    /// A `fill` whose value was not taken.
    pub is_secret: bool,
}

/// The page when the recording stopped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ending {
    pub notes: Vec<Note>,
    /// Texts that may show success, the likeliest first.
    pub phrases: Vec<String>,
    /// All visible text, folded.
    pub text: String,
}

#[derive(Default)]
pub struct Recorder {
    visit: Option<Visit>,
    /// Remembered, because "Show password" turns one into a text field.
    passwords: Vec<NodeId>,
    /// What the page showed at the last click or Enter, which therefore cannot prove that it worked.
    text_before: String,
}

/// The field that the person was last in.
struct Visit {
    id: NodeId,
    /// Taken on arrival: a value or an open list can hide the label.
    target: Option<(Description, Landmark)>,
    held: u64,
    was_typed_in: bool,
    has_picker: bool,
    /// Something else was done since, so a new value is the page's own work.
    is_over: bool,
}

impl Recorder {
    /// Further keys tell nothing, so the host can spare itself their snapshots.
    pub fn is_typing_in(&self, id: NodeId) -> bool {
        self.visit.as_ref().is_some_and(|visit| visit.id == id && visit.was_typed_in && !visit.is_over)
    }

    pub fn see(&mut self, page: &Observation, event: UserEvent, target: NodeId) -> Vec<Note> {
        for node in page.nodes().filter(|node| node.is_input(&["password"])) {
            if !self.passwords.contains(&node.id) {
                self.passwords.push(node.id);
            }
        }
        let mut notes = Vec::from_iter(self.settle(page));
        let Some(node) = page.get(target) else { return notes };
        let visited = self.visit.as_ref().filter(|visit| !visit.is_over).and_then(|visit| page.get(visit.id));
        let is_offer = |up: NodeRef| up.role() == Role::Option || (up.role() == Role::Listbox && up.tag != "select");
        if visited.is_some_and(|field| field.role() == Role::Combobox) && node.lineage().any(is_offer) {
            return notes;
        }
        match (event, field_at(node)) {
            (UserEvent::Change, _) if node.is_input(&["file"]) => {
                notes.push(Note::Omission("A file was chosen. An upload needs a task file.".into()));
            }
            (UserEvent::Change, Some(field)) if self.visit.as_ref().is_none_or(|visit| visit.id != field.id) => {
                // The browser's autofill, or the late event of a field that was just left.
                notes.push(self.fill(field, describe_field(field)));
            }
            (UserEvent::Enter, Some(field)) if sends_on_enter(field) => {
                let press = Action::Press { key: "Enter".into(), confirm: false };
                let seen = Landmark { path: path_of(&page.url), ..Landmark::default() };
                notes.push(noted(press.into(), seen, None, false));
                self.move_on(page);
            }
            (UserEvent::Change, _) | (UserEvent::Focus | UserEvent::Type, None) => {}
            (_, Some(field)) => self.arrive(field, event == UserEvent::Type),
            (UserEvent::Space, None) if node.role() != Role::Button => {}
            (_, None) if node.is_input(&["file"]) || node.is_disabled() => {}
            (_, None) => notes.extend(self.click(node, visited)),
        }
        notes
    }

    /// The `fill` that is due, if the field that the person is in has a new value.
    pub fn settle(&mut self, page: &Observation) -> Option<Note> {
        let visit = self.visit.as_mut().filter(|visit| !visit.is_over)?;
        let field = page.get(visit.id)?;
        let shown = shown(field);
        let has_changed = std::mem::replace(&mut visit.held, hash(&shown)) != hash(&shown);
        // One password looks like another of its length.
        let is_retyped = std::mem::take(&mut visit.was_typed_in) && field.is_input(&["password"]);
        let is_pages_work =
            (visit.has_picker && shown.is_empty()) || (field.role() == Role::Radio && !field.is_ticked());
        let target = visit.target.clone();
        ((has_changed || is_retyped) && !is_pages_work).then(|| self.fill(field, target))
    }

    pub fn end(&mut self, page: &Observation) -> Ending {
        let mut phrases: Vec<String> = Vec::new();
        // What the last step brought comes first.
        for wants_new in [true, false] {
            for phrase in page.root().texts().map(NodeRef::phrase) {
                let is_prose = !phrase.lineage().any(|up| up.is_control() || up.tag == "label");
                let is_new = !self.text_before.contains(phrase.folded());
                let text = phrase.text().trim();
                let fits = (3..LONGEST_PHRASE).contains(&text.len()) && phrases.len() < MOST_PHRASES;
                if fits && is_prose && is_new == wants_new && !phrases.iter().any(|known| known == text) {
                    phrases.push(text.into());
                }
            }
        }
        Ending { notes: Vec::from_iter(self.settle(page)), phrases, text: page.root().folded().into() }
    }

    fn arrive(&mut self, field: NodeRef, is_typing: bool) {
        match &mut self.visit {
            Some(visit) if visit.id == field.id && !visit.is_over => {
                visit.was_typed_in |= is_typing;
                visit.has_picker &= !is_typing;
            }
            visit => {
                *visit = Some(Visit {
                    id: field.id,
                    target: describe_field(field),
                    held: hash(shown(field)),
                    was_typed_in: is_typing,
                    has_picker: false,
                    is_over: false,
                });
            }
        }
    }

    fn move_on(&mut self, page: &Observation) {
        self.text_before = page.root().folded().into();
        if let Some(visit) = &mut self.visit {
            visit.is_over = true;
        }
    }

    fn fill(&self, field: NodeRef, target: Option<(Description, Landmark)>) -> Note {
        let Some((Description { name, within }, seen)) = target else {
            return Note::Omission(format!("A change to {} was left out: no words single it out.", called(field)));
        };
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
        noted(Step { within, ..Step::fill(&name, value) }, seen, Some(field.id), is_secret)
    }

    fn click(&mut self, hit: NodeRef, visited: Option<NodeRef>) -> Option<Note> {
        let left_out = |node, why| Some(Note::Omission(format!("A click on {} was left out: {why}.", called(node))));
        let control = hit.lineage().find(|up| up.is_control() || up.tag == "summary");
        let Some(node) = control.or_else(|| hit.lineage().find(|up| up.invites_click())) else {
            let is_backdrop = matches!(&*hit.tag, "html" | "body") || hit.fills_viewport();
            return if is_backdrop { None } else { left_out(hit, "it does not look like a control") };
        };
        if node.layer().is_some_and(NodeRef::talks_of_cookies) {
            return left_out(node, "a run deals with cookie banners by itself");
        }
        let picked = visited.filter(|field| node.layer().is_some_and(|layer| !layer.contains(*field))).map(|it| it.id);
        match &mut self.visit {
            Some(visit) if picked.is_some() => visit.has_picker = true,
            _ => self.move_on(node.page),
        }
        match describe(node, Wanted::Pointable) {
            Some((Description { name, within }, seen)) => {
                Some(noted(Step { within, ..Step::click(&name) }, seen, picked, false))
            }
            None => left_out(node, "no words single it out"),
        }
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

fn noted(step: Step, seen: Landmark, field: Option<NodeId>, is_secret: bool) -> Note {
    Note::Step(Box::new(NotedStep { step, seen, field, is_secret }))
}

/// The field that an event on `node` is meant for: through its label, or the box of a custom select.
fn field_at(node: NodeRef) -> Option<NodeRef> {
    let field = match node.lineage().find(|up| up.is_control() || up.labelled_control().is_some()) {
        Some(nearest) => nearest.labelled_control().unwrap_or(nearest),
        None => node.page.nodes().find(|it| it.role() == Role::Combobox && it.widget_box().contains(node))?,
    };
    // The first of a row of code boxes stands for them all.
    let mut rows = field.ancestors().take(4).filter_map(Field::of);
    let row = rows.find(|row| row.shape == Shape::CodeBoxes && row.members.contains(&field));
    Some(row.map_or(field, |row| row.members[0])).filter(|field| field.role().is_field() && !field.is_input(&["file"]))
}

fn sends_on_enter(field: NodeRef) -> bool {
    let is_choosing = field.is("aria-expanded", "true") && field.has("aria-activedescendant");
    field.tag == "input" && !is_choosing
}

fn shown(field: NodeRef) -> String {
    Field::of(field).map(|field| field.shown()).unwrap_or_default()
}

fn describe_field(field: NodeRef) -> Option<(Description, Landmark)> {
    describe(field, if field.role().is_toggle() { Wanted::Toggle } else { Wanted::Field })
}

fn describe(node: NodeRef, wanted: Wanted) -> Option<(Description, Landmark)> {
    let description = node.describe(wanted, &[])?;
    let is_short = |text: &String| text.len() < 200;
    let seen = Landmark {
        in_part: false,
        path: path_of(&node.page.url),
        role: (node.role() != Role::Generic).then(|| node.role().name().into()),
        name: Some(node.display_name()).filter(|name| label_key(name) != label_key(&description.name)).filter(is_short),
        under: node.heading().filter(is_short),
        effect: None,
    };
    Some((description, seen))
}

fn called(node: NodeRef) -> String {
    match node.display_name() {
        name if name.is_empty() => format!("a nameless <{}>", node.tag),
        name => quote(&name),
    }
}
