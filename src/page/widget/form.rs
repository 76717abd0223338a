//! A page's form, described so that a person can fill it in from the popup.

use serde::{Deserialize, Serialize};

use crate::page::{Field, NodeRef, Observation, Role, Shape};

const MOST_FIELDS: usize = 100;
const MOST_BUTTONS: usize = 40;

/// A page's own fields and buttons, for the popup's form editor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Form {
    pub fields: Vec<FormField>,
    /// The likeliest submit button first.
    pub buttons: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FormField {
    pub label: String,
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
    pub fn form(&self) -> Form {
        let usable = self.nodes().filter(|node| !node.is_foreign() && node.surface().is_some());
        let mut taken: Vec<NodeRef> = Vec::new();
        let mut fields: Vec<FormField> = Vec::new();
        for node in usable.clone().filter(|node| node.role().is_field()).take(MOST_FIELDS) {
            if taken.contains(&node) || node.is_disabled() {
                continue;
            }
            let Some(field) = group_of(node).or_else(|| Field::of(node)) else { continue };
            taken.extend(field.members.iter().copied().chain([node]));
            let described = describe(&field);
            if !described.label.is_empty() && fields.iter().all(|other| other.label != described.label) {
                fields.push(described);
            }
        }
        let mut buttons: Vec<_> =
            usable.filter(|node| node.role() == Role::Button && !node.is_input(&["file"])).collect();
        let has_fields =
            |button: &NodeRef| taken.iter().any(|field| field.form().is_some() && field.form() == button.form());
        let follows_fields = |button: &NodeRef| taken.last().is_some_and(|last| last.index < button.index);
        buttons.truncate(10 * MOST_BUTTONS);
        buttons.sort_by_cached_key(|button| (!has_fields(button), !button.submits_form(), !follows_fields(button)));
        let names: indexmap::IndexSet<_> =
            buttons.into_iter().map(NodeRef::display_name).filter(|name| !name.is_empty()).collect();
        Form { fields, buttons: names.into_iter().take(MOST_BUTTONS).collect() }
    }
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
    FormField { label: node.display_name().trim_matches([' ', '*', ':']).into(), kind, values, options }
}
