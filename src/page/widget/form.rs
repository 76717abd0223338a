//! A page's forms, described so that a person can fill one in from the popup.

use std::cmp::Reverse;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::page::{Field, Locator, NodeRef, Observation, Query, Role, Shape, Wanted};

const MOST_FIELDS: usize = 100;
const MOST_BUTTONS: usize = 40;

/// The fields and buttons that belong together, for the popup's form editor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Form {
    pub name: String,
    pub fields: Vec<FormField>,
    /// The likeliest submit button first.
    pub buttons: Vec<FormButton>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FormButton {
    pub name: String,
    /// As in a step, where the page has several of that name.
    pub nth: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FormField {
    pub label: String,
    pub nth: Option<i32>,
    pub kind: FieldKind,
    /// What it holds now: the text, the chosen options, or "true" or "false". Empty for a password.
    pub values: Vec<String>,
    /// For `choice` and `choices`.
    pub options: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    Text,
    LongText,
    Password,
    Date,
    Toggle,
    Choice,
    Choices,
}

impl Observation {
    /// The one that the page is for comes first: outside the site's header and footer, with the most fields.
    pub fn forms(&self) -> Vec<Form> {
        let usable = self.nodes().filter(|node| !node.is_foreign() && node.surface().is_some());
        let (mut taken, mut groups) = (Vec::new(), IndexMap::<usize, Vec<Field>>::new());
        for node in usable.clone().filter(|node| node.role().is_field() && !node.is_disabled()).take(MOST_FIELDS) {
            if let Some(field) = group_of(node).or_else(|| Field::of(node)).filter(|_| !taken.contains(&node)) {
                taken.extend(field.members.iter().copied().chain([node]));
                groups.entry(holder_of(node).index).or_default().push(field);
            }
        }
        let is_button = |it: &NodeRef| it.role() == Role::Button && !it.is_input(&["file"]) && !is_dangerous(*it);
        let buttons: Vec<_> = usable.filter(is_button).take(10 * MOST_BUTTONS).collect();
        groups.entry(self.root().index).or_default();
        let rank = |holder: NodeRef, fields: &[Field]| {
            let is_aside = holder.landmark().is_some() || holder.role() == Role::Search;
            (
                fields.is_empty(),
                holder.role() != Role::Dialog && holder.layer().is_none_or(|it| it.role() != Role::Dialog),
                is_aside,
                Reverse(fields.len()),
            )
        };
        groups.sort_by_cached_key(|holder, fields| rank(self.at(*holder), fields));
        let mut forms: Vec<_> =
            groups.iter().map(|(holder, fields)| form_of(self.at(*holder), fields, &buttons)).collect();
        let has_fields = forms.iter().any(|form| !form.fields.is_empty());
        forms.retain(|form| !form.fields.is_empty() || (!has_fields && !form.buttons.is_empty()));
        forms
    }
}

fn holder_of(node: NodeRef) -> NodeRef {
    node.form().or_else(|| node.landmark()).unwrap_or(node.page.root())
}

fn is_dangerous(button: NodeRef) -> bool {
    button.lineage().any(|node| node.is("data-dangerous", "true"))
}

/// A button in no form may send any, so those follow the form's own.
fn form_of(holder: NodeRef, fields: &[Field], buttons: &[NodeRef]) -> Form {
    let is_offered = |button: &NodeRef| fields.is_empty() || [holder.index, 0].contains(&holder_of(*button).index);
    let mut buttons: Vec<_> = buttons.iter().copied().filter(is_offered).collect();
    let follows_fields = |button: &NodeRef| fields.last().is_some_and(|last| last.node.index < button.index);
    buttons.sort_by_cached_key(|it| (holder_of(*it) != holder, !it.submits_form(), !follows_fields(it)));
    let mut named: IndexMap<String, NodeRef> = IndexMap::new();
    for button in buttons {
        named.entry(button.display_name()).or_insert(button);
    }
    let named = named.into_iter().filter(|(name, _)| !name.is_empty()).take(MOST_BUTTONS);
    let buttons: Vec<_> =
        named.map(|(name, node)| FormButton { nth: nth_of(node, &name, Wanted::Pointable), name }).collect();
    let heading = fields.first().and_then(|first| first.node.heading());
    let mut names = [Some(holder.accessible_name()).filter(|_| holder.index > 0), heading].into_iter().flatten();
    let name = names.find(|name| !name.is_empty()).or(buttons.first().map(|first| first.name.clone()));
    let fields = fields.iter().map(describe).filter(|field| !field.label.is_empty()).collect();
    Form { name: name.unwrap_or_default(), fields, buttons }
}

/// The run begins on this very page, so a place among namesakes is safe.
fn nth_of(node: NodeRef, name: &str, wanted: Wanted) -> Option<i32> {
    let locator =
        |nth| Locator { query: Query::Name(name.into()), wanted, within: None, nth, value: None, name: name.into() };
    let count = locator(None).find(node.page)?.nodes.len() as i32;
    let is_it = |nth: &i32| {
        locator(Some(*nth)).find(node.page).is_some_and(|it| it.nodes[0].contains(node) || node.contains(it.nodes[0]))
    };
    (1..=count.min(MOST_BUTTONS as i32)).filter(|_| count > 1).find(is_it)
}

/// The named group of radio buttons, code boxes or parts of a date or time that a control is in.
fn group_of(member: NodeRef) -> Option<Field> {
    let group = member.ancestors().find(|up| matches!(up.role(), Role::Group | Role::RadioGroup))?;
    let field =
        Field::of(group).filter(|field| field.members.contains(&member) && !group.accessible_name().is_empty())?;
    (field.shape != Shape::Choices || member.role() == Role::Radio).then_some(field)
}

fn describe(field: &Field) -> FormField {
    let node = field.node;
    let (options, chosen): (Vec<String>, Vec<bool>) = match field.shape {
        Shape::Choices => field.members.iter().map(|member| (member.display_name(), member.is_ticked())).unzip(),
        _ => node
            .choices
            .iter()
            .filter(|choice| !choice.disabled)
            .map(|choice| (choice.label.clone(), choice.selected))
            .unzip(),
    };
    let kind = match node.role() {
        _ if node.has("multiple") && node.tag == "select" => FieldKind::Choices,
        _ if !options.is_empty() => FieldKind::Choice,
        _ if node.is_input(&["password"]) => FieldKind::Password,
        _ if node.is_input(&["date"]) || field.shape == Shape::DateParts => FieldKind::Date,
        _ if node.editable || node.tag == "textarea" => FieldKind::LongText,
        role if role.is_toggle() => FieldKind::Toggle,
        _ => FieldKind::Text,
    };
    let values = match kind {
        FieldKind::Password => Vec::new(),
        _ if field.shape.is_parts() => Vec::new(),
        _ if options.is_empty() => vec![field.shown()],
        _ => options.iter().zip(chosen).filter(|(_, chosen)| *chosen).map(|(option, _)| option.clone()).collect(),
    };
    let label: String = node.display_name().trim_matches([' ', '*', ':']).into();
    let nth = nth_of(node, &label, if kind == FieldKind::Toggle { Wanted::Toggle } else { Wanted::Field });
    FormField { label, nth, kind, values, options }
}
