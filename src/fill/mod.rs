//! `fill`: make a control hold a value, and prove it. Each family of control has a file, and is told from the
//! others by role, geometry and behaviour.

mod calendar;
mod choices;
mod clock;
mod code;
mod date;
mod dropdown;
mod editor;
mod entered;
mod filler;
mod inline;
mod multiselect;
mod native;
mod options;
mod parts;
mod slider;
mod stepper;
pub mod suggestion;
mod tags;
mod text;
mod toggle;
mod years;

use std::fmt;
use std::rc::Rc;

use crate::browser::{Browser, Contact, Gesture, Halt, LookOptions};
use crate::page::{Field, Locator, NodeId, NodeRef, Observation, Role, Shape, hash, quote};
use crate::task::{Task, Text, Value};
use date::Date;
pub use dropdown::declares_list;
pub use entered::{Stage, entered};
use filler::{Filler, Trouble};
use parts::Moment;

#[derive(Debug)]
pub struct Job {
    pub node: NodeId,
    pub locator: Locator,
    pub want: Want,
    pub sequel: Sequel,
    /// The value was put in before, and did not stay.
    pub is_refill: bool,
    /// How often the page has been about to send another value in its place, while the field looked right.
    pub contradictions: u8,
    pub page: Rc<Observation>,
    pub options: LookOptions,
    pub now: u32,
    pub patience_ms: u32,
}

#[derive(Clone, Debug)]
pub enum Want {
    Text(Text),
    Flag(bool),
    List(Vec<String>),
}

/// The step after the fill, which may be the user's own way of choosing a suggestion.
#[derive(Debug, PartialEq)]
pub enum Sequel {
    Key,
    Click(String),
    Other,
}

/// What was read back, in words and as data; or why the value is not in.
pub type FillResult = Result<(String, Option<ReadBack>), Contact>;

#[derive(Clone, Copy)]
pub struct ReadBack {
    /// A digest of what the field showed.
    pub reading: u64,
    /// It was chosen from suggestions.
    pub is_picked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    Toggle,
    Choices,
    NativeSelect,
    NativeValue,
    Slider,
    Stepper,
    Code,
    Date(Date),
    Parts(Moment),
    Dropdown,
    Multiselect,
    Editor,
    Text,
}

impl Want {
    pub fn of(value: &Value, task: &Task) -> Self {
        match value {
            Value::Flag(flag) => Self::Flag(*flag),
            Value::List(items) => Self::List(items.iter().map(|item| task.render(item).to_string()).collect()),
            Value::Text(template) => match task.whole_param(template) {
                Some(Value::Flag(flag)) => Self::Flag(*flag),
                Some(Value::List(items)) => Self::List(items.clone()),
                _ => Self::Text(task.render(template)),
            },
        }
    }

    pub fn as_flag(&self) -> Option<bool> {
        self.to_string().to_ascii_lowercase().parse().ok()
    }

    fn items(&self) -> Vec<String> {
        match self {
            Self::List(items) => items.clone(),
            other => Some(other.to_string()).into_iter().filter(|text| !text.is_empty()).collect(),
        }
    }

    pub fn text(&self) -> Text {
        match self {
            Self::Text(text) => text.clone(),
            other => other.to_string().as_str().into(),
        }
    }
}

impl fmt::Display for Want {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(formatter),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::List(items) => formatter.write_str(&items.join(", ")),
        }
    }
}

pub fn field_at(node: NodeRef) -> Field {
    Field::of(node).unwrap_or(Field { node, shape: Shape::Custom, members: Vec::new() })
}

fn family(field: &Field, want: &Want) -> Family {
    let node = field.node;
    let date = Date::parse(&want.to_string());
    let is_number = want.to_string().parse::<f64>().is_ok();
    if let Some(moment) = Moment::parse(&want.to_string()).filter(|moment| parts::suit(field, *moment)) {
        return Family::Parts(moment);
    }
    match (field.shape, node.role(), date) {
        _ if matches!(want, Want::Flag(_)) => Family::Toggle,
        (Shape::CodeBoxes, ..) => Family::Code,
        (Shape::Blocks, ..) => Family::Editor,
        _ if node.tag == "select" => Family::NativeSelect,
        _ if slider::handle_around(node).is_some() => Family::Slider,
        _ if node.is_input(&["date", "datetime-local", "month", "week", "time", "color", "range"]) => {
            Family::NativeValue
        }
        (_, _, Some(date))
            if node.tag != "textarea"
                && !node.editable
                && !(field.shape == Shape::Choices && choices::offers(field, want)) =>
        {
            Family::Date(date)
        }
        _ if is_number && stepper::suits(field) => Family::Stepper,
        (Shape::Choices, ..) => Family::Choices,
        (_, role, _) if role.is_toggle() => Family::Choices,
        (_, Role::Slider, _) => Family::Slider,
        (Shape::Custom, ..) if is_number && slider::bare_thumb(node).is_some() => Family::Slider,
        _ if matches!(want, Want::List(_)) => Family::Multiselect,
        _ if node.editable || node.tag == "textarea" && node.role() != Role::Combobox => Family::Editor,
        _ if node.accepts_typing() && (node.has("list") || !declares_list(node)) => Family::Text,
        _ if node.accepts_typing() && node.is("aria-haspopup", "dialog") && clock::suits(&want.to_string()) => {
            Family::Text
        }
        _ => Family::Dropdown,
    }
}

/// Whether the field is already right. A password or a secret cannot be seen, so it never is.
pub fn holds(field: &Field, want: &Want) -> bool {
    let wanted = want.to_string();
    match family(field, want) {
        Family::Toggle => Some(toggle::is_on(field.node)) == want.as_flag() && !toggle::is_mixed(field.node),
        Family::Choices => choices::holds(field, want),
        Family::NativeSelect => native::select_holds(field.node, want),
        Family::NativeValue => native::value_holds(field.node, &wanted),
        Family::Slider | Family::Stepper => slider::value_of(field) == wanted.parse().ok(),
        Family::Date(date) => date::holds(field, date),
        Family::Parts(moment) => parts::hold(field, moment),
        Family::Dropdown => dropdown::holds(field, &wanted),
        Family::Multiselect => multiselect::holds(field, &want.items()),
        _ if field.node.is_input(&["password"]) => wanted.is_empty() && field.shown().is_empty(),
        _ if want.text().has_secret() => false,
        Family::Editor => editor::holds(field, &wanted),
        Family::Code | Family::Text => text::shows(field, &wanted),
    }
}

/// Whether a field that was right still is, although it reads differently now: it may have tidied itself on blur.
pub fn still_holds(field: &Field, want: &Want) -> bool {
    match family(field, want) {
        Family::Date(date) => date.may_be_shown_by(&field.shown()) || holds(field, want),
        Family::Dropdown => dropdown::shows(field, &want.to_string()),
        Family::Text if !field.node.is_input(&["password"]) => text::has_taken(field, &want.to_string()),
        _ => holds(field, want),
    }
}

/// A digest of what the field shows.
pub fn reading(field: &Field, want: &Want) -> u64 {
    match field.shape {
        Shape::Single if family(field, want) == Family::Multiselect => hash(field.pieces()),
        Shape::Custom => hash((field.pieces(), toggle::is_on(field.node))),
        _ if field.node.role() == Role::Button => hash(field.pieces()),
        shape if shape == Shape::Blocks || field.node.editable || field.node.tag == "textarea" => {
            hash(editor::content(field))
        }
        _ => hash(field.shown()),
    }
}

/// A password or a secret, which no look shows.
pub fn is_unseen(field: &Field, want: &Want) -> bool {
    field.node.is_input(&["password"]) || want.text().has_secret()
}

/// Whether filling it may ask the server for its options.
pub fn is_searched(field: &Field, want: &Want) -> bool {
    matches!(family(field, want), Family::Dropdown | Family::Multiselect) || suggestion::standing(field.node).is_some()
}

/// What the field shows, for the trace.
fn shown(field: &Field, want: &Want) -> String {
    match family(field, want) {
        Family::Toggle => toggle::is_on(field.node).to_string(),
        Family::Choices => choices::shown(field),
        Family::Slider | Family::Stepper => slider::value_of(field).map(|it| it.to_string()).unwrap_or_default(),
        Family::Editor => editor::content(field),
        Family::Dropdown | Family::Multiselect => field.pieces().join(", "),
        Family::Date(_) if !field.node.is_text_entry() => field.pieces().join(" "),
        _ => field.shown(),
    }
}

/// The part of the field that the fill will touch first.
pub fn first_touch<'a>(field: &Field<'a>, want: &Want) -> NodeRef<'a> {
    match family(field, want) {
        Family::Choices => choices::next_to_click(field, want).ok().flatten().unwrap_or(field.node),
        Family::Stepper | Family::Code | Family::Editor | Family::Date(_) | Family::Parts(_) => {
            field.members.first().copied().unwrap_or(field.node)
        }
        _ => field.node,
    }
}

pub async fn perform(job: &Job, browser: &mut impl Browser) -> Result<FillResult, Halt> {
    // A page that missed the value may listen only once the field has been entered afresh.
    if job.contradictions > 0 && job.page.focus().is_some_and(NodeRef::is_text_entry) {
        browser.perform(Gesture::Leave).await?;
    }
    let mut filler = Filler::new(job, browser);
    let page = job.page.clone();
    let Some(field) = filler.field(&page) else { return Ok(Err(Contact::Missed)) };
    let done = match family(&field, &job.want) {
        Family::Toggle => toggle::fill(&mut filler).await,
        Family::Choices => choices::fill(&mut filler).await,
        Family::NativeSelect => native::fill_select(&mut filler).await,
        Family::NativeValue => native::fill_value(&mut filler).await,
        Family::Slider => slider::fill(&mut filler).await,
        Family::Stepper => stepper::fill(&mut filler).await,
        Family::Code => code::fill(&mut filler).await,
        Family::Date(date) => date::fill(&mut filler, date).await,
        Family::Parts(moment) => parts::fill(&mut filler, moment).await,
        Family::Dropdown => match Moment::parse(&job.want.to_string()).filter(|_| !field.node.accepts_typing()) {
            Some(moment) if moment.has_time() => parts::fill_by_popup(&mut filler, moment).await,
            _ => dropdown::fill(&mut filler).await,
        },
        Family::Multiselect => multiselect::fill(&mut filler).await,
        Family::Editor => editor::fill(&mut filler).await,
        Family::Text => text::fill(&mut filler).await,
    };
    let name = job.locator.describe();
    Ok(match done {
        Ok(()) => {
            let is_hidden = is_unseen(&field, &job.want);
            let after = filler.field(&filler.page);
            let evidence = match after.as_ref().map(|field| shown(field, &job.want)) {
                Some(_) if is_hidden => format!("{name} holds the value"),
                Some(shown) => format!("{name} holds {}", quote(&shown)),
                None => format!("{name} went as it was filled"),
            };
            let is_picked = filler.picked.is_some() && family(&field, &job.want) == Family::Text;
            Ok((evidence, after.map(|field| ReadBack { reading: reading(&field, &job.want), is_picked })))
        }
        Err(Trouble::Halt(halt)) => return Err(halt),
        Err(Trouble::Contact(contact)) => Err(contact),
        Err(Trouble::Refused(why)) => Err(Contact::Refused(format!("{name} {why}"))),
    })
}
