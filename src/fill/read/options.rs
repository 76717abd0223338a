//! The options that a list offers, and which of them a value means.

use crate::page::{
    Field, Fit, NodeId, NodeRef, Observation, Overflow, Role, Set, Words, fit, has_price, label_key, quote,
};

/// How far from its field a list with no ARIA may open.
const NEAR: f32 = 80.0;

/// What could be seen before the list was opened.
pub struct Before(Set<NodeId>);

impl Before {
    pub fn of(page: &Observation) -> Self {
        Self(page.nodes().filter(|node| node.is_visible()).map(|node| node.id).collect())
    }

    /// The same, but for the pop-ups that were open already.
    pub fn without_popups(field: &Field) -> Self {
        let is_level =
            |node: &NodeRef| node.is_visible() && node.layer().is_none_or(|layer| layer.contains(field.node));
        Self(field.node.page.nodes().filter(is_level).map(|node| node.id).collect())
    }

    pub fn lacks(&self, node: NodeRef) -> bool {
        node.is_visible() && !self.0.contains(&node.id)
    }
}

/// The options on show for a field: those with the role, or else the lines of text that have appeared next to it.
pub fn offered<'a>(field: &Field<'a>, before: &Before) -> Vec<NodeRef<'a>> {
    let page = field.node.page;
    let widget = field.node.widget_box();
    let owners = widget.subtree().chain(page.focus());
    let lists: Vec<_> =
        owners.flat_map(|node| node.references("aria-controls").chain(node.references("aria-owns"))).collect();
    let chips = field.chips();
    let is_chip = |node: NodeRef| {
        let is_in_box = widget.contains(node) && !node.is_in_popup_of(widget);
        (is_in_box || chips.iter().any(|(text, _)| node.contains(*text)))
            && !lists.iter().any(|list| list.contains(node) && !list.contains(widget))
    };
    let is_own = |node: &NodeRef| {
        node.is_visible() && !is_chip(*node) && (before.lacks(*node) || lists.iter().any(|list| list.contains(*node)))
    };
    let declared: Vec<_> = page
        .nodes()
        .filter(|node| {
            node.role().is_option()
                || (node.role().is_toggle() && node.role() != Role::Switch && !node.text().is_empty())
        })
        .filter(is_own)
        .collect();
    if !declared.is_empty() {
        return declared;
    }
    let is_near = |text: &NodeRef| {
        let popup =
            text.lineage().take_while(|up| !up.contains(widget)).filter(|up| before.lacks(*up) || up.floats()).last();
        popup.is_none_or(|popup| popup.bounds().distance(widget.bounds()) <= NEAR || popup.role() == Role::Dialog)
    };
    let is_remark = |text: &NodeRef| {
        text.ancestors().take(3).any(|up| matches!(up.role(), Role::Alert | Role::Status | Role::Tooltip))
    };
    let texts = page.root().texts().filter(is_own).filter(is_near).filter(|text| !is_remark(text));
    let lines = texts.filter_map(|text| text.ancestors().find(|up| !up.style.inline));
    // A row's state is on the part of it that takes the click.
    let row =
        |line: NodeRef<'a>| line.lineage().take_while(|up| up.text() == line.text()).find(|up| up.invites_click());
    let mut lines: Vec<_> = lines.map(|line| row(line).unwrap_or(line)).filter(|line| !line.contains(widget)).collect();
    lines.dedup();
    let inner = |line: &NodeRef| {
        lines.iter().any(|other| other != line && line.contains(*other) && other.index != line.index)
            && line.texts().count() > 3
    };
    lines.iter().copied().filter(|line| !inner(line)).collect()
}

/// An option's whole text, and its first line where a description follows.
pub fn names_of(option: NodeRef) -> Vec<String> {
    let first_line = option
        .texts()
        .find(|text| text.text().chars().any(char::is_alphanumeric))
        .and_then(|text| text.lineage().skip(1).find(|up| !up.style.inline));
    let mut names = option.names();
    names.push(option.text().into());
    names.extend(
        first_line.filter(|line| option.contains(*line) && !runs_on(*line, option)).map(|line| line.text().into()),
    );
    names
}

/// Whether more text follows with no gap. In a flex box, the highlighted start of a name is a block of its own.
pub fn runs_on(part: NodeRef, option: NodeRef) -> bool {
    let next = option.texts().find(|text| text.index >= part.index + part.size());
    let touches = |(last, next): (NodeRef, NodeRef)| {
        last.rect.shares_line_with(next.rect)
            && next.rect.x - last.rect.right() < 3.0
            && next.rect.right() > last.rect.right()
    };
    part.texts().next_back().zip(next).is_some_and(touches)
}

/// The box around a row that holds more than it shows.
pub fn scroller_of(row: NodeRef) -> Option<NodeRef> {
    row.ancestors().take(10).filter(|up| up.index > 0).find(|up| {
        up.style.overflow != Overflow::Visible && up.style.content.is_some_and(|all| all.height > up.rect.height + 4.0)
    })
}

/// A line such as "No results" or "Loading…".
pub fn is_remark(option: NodeRef) -> bool {
    [Words::NoResults, Words::Loading, Words::Create].iter().any(|words| words.begin(option.folded()))
}

/// Whether the rest of a longer name only explains the value: a price, a count, a code or a note that is set off from it.
/// Otherwise it is another value, as West Virginia is.
fn is_glossed(name: &str, key: &str) -> bool {
    let name = label_key(name);
    let Some((before, after)) = name.split_once(key) else { return false };
    let is_mark = |letter: char| !letter.is_alphanumeric() && !"&+/'.".contains(letter);
    let is_hyphenated = before.ends_with('-') && !before.ends_with(" -") || after.starts_with('-');
    let is_number = !key.contains(char::is_alphabetic);
    let (before, after) = (before.trim_end(), after.trim_start());
    let is_amount = |rest: &str| {
        has_price(rest) && !rest.starts_with(char::is_alphabetic) && rest.split(' ').next().is_some_and(has_price)
    };
    let is_code = after.strip_prefix('+').is_some_and(|code| code.starts_with(|letter: char| letter.is_ascii_digit()));
    // "2 adults" is 2.
    let has_unit = is_number && before.is_empty() && !after.contains(|letter: char| letter.is_ascii_digit());
    !is_hyphenated
        && (before.is_empty()
            || before.ends_with(is_mark)
            || before.rsplit(' ').next().is_some_and(|id| id.starts_with('#')))
        && (after.is_empty() || after.starts_with(is_mark) || is_amount(after) || is_code || has_unit)
}

/// How well the best options fit `wanted`, and their indices. An option's own full name beats any other.
fn best_fits(labels: &[Vec<String>], wanted: &str) -> Option<(Fit, Vec<usize>)> {
    let key = label_key(wanted);
    let rate = |names: &Vec<String>| {
        let is_exact = names.iter().any(|name| name.trim() == wanted.trim());
        let fitting =
            names.iter().filter(|name| !Words::Negation.begin(&label_key(name)) || Words::Negation.begin(&key));
        Some((
            fitting
                .filter_map(|name| fit(name, &key).filter(|fit| *fit == Fit::Whole || is_glossed(name, &key)))
                .max()?,
            names.first().is_some_and(|name| label_key(name) == key),
            is_exact,
        ))
    };
    let best = labels.iter().filter_map(rate).max()?;
    Some((best.0, (0..labels.len()).filter(|index| rate(&labels[*index]) == Some(best)).collect()))
}

pub fn fits(options: &[NodeRef], wanted: &str) -> Option<Fit> {
    best_fits(&options.iter().map(|option| names_of(*option)).collect::<Vec<_>>(), wanted).map(|(fit, _)| fit)
}

/// The one option that `wanted` means, or the rest of a sentence that says why there is none.
pub fn best_index(labels: &[Vec<String>], wanted: &str) -> Result<usize, String> {
    match best_fits(labels, wanted) {
        Some((_, indices)) if indices.len() == 1 => Ok(indices[0]),
        Some((_, indices)) => Err(format!("has {} options that match {} equally well", indices.len(), quote(wanted))),
        None => {
            let mut names: Vec<_> =
                labels.iter().filter_map(|names| names.iter().find(|name| !name.is_empty())).collect();
            names.sort_by_cached_key(|name| !label_key(name).contains(&label_key(wanted)));
            let some: Vec<String> = names.iter().take(6).map(|name| quote(name)).collect();
            let offer = if some.is_empty() { String::new() } else { format!("; it offers {}", some.join(", ")) };
            Err(format!("has no option {}{offer}{}", quote(wanted), if labels.len() > 6 { " and more" } else { "" }))
        }
    }
}

/// The "OK" or "Apply" of a pop-up that has opened since `before`, with choices in it, or with the line that was `picked`.
pub fn ok_button<'a>(page: &'a Observation, before: &Before, picked: Option<NodeId>) -> Option<NodeRef<'a>> {
    let is_ok =
        |name: &str| (Words::Acknowledge.include(name) && !Words::Next.include(name)) || Words::Apply.include(name);
    let is_picker = |layer: NodeRef| {
        let choices = layer.subtree().filter(|node| {
            node.role().is_option() || node.role().is_toggle() || node.is_text() && node.text().parse::<u8>().is_ok()
        });
        choices.count() > 1
    };
    let takes_choice = |button: NodeRef, layer: NodeRef| {
        let has_pick = picked.and_then(|id| page.get(id)).is_some_and(|line| line.is_visible() && layer.contains(line));
        let is_meant = if is_ok(button.folded()) {
            has_pick || is_picker(layer)
        } else {
            let is_tick = || {
                button.nicknames().contains(&"ok".into())
                    && !button.ancestors().any(|up| up.role() == Role::Row || up.role().is_option())
            };
            has_pick && (Words::Confirm.include(button.folded()) || is_tick())
        };
        is_meant && before.lacks(layer) && !layer.is_solicitation()
    };
    page.nodes().find(|node| {
        node.role() == Role::Button
            && before.lacks(*node)
            && node.layer().is_some_and(|layer| takes_choice(*node, layer))
    })
}

#[test]
fn a_longer_option_is_another_value_unless_the_rest_is_a_gloss() {
    for (wanted, option, is_meant) in [
        ("Sudan", "South Sudan", false),
        ("Express", "Express Plus", false),
        ("Guinea", "Guinea-Bissau", false),
        ("Bosnia", "Bosnia & Herzegovina", false),
        ("Phone", "Phone 15", false),
        ("Express", "Express (next day)", true),
        ("Express", "Express $9.00", true),
        ("Germany", "DE – Germany", true),
        ("Porto", "Porto, Portugal", true),
        ("2", "2 adults", true),
        ("Order desks", "Office > #19 Order desks", true),
    ] {
        assert_eq!(best_index(&[vec![option.into()]], wanted).is_ok(), is_meant, "{wanted} for {option}");
    }
}
