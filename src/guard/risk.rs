//! Which controls pay, delete or send.

use crate::page::{Field, NodeRef, Role, Shape, Words, fold, has_price, hash, words_of};
use crate::task::{Action, Key, Risk, Step, Task};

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
    if control.role() == Role::Link && Words::Browsing.occur_in(&fold(&name)) && !Words::Delete.occur_in(&fold(&name)) {
        return None;
    }
    let is_priced = control.role() == Role::Button && has_price(&name);
    let is_marked = control.is("data-dangerous", "true");
    risk_of_name(&name).or(is_priced.then_some(Risk::Pay)).or(is_marked.then_some(Risk::Delete))
}

/// The risk of a step that the user did not write. Word lists miss icons, other languages and the Enter key, so what
/// cannot be read, and any submit that is not plainly a search or a sign-in, counts as sending.
pub fn risk_unasked(step: &Step, target: Option<NodeRef>, task: &Task) -> Option<Risk> {
    let pressed = |node: NodeRef| {
        let control = node.control().unwrap_or(node);
        let is_nameless = !control.role().is_field()
            && !control.display_name().chars().any(char::is_alphanumeric)
            && !Words::CloseIcon.include(control.folded());
        let is_unread = is_nameless
            && ![Words::Next, Words::Previous, Words::Increase, Words::Decrease]
                .iter()
                .any(|words| words.include(control.folded()));
        risk_of(node).or((is_unread || control.submits_form() && !is_search_or_sign_in(control)).then_some(Risk::Send))
    };
    let risk = match (&step.action, target) {
        (Action::Click(_), Some(target)) => pressed(target),
        (Action::Extract { .. }, Some(next)) => next.control().is_some_and(NodeRef::submits_form).then_some(Risk::Send),
        // Outside a field, a letter may be a shortcut.
        (Action::Type { .. }, focus) => (!focus.is_some_and(NodeRef::is_text_entry)).then_some(Risk::Send),
        (Action::Drag { to, .. }, _) => risk_of_name(&task.render(to).to_string()),
        (Action::Goto { url }, _) => risk_of_name(&words_of(&task.render(url).to_string())),
        // Among buttons that stand for choices, "Pay" is still a button.
        (Action::Fill { value, .. }, Some(field)) if !field.is_text_entry() && field.tag != "select" => {
            let is_ticks = |field: Field| {
                field.shape == Shape::Choices && field.members.iter().all(|member| member.role().is_toggle())
            };
            risk_of_name(&task.render(&value.to_string()).to_string())
                .filter(|_| !Field::of(field).is_some_and(is_ticks))
        }
        (Action::Press { key, .. }, focus) => match (Key::parse(key), focus) {
            (Some(key), Some(focus)) if key.name == "Enter" && focus.is_text_entry() => {
                default_button(focus).and_then(risk_of).or((!is_search_or_sign_in(focus)).then_some(Risk::Send))
            }
            (Some(key), Some(focus)) if key.activates() && !focus.is_text_entry() => pressed(focus)
                .or(Some(Risk::Send).filter(|_| !focus.is_control() || focus.role().is_field() && key.name == "Enter")),
            (Some(key), _) if matches!(&*key.name, "Delete" | "Backspace") => {
                Some(Risk::Delete).filter(|_| !focus.is_some_and(NodeRef::is_text_entry))
            }
            // A shortcut can do anything.
            (Some(key), _) if key.control || key.meta || key.alt || key.activates() && focus.is_none() => {
                Some(Risk::Send)
            }
            _ => None,
        },
        _ => None,
    };
    let answers_prompt = matches!(&step.action, Action::Click(click) if click.prompt.is_some());
    risk.or(step.approves_confirm().then_some(Risk::Delete)).or(answers_prompt.then_some(Risk::Send))
}

fn default_button(field: NodeRef) -> Option<NodeRef> {
    field.form()?.subtree().find(|node| node.submits_form())
}

/// `control` is a submit button, or a field in which Enter is pressed.
fn is_search_or_sign_in(control: NodeRef) -> bool {
    let button = if control.submits_form() { Some(control) } else { default_button(control) };
    let form = control.form().unwrap_or(control);
    let fields = form.subtree().filter(|node| node.is_usable_field());
    let says_so =
        |node: NodeRef| node.display_name().len() < 40 && Words::SearchOrSignIn.begin(&fold(&node.display_name()));
    let is_search = form.role() == Role::Search || control.role() == Role::Searchbox;
    let is_sign_in = fields.clone().filter(|field| field.is_input(&["password"])).count() == 1 && fields.count() <= 3;
    let is_read_only = !form.is("method", "post");
    let is_named_so = button.is_some_and(says_so) || (button.is_none() && says_so(control));
    // Many sign-in forms say so in their heading, and "Continue" on their button.
    let is_headed_so = form.subtree().find(|node| node.role() == Role::Heading).is_some_and(says_so);
    (is_named_so && (is_read_only || is_sign_in)) || (is_headed_so && is_sign_in) || (is_search && is_read_only)
}

/// Equal for two presses of the same thing, by whatever name, number or key it was reached.
pub fn commit_key(target: NodeRef) -> u64 {
    let button = if target.is_text_entry() { default_button(target) } else { target.control() }.unwrap_or(target);
    let name: String = fold(&button.display_name()).chars().filter(|letter| letter.is_alphabetic()).collect();
    let record = button
        .ancestors()
        .take(6)
        .find(|up| up.is_record())
        .and_then(|record| record.texts().next())
        .map(NodeRef::folded);
    // Each page of a wizard has its own "Next". There is only one "Pay".
    let place = risk_of(button).is_none().then(|| (address_of(button), button.heading()));
    hash((name, record, place))
}

/// A form that comes back does so at another address, so it is known by its action and its fields.
fn address_of(button: NodeRef) -> u64 {
    let form = button.form().filter(|_| button.submits_form());
    let names = |form: NodeRef| -> Vec<String> {
        form.subtree().filter(|it| it.role().is_field()).filter_map(|it| Some(it.attribute("name")?.into())).collect()
    };
    match form
        .and_then(|form| Some((form.attribute("action").filter(|it| it.starts_with('/'))?.to_string(), names(form))))
    {
        Some((action, names)) if !names.is_empty() => hash((action, names)),
        _ => hash(button.page.url.split('#').next()),
    }
}
